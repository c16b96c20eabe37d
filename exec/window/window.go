// Package window computes window functions over rows that are already in order.
//
// Rows are numbered as they come and kept in pages, which go to disk if a
// partition is too long for memory. A page is computed once its last partition
// has ended, and reads other pages only where its frames begin and end. All
// memory belongs to the arena that is passed in.
package window

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Spec describes some calls that share a PARTITION BY and an ORDER BY.
type Spec struct {
	Types       []vector.Type
	PartitionBy []int
	OrderBy     []order.Key
	// Each expression in Calls is a column, but for the constant fraction of a quantile.
	Calls []expr.WindowCall
}

// Reader returns its input's rows, with a column added for each call.
type Reader struct {
	*Spec
	input   rdd.BatchReader
	pause   func() error
	drained bool

	incoming *vector.ChunkBuilder
	pages    *pages
	pageRows int
	// partitions and peers have the first row of each partition and of each run of equal order keys.
	partitions, peers *runs
	// present has, for some columns, the rows that are not NULL.
	present map[int]*rowSet
	calls   []*call

	// work holds the results for the page that ends before row next.
	work     *vector.Arena
	next     int64
	cols     []vector.Vector
	row, end int // the part of cols that is yet to be returned
	slicer   vector.Slicer
}

// call is a window call, and what it carries from one page to the next.
type call struct {
	*expr.WindowCall
	number  int
	cursors [2]edgeCursor
	// last is the result for lastFrame.
	last      vector.Value
	lastFrame [2]int64
}

// NewReader reads input, which is in the order of PartitionBy and then OrderBy.
// pause is called now and then, and stops the work by returning an error.
func NewReader(arena *vector.Arena, spec *Spec, input rdd.BatchReader, pause func() error) (_ *Reader, err error) {
	r := &Reader{
		Spec: spec, input: input, pause: pause, incoming: vector.NewChunkBuilder(arena, spec.Types, vector.Transient),
		pages: newPages(arena), pageRows: pageRowsFor(arena.Budget(), len(spec.Calls)), present: map[int]*rowSet{}, work: vector.NewArena(arena.Budget()),
	}
	arena.Defer(r.work.Close)
	keys, needsPeers := append([]int(nil), spec.PartitionBy...), false
	for i := range spec.Calls {
		c := &call{WindowCall: &spec.Calls[i], number: i, lastFrame: [2]int64{-1, -1}, last: vector.NullValue}
		r.calls, needsPeers = append(r.calls, c), needsPeers || c.needsPeers()
		if column, ok := c.countedColumn(); ok {
			r.present[column] = &rowSet{arena: arena}
		}
	}
	for _, key := range spec.OrderBy {
		keys = append(keys, key.Column)
	}
	if r.partitions, err = newRuns(arena, spec.Types, spec.PartitionBy); err == nil && needsPeers {
		r.peers, err = newRuns(arena, spec.Types, keys)
	}
	return r, err
}

func (c *call) needsPeers() bool {
	if c.Func == expr.OverFrame || c.Func >= expr.FirstValue {
		return c.Frame.Unit != expr.Rows
	}
	return c.Func >= expr.Rank && c.Func <= expr.CumeDist
}

// countedColumn returns the column whose NULLs the call skips.
func (c *call) countedColumn() (column int, ok bool) {
	switch {
	case c.Func == expr.OverFrame && c.Aggregate.Arg != nil:
		return int(c.Aggregate.Arg.Column), true
	case c.IgnoreNulls:
		return int(c.Args[0].Column), true
	}
	return 0, false
}

// Next implements rdd.BatchReader.
func (r *Reader) Next() (*vector.Batch, error) {
	if r.row == r.end {
		if err := r.advance(); err != nil {
			return nil, err
		}
	}
	if err := r.pause(); err != nil || r.row == r.end {
		return nil, err
	}
	start := r.row
	r.row = min(start+vector.BatchSize, r.end)
	return r.slicer.Slice(r.cols, start, r.row), nil
}

// advance computes the next page, if there is one.
func (r *Reader) advance() error {
	r.work.Close()
	for !r.drained && (r.next == r.pages.end || r.partitions.lastStart() < r.pages.holding(r.next).end) {
		if err := r.readPage(); err != nil {
			return err
		}
	}
	if r.next == r.pages.end {
		return nil
	}
	r.forget(r.partitions.startOf(r.next))
	p := r.pages.holding(r.next)
	s := &span{Reader: r, first: p.first, len: int(p.end - p.first)}
	r.cols, r.next, r.row, r.end = r.cols[:0], p.end, 0, s.len
	for _, stored := range p.chunk.Cols {
		col, err := stored.Load(r.work.Budget())
		if err != nil {
			return err
		}
		r.work.Defer(col.Release)
		r.cols = append(r.cols, col.Vector)
	}
	for _, c := range r.calls {
		r.cols = append(r.cols, s.compute(c))
	}
	return s.err
}

func (r *Reader) readPage() error {
	for !r.drained && r.incoming.Len() < r.pageRows && !r.incoming.Full() {
		batch, err := r.input.Next()
		if r.drained = batch == nil; !r.drained {
			err = r.incoming.Append(batch)
		}
		if err != nil {
			return err
		}
	}
	if r.incoming.Len() > 0 {
		if err := r.noteRows(r.incoming.Vectors(), r.incoming.Len()); err != nil {
			return err
		}
		chunk, err := r.incoming.Finish(nil)
		if err != nil {
			return err
		}
		return r.pages.add(chunk, len(r.calls))
	}
	return nil
}

func (r *Reader) noteRows(cols []vector.Vector, n int) error {
	for column, set := range r.present {
		if err := set.add(cols[column].Valid, n); err != nil {
			return err
		}
	}
	if err := r.partitions.note(cols, n); err != nil || r.peers == nil {
		return err
	}
	return r.peers.note(cols, n)
}

// forget lets go of what is known of the rows before one.
func (r *Reader) forget(row int64) {
	r.pages.forget(row)
	r.partitions.forget(row)
	if r.peers != nil {
		r.peers.forget(row)
	}
	for _, set := range r.present {
		set.forget(row)
	}
}
