package exec

import (
	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/exec/window"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Window adds a column for each call. Its input is in the order of PartitionBy and then OrderBy.
type Window struct {
	Unary
	Types       []vector.Type
	PartitionBy []int
	OrderBy     []order.Key
	// Each expression in Calls is a column, but for the constant fraction of a quantile.
	Calls []expr.WindowCall
	// Reach is nil if each partition has to be held whole.
	Reach *Reach
}

// Compute implements RDD.
func (w *Window) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	arena := task.Arena()
	r := &windowReader{
		Window: w, task: task, work: vector.NewArena(arena.Budget()),
		held: vector.NewChunkBuilder(arena, w.Types, vector.Transient), spare: vector.NewChunkBuilder(arena, w.Types, vector.Transient),
	}
	task.Defer(r.work.Close)
	var err error
	r.input, err = rdd.Open(task, w.Input, part)
	return r, err
}

// windowReader holds a few whole partitions at a time, and the start of the next; or a piece of a long one.
type windowReader struct {
	*Window
	task        rdd.TaskContext
	input       rdd.BatchReader
	work        *vector.Arena
	held, spare *vector.ChunkBuilder
	drained     bool // the input has ended

	cols []vector.Vector // held, and the results for its first rows
	// Rows from row to ready are yet to be returned. After that, the first needless are dropped.
	row, ready, needless int
	slicer               vector.Slicer

	long      *longPartition // set when the first row held is not the first of its partition
	continued *eval.Program
}

func (r *windowReader) Next() (*vector.Batch, error) {
	if r.row == r.ready {
		if err := r.advance(); err != nil {
			return nil, err
		}
	}
	if err := r.task.Yield(); err != nil || r.row == r.ready {
		return nil, err
	}
	start := r.row
	r.row = min(start+vector.BatchSize, r.ready)
	return r.results(start, r.row)
}

func (r *windowReader) results(start, end int) (*vector.Batch, error) {
	batch := r.slicer.Slice(r.cols, start, end)
	if r.continued == nil {
		return batch, nil
	}
	return r.continued.Run(batch)
}

func (r *windowReader) advance() error {
	for start := r.needless; start < r.held.Len(); start += vector.BatchSize {
		if err := r.spare.Append(r.slicer.Slice(r.cols[:len(r.Types)], start, min(start+vector.BatchSize, r.held.Len()))); err != nil {
			return err
		}
	}
	r.held, r.spare = r.spare, r.held
	r.spare.Reset()
	r.row, r.ready, r.needless = r.row-r.needless, r.row-r.needless, 0
	for r.needless == 0 && (!r.drained || r.held.Len() > 0) {
		if err := r.fill(); err != nil {
			return err
		}
		if err := r.compute(); err != nil {
			return err
		}
	}
	return nil
}

// fill at least doubles the rows held, so that a long partition is looked at few times.
func (r *windowReader) fill() error {
	const leastRows = 8 * vector.BatchSize
	onlyWhole := len(r.PartitionBy) == 0 && r.Reach == nil
	for enough := max(2*r.held.Len(), leastRows); (r.held.Len() < enough || onlyWhole) && !r.drained; {
		batch, err := r.input.Next()
		if r.drained = batch == nil; !r.drained {
			err = r.held.Append(batch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// compute does as many of the rows held as it can, which may be none.
func (r *windowReader) compute() (err error) {
	r.work.Close()
	if r.cols, r.continued = r.held.Vectors(), nil; r.held.Len() == 0 {
		return nil
	}
	rows := &window.Rows{Arena: r.work, Pause: r.task.Yield, Len: r.held.Len(), Cols: r.cols, OrderBy: r.OrderBy}
	if rows.Partitions, err = r.runStarts(r.PartitionBy, rows.Len); err != nil {
		return err
	}
	inPiece := !r.drained && len(rows.Partitions) == 2
	switch {
	case inPiece && r.Reach == nil:
		return nil
	case r.long != nil:
		rows.Partitions = rows.Partitions[:2]
	case !r.drained && !inPiece:
		rows.Partitions = rows.Partitions[:len(rows.Partitions)-1]
	}
	rows.Len = int(rows.Partitions[len(rows.Partitions)-1])
	keys := append([]int(nil), r.PartitionBy...)
	for _, key := range r.OrderBy {
		keys = append(keys, key.Column)
	}
	if rows.Peers, err = r.runStarts(keys, rows.Len); err != nil {
		return err
	}
	if !inPiece {
		r.ready, r.needless = rows.Len, rows.Len
	} else if r.cutPiece(rows); rows.Len == 0 {
		return nil
	}
	for i := 0; i < len(r.Calls) && err == nil; i++ {
		var result vector.Vector
		result, err = rows.Compute(&r.Calls[i])
		r.cols = append(r.cols, result)
	}
	if r.long != nil && err == nil {
		r.continued, err = r.continuation(r.long)
	}
	if inPiece && err == nil {
		return r.remember()
	}
	r.long = nil
	return err
}

// runStarts returns each of the first n rows that differs in some columns from the one before it, and then n.
func (r *windowReader) runStarts(columns []int, n int) ([]uint32, error) {
	var pairs []vector.Vector
	var same []*expr.Expr
	for _, column := range columns {
		this, before := expr.Column{ID: expr.ColumnID(len(pairs)), Type: r.Types[column]}, expr.Column{ID: expr.ColumnID(len(pairs) + 1), Type: r.Types[column]}
		same, pairs = append(same, expr.Predicate(expr.Same, this.Ref(), before.Ref())), append(pairs, vector.Vector{}, vector.Vector{})
	}
	differs, err := eval.CompilePredicate(r.work, expr.Predicate(expr.Not, expr.AllOf(same)))
	if err != nil {
		return nil, err
	}
	starts, err := vector.Make[uint32](r.work, n+1)
	if err != nil {
		return nil, err
	}
	starts = append(starts[:0], 0)
	buf, spaces := r.work.Buffer(), make([]vector.Mask, len(pairs))
	for start := 1; start < n && len(columns) > 0; start += vector.BatchSize {
		end := min(start+vector.BatchSize, n)
		for i := range pairs {
			pairs[i] = r.cols[columns[i/2]].Slice(start-i%2, end-i%2, &spaces[i])
		}
		mask := buf.Mask.Full(end - start)
		if err := differs.Keep(&vector.Batch{Len: end - start, Cols: pairs}, mask); err != nil {
			return nil, err
		}
		for _, row := range mask.Rows(buf.Rows(vector.BatchSize)) {
			starts = append(starts, uint32(start)+row)
		}
	}
	return append(starts, uint32(n)), nil
}
