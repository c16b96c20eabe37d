package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// deferLookups aggregates before joining the tables that only give the groups
// their names: it sums sales by store number, and then looks up a few stores
// rather than one for every sale. The groups are merged again above, since two
// stores may share a name.
func (r *rewriter) deferLookups(n *plan.Aggregate) plan.Node {
	const mostTables, leastReduction = 16, 8
	tables, terms := innerJoins(n.Input)
	unsafe := func(term *expr.Expr) bool { return term.Rejects() || term.Volatile() }
	if len(tables) < 2 || len(tables) > mostTables || slices.ContainsFunc(n.Aggs, mustSeeJoinedRows) || slices.ContainsFunc(terms, unsafe) {
		return n
	}
	args := reads(exprsOf(n)...)
	var lookups []plan.Node
	var links []*expr.Expr
	for _, table := range slices.Clone(tables) {
		cols := outputs(table)
		own, others := partition(terms, cols.readBy)
		if len(own) != 1 || cols.intersects(args.union(reads(links...))) || r.of(table).kept < 1 {
			continue
		}
		names := slices.ContainsFunc(cols.pick(n.Keys), func(key expr.Column) bool { return !reads(own...).has(key.ID) })
		if _, _, ok := equatedColumns(own[0]); ok && names && uniqueOn(table, reads(own...)) {
			tables = slices.DeleteFunc(tables, func(other plan.Node) bool { return other == table })
			lookups, links, terms = append(lookups, table), append(links, own[0]), others
		}
	}
	if lookups == nil || len(tables) == 0 {
		return n
	}
	core := joinAll(tables, terms)
	lower := &plan.Aggregate{Input: core, Keys: setOf(n.Keys...).union(reads(links...)).pick(core.Columns())}
	rows := r.of(core).rows
	if groups := r.groups(lower.Keys, rows); (groups*leastReduction > rows || r.joiningIsCheaper(n, len(lookups), groups)) && !r.tuning.AlwaysSplit {
		return n
	}
	return r.mergeAbove(n, lower, joinAll(append([]plan.Node{lower}, lookups...), links), nil)
}

// innerJoins takes a tree of inner joins apart.
func innerJoins(n plan.Node) (tables []plan.Node, terms []*expr.Expr) {
	j, ok := n.(*plan.Join)
	if !ok || j.Kind != plan.Inner {
		return []plan.Node{n}, nil
	}
	tables, terms = innerJoins(j.Left)
	moreTables, moreTerms := innerJoins(j.Right)
	return append(tables, moreTables...), slices.Concat(terms, moreTerms, j.Cond.Terms(expr.And))
}

func joinAll(tables []plan.Node, terms []*expr.Expr) plan.Node {
	last := len(tables) - 1
	if last == 0 {
		return filtered(tables[0], terms)
	}
	return &plan.Join{Kind: plan.Inner, Left: joinAll(tables[:last], nil), Right: tables[last], Cond: condition(terms)}
}
