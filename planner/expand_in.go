package planner

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// expandTest rewrites IN and ANY as plain EXISTS marks. The answer is TRUE if
// the test is true of some row, else NULL if it is NULL for some row, else
// FALSE. A comparison is NULL when either side is, and asking that of each side
// apart needs no pairs of rows.
func (r *rewriter) expandTest(n plan.Node) plan.Node {
	j, ok := n.(*plan.Join)
	if !ok || j.Test == nil {
		return n
	}
	known := neverNull(j.Left).union(neverNull(j.Right))
	joined := &plan.Join{Kind: plan.Mark, Left: j.Left, Right: j.Right, Cond: both(j.Cond, j.Test), Mark: j.Mark}
	if known.keepFromNull(j.Test) {
		return joined
	}
	joined.Right = r.repeatably(j.Right)
	right, found := joined.Right, r.ids.New("found", vector.BoolType)
	joined.Mark = found
	operands := []*expr.Expr{j.Test}
	if j.Test.Op.IsComparison() {
		operands = j.Test.Args
	}
	var unknown []*expr.Expr
	for _, operand := range operands {
		if known.keepFromNull(operand) {
			continue
		}
		c, mark := newCloner(r.ids), r.ids.New("unknown", vector.BoolType)
		joined = &plan.Join{Kind: plan.Mark, Left: joined, Right: c.node(right), Cond: c.expr(j.Cond), Mark: mark}
		if isNull := expr.Predicate(expr.IsNull, operand); outputs(right).readBy(operand) {
			joined.Cond, unknown = both(joined.Cond, c.expr(isNull)), append(unknown, mark.Ref())
		} else {
			unknown = append(unknown, expr.Predicate(expr.And, isNull, mark.Ref()))
		}
	}
	null := expr.Literal(vector.BoolType, vector.NullValue)
	answer := expr.Predicate(expr.Case, found.Ref(), expr.True, expr.AnyOf(unknown), null, expr.False)
	return extend(joined, j.Left.Columns(), []expr.Column{j.Mark}, []*expr.Expr{answer})
}
