package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// strengthenJoin gives up the unmatched rows that terms above would drop, and
// the check for a second match where there cannot be one.
func strengthenJoin(j plan.Join, terms []*expr.Expr) plan.Join {
	rejects := func(side plan.Node) bool {
		return len(terms) > 0 && slices.ContainsFunc(terms, outputs(side).rejectedBy)
	}
	if j.Kind == plan.Single && matchesOnce(&j) {
		j.Kind = plan.Left
	}
	if j.Kind == plan.Full && rejects(j.Left) {
		j.Kind = plan.Left
	} else if j.Kind == plan.Full && rejects(j.Right) {
		j.Kind, j.Left, j.Right = plan.Left, j.Right, j.Left
	}
	if j.Kind == plan.Left && (rejects(j.Right) || j.Cond == nil && hasOneRow(j.Right)) {
		j.Kind = plan.Inner
	}
	return j
}

// strengthenJoins does so for the joins in n, given the terms of a join above that cannot move down to them.
func strengthenJoins(n plan.Node, terms []*expr.Expr) plan.Node {
	j, ok := n.(*plan.Join)
	if !ok || len(terms) == 0 {
		return n
	}
	if j.Kind == plan.Left || j.Kind == plan.Full {
		j = new(strengthenJoin(*j, terms))
	}
	left, right := j.Left, j.Right
	if j.Kind != plan.Full {
		left = strengthenJoins(left, terms)
	}
	if j.Kind == plan.Inner {
		right = strengthenJoins(right, terms)
	}
	if left != j.Left || right != j.Right {
		j = new(*j)
		j.Left, j.Right = left, right
	}
	return j
}

// leftToAnti turns "a LEFT JOIN b ON a.k = b.k WHERE b.k IS NULL" into an anti
// join. The column must be one that no matching row can have NULL.
func leftToAnti(j *plan.Join, terms []*expr.Expr) (_ plan.Node, ok bool) {
	if j.Kind != plan.Left || j.Cond == nil || !slices.ContainsFunc(terms, func(term *expr.Expr) bool {
		if term.Op != expr.IsNull || term.Args[0].Op != expr.ColumnRef {
			return false
		}
		return outputs(j.Right).has(term.Args[0].Column) && reads(term).rejectedBy(j.Cond)
	}) {
		return nil, false
	}
	padding := j.Right.Columns()
	nulls := mapSlice(padding, func(col expr.Column) *expr.Expr { return expr.Literal(col.Type, vector.NullValue) })
	return extend(&plan.Join{Kind: plan.Anti, Left: j.Left, Right: j.Right, Cond: j.Cond}, j.Left.Columns(), padding, nulls), true
}

// boundsAcross returns what some terms on a join's left side imply for the
// columns that its condition equates with theirs: no other right row can match.
func boundsAcross(terms, cond []*expr.Expr) (implied []*expr.Expr) {
	for _, term := range terms {
		if !term.Op.IsComparison() && term.Op != expr.In || term.Args[0].Op != expr.ColumnRef || slices.ContainsFunc(term.Args[1:], isVariable) {
			continue
		}
		for _, equality := range cond {
			left, right, ok := equatedColumns(equality)
			if right.ID == term.Args[0].Column {
				left, right = right, left
			}
			if ok && left.ID == term.Args[0].Column {
				implied = append(implied, substitute(term, []expr.Column{left}, []*expr.Expr{right.Ref()}))
			}
		}
	}
	return implied
}
