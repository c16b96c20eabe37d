package planner

import (
	"math"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// The shares of rows that are taken to pass where the summaries cannot tell.
const (
	passesEquality   = 0.05
	passesPattern    = 0.1
	passesComparison = 1.0 / 3
)

// selectivity estimates the share of rows that pass a condition.
func (e *estimator) selectivity(cond *expr.Expr) float64 {
	e.check()
	switch cond.Op {
	case expr.And:
		return e.selectivityOfAll(cond.Args)
	case expr.Or:
		fails := 1.0
		for _, branch := range cond.Args {
			fails *= 1 - e.selectivity(branch)
		}
		return 1 - fails
	case expr.Not:
		return max(1-e.selectivity(cond.Args[0]), passesEquality)
	case expr.Equal, expr.Same:
		return e.equality(cond.Args[0], cond.Args[1])
	case expr.NotEqual:
		return 1 - e.equality(cond.Args[0], cond.Args[1])
	case expr.In:
		return min(float64(len(cond.Args)-1)*e.equality(cond.Args[0], cond.Args[1]), 0.9)
	case expr.Like:
		return passesPattern
	case expr.IsNull:
		if stats := e.spreadOver(cond.Args[0], 1).stats; stats != nil && stats.Nulls > 0 {
			return float64(stats.Nulls) / float64(stats.Rows)
		}
		return passesPattern
	}
	if share, ok := e.boundShare(cond); ok {
		return share
	}
	return passesComparison
}

// selectivityOfAll takes a lower and an upper bound on one column as a range, not as independent.
func (e *estimator) selectivityOfAll(terms []*expr.Expr) float64 {
	passes, ranges := 1.0, map[expr.ColumnID]float64{}
	for _, term := range terms {
		share, ok := e.boundShare(term)
		if !ok {
			passes *= e.selectivity(term)
			continue
		}
		column := term.Args[0].Column
		if before, ok := ranges[column]; ok {
			passes /= before
			share = max(before+share-1, min(before, share, 1/e.spreads[column].distinct))
		}
		passes, ranges[column] = passes*share, share
	}
	return passes
}

func (e *estimator) equality(a, b *expr.Expr) float64 {
	const manyRows = 1e12
	first := e.spreadOver(a, manyRows)
	switch {
	case b.Op != expr.Constant:
		return 1 / commonDomain(first, e.spreadOver(b, manyRows))
	case first.counted || first.distinct < 1/passesEquality:
		return 1 / max(first.distinct, 1)
	}
	return passesEquality
}

// boundShare returns the share of a column's range that is on the right side of a constant. It is never zero.
func (e *estimator) boundShare(term *expr.Expr) (float64, bool) {
	if term.Op < expr.Less || term.Op > expr.GreaterEqual || term.Args[0].Op != expr.ColumnRef || term.Args[1].Op != expr.Constant {
		return 0, false
	}
	column := e.spreads[term.Args[0].Column]
	if column.stats == nil || !column.stats.HasRange || term.Args[0].Type.Lane() == vector.TextLane {
		return 0, false
	}
	lo, hi := asFloat(column.stats.Min), asFloat(column.stats.Max)
	share := (asFloat(term.Args[1].Value) - lo) / (hi - lo)
	if term.Op >= expr.Greater {
		share = 1 - share
	}
	return min(max(share, 0)+0.5/column.distinct, 1), !math.IsNaN(share)
}
