// Package join holds the tables that joins build and the loops that probe them.
//
// A [Table] or a [KeySet] owns its memory until it is closed, and once built is
// shared by every task of an executor. A [Prober] belongs to one task.
package join

import (
	"math"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Table is a build side, with an index from keys to rows.
//
// Rows with equal keys form a chain. A link is a row's number plus one, and
// zero ends the chain.
type Table struct {
	arena *vector.Arena
	input *Input
	rows  int
	// side is the rows as they came, all in memory, until they have been gathered.
	side vector.Spans

	stored []*vector.Column
	cols   []vector.Vector
	index  index
	links  []uint32 // by row: the next in its chain

	gather, plan, insert phase
}

// index finds the first link of the chain for each key.
type index interface {
	// insert enters the rows of a batch, whose first is row number first. Calls may overlap in time.
	insert(batch *vector.Batch, first int, scratch *scratch)
	lookUp(heads []uint32, batch *vector.Batch, keys []int, scratch *scratch)
	// exact reports whether every row of a chain has the key that was looked up.
	exact() bool
	// unique reports, once every row is in, whether no chain has two rows.
	unique() bool
}

type scratch struct {
	keys, hashes *vector.Buffer
}

func newScratch(arena *vector.Arena) *scratch {
	return &scratch{keys: arena.Buffer(), hashes: arena.Buffer()}
}

// Cost returns about the most memory that a table takes, with the rows it is built from, if those take so many bytes.
func Cost(rows, bytes float64) float64 {
	const perRow = 40 // its slots and its link, and a column on its way in
	return 2*bytes + perRow*rows
}

// NewTable returns a table that is yet to be built. It loads and retains the rows of side.
func NewTable(budget *vector.Budget, side vector.Spans, input *Input) (*Table, error) {
	t := &Table{
		arena: vector.NewArena(budget), input: input, rows: side.Rows(),
		stored: make([]*vector.Column, len(input.Types)), cols: make([]vector.Vector, len(input.Types)),
	}
	if t.rows >= math.MaxInt32 {
		return nil, sqlerr.New(sqlerr.OutOfMemory, "one task cannot build a join on %d rows", t.rows)
	}
	err := side.EachPage(budget, func(page *vector.Chunk, start, end int) error {
		page.Retain()
		t.side = append(t.side, vector.Span{Segment: &vector.Segment{Chunk: page}, Start: start, End: end})
		return nil
	})
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Close frees the table.
func (t *Table) Close() {
	for _, col := range t.stored {
		if col != nil {
			col.Release()
		}
	}
	clear(t.stored)
	t.releaseSide()
	t.arena.Close()
}

func (t *Table) releaseSide() {
	for _, span := range t.side {
		span.Segment.Chunk.Release()
	}
	t.side = nil
}

// Rows returns the number of rows.
func (t *Table) Rows() int { return t.rows }

// Spans returns the rows of a built table, in their order.
func (t *Table) Spans() vector.Spans {
	return vector.Spans{{Segment: &vector.Segment{Chunk: &vector.Chunk{Len: t.rows, Cols: t.stored}}, End: t.rows}}.Slice(0, t.rows)
}

// Build shares the work of building the table with whoever else calls it, and
// returns when it is done. keySet, if not nil, gives the set of the table's one
// key, which has to outlive every use of the table.
func (t *Table) Build(keySet func() (*KeySet, error), yield func() error) error {
	const rowsPerItem = 16 * vector.BatchSize
	if keySet == nil {
		keySet = func() (*KeySet, error) { return nil, nil }
	}
	err := t.gather.run(len(t.cols)+1, yield, func(item int) error {
		if item == 0 {
			_, err := keySet()
			return err
		}
		return t.gatherColumn(item - 1)
	})
	if err != nil {
		return err
	}
	if err := t.plan.run(1, yield, func(int) error { return t.chooseIndex(keySet) }); err != nil {
		return err
	}
	work := vector.NewArena(t.arena.Budget())
	defer work.Close()
	var slicer vector.Slicer
	space := newScratch(work)
	return t.insert.run((t.Rows()+rowsPerItem-1)/rowsPerItem, yield, func(item int) error {
		end := min((item+1)*rowsPerItem, t.Rows())
		for first := item * rowsPerItem; first < end; first += vector.BatchSize {
			t.index.insert(slicer.Slice(t.cols, first, min(first+vector.BatchSize, end)), first, space)
		}
		return nil
	})
}

// gatherColumn puts a column's rows in one vector, so that a row number is enough to fetch one.
func (t *Table) gatherColumn(column int) (err error) {
	if len(t.side) == 1 && t.rows == t.side[0].Segment.Chunk.Len {
		t.stored[column] = t.side[0].Segment.Chunk.Cols[column]
		t.stored[column].Retain()
		t.cols[column] = t.stored[column].Vector
		return nil
	}
	work := vector.NewArena(t.arena.Budget())
	defer work.Close()
	builder := vector.NewBuilder(work, t.input.Types[column], vector.Transient)
	if err := builder.Reserve(t.Rows()); err != nil {
		return err
	}
	if err := eachBatch(work.Budget(), t.side, column, builder.Append); err != nil {
		return err
	}
	if t.stored[column], err = builder.Finish(nil); err == nil {
		t.cols[column] = t.stored[column].Vector
	}
	return err
}

func (t *Table) chooseIndex(keySet func() (*KeySet, error)) error {
	t.releaseSide()
	set, err := keySet()
	if err != nil {
		return err
	}
	if set != nil && set.exact {
		t.index, err = newDenseIndex(t, set)
	} else {
		t.index, err = newHashIndex(t)
	}
	return err
}
