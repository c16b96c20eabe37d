package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"github.com/volleysql/volley/sqlerr"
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
	overMarker        marker = "over"
	orderMarker       marker = "order"
	withinMarker      marker = "within"
	descendingMarker  marker = "desc"
	separatorMarker   marker = "separator"
	ignoreNullsMarker marker = "ignore nulls"
	qualifyMarker     marker = "qualify"
	distinctOnMarker  marker = "distinct on"
	setsMarker        marker = "sets"
	emptySetMarker    marker = "()"
	rollupMarker      marker = "ROLLUP"
	cubeMarker        marker = "CUBE"
	stepMarker        marker = "step"
	memberMarker      marker = "."
	extractMarker     marker = "->"
	extractTextMarker marker = "->>"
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
	case m == distinctOnMarker:
		return &DistinctOn{n, n.Args}
	case m == setsMarker || m == emptySetMarker || m == rollupMarker || m == cubeMarker:
		return &GroupingSets{n, map[marker]SetsKind{rollupMarker: Rollup, cubeMarker: Cube}[m], n.Args}
	case n.FnName.L != ast.Concat || len(n.Args) != 2:
		return decodeModifiers(n)
	}
	apply := d.postfix(n, n.Args[1])
	if apply == nil {
		return decodeModifiers(n)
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
	*operand = apply(*operand)
	return result
}

// postfix returns what a postfix marker makes of its operand, or nil if n is none.
func (d decoder) postfix(carrier, n ast.ExprNode) func(ast.ExprNode) ast.ExprNode {
	modify := func(what string, change func(*Call)) func(ast.ExprNode) ast.ExprNode {
		return func(operand ast.ExprNode) ast.ExprNode {
			call := AsCall(operand)
			if call == nil {
				d.fail(d.itemAt(carrier.OriginTextPosition()), sqlerr.Syntax, "%s can follow only the call of an aggregate", what)
				return operand
			}
			change(call)
			return call
		}
	}
	if window, ok := n.(*ast.WindowFuncExpr); ok && len(window.Args) == 1 && markerOf(window.Args[0]) == overMarker {
		return modify("OVER", func(call *Call) { call.Over = &window.Spec })
	}
	postfix, ok := n.(*ast.FuncCallExpr)
	if !ok {
		return nil
	}
	callOf := func(name string, args ...ast.ExprNode) ast.ExprNode {
		call := &ast.FuncCallExpr{FnName: ast.NewCIStr(name), Args: args}
		call.SetOriginTextPosition(carrier.OriginTextPosition())
		return call
	}
	switch markerOf(postfix) {
	case filterMarker:
		return modify("FILTER", func(call *Call) { call.Filter = postfix.Args[0] })
	case postfixCastMarker:
		return func(x ast.ExprNode) ast.ExprNode { return d.cast(carrier, x, postfix.Args[0], false) }
	case memberMarker:
		return func(x ast.ExprNode) ast.ExprNode {
			return &Member{carrier, x, postfix.Args[0].(*Literal).Value.(string)}
		}
	case extractMarker:
		return func(x ast.ExprNode) ast.ExprNode { return callOf("json_extract", x, postfix.Args[0]) }
	case extractTextMarker:
		return func(x ast.ExprNode) ast.ExprNode {
			return callOf("json_unquote", callOf("json_extract", x, postfix.Args[0]))
		}
	}
	return nil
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
		n.Source = d.file(n.Source.(*ast.TableName), d.files[index])
	}
}

func (d decoder) paramIndex(item int) int {
	index, _ := slices.BinarySearch(d.params, item)
	return index
}
