package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// The properties here are proved, not estimated: rules rely on them for their answers.

// hasOneRow reports whether n yields exactly one row.
func hasOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project:
		return hasOneRow(n.Input)
	case *plan.Aggregate:
		return len(n.Keys) == 0
	case *plan.Values:
		return len(n.Rows) == 1
	}
	return false
}

// uniqueOn reports whether no two rows of n agree on all the columns in keys.
func uniqueOn(n plan.Node, keys colSet) bool {
	inKeys := func(col expr.Column) bool { return keys.has(col.ID) }
	switch n := n.(type) {
	case *plan.Scan:
		return slices.ContainsFunc(uniqueColumns(n), inKeys)
	case *plan.Values:
		return len(n.Rows) <= 1
	case *plan.Replay:
		return n.Source.Root != nil && uniqueOn(n.Source.Root, setOf(alongside(keys, n.Cols, n.Of)...))
	case *plan.Filter:
		return uniqueOn(n.Input, keys)
	case *plan.Sort:
		return uniqueOn(n.Input, keys)
	case *plan.Window:
		return uniqueOn(n.Input, keys)
	case *plan.Project:
		var sources colSet
		for i, e := range n.Exprs {
			if e.Op == expr.ColumnRef && inKeys(n.Cols[i]) {
				sources.add(e.Column)
			}
		}
		return uniqueOn(n.Input, sources)
	case *plan.Aggregate:
		return every(n.Keys, inKeys)
	case *plan.Limit:
		return n.Count == 0 || n.Count == 1 || uniqueOn(n.Input, keys)
	case *groupLimit:
		return n.Count == 1 && every(n.Keys, inKeys)
	case *plan.Join:
		multiplies := n.Kind == plan.Full || (n.Kind == plan.Inner || n.Kind == plan.Left) && !matchesOnce(n)
		return !multiplies && uniqueOn(n.Left, keys)
	}
	return false
}

// inOrder reports whether n's rows were observed to lie in an order, partition after partition.
func inOrder(n plan.Node, keys []plan.SortKey) bool {
	switch n := n.(type) {
	case *plan.Scan:
		stats := n.Table.Stats(n.Indexes[mustFind(n.Cols, keys[0].Column)])
		return !keys[0].Descending && stats.Sorted && (len(keys) == 1 || stats.Unique)
	case *plan.Filter:
		return inOrder(n.Input, keys)
	case *plan.Project:
		e := n.Exprs[mustFind(n.Cols, keys[0].Column)]
		return e.Op == expr.ColumnRef && inOrder(n.Input, append([]plan.SortKey{{Column: columnOf(e), Descending: keys[0].Descending}}, keys[1:]...))
	}
	return false
}

// uniqueColumns returns the columns that were observed to have no NULL and no repeat.
func uniqueColumns(scan *plan.Scan) (unique []expr.Column) {
	for i, col := range scan.Cols {
		if scan.Table.Stats(scan.Indexes[i]).Unique {
			unique = append(unique, col)
		}
	}
	return unique
}

// matchesOnce reports whether a left row has at most one match.
func matchesOnce(j *plan.Join) bool {
	var keys colSet
	left, right := outputs(j.Left), outputs(j.Right)
	for _, term := range j.Cond.Terms(expr.And) {
		if _, key, ok := sides(term, left, right); ok && key.Op == expr.ColumnRef {
			keys.add(key.Column)
		}
	}
	return uniqueOn(j.Right, keys)
}

// neverNull returns the columns of n that cannot be NULL. What a file's footer claims does not count.
func neverNull(n plan.Node) (set colSet) {
	switch n := n.(type) {
	case *plan.Scan:
		for i, col := range n.Cols {
			if stats := n.Table.Stats(n.Indexes[i]); n.Table.Schema[n.Indexes[i]].NotNull || stats.Sketch != nil && stats.Nulls == 0 {
				set.add(col.ID)
			}
		}
	case *plan.Project:
		input := neverNull(n.Input)
		for i, e := range n.Exprs {
			if input.keepFromNull(e) {
				set.add(n.Cols[i].ID)
			}
		}
	case *plan.Join:
		if n.Kind == plan.Inner {
			set = neverNull(n.Right)
		}
		if n.Kind != plan.Full {
			set = set.union(neverNull(n.Left))
		}
	case *plan.Filter, *plan.Sort, *plan.Limit, *plan.Aggregate, *groupLimit, *plan.Window:
		set = neverNull(inputs(n)[0])
	}
	return set
}

// keepFromNull reports whether e cannot be NULL while none of the set's columns is.
func (s colSet) keepFromNull(e *expr.Expr) bool {
	switch e.Op {
	case expr.ColumnRef:
		return s.has(e.Column)
	case expr.Constant:
		return !e.Value.Null
	case expr.IsNull, expr.Same:
		return true
	case expr.Coalesce:
		return slices.ContainsFunc(e.Args, s.keepFromNull)
	case expr.Cast, expr.TryCast, expr.Call:
		return e.Traits.Has(function.NeverNull) && every(e.Args, s.keepFromNull)
	}
	return every(e.Args, s.keepFromNull)
}

// isCorrelated reports whether n reads a column from outside itself.
func isCorrelated(n plan.Node) bool {
	var produced, read colSet
	anyNode(n, func(n plan.Node) bool {
		produced.addOutputs(n)
		read = read.union(reads(exprsOf(n)...))
		return false
	})
	return !slices.Equal(produced.union(read), produced)
}

// repeatable reports whether running n twice gives the same rows, to the bit.
func repeatable(n plan.Node) bool {
	return !anyNode(n, func(n plan.Node) bool {
		switch n := n.(type) {
		case *plan.Limit, *groupLimit, *plan.Window:
			return true
		case *plan.Aggregate:
			if slices.ContainsFunc(n.Aggs, dependsOnOrder) {
				return true
			}
		}
		return slices.ContainsFunc(exprsOf(n), isVolatile)
	})
}

func isVolatile(e *expr.Expr) bool { return e != nil && e.Volatile() }

func dependsOnOrder(agg expr.Aggregate) bool {
	return agg.Func == expr.AnyValue || agg.Func >= expr.Product || agg.Func == expr.Sum && agg.Type().Lane() == vector.FloatLane
}
