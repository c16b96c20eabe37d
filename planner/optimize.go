package planner

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// rewriter holds what the rules share. Every rule keeps the IDs of the columns
// that it is given, though it may add others and change their order.
type rewriter struct {
	*estimator
	ids    *plan.IDs
	tuning Tuning
	err    error
	// optimized has the rewritten form of each recording, and is its own for those.
	optimized map[*plan.Recording]*plan.Recording
}

// optimize applies the rules in order. Joins are left in the order written:
// lowering orders them, as their real sizes come in.
func optimize(root plan.Node, ids *plan.IDs, estimates *estimator, tuning Tuning) (plan.Node, error) {
	r := &rewriter{estimator: estimates, ids: ids, tuning: tuning}
	root = r.optimize(root)
	return root, r.err
}

func (r *rewriter) optimize(root plan.Node) plan.Node {
	needed := outputs(root)
	if anyNode(root, is[*plan.GroupingSets]) {
		root = bottomUp(root, r.expandGroupingSets)
	}
	if anyNode(root, is[*plan.Replay]) {
		root = bottomUp(root, r.optimizeRecording)
	}
	root = r.pushAllFilters(root) // early, so that a subquery runs only for rows that pass the other conditions
	if anyNode(root, hasSubquery) {
		if root = bottomUp(root, r.decorrelate); r.err != nil {
			return root
		}
		root = r.pushAllFilters(bottomUp(root, r.expandTest))
	}
	if !r.tuning.Skip.has(PruneColumns) {
		root = pruneColumns(root, needed)
	}
	if !r.tuning.Skip.has(SplitAggregates) && anyNode(root, joinsOnOr) {
		root = pruneColumns(bottomUp(root, r.joinEachBranch), needed)
	}
	if !r.tuning.Skip.has(SplitAggregates) && anyNode(root, is[*plan.Window]) {
		root = pruneColumns(bottomUp(root, r.joinWithTotals), needed)
	}
	if r.tuning.Skip.has(SplitAggregates) || !anyNode(root, is[*plan.Aggregate]) {
		return root
	}
	for _, rule := range [...]func(*plan.Aggregate) plan.Node{
		renameAfterGrouping, dropDependentKeys, r.aggregateBeforeJoin, r.deferLookups, r.groupDistinctValues, projectGroupsOfOne,
	} {
		root = bottomUp(root, func(n plan.Node) plan.Node {
			if aggregate, ok := n.(*plan.Aggregate); ok {
				return rule(aggregate)
			}
			return n
		})
	}
	return root
}

func (r *rewriter) pushAllFilters(root plan.Node) plan.Node {
	if r.tuning.Skip.has(PushFilters) {
		return root
	}
	return r.pushFilters(root, nil)
}

func is[T plan.Node](n plan.Node) bool {
	_, ok := n.(T)
	return ok
}

// optimizeRecording has a replay read the rewritten form of its source.
func (r *rewriter) optimizeRecording(n plan.Node) plan.Node {
	replay, ok := n.(*plan.Replay)
	if !ok || replay.Source.Root == nil {
		return n
	}
	source := r.optimized[replay.Source]
	if source == nil {
		source = &plan.Recording{Root: r.optimize(exactly(replay.Source.Root, replay.Source.Cols)), Cols: replay.Source.Cols}
		if r.optimized == nil {
			r.optimized = map[*plan.Recording]*plan.Recording{}
		}
		r.optimized[replay.Source], r.optimized[source] = source, source
	}
	return &plan.Replay{Source: source, Cols: replay.Cols, Of: replay.Of}
}

// hasSubquery reports whether n is a join that cannot be lowered as it stands.
func hasSubquery(n plan.Node) bool {
	j, ok := n.(*plan.Join)
	return ok && (j.Test != nil || outputs(j.Left).readUnder(j.Right))
}

// must unwraps an expression whose arguments were made to fit.
func must(e *expr.Expr, err error) *expr.Expr {
	if err != nil {
		panic(err)
	}
	return e
}
