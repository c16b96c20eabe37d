package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// dependency says that rows equal in one column are equal in some others.
type dependency struct {
	from expr.ColumnID
	to   []expr.Column
}

// dropDependentKeys groups by fewer keys where one settles others, as a
// customer's number settles the name. Those are read from a group's first row.
func dropDependentKeys(n *plan.Aggregate) plan.Node {
	const mostKeys = 256 // each is tried against the rest
	if len(n.Keys) < 2 || len(n.Keys) > mostKeys {
		return n
	}
	known := dependencies(n.Input)
	if len(known) == 0 {
		return n
	}
	lean := &plan.Aggregate{Input: n.Input, Keys: slices.Clone(n.Keys), Aggs: slices.Clip(n.Aggs), Results: slices.Clip(n.Results)}
	for i := len(lean.Keys) - 1; i >= 0; i-- {
		key, others := lean.Keys[i], slices.Delete(slices.Clone(lean.Keys), i, i+1)
		if settledBy(others, known).has(key.ID) {
			lean.Keys, lean.Results = others, append(lean.Results, key)
			lean.Aggs = append(lean.Aggs, expr.Aggregate{Func: expr.AnyValue, Arg: key.Ref()})
		}
	}
	return lean
}

func settledBy(keys []expr.Column, known []dependency) colSet {
	settled := setOf(keys...)
	for grew := true; grew; {
		grew = false
		for _, d := range known {
			if !settled.has(d.from) {
				continue
			}
			for _, col := range d.to {
				grew = grew || !settled.has(col.ID)
				settled.add(col.ID)
			}
		}
	}
	return settled
}

// dependencies stops at the side of an outer join that may be padded with NULLs.
func dependencies(n plan.Node) (known []dependency) {
	switch n := n.(type) {
	case *plan.Scan:
		unique, to := uniqueColumns(n), n.Cols
		for _, col := range unique {
			known, to = append(known, dependency{from: col.ID, to: to}), unique[:1] // which settles the rest
		}
	case *plan.Filter, *plan.Project, *plan.Sort, *plan.Limit:
		return dependencies(inputs(n)[0])
	case *plan.Join:
		if n.Kind != plan.Full {
			known = dependencies(n.Left)
		}
		if n.Kind != plan.Inner {
			return known
		}
		known = append(known, dependencies(n.Right)...)
		for _, term := range n.Cond.Terms(expr.And) {
			if a, b, ok := equatedColumns(term); ok {
				known = append(known, dependency{from: a.ID, to: []expr.Column{b}}, dependency{from: b.ID, to: []expr.Column{a}})
			}
		}
	}
	return known
}

// equatedColumns reads a term as an equality of two columns either of which can
// then stand for the other. Floats cannot, since 0 equals -0.
func equatedColumns(term *expr.Expr) (a, b expr.Column, ok bool) {
	if term.Op != expr.Equal || term.Args[0].Op != expr.ColumnRef || term.Args[1].Op != expr.ColumnRef {
		return a, b, false
	}
	a, b = columnOf(term.Args[0]), columnOf(term.Args[1])
	return a, b, a.Type.Lane() != vector.FloatLane && a.Type.MayBeWide() == b.Type.MayBeWide()
}
