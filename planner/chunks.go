package planner

import (
	"math"
	"slices"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/join"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// pruneChunks returns the chunks in which, by their summaries, some row may pass.
func pruneChunks(n *plan.Scan, terms []*expr.Expr, filters []keyFilter) []*storage.Chunk {
	conds := slices.Clone(terms)
	for _, filter := range filters {
		stats, column := filter.source.stats, n.Cols[position(n.Cols, filter.column)].Ref()
		switch {
		case stats == nil:
		case filter.source.rows == 0:
			return nil
		case stats.Columns[filter.key].HasRange:
			keys := &stats.Columns[filter.key]
			conds = append(conds, expr.Predicate(expr.GreaterEqual, column, expr.Literal(column.Type, keys.Min)),
				expr.Predicate(expr.LessEqual, column, expr.Literal(column.Type, keys.Max)))
		}
	}
	cond := expr.Predicate(expr.And, conds...).MapColumns(func(ref *expr.Expr) *expr.Expr {
		return expr.Column{ID: expr.ColumnID(n.Indexes[position(n.Cols, ref.Column)])}.Ref()
	})
	kept := make([]*storage.Chunk, 0, len(n.Table.Chunks))
	for _, chunk := range n.Table.Chunks {
		if chunk.Ref.Rows > 0 && mayPass(cond, chunk.Summaries) {
			kept = append(kept, chunk)
		}
	}
	return kept
}

// mayPass reports whether cond, which reads columns by their place in the table, can be true in a chunk.
func mayPass(cond *expr.Expr, summaries []vector.Summary) bool {
	switch {
	case cond.Op == expr.And:
		return every(cond.Args, func(term *expr.Expr) bool { return mayPass(term, summaries) })
	case cond.Op == expr.Or:
		return slices.ContainsFunc(cond.Args, func(term *expr.Expr) bool { return mayPass(term, summaries) })
	case len(cond.Args) == 0 || cond.Args[0].Op != expr.ColumnRef:
		return true
	}
	switch s := &summaries[cond.Args[0].Column]; {
	case cond.Op == expr.IsNull:
		return s.Nulls != 0
	case cond.Op == expr.In:
		return slices.ContainsFunc(cond.Args[1:], func(item *expr.Expr) bool { return mayCompare(s, expr.Equal, item) })
	case cond.Op.IsComparison():
		return mayCompare(s, cond.Op, cond.Args[1])
	}
	return true
}

func mayCompare(s *vector.Summary, op expr.Op, bound *expr.Expr) bool {
	if s.Nulls == s.Rows {
		return false
	}
	if !s.HasRange || bound.Op != expr.Constant {
		return true
	}
	lo, hi := s.Min.Compare(bound.Value), s.Max.Compare(bound.Value)
	if op == expr.Equal {
		return lo <= 0 && hi >= 0
	}
	return op.Holds(lo) || op.Holds(hi)
}

func rowsIn(chunks []*storage.Chunk) (rows int64) {
	for _, chunk := range chunks {
		rows += int64(chunk.Ref.Rows)
	}
	return rows
}

func (l *lowerer) scanPartitions(chunks []*storage.Chunk) int {
	if inMemory(chunks) {
		return l.partitionsFor(float64(rowsIn(chunks)))
	}
	return min(l.partitionsFor(math.MaxInt64), len(chunks)) // opening even a small file is worth a task
}

// cutEvenly makes about so many partitions, and at least one. It cuts inside a
// chunk only if that is in memory, and also wherever the next is cached elsewhere.
func (l *lowerer) cutEvenly(chunks []*storage.Chunk, parts int) []exec.ScanPart {
	cut := []exec.ScanPart{{}}
	total, divisible := rowsIn(chunks), inMemory(chunks)
	var done, share int64 // rows so far, and which of the even shares is being filled
	for _, chunk := range chunks {
		locations := l.locate(chunk)
		for start := 0; start < chunk.Ref.Rows; {
			end := chunk.Ref.Rows
			now := (done + int64(end)/2) * int64(parts) / total
			if divisible {
				now = done * int64(parts) / total
				left := int(((now+1)*total+int64(parts)-1)/int64(parts) - done)
				if left > vector.BatchSize {
					left += -left & (vector.BatchSize - 1)
				}
				end = min(end, start+left)
			}
			if last := &cut[len(cut)-1]; len(last.Pieces) > 0 && (now != share || !slices.Equal(last.Locations, locations)) {
				cut = append(cut, exec.ScanPart{})
			}
			last := &cut[len(cut)-1]
			last.Pieces, last.Locations = append(last.Pieces, exec.Piece{Chunk: chunk.Ref, Start: start, End: end}), locations
			done, share, start = done+int64(end-start), now, end
		}
	}
	return cut
}

func (l *lowerer) locate(chunk *storage.Chunk) []rdd.Location {
	if l.Locate == nil || l.Executors < 2 {
		return nil
	}
	locations := l.Locate(chunk.Ref.ID)
	if file, ok := chunk.Ref.Source.(interface{ File() string }); ok && l.LocateFile != nil {
		locations = append(slices.Clip(locations), l.LocateFile(file.File())...)
	}
	return locations
}

// inKeyOrder reports whether each chunk holds a range of a column's values that at most touches the next one's.
func inKeyOrder(chunks []*storage.Chunk, column int, t vector.Type) bool {
	for i, chunk := range chunks {
		s := &chunk.Summaries[column]
		if !s.HasRange || s.Nulls != 0 || i > 0 && (chunks[i-1].Summaries[column].Max.Compare(s.Min) > 0 || s.Min == s.Max && s.Rows > 1) {
			return false
		}
	}
	return join.Narrow(t)
}

// cutByKey gives each partition a range of keys, so that no group is split. A
// partition reads on into the next one's chunks for the rest of its last key.
func (l *lowerer) cutByKey(chunks []*storage.Chunk, column, parts int) []exec.ScanPart {
	bound := func(chunk int) (lo, hi int64) {
		s := &chunks[chunk].Summaries[column]
		return s.Min.Int.Int64(), s.Max.Int.Int64()
	}
	parts = min(parts, len(chunks))
	cut := make([]exec.ScanPart, parts)
	rest := expr.Everything
	for i := range cut {
		first, end := len(chunks)*i/parts, len(chunks)*(i+1)/parts
		cut[i].Range, cut[i].Locations = rest, l.locate(chunks[first])
		if _, hi := bound(end - 1); end < len(chunks) {
			cut[i].Range, rest = rest.Intersect(expr.LessEqual.Interval(hi)), expr.Greater.Interval(hi)
			for ; end < len(chunks); end++ {
				if lo, _ := bound(end); lo > hi {
					break
				}
			}
		}
		for _, chunk := range chunks[first:end] {
			cut[i].Pieces = append(cut[i].Pieces, exec.Piece{Chunk: chunk.Ref, End: chunk.Ref.Rows})
		}
	}
	return cut
}
