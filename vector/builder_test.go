package vector

import (
	"math"
	"slices"
	"strconv"
	"testing"
)

// wobbles is set in the invariants build, which stores needlessly wide forms.
var wobbles = wobble(1, 1<<20) != 0

// mixedRows changes its range and its share of NULLs along the way.
func (m model) mixedRows(typ Type) (rows []Value) {
	for range m.IntN(5) {
		rows = append(rows, m.rows(typ, m.batchLen())...)
	}
	return rows
}

func TestBuilderRoundTrip(t *testing.T) {
	eachType(t, 4, func(m model, typ Type) {
		builder := NewBuilder(m.arena, typ, oneOf(m, Transient, Lasting))
		for range 6 {
			if m.IntN(4) == 0 {
				m.appendRows(builder, m.mixedRows(typ))
				builder.Reset()
			}
			rows := m.mixedRows(typ)
			m.appendRows(builder, rows[:len(rows)/2])
			m.must(builder.Reserve(m.IntN(5000)))
			m.appendRows(builder, rows[len(rows)/2:])
			view := builder.Vector()
			m.check(&view, rows)

			var order []uint32
			if m.IntN(2) == 0 {
				order = m.permutation(len(rows))
				rows = picked(rows, order)
			}
			col, err := builder.Finish(order)
			m.must(err)
			m.check(&col.Vector, rows)
			m.checkSummary(&col.Summary, rows)
			col.Release()
		}
	})
}

func TestColumnsTakeTheNarrowestForm(t *testing.T) {
	if wobbles {
		t.Skip("forms vary in this build")
	}
	m := newModel(t)
	for n, want := range map[int64]Form{
		127: I8, -128: I8, 128: I16, -129: I16, 32767: I16, -32768: I16, 32768: I32, -32769: I32,
		math.MaxInt32: I32, math.MinInt32: I32, math.MaxInt32 + 1: I64, math.MinInt32 - 1: I64, math.MinInt64: I64,
	} {
		v, builder := OfUnboundedInts([]int64{math.MaxInt64, 1, n}), NewBuilder(m.arena, DecimalType(38, 0), Transient)
		v.Valid = Bitmap{0b110}
		wide := OfWide([]Int128{Wide(n)})
		m.must(builder.Append(&v))
		m.must(builder.Append(&wide))
		col, err := builder.Finish(nil)
		m.must(err)
		if col.Form != want {
			t.Errorf("%d is stored in form %d, want %d", n, col.Form, want)
		}
		col.Release()
	}
}

func TestOnlyRepetitiveTextGetsADictionary(t *testing.T) {
	m := newModel(t)
	for _, c := range []struct {
		rows, repeats int
		coded         bool
	}{{100, 1, true}, {1000, 1, false}, {10_000, 1, false}, {10_000, 5, true}, {120_000, 3, false}} {
		rows := listOf(c.rows, func(i int) Value { return Value{Text: strconv.Itoa(i / c.repeats)} })
		v, builder := FromValues(TextType, rows), NewBuilder(m.arena, TextType, Lasting)
		m.must(builder.Append(&v))
		col, err := builder.Finish(nil)
		m.must(err)
		m.check(&col.Vector, rows)
		if coded := col.Dict != nil; coded != c.coded && !wobbles {
			t.Errorf("%+v: having a dictionary is %t", c, coded)
		}
		col.Release()
	}
}

func TestChunkBuilderFillsUp(t *testing.T) {
	m, ints := newModel(t), OfUnboundedInts(make([]int64, 1000))
	builder := NewChunkBuilder(m.arena, []Type{IntType}, Transient)
	for !builder.Full() {
		m.must(builder.Append(&Batch{Len: ints.Len, Cols: []Vector{ints}}))
	}
	chunk, err := builder.Finish(nil)
	m.must(err)
	defer chunk.Release()
	if chunk.Len > ChunkRows || chunk.Len+BatchSize <= ChunkRows || chunk.Cols[0].Len != chunk.Len || builder.Len() != 0 {
		t.Errorf("a full chunk has %d rows, and %d stay behind", chunk.Len, builder.Len())
	}
}

// Each limit makes a different allocation the one that fails.
func TestChunkBuilderUnderEveryLimit(t *testing.T) {
	m, types := newModel(t), []Type{IntType, TextType, DecimalType(38, 0), TextType}
	cols, batch := make([][]Value, len(types)), &Batch{Len: 300}
	for i, typ := range types {
		cols[i] = listOf(batch.Len, func(row int) Value { return oneOf(m, m.value(typ, 128), m.value(typ, 1+row%8*i), NullValue) })
		batch.Cols = append(batch.Cols, *m.vector(typ, cols[i]))
	}
	build := func(arena *Arena) (*Chunk, error) {
		defer arena.Close()
		builder := NewChunkBuilder(arena, types, Lasting)
		for range 2 {
			if err := builder.Append(batch); err != nil {
				return nil, err
			}
		}
		return builder.Finish(nil)
	}
	chunk := m.underEveryLimit(func(budget *Budget) (*Chunk, error) { return build(NewArena(budget)) })
	defer chunk.Release()
	for i, v := range chunk.Vectors() {
		m.check(&v, slices.Repeat(cols[i], 2))
	}
}

// underEveryLimit raises the limit until build succeeds, and checks that it fails cleanly until then.
func (m model) underEveryLimit(build func(*Budget) (*Chunk, error)) *Chunk {
	for limit := int64(0); ; limit += granule {
		budget := NewBudget(limit)
		chunk, err := build(budget)
		if err == nil {
			return chunk
		}
		if !isOutOfMemory(err) || budget.Used() != 0 {
			m.Fatalf("with a limit of %d: %d bytes are left in use after the error %v", limit, budget.Used(), err)
		}
	}
}

func TestConcatKeepsEveryRow(t *testing.T) {
	eachType(t, 3, func(m model, typ Type) {
		var spans Spans
		var rows []Value
		for range m.IntN(4) {
			part := m.rows(typ, 1+m.IntN(oneOf(m, 100, 5000)))
			col := m.column(typ, oneOf(m, Transient, Lasting), part)
			defer col.Release()
			for range 1 + m.IntN(20) {
				start := m.IntN(len(part))
				spans = append(spans, Span{Segment: &Segment{Chunk: &Chunk{Len: len(part), Cols: []*Column{col}}}, Start: start, End: len(part)})
				rows = append(rows, part[start:]...)
			}
		}
		concat, err := NewConcat(m.arena, typ, spans, 0)
		m.must(err)
		defer concat.Column.Release()
		for _, piece := range m.permutation(Pieces(len(rows))) {
			concat.Copy(int(piece), m.arena.Buffer())
		}
		m.check(&concat.Column.Vector, rows)
	})
}
