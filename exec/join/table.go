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
	// concats are filling in stored, with working memory from gathering. There are none if the rows came in one chunk.
	concats   []*vector.Concat
	gathering *vector.Arena
	cols      []vector.Vector
	index     index
	links     []uint32 // by row: the next in its chain

	// blank is the index's memory that has to be cleared.
	blank []byte

	gather, plan, wipe, insert phase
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
		arena: vector.NewArena(budget), gathering: vector.NewArena(budget), input: input, rows: side.Rows(),
	}
	if t.rows >= math.MaxInt32 {
		return nil, sqlerr.New(sqlerr.OutOfMemory, "one task cannot build a join on %d rows", t.rows)
	}
	err := side.EachPage(budget, func(page *vector.Chunk, start, end int) error {
		page.Retain()
		t.side = append(t.side, vector.Span{Segment: &vector.Segment{Chunk: page}, Start: start, End: end})
		return nil
	})
	for column := 0; column < len(input.Types) && err == nil; column++ {
		err = t.addColumn(column)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// addColumn makes room for a column's rows in one vector, so that a row number is enough to fetch one.
func (t *Table) addColumn(column int) error {
	var col *vector.Column
	if len(t.side) == 1 && t.rows == t.side[0].Segment.Chunk.Len {
		col = t.side[0].Segment.Chunk.Cols[column]
		col.Retain()
	} else {
		concat, err := vector.NewConcat(t.gathering, t.input.Types[column], t.side, column)
		if err != nil {
			return err
		}
		col, t.concats = concat.Column, append(t.concats, concat)
	}
	t.stored, t.cols = append(t.stored, col), append(t.cols, col.Vector)
	return nil
}

// Close frees the table.
func (t *Table) Close() {
	for _, col := range t.stored {
		col.Release()
	}
	t.stored = nil
	t.releaseSide()
	t.arena.Close()
}

func (t *Table) releaseSide() {
	t.side.Release()
	t.side = nil
	t.gathering.Close()
}

// Rows returns the number of rows.
func (t *Table) Rows() int { return t.rows }

// Spans returns the rows of a built table, in their order.
func (t *Table) Spans() vector.Spans {
	return vector.Spans{{Segment: &vector.Segment{Chunk: &vector.Chunk{Len: t.rows, Cols: t.stored}}, End: t.rows}}.Slice(0, t.rows)
}

// Build shares the work of building the table with whoever else calls it, and
// returns when it is done. set, if not nil, is that of the table's one key. It
// need not be filled yet, and has to outlive every use of the table.
func (t *Table) Build(set *KeySet, yield func() error) error {
	const bytesPerWipe = 1 << 20
	if set != nil && !set.exact {
		set = nil
	}
	// Filling a set is mostly one task's work, so the others get on with the columns meanwhile.
	if set != nil && !set.filling.begun() {
		if err := set.Fill(yield); err != nil {
			return err
		}
	}
	work := vector.NewArena(t.arena.Budget())
	defer work.Close()
	space, pieces := newScratch(work), vector.Pieces(t.rows)
	err := t.gather.run(pieces*len(t.concats), yield, func(item int) error {
		t.concats[item/pieces].Copy(item%pieces, space.keys)
		return nil
	})
	if err == nil && set != nil {
		err = set.Fill(yield)
	}
	if err == nil {
		err = t.plan.run(1, yield, func(int) error { return t.chooseIndex(set) })
	}
	if err != nil {
		return err
	}
	err = t.wipe.run((len(t.blank)+bytesPerWipe-1)/bytesPerWipe, yield, func(item int) error {
		clear(t.blank[item*bytesPerWipe : min((item+1)*bytesPerWipe, len(t.blank))])
		return nil
	})
	if err != nil {
		return err
	}
	var slicer vector.Slicer
	return t.insert.run(pieces, yield, func(piece int) error {
		end := min((piece+1)*vector.PieceRows, t.rows)
		for first := piece * vector.PieceRows; first < end; first += vector.BatchSize {
			t.index.insert(slicer.Slice(t.cols, first, min(first+vector.BatchSize, end)), first, space)
		}
		return nil
	})
}

func (t *Table) chooseIndex(set *KeySet) (err error) {
	if t.releaseSide(); set != nil {
		t.index, err = newDenseIndex(t, set)
	} else {
		t.index, err = newHashIndex(t)
	}
	return err
}

// makeSlots returns n elements that will be zero by the time rows are inserted.
func makeSlots[T uint32 | uint64](t *Table, n int) ([]T, error) {
	slots, err := vector.Make[T](t.arena, n)
	t.blank = vector.Reinterpret[byte](slots)
	return slots, err
}
