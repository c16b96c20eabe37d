package exec

import (
	"math"
	"strings"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/join"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// NoLimit is the End of a Limit, or the Limit of a Sort, that keeps every row.
const NoLimit = math.MaxInt64

// Sort orders each partition, and keeps its first Limit rows.
type Sort struct {
	Unary
	Types []vector.Type
	Keys  []order.Key
	Limit int64
}

// narrower is a reader that can leave out the rows whose value in an integer
// column is outside an interval. The interval may shrink between batches.
type narrower interface {
	narrow(column int, interval *expr.Interval)
}

func narrow(reader rdd.BatchReader, column int, interval *expr.Interval) {
	if n, ok := rdd.Unwrap(reader).(narrower); ok {
		n.narrow(column, interval)
	}
}

// Compute implements RDD.
func (s *Sort) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	input, err := rdd.Open(task, s.Input, part)
	if err != nil {
		return nil, err
	}
	arena := task.Arena()
	r := &sortReader{
		Sort: s, task: task, held: vector.NewChunkBuilder(arena, s.Types, vector.Transient), selector: vector.NewSelector(arena),
		prefixes: arena.Buffer(), scratch: arena.Buffer(), worst: math.MaxUint64, interval: expr.Everything,
	}
	if first := s.Keys[0].Column; s.Limit != NoLimit && join.Narrow(s.Types[first]) {
		narrow(input, first, &r.interval)
	}
	if err := rdd.Drain(input, r.add); err != nil {
		return nil, err
	}
	if r.runs != nil {
		return r.merge()
	}
	return r, r.sort()
}

type sortReader struct {
	*Sort
	task        rdd.TaskContext
	held, spare *vector.ChunkBuilder
	runs        *sortedRuns // nil while the rows fit in memory
	// Once Limit rows are known, no row with a prefix above worst, or a first key outside interval, can be among them.
	worst    uint64
	interval expr.Interval
	// worstText replaces worst for text, since long strings often share a prefix.
	worstText *string

	cols              vector.Batch
	order, rows       []uint32 // all that were last sorted, and those yet to be returned
	selector          *vector.Selector
	prefixes, scratch *vector.Buffer
}

func (r *sortReader) add(batch *vector.Batch) error {
	if r.worst != math.MaxUint64 {
		rows := r.contenders(&batch.Cols[r.Keys[0].Column])
		if len(rows) == 0 {
			return nil
		}
		batch = r.selector.Select(batch, rows)
	}
	if err := r.held.Append(batch); err != nil {
		return err
	}
	if int64(r.held.Len()-vector.BatchSize/2)/2 > r.Limit {
		return r.dropLosers()
	}
	if r.isFull() {
		return r.spillRun()
	}
	return nil
}

// contenders returns the rows whose first key does not rule them out.
func (r *sortReader) contenders(first *vector.Vector) []uint32 {
	key, rows := r.Keys[0], r.scratch.Rows(vector.BatchSize)[:0]
	if r.worstText == nil {
		for row, prefix := range key.Prefixes(first, r.prefixes, r.scratch) {
			if prefix <= r.worst {
				rows = append(rows, uint32(row))
			}
		}
		return rows
	}
	valid := r.prefixes.Validity(first)
	for row, s := range r.prefixes.ReadStrings(first) {
		if order := strings.Compare(s, *r.worstText); order == 0 || order > 0 == key.Descending || valid != nil && !valid.Get(row) {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}

func (r *sortReader) sort() (err error) {
	n := r.held.Len()
	keep := int(min(int64(n), r.Limit))
	r.cols.Cols = r.held.Vectors()
	vector.Free(r.task.Arena(), r.order)
	if r.order, err = order.Sort(r.task.Arena(), r.cols.Cols, n, r.Keys, keep, r.task.Yield); err == nil {
		r.rows = r.order[:keep]
	}
	return err
}

func (r *sortReader) dropLosers() error {
	if err := r.sort(); err != nil {
		return err
	}
	if len(r.rows) > 0 {
		r.tighten(r.cols.Cols[r.Keys[0].Column].Pick(r.rows[len(r.rows)-1:]))
	}
	return r.holdOnly(r.rows)
}

// holdOnly drops all but some of the rows that were last sorted.
func (r *sortReader) holdOnly(rows []uint32) error {
	if r.spare == nil {
		r.spare = vector.NewChunkBuilder(r.task.Arena(), r.Types, vector.Transient)
	}
	r.rows = rows
	err := rdd.Drain(r, r.spare.Append)
	r.held, r.spare = r.spare, r.held
	r.spare.Reset()
	return err
}

// tighten takes the first key of the last row that is kept.
func (r *sortReader) tighten(last vector.Vector) {
	key := r.Keys[0]
	r.worst = key.Prefixes(&last, r.prefixes, r.scratch)[0]
	r.worstText = nil
	switch value := last.Value(0); {
	case value.Null:
	case last.Lane() == vector.TextLane:
		r.worstText = new(strings.Clone(value.Text))
	case key.Descending:
		r.interval.Lo = value.Int.Int64()
	default:
		r.interval.Hi = value.Int.Int64()
	}
}

func (r *sortReader) Next() (*vector.Batch, error) {
	if err := r.task.Yield(); err != nil || len(r.rows) == 0 {
		return nil, err
	}
	rows := r.rows[:min(len(r.rows), vector.BatchSize)]
	r.rows = r.rows[len(rows):]
	return r.selector.Select(&r.cols, rows), nil
}
