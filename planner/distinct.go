package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// groupDistinctValues spreads the work of DISTINCT aggregates where the groups are too few to.
func (r *rewriter) groupDistinctValues(n *plan.Aggregate) plan.Node {
	const enoughGroups, rowsWorthJoining = 1000, 50_000
	bundles := distinctBundles(n)
	if bundles == nil || r.of(n).rows > enoughGroups || len(bundles) > 1 && r.of(n.Input).rows < rowsWorthJoining && !r.tuning.AlwaysSplit {
		return n
	}
	return r.joinBundles(n, bundles)
}

// bundle is some of a node's aggregates that can be computed together, after grouping on arg if that is set.
type bundle struct {
	arg     *expr.Expr
	aggs    []expr.Aggregate
	results []expr.Column
}

// distinctBundles has a bundle for each DISTINCT argument. The aggregates that merge
// join the first, and any others come last. It returns nil if that would help nothing.
func distinctBundles(n *plan.Aggregate) (bundles []bundle) {
	const mostBundles = 60
	var merging, rest bundle
	for i, agg := range n.Aggs {
		c := &rest
		switch {
		case merges(agg):
			c = &merging
		case agg.Distinct && readsOnlyItsValues(agg):
			at := slices.IndexFunc(bundles, func(c bundle) bool { return c.arg.Equals(agg.Arg) })
			if at < 0 {
				at, bundles = len(bundles), append(bundles, bundle{arg: agg.Arg})
			}
			c = &bundles[at]
		}
		if c.aggs, c.results = append(c.aggs, agg), append(c.results, n.Results[i]); len(bundles) > mostBundles {
			return nil
		}
	}
	// string_agg and its kin show the order of a subquery, which a shared input would lose.
	if bundles == nil || rest.aggs != nil && anyNode(n.Input, is[*plan.Sort]) {
		return nil
	}
	bundles[0].aggs, bundles[0].results = append(bundles[0].aggs, merging.aggs...), append(bundles[0].results, merging.results...)
	if rest.aggs != nil {
		bundles = append(bundles, rest)
	}
	return bundles
}

func readsOnlyItsValues(agg expr.Aggregate) bool {
	return (agg.Func.Merges() || len(agg.OrderBy) > 0) &&
		every(agg.Exprs(), func(e *expr.Expr) bool { return e.Op == expr.Constant || e.Equals(agg.Arg) })
}

// joinBundles aggregates the input once for each bundle, and joins the results by their keys.
func (r *rewriter) joinBundles(n *plan.Aggregate, bundles []bundle) plan.Node {
	input := n.Input
	if len(bundles) > 1 {
		input = r.repeatedly(input)
	}
	joined := r.overValues(&plan.Aggregate{Input: input, Keys: n.Keys, Aggs: bundles[0].aggs, Results: bundles[0].results}, bundles[0].arg)
	for _, bundle := range bundles[1:] {
		c := newCloner(r.ids)
		own := &plan.Aggregate{Input: c.node(input), Keys: c.columns(n.Keys), Aggs: mapArguments(bundle.aggs, c.expr), Results: bundle.results}
		joined = &plan.Join{Kind: plan.Inner, Left: joined, Right: r.overValues(own, c.expr(bundle.arg)), Cond: sameValues(n.Keys, own.Keys)}
	}
	return exactly(joined, n.Columns())
}

// overValues computes DISTINCT aggregates of one argument by first grouping on it.
func (r *rewriter) overValues(n *plan.Aggregate, arg *expr.Expr) plan.Node {
	if arg == nil {
		return n
	}
	value := r.ids.New(arg.String(), arg.Type)
	lower := &plan.Aggregate{
		Input: extend(n.Input, n.Input.Columns(), []expr.Column{value}, []*expr.Expr{arg}), Keys: append(slices.Clip(n.Keys), value),
	}
	return r.mergeAbove(n, lower, lower, value.Ref())
}
