package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"
)

// marker is a name that a rule plants in the text, for the decoder to find in the tree.
type marker string

// markerPrefix starts each marker. No name that a user types may hold it.
const markerPrefix = "\x01"

const (
	castMarker        marker = "cast"
	tryCastMarker     marker = "try cast"
	postfixCastMarker marker = "::"
	filterMarker      marker = "filter"
	concatMarker      marker = "concat"
	distinctMarker    marker = "distinct"
	notDistinctMarker marker = "not distinct"
	nullsFirstMarker  marker = "nulls first"
	nullsLastMarker   marker = "nulls last"
	allMarker         marker = "all"
	excludeMarker     marker = "exclude"
	fullMarker        marker = "full"
	semiMarker        marker = "semi"
	antiMarker        marker = "anti"
	// These two are followed by an index.
	fileMarker  marker = "file "
	aliasMarker marker = "alias "
)

// plant returns the text of a marker.
func (l *lowering) plant(m marker) string {
	l.marked = true
	return "`" + markerPrefix + string(m) + "`"
}

// markerOf returns the marker that a column, call or table is named by, or "".
func markerOf(n ast.Node) marker {
	switch n := n.(type) {
	case *ast.ColumnNameExpr:
		return markerNamed(n.Name.Name)
	case *ast.FuncCallExpr:
		return markerNamed(n.FnName)
	case *ast.TableName:
		return markerNamed(n.Name)
	case *ast.TableSource:
		return markerOf(n.Source)
	}
	return ""
}

func markerNamed(name ast.CIStr) marker {
	if rest, found := strings.CutPrefix(name.O, markerPrefix); found {
		return marker(rest)
	}
	return ""
}

// index returns the number that follows prefix in m.
func (m marker) index(prefix marker) (int, bool) {
	rest, found := strings.CutPrefix(string(m), string(prefix))
	if !found {
		return 0, false
	}
	index, err := strconv.Atoi(rest)
	return index, err == nil
}

// decoder replaces markers, from the leaves up, and numbers the parameters.
type decoder struct{ *lowering }

func (d decoder) Enter(n ast.Node) (ast.Node, bool) { return n, false }

func (d decoder) Leave(n ast.Node) (ast.Node, bool) {
	switch n := n.(type) {
	case *Param:
		n.Index = d.paramIndex(d.itemAt(n.lowered))
	case *ast.ColumnNameExpr:
		if markerOf(n) == allMarker {
			return &All{n}, true
		}
	case *ast.FuncCallExpr:
		return d.call(n), true
	case *ast.BinaryOperationExpr:
		return decodeInfix(n), true
	case *ast.OrderByClause:
		decodeNullsOrder(n)
	case *ast.Join:
		decodeJoin(n)
	case *ast.TableSource:
		d.table(n)
	}
	return n, true
}

func (d decoder) call(n *ast.FuncCallExpr) ast.ExprNode {
	switch m := markerOf(n); {
	case m == castMarker || m == tryCastMarker:
		return d.cast(n, n.Args[0], n.Args[1], m == tryCastMarker)
	case m == excludeMarker:
		return &Exclude{n, n.Args}
	case n.FnName.L != ast.Concat || len(n.Args) != 2:
		return n
	}
	postfix, _ := n.Args[1].(*ast.FuncCallExpr)
	if postfix == nil || markerOf(postfix) != postfixCastMarker && markerOf(postfix) != filterMarker {
		return n
	}
	// TiDB has applied any sign first, but -x::t is -(x::t).
	result := n.Args[0]
	operand := &result
	for {
		sign, signed := (*operand).(*ast.UnaryOperationExpr)
		if !signed {
			break
		}
		operand = &sign.V
	}
	if markerOf(postfix) == postfixCastMarker {
		*operand = d.cast(n, *operand, postfix.Args[0], false)
	} else {
		*operand = &Filtered{n, *operand, postfix.Args[0]}
	}
	return result
}

func (d decoder) cast(carrier, operand, index ast.ExprNode, try bool) *Cast {
	return &Cast{carrier, operand, d.types[index.(*Literal).Value.(int64)], try}
}

func decodeInfix(n *ast.BinaryOperationExpr) ast.ExprNode {
	switch left := n.L.(type) {
	case *ast.BinaryOperationExpr:
		switch m := markerOf(left.R); m {
		case concatMarker:
			call, chained := left.L.(*ast.FuncCallExpr)
			if !chained || call.FnName.L != ast.Concat {
				call = &ast.FuncCallExpr{FnName: ast.NewCIStr(ast.Concat), Args: []ast.ExprNode{left.L}}
				call.SetOriginTextPosition(n.OriginTextPosition())
			}
			call.Args = append(call.Args, n.R)
			return call
		case distinctMarker, notDistinctMarker:
			return &DistinctFrom{n, left.L, n.R, m == notDistinctMarker}
		}
	case *DistinctFrom:
		// A comparison binds tighter: a IS DISTINCT FROM b > 1 compares b with 1.
		if n.Op != opcode.LogicAnd && n.Op != opcode.LogicOr && n.Op != opcode.LogicXor && markerOf(n.R) == "" {
			n.L, left.Right = left.Right, n
			return left
		}
	}
	return n
}

func decodeNullsOrder(n *ast.OrderByClause) {
	kept := n.Items[:0]
	for _, term := range n.Items {
		if m := markerOf(term.Expr); m == nullsFirstMarker || m == nullsLastMarker {
			last := kept[len(kept)-1]
			last.Expr = &NullsOrder{last.Expr, m == nullsFirstMarker}
		} else {
			kept = append(kept, term)
		}
	}
	n.Items = kept
}

var joinsByMarker = map[marker]ast.JoinType{fullMarker: FullJoin, semiMarker: SemiJoin, antiMarker: AntiJoin}

func decodeJoin(n *ast.Join) {
	if left, ok := n.Left.(*ast.Join); ok && left.Right != nil {
		if kind, marked := joinsByMarker[markerOf(left.Right)]; marked {
			n.Left, n.Tp = left.Left, kind
		}
	}
}

func (d decoder) table(n *ast.TableSource) {
	if index, ok := markerNamed(n.AsName).index(aliasMarker); ok {
		n.AsName, n.ColumnNames = d.aliases[index].name, d.aliases[index].columns
	}
	if index, ok := markerOf(n).index(fileMarker); ok {
		at := d.paths[index]
		var path ast.ExprNode = &Literal{Value: d.value(at)}
		if d.items.is(at, "?") {
			path = &Param{Index: d.paramIndex(at)}
		}
		path.SetOriginTextPosition(int(d.items[at].lowered))
		n.Source = &File{n.Source.(*ast.TableName), path}
	}
}

func (d decoder) paramIndex(item int) int {
	index, _ := slices.BinarySearch(d.params, item)
	return index
}
