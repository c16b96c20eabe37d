package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// estimate is a guess at the size of a node's result.
type estimate struct {
	rows float64
	// kept is rows as a share of what there would be without any filter.
	kept float64
}

// spread describes the values that a column draws from, before any filter.
type spread struct {
	distinct float64
	// counted is clear when distinct is no more than an upper bound.
	counted bool
	stats   *storage.ColumnStats // nil for a computed column
}

// estimator estimates nodes from the summaries of their tables' chunks, taking
// values to be uniform and conditions to be independent.
type estimator struct {
	watch
	nodes   map[plan.Node]estimate
	spreads map[expr.ColumnID]spread // of the columns of every node estimated so far
}

// Guesses for what no summary tells: the rounds of a recursion and their rows, and the rows generated from one.
const rounds, rowsOfRound, generatedRows = 10, 100, 10

func newEstimator() *estimator {
	return &estimator{nodes: map[plan.Node]estimate{}, spreads: map[expr.ColumnID]spread{}}
}

func (e *estimator) of(n plan.Node) estimate {
	e.check()
	known, ok := e.nodes[n]
	if !ok {
		known = e.compute(n)
		known.rows = min(max(known.rows, 1), 1e30)
		known.kept = min(max(known.kept, 1e-30), 1)
		e.nodes[n] = known
	}
	return known
}

func (e *estimator) compute(n plan.Node) estimate {
	switch n := n.(type) {
	case *plan.Scan:
		rows := float64(n.Table.Rows())
		for i, col := range n.Cols {
			e.spreads[col.ID] = spreadOf(n.Table.Stats(n.Indexes[i]), col.Type, rows)
		}
		return estimate{rows: rows, kept: 1}
	case *plan.Values:
		e.computed(n.Cols, float64(len(n.Rows)))
		return estimate{rows: float64(len(n.Rows)), kept: 1}
	case *plan.Replay:
		if n.Source.Root == nil {
			e.computed(n.Cols, rowsOfRound)
			return estimate{rows: rowsOfRound, kept: 1}
		}
		source := e.of(n.Source.Root)
		for i, col := range n.Cols {
			e.spreads[col.ID] = e.spreads[n.Of[i].ID]
		}
		return source
	case *plan.Recursive:
		rows := (e.of(n.Anchor).rows + e.of(n.Step).rows) * rounds
		e.computed(n.Cols, rows)
		return estimate{rows: rows, kept: 1}
	case *plan.Join:
		g := newGraph(n, e)
		return estimate{rows: g.rows(g.all()), kept: g.kept(g.all())}
	case *plan.Union:
		var rows, unfiltered float64
		for _, input := range n.Inputs {
			in := e.of(input)
			rows, unfiltered = rows+in.rows, unfiltered+in.rows/in.kept
		}
		e.computed(n.Cols, unfiltered)
		return estimate{rows: rows, kept: rows / unfiltered}
	}
	return e.computeOver(n, e.of(inputs(n)[0]))
}

func (e *estimator) computeOver(n plan.Node, in estimate) estimate {
	rows := in.rows
	switch n := n.(type) {
	case *plan.Filter:
		rows *= e.selectivity(n.Cond)
	case *plan.Limit:
		if n.Count != plan.NoLimit {
			rows = min(rows, float64(n.Count))
		}
	case *groupLimit:
		if n.Count != plan.NoLimit {
			rows = min(rows, float64(n.Count)*e.groups(n.Keys, rows))
		}
	case *plan.Window:
		e.computed(n.Results, rows)
	case *plan.Series:
		length, ok := constantLength(n)
		if !ok {
			length = generatedRows
		}
		e.computed([]expr.Column{n.Value}, rows*length)
		return estimate{rows: rows * length, kept: in.kept}
	case *plan.Unnest:
		e.computed([]expr.Column{n.Element}, rows*generatedRows)
		return estimate{rows: rows * generatedRows, kept: in.kept}
	case *plan.Project:
		for i, col := range n.Cols {
			e.spreads[col.ID] = e.spreadOver(n.Exprs[i], rows/in.kept)
		}
	case *plan.Aggregate:
		groups, unfiltered := e.groups(n.Keys, rows), e.groups(n.Keys, rows/in.kept)
		for i, col := range n.Results {
			if n.Aggs[i].Func == expr.AnyValue {
				e.spreads[col.ID] = e.spreadOver(n.Aggs[i].Arg, unfiltered)
			} else {
				e.spreads[col.ID] = spread{distinct: unfiltered}
			}
		}
		return estimate{rows: groups, kept: groups / unfiltered}
	}
	return estimate{rows: rows, kept: in.kept * rows / in.rows}
}

func (e *estimator) computed(cols []expr.Column, rows float64) {
	for _, col := range cols {
		e.spreads[col.ID] = spread{distinct: max(rows, 1)}
	}
}

func spreadOf(stats *storage.ColumnStats, t vector.Type, rows float64) spread {
	s := spread{distinct: rows, stats: stats}
	switch {
	case stats.Unique:
		s.counted = true
	case stats.Distinct > 0:
		s.distinct, s.counted = min(stats.Distinct, rows), true
	}
	if stats.HasRange && t.Lane() == vector.IntLane {
		// As many rows as values in the range is a key, though no file says so.
		values := rangeOf(&stats.Summary)
		s.distinct, s.counted = min(s.distinct, values), s.counted || values == rows
	}
	s.distinct = max(s.distinct, 1)
	return s
}

// asFloat returns a value in the integer or the float lane, ignoring its scale.
func asFloat(v vector.Value) float64 {
	if v.Int.FitsInt64() {
		return float64(v.Int.Int64()) + v.Float
	}
	return math.Ldexp(float64(v.Int.Hi), 64) + float64(v.Int.Lo)
}

// spreadOver describes an expression that is computed for some rows.
func (e *estimator) spreadOver(x *expr.Expr, rows float64) spread {
	if x.Op == expr.ColumnRef {
		return e.spreads[x.Column]
	}
	if x.Type.Kind == vector.Bool {
		return spread{distinct: 2}
	}
	combinations := 1.0
	for _, arg := range x.Args {
		combinations *= e.spreadOver(arg, rows).distinct
	}
	if x.Volatile() {
		combinations = rows
	}
	return spread{distinct: max(min(combinations, rows), 1)}
}

// groups estimates the distinct values of some keys among some rows.
func (e *estimator) groups(keys []expr.Column, rows float64) float64 {
	combinations := 1.0
	for _, key := range keys {
		combinations = min(combinations*max(e.spreads[key.ID].distinct, 1), 1e30)
	}
	return max(min(combinations, rows), 1)
}

// commonDomain estimates how many values some equated columns draw from. Where
// none was counted, the one with the lowest bound is taken for the key that the others refer to.
func commonDomain(spreads ...spread) float64 {
	byDistinct := func(a, b spread) int { return cmp.Compare(a.distinct, b.distinct) }
	if counted, _ := partition(spreads, func(s spread) bool { return s.counted }); len(counted) > 0 {
		return slices.MaxFunc(counted, byDistinct).distinct
	}
	return max(slices.MinFunc(spreads, byDistinct).distinct, 1)
}
