package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// setOperand is a query, and the operator before it.
type setOperand struct {
	relation
	op ast.SetOprType
	at ast.Node
}

// setOperations binds a list of queries between which the parser has applied no precedence.
func (b *binder) setOperations(queries []ast.Node, env environment) relation {
	var operands []setOperand
	chained := 0
	for i, n := range queries {
		next := setOperand{relation: b.query(n, env), at: firstField(n)}
		if i > 0 {
			next.op = operatorBefore(n)
			if want := len(operands[0].names); len(next.names) != want {
				b.fail(b.at(next.at), sqlerr.OperandColumns, "this side of the %s has %s, but the first has %d", &next.op, plural(len(next.names), "column"), want)
			}
			// A run of one kind of UNION is one node. Anything else deepens the plan.
			if next.op != operands[len(operands)-1].op || next.op != ast.Union && next.op != ast.UnionAll {
				chained++
				b.checkDepth(b.at(next.at), chained)
			}
		}
		switch last := len(operands) - 1; {
		case b.err != nil:
			return b.standIn()
		case next.op == ast.Intersect || next.op == ast.IntersectAll:
			operands[last].relation = b.compareSets(operands[last], next)
		default:
			operands = append(operands, next)
		}
	}
	for len(operands) > 1 && b.err == nil {
		op, end := operands[1].op, 2
		subtracts := op == ast.Except || op == ast.ExceptAll
		for !subtracts && end < len(operands) && operands[end].op == op {
			end++
		}
		var combined relation
		if subtracts {
			combined = b.compareSets(operands[0], operands[1])
		} else if combined = b.union(operands[:end]); op == ast.Union {
			combined.node = distinct(combined.node)
		}
		operands = operands[end-1:]
		operands[0].relation = combined
	}
	return operands[0].relation
}

func operatorBefore(n ast.Node) ast.SetOprType {
	if list, ok := n.(*ast.SetOprSelectList); ok {
		return *list.AfterSetOperator
	}
	return *n.(*ast.SelectStmt).AfterSetOperator
}

// firstField returns a node that places a query.
func firstField(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.SetOprStmt:
		return firstField(n.SelectList)
	case *ast.SetOprSelectList:
		return firstField(n.Selects[0])
	case *ast.SelectStmt:
		if len(n.Lists) > 0 && len(n.Lists[0].Values) > 0 {
			return n.Lists[0].Values[0]
		}
		return n.Fields.Fields[0]
	}
	return n
}

// union is UNION ALL, in the types that hold the values of all operands.
func (b *binder) union(operands []setOperand) relation {
	names := operands[0].names
	types := make([]vector.Type, len(names))
	for _, operand := range operands {
		for i, c := range operand.node.Columns() {
			common, err := expr.CommonType(types[i], c.Type)
			if err != nil {
				b.fail(b.at(operand.at), sqlerr.WrongArguments, "in column %d: %s", i+1, err)
				return operands[0].relation
			}
			types[i] = common
		}
	}
	union := &plan.Union{}
	for _, operand := range operands {
		union.Inputs = append(union.Inputs, b.convert(b.at(operand.at), operand.relation, types).node)
	}
	for i, t := range types {
		union.Cols = append(union.Cols, b.ids.New(names[i], t))
	}
	return relation{union, names}
}

// compareSets binds INTERSECT or EXCEPT, as a join in which NULLs are equal.
func (b *binder) compareSets(left, right setOperand) relation {
	if right.op == ast.IntersectAll || right.op == ast.ExceptAll {
		return b.compareCounts(left, right)
	}
	both, ok := b.union([]setOperand{left, right}).node.(*plan.Union)
	if !ok || b.err != nil {
		return left.relation
	}
	join := &plan.Join{Kind: plan.Semi, Left: both.Inputs[0], Right: both.Inputs[1]}
	if right.op == ast.Except {
		join.Kind = plan.Anti
	}
	var same []*expr.Expr
	others := refs(join.Right.Columns())
	for i, own := range refs(join.Left.Columns()) {
		same = append(same, expr.Predicate(expr.Same, own, others[i]))
	}
	join.Cond = expr.AllOf(same)
	return relation{distinct(join), left.names}
}

// compareCounts binds INTERSECT ALL or EXCEPT ALL. It groups the rows of both sides together, and counts those of each.
func (b *binder) compareCounts(left, right setOperand) relation {
	names := left.names
	operands := []setOperand{left, right}
	for side := range operands {
		o, tag := &operands[side], integer(int64(side))
		o.node = extend(o.node, []expr.Column{b.ids.New("side", tag.Type)}, []*expr.Expr{tag})
		o.names = append(slices.Clip(o.names), "side")
	}
	both := b.union(operands).node
	cols := both.Columns()
	keys, side := cols[:len(names):len(names)], cols[len(names)].Ref()
	groups := &plan.Aggregate{Input: both, Keys: keys}
	total := func(f expr.AggregateFunc) *expr.Expr {
		call := expr.Aggregate{Func: f, Arg: side}
		result := b.ids.New(call.String(), call.Type())
		groups.Aggs, groups.Results = append(groups.Aggs, call), append(groups.Results, result)
		return result.Ref()
	}
	inRight := b.cast(right.at, total(expr.Sum), vector.BigIntType)
	inLeft := b.arithmetic(right.at, expr.Subtract, total(expr.Count), inRight)
	copies := b.arithmetic(right.at, expr.Subtract, inLeft, inRight)
	if right.op == ast.IntersectAll {
		copies = b.call(right.at, "least", inLeft, inRight)
	}
	one := b.cast(right.at, integer(1), vector.BigIntType)
	return relation{b.project(generated(groups, []*expr.Expr{one, copies, one}, b.ids.New("copy", one.Type)), refs(keys), names), names}
}
