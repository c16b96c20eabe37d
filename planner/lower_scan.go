package planner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/join"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// keyFilter says that a row is of no use unless a finished stage has its value in some column.
type keyFilter struct {
	column expr.ColumnID
	source staged
	key    int // the column's position in source
	// keeps is the share of rows that is expected to pass.
	keeps float64
}

func (l *lowerer) lowerScan(n *plan.Scan, terms []*expr.Expr, d demand) flow {
	filters := slices.SortedStableFunc(slices.Values(d.filters), func(a, b keyFilter) int { return cmp.Compare(a.keeps, b.keeps) })
	read := d.cols.union(reads(terms...))
	for _, filter := range filters {
		read.add(filter.column)
	}
	cols, indexes := read.pick(n.Cols), alongside(read, n.Cols, n.Indexes)
	out := flow{cols: d.cols.pick(cols), indeterminate: slices.ContainsFunc(terms, isVolatile)}
	safe, risky := l.orderConditions(terms)
	cheap, costly := partition(safe, func(term *expr.Expr) bool { return l.costOf(term) < costOfKeyFilter })
	scan := &exec.Scan{
		Base: rdd.NewBase(), Indexes: indexes, Fields: mapSlice(indexes, func(i int) vector.Field { return n.Table.Schema[i] }),
		Cheap: bind(cheap, cols), Costly: bind(append(costly, risky...), cols), Output: positions(cols, out.cols),
		Cache: l.CacheFiles || inMemory(n.Table.Chunks),
	}
	out.rdd, out.rows = scan, l.of(n).rows*l.selectivityOfAll(terms)
	for _, filter := range filters {
		column := position(cols, filter.column)
		narrow := join.Narrow(cols[column].Type) && join.Narrow(filter.source.cols[filter.key].Type)
		scan.KeyFilters = append(scan.KeyFilters, exec.KeyFilter{Column: column, Keys: filter.source.keys(filter.key, narrow, l.of(n).rows)})
		out.rows *= filter.keeps
	}
	chunks := pruneChunks(n, terms, filters)
	parts := l.scanPartitions(chunks)
	key := slices.IndexFunc(cols, func(col expr.Column) bool {
		return parts > 0 && d.groupBy.has(col.ID) && inKeyOrder(chunks, indexes[position(cols, col.ID)], col.Type)
	})
	switch {
	case key >= 0:
		scan.Ranged, scan.RangeColumn, scan.Parts = true, key, l.cutByKey(chunks, indexes[key], parts)
		out.together, out.ascending = []expr.ColumnID{cols[key].ID}, n.Table.Stats(indexes[key]).Sorted
	case d.groupBy != nil && l.Tuning.Partitions == 0:
		scan.Parts = l.cutEvenly(chunks, min(parts, max(l.Slots, 1))) // each task will meet most of the groups
	default:
		scan.Parts = l.cutEvenly(chunks, parts)
	}
	l.label(scan, func() string { return describeScan(n, cols, len(chunks), terms, filters) })
	return out
}

func inMemory(chunks []*storage.Chunk) bool {
	return len(chunks) > 0 && chunks[0].Ref.Source.Resident()
}

func describeScan(n *plan.Scan, cols []expr.Column, chunks int, terms []*expr.Expr, filters []keyFilter) string {
	text := fmt.Sprintf("Scan %s (%s)", n.Table.Name, names(cols))
	if all := len(n.Table.Chunks); chunks < all {
		text += fmt.Sprintf(", %d of %d chunks", chunks, all)
	}
	if len(terms) > 0 {
		text += " where " + expr.AllOf(terms).String()
	}
	for _, filter := range filters {
		text += fmt.Sprintf(", %s filtered by %s", cols[position(cols, filter.column)].Name, filter.source)
	}
	return text
}

// orderConditions puts first the conditions that drop the most rows for their
// cost. Those that can fail come apart, in the order written, to run last.
func (l *lowerer) orderConditions(terms []*expr.Expr) (safe, risky []*expr.Expr) {
	risky, safe = partition(terms, func(term *expr.Expr) bool { return term.CanFail() || term.Volatile() })
	if len(safe) < 2 {
		return safe, risky
	}
	// The bounds on one column rank as one, and stay together, since they are tested as one.
	type ranked struct {
		terms []*expr.Expr
		rank  float64
	}
	var steps []ranked
	stepOf := map[expr.ColumnID]int{}
	for _, term := range safe {
		if column, _, ok := term.AsInterval(); ok {
			if at, seen := stepOf[column.Column]; seen {
				steps[at].terms = append(steps[at].terms, term)
				continue
			}
			stepOf[column.Column] = len(steps)
		}
		steps = append(steps, ranked{terms: []*expr.Expr{term}})
	}
	for i, step := range steps {
		steps[i].rank = l.costOf(step.terms[0]) / (1.01 - l.selectivityOfAll(step.terms))
	}
	slices.SortStableFunc(steps, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	return slices.Concat(mapSlice(steps, func(step ranked) []*expr.Expr { return step.terms })...), risky
}

const costOfKeyFilter = 8

// costOf guesses the work of a condition for each row, where comparing an integer is 1.
func (l *lowerer) costOf(e *expr.Expr) float64 {
	const surelyDictionary, costOfText, costOfCall = 1000, 40, 10
	l.check()
	if only := e.OnlyColumn(); only != nil && only.Type.Lane() == vector.TextLane {
		if s := l.spreads[only.Column]; s.counted && s.distinct < surelyDictionary {
			return 1
		}
		return costOfText
	}
	cost := 0.0
	for _, arg := range e.Args {
		cost += l.costOf(arg)
	}
	switch e.Op {
	case expr.ColumnRef:
		return 1
	case expr.Call, expr.Cast, expr.TryCast, expr.Case:
		return cost + costOfCall
	}
	return cost
}
