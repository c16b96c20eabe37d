package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// renameAfterGrouping moves up a projection that only renames columns, so that the other rules see the joins beneath it.
func renameAfterGrouping(n *plan.Aggregate) plan.Node {
	project, ok := n.Input.(*plan.Project)
	if !ok || !startsGraph(project.Input) || !every(project.Exprs, func(e *expr.Expr) bool { return e.Op == expr.ColumnRef }) {
		return n
	}
	rename := replacer(project.Cols, project.Exprs)
	keys := mapSlice(refs(n.Keys), rename)
	grouped := &plan.Aggregate{Input: project.Input, Aggs: mapArguments(n.Aggs, rename), Results: n.Results}
	for _, key := range keys {
		grouped.Keys = append(grouped.Keys, missingFrom(grouped.Keys, []expr.Column{columnOf(key)})...)
	}
	return &plan.Project{Input: grouped, Cols: n.Columns(), Exprs: append(keys, refs(n.Results)...)}
}

// aggregateBeforeJoin first aggregates the one table that the arguments come
// from, by the columns that are read above it, when that leaves the joins far
// fewer rows and they would have dropped few of them.
func (r *rewriter) aggregateBeforeJoin(n *plan.Aggregate) plan.Node {
	const leastReduction = 5
	args := exprsOf(n)
	if !is[*plan.Join](n.Input) || len(n.Aggs) == 0 || slices.ContainsFunc(n.Aggs, mustSeeJoinedRows) {
		return n
	}
	source, above, padded, joins := n.Input, setOf(n.Keys...), false, 0
	for j, ok := source.(*plan.Join); ok; j, ok = source.(*plan.Join) {
		left, right := coversAll(outputs(j.Left), args), coversAll(outputs(j.Right), args)
		switch {
		case right && (j.Kind == plan.Inner || j.Kind == plan.Left) && (!left || r.of(j.Right).rows > r.of(j.Left).rows):
			source, padded = j.Right, padded || j.Kind == plan.Left
		case left && j.Kind != plan.Full && !isVolatile(j.Cond):
			source = j.Left
		default:
			return n
		}
		above, joins = above.union(reads(j.Cond)), joins+1
	}
	// Where a left join pads the source with NULLs, so must the arguments be NULL.
	if cols := outputs(source); padded && !every(args, func(arg *expr.Expr) bool { return arg == nil || cols.nullWith(arg) }) {
		return n
	}
	lower := &plan.Aggregate{Input: source, Keys: above.pick(source.Columns())}
	rows := r.of(source).rows
	groups := r.groups(lower.Keys, rows)
	pays := groups*leastReduction <= rows && r.of(n.Input).rows >= rows/2 && !r.joiningIsCheaper(n, joins, groups)
	if len(lower.Keys) == 0 || !pays && !r.tuning.AlwaysSplit {
		return n
	}
	return r.mergeAbove(n, lower, replace(n.Input, source, lower), nil)
}

// joiningIsCheaper reports whether finding each row's group among so many costs more than its joins, and then finding one of n's few.
func (r *rewriter) joiningIsCheaper(n *plan.Aggregate, joins int, groups float64) bool {
	const groupsInCache = 256 << 10
	return joins == 1 && groups > groupsInCache && r.of(n).rows < groups/100
}

func mustSeeJoinedRows(agg expr.Aggregate) bool {
	return !merges(agg) || agg.Arg != nil && (agg.Arg.Rejects() || agg.Arg.Volatile())
}

func coversAll(cols colSet, args []*expr.Expr) bool {
	return every(args, func(arg *expr.Expr) bool { return arg == nil || cols.covers(arg) })
}

func replace(n, old, replacement plan.Node) plan.Node {
	if n == old {
		return replacement
	}
	if _, ok := n.(*plan.Join); !ok {
		return n
	}
	return mapInputs(n, func(input plan.Node) plan.Node { return replace(input, old, replacement) })
}

// mergeAbove gives lower the plain aggregates of n, and returns the plan that
// merges them over input, in which lower lies. A DISTINCT aggregate reads value instead.
func (r *rewriter) mergeAbove(n, lower *plan.Aggregate, input plan.Node, value *expr.Expr) *plan.Project {
	upper := &plan.Aggregate{Input: input, Keys: n.Keys, Aggs: slices.Clone(n.Aggs), Results: slices.Clone(n.Results)}
	finished := refs(n.Results)
	for i, agg := range n.Aggs {
		if agg.Distinct {
			upper.Aggs[i] = agg.MapExprs(func(e *expr.Expr) *expr.Expr {
				if e.Equals(agg.Arg) {
					return value
				}
				return e
			})
			upper.Aggs[i].Distinct = false
			continue
		}
		partial := r.ids.New(agg.String(), agg.Type())
		lower.Aggs, lower.Results = append(lower.Aggs, agg), append(lower.Results, partial)
		upper.Aggs[i].Arg = partial.Ref()
		if agg.Func == expr.CountRows {
			upper.Aggs[i].Arg = orElse(partial.Ref(), 1) // a padded row counts too
		}
		if counts(agg) {
			upper.Aggs[i].Func = expr.Sum
			upper.Results[i] = r.ids.New(partial.Name, upper.Aggs[i].Type())
			finished[i] = must(expr.NewCast(orElse(upper.Results[i].Ref(), 0), vector.BigIntType, false))
		}
	}
	return extend(upper, n.Keys, n.Results, finished)
}

// projectGroupsOfOne does without grouping where no two rows share their keys.
func projectGroupsOfOne(n *plan.Aggregate) plan.Node {
	if len(n.Keys) == 0 || !every(n.Aggs, func(agg expr.Aggregate) bool { return agg.Func.Merges() }) || !uniqueOn(n.Input, setOf(n.Keys...)) {
		return n
	}
	zero, one := expr.Literal(vector.BigIntType, vector.IntValue(0)), expr.Literal(vector.BigIntType, vector.IntValue(1))
	return extend(n.Input, n.Keys, n.Results, mapSlice(n.Aggs, func(agg expr.Aggregate) *expr.Expr {
		switch agg.Func {
		case expr.CountRows:
			return one
		case expr.Count:
			return &expr.Expr{Op: expr.Case, Type: one.Type, Args: []*expr.Expr{expr.Predicate(expr.IsNull, agg.Arg), zero, one}}
		default:
			return must(expr.NewCast(agg.Arg, agg.Type(), false))
		}
	}))
}
