package exec

import (
	"github.com/volleysql/volley/exec/group"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Limit returns rows Start to End of each partition, or of each group in it.
type Limit struct {
	Unary
	Start, End int64
	// Keys, if any, are the first columns, and rows are counted apart for each of their values.
	Keys []vector.Type
}

// Compute implements RDD.
func (l *Limit) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	input, err := rdd.Open(task, l.Input, part)
	if len(l.Keys) > 0 {
		return l.byGroup(task.Arena(), input), err
	}
	var slicer vector.Slicer
	var seen int64
	return rdd.ReaderFunc(func() (*vector.Batch, error) {
		for seen < l.End {
			batch, err := input.Next()
			if batch == nil || err != nil {
				return nil, err
			}
			start, end := max(l.Start-seen, 0), min(l.End-seen, int64(batch.Len))
			if seen += int64(batch.Len); start < end {
				return slicer.Slice(batch.Cols, int(start), int(end)), nil
			}
		}
		return nil, nil
	}), err
}

func (l *Limit) byGroup(arena *vector.Arena, input rdd.BatchReader) rdd.ReaderFunc {
	groups, selector, buf := group.NewTable(arena, l.Keys, 0, false), vector.NewSelector(arena), arena.Buffer()
	var seen []int64
	return func() (*vector.Batch, error) {
		for {
			batch, err := input.Next()
			if batch == nil || err != nil {
				return nil, err
			}
			ids, fresh, err := groups.Assign(batch.Cols)
			if err != nil {
				return nil, err
			}
			if seen, err = vector.Resize(arena, seen, groups.Len()); err != nil {
				return nil, err
			}
			clear(seen[len(seen)-len(fresh):])
			rows := buf.Rows(vector.BatchSize)[:0]
			for row, id := range ids {
				if seen[id] >= l.Start && seen[id] < l.End {
					rows = append(rows, uint32(row))
				}
				seen[id]++
			}
			if len(rows) > 0 {
				return selector.Select(batch, rows), nil
			}
		}
	}
}
