package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The tests keep rows as a plain []Value, and compare every form of vector with that.

var everyType = []Type{
	NullType, BoolType, {Kind: TinyInt}, {Kind: SmallInt}, IntType, BigIntType,
	{Kind: UTinyInt}, {Kind: USmallInt}, {Kind: UInt}, {Kind: UBigInt}, DecimalType(15, 2), DecimalType(38, 6),
	{Kind: Float}, DoubleType, DateType, TimeType, DatetimeType, {Kind: Timestamp, Scale: 9}, TextType, BinaryType,
}

// model makes rows and vectors from a fixed seed.
type model struct {
	*testing.T
	*rand.Rand
	arena *Arena
}

// newModel also checks that the test frees all its memory.
func newModel(t *testing.T) model {
	t.Helper()
	arena := NewArena(NewBudget(1 << 30))
	t.Cleanup(func() {
		arena.Close()
		if used := arena.Budget().Used(); used != 0 && !t.Failed() {
			t.Errorf("%d bytes were never freed", used)
		}
	})
	return model{t, rand.New(rand.NewPCG(5, 6)), arena}
}

func eachType(t *testing.T, rounds int, body func(m model, typ Type)) {
	for _, typ := range everyType {
		t.Run(typ.String(), func(t *testing.T) {
			m := newModel(t)
			for range rounds {
				body(m, typ)
			}
		})
	}
}

func (m model) must(err error) {
	if err != nil {
		m.Helper()
		m.Fatal(err)
	}
}

func oneOf[T any](m model, choices ...T) T { return choices[m.IntN(len(choices))] }

func listOf[T any](n int, element func(i int) T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = element(i)
	}
	return list
}

// batchLen favours the ends of words and of batches.
func (m model) batchLen() int {
	return oneOf(m, 1, 63, 64, 65, BatchSize, 1+m.IntN(200), 1+m.IntN(BatchSize))
}

// value is not NULL, and has about the given bits of variety.
func (m model) value(typ Type, bits int) Value {
	n := int64(m.Uint64()) >> max(64-bits, 0)
	switch typ.Lane() {
	case TextLane:
		if n == 0 {
			return Value{}
		}
		return Value{Text: strings.Repeat("a long prefix", int(n>>2&1)) + strconv.FormatInt(n, 36) + strings.Repeat("é\x00", int(n&3))}
	case FloatLane:
		if m.IntN(50) == 0 {
			return Value{Float: oneOf(m, math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1))}
		}
		return Value{Float: float64(float32(n) / 4)}
	}
	v := Wide(n)
	if bits > 64 {
		v.Hi = int64(m.Uint64()) >> (128 - bits)
	}
	lo, hi := typ.Limits()
	return Value{Int: slices.MinFunc([]Int128{hi, slices.MaxFunc([]Int128{lo, v}, Int128.Compare)}, Int128.Compare)}
}

// rows returns n values with no, few, many or only NULLs.
func (m model) rows(typ Type, n int) []Value {
	bits, nulls := oneOf(m, 1, 4, 8, 9, 16, 17, 32, 33, 64, 65, 128), oneOf(m, 0, 0, 0, 1, 50, 100)
	return listOf(n, func(int) Value {
		if typ.Kind == Null || m.IntN(100) < nulls {
			return NullValue
		}
		return m.value(typ, bits)
	})
}

// vector holds rows in any form that can, with arbitrary values under the NULLs.
func (m model) vector(typ Type, rows []Value) *Vector {
	if m.IntN(3) > 0 {
		return m.stored(typ, rows)
	}
	places := m.permutation(len(rows) + 5)
	spread := m.rows(typ, len(places))
	for i, row := range rows {
		spread[places[i]] = row
	}
	picked := m.stored(typ, spread).Pick(places[:len(rows)])
	return &picked
}

func (m model) permutation(n int) []uint32 {
	order := m.Perm(n)
	return listOf(n, func(i int) uint32 { return uint32(order[i]) })
}

func (m model) stored(typ Type, rows []Value) *Vector {
	rows, valid, nulls := slices.Clone(rows), Bitmap(listOf(Words(len(rows)), func(int) uint64 { return m.Uint64() })), 0
	junk := oneOf(m, 4, 4, 128)
	for i := range rows {
		if valid.Set(i); rows[i].Null {
			valid.Clear(i)
			rows[i], nulls = m.value(typ, junk), nulls+1
		}
	}
	var v Vector
	switch typ.Lane() {
	case TextLane:
		v = m.storedText(listOf(len(rows), func(i int) string { return rows[i].Text }))
	case FloatLane:
		v = OfFloats(listOf(len(rows), func(i int) float64 { return rows[i].Float }))
	default:
		if slices.ContainsFunc(rows, func(v Value) bool { return !v.Int.FitsInt64() }) || typ.MayBeWide() && m.IntN(3) == 0 {
			v = OfWide(listOf(len(rows), func(i int) Int128 { return rows[i].Int }))
		} else {
			v = m.storedInts(listOf(len(rows), func(i int) int64 { return rows[i].Int.Int64() }))
		}
	}
	if nulls > 0 || m.IntN(4) == 0 {
		v.Valid = valid
	}
	return &v
}

func (m model) storedInts(ints []int64) Vector {
	lo, hi := slices.Min(ints), slices.Max(ints)
	switch width := m.IntN(4); {
	case width == 0 && lo == int64(int8(lo)) && hi == int64(int8(hi)):
		return OfInts(listOf(len(ints), func(i int) int8 { return int8(ints[i]) }), lo, hi)
	case width <= 1 && lo == int64(int16(lo)) && hi == int64(int16(hi)):
		return OfInts(listOf(len(ints), func(i int) int16 { return int16(ints[i]) }), lo, hi)
	case width <= 2 && lo == int64(int32(lo)) && hi == int64(int32(hi)):
		return OfInts(listOf(len(ints), func(i int) int32 { return int32(ints[i]) }), lo, hi)
	}
	return OfInts(ints, lo, hi)
}

func (m model) storedText(texts []string) Vector {
	if m.IntN(3) > 0 {
		return m.plainText(texts)
	}
	entries := append(slices.Compact(slices.Sorted(slices.Values(texts))), "\xff never used")
	v := m.storedInts(listOf(len(texts), func(i int) int64 {
		code, _ := slices.BinarySearch(entries, texts[i])
		return int64(code)
	}))
	v.Dict = &Dictionary{Entries: m.plainText(entries)}
	return v
}

func (m model) plainText(texts []string) Vector {
	if m.IntN(2) == 0 {
		return OfStrings(texts)
	}
	text := []byte(oneOf(m, "", "before"))
	offsets := []int32{int32(len(text))}
	for _, s := range texts {
		text = append(text, s...)
		offsets = append(offsets, int32(len(text)))
	}
	return OfPacked(offsets, text)
}

// column appends rows in pieces of any size and form.
func (m model) column(typ Type, use Use, rows []Value) *Column {
	builder := NewBuilder(m.arena, typ, use)
	m.appendRows(builder, rows)
	col, err := builder.Finish(nil)
	m.must(err)
	return col
}

func (m model) appendRows(builder *Builder, rows []Value) {
	for len(rows) > 0 {
		n := min(len(rows), oneOf(m, m.batchLen(), m.batchLen(), 5000))
		m.must(builder.Append(m.vector(builder.typ, rows[:n])))
		rows = rows[n:]
	}
}

// identical tells the two zeros apart, which SQL does not.
func identical(a, b Value) bool {
	return a.Null == b.Null && a.Int == b.Int && a.Text == b.Text && math.Float64bits(a.Float) == math.Float64bits(b.Float)
}

// check compares v with rows, and checks its bounds.
func (m model) check(v *Vector, rows []Value) {
	m.Helper()
	if v.Len != len(rows) {
		m.Fatalf("got %d rows, want %d", v.Len, len(rows))
	}
	stored := v.Codes()
	stored.Valid = nil
	for i, want := range rows {
		if got := v.Value(i); !identical(got, want) {
			m.Fatalf("row %d of %d in form %d is %+v, want %+v", i, v.Len, v.Form, got, want)
		}
		if n := stored.Value(i).Int.Int64(); v.Form <= I64 && (n < v.Min || n > v.Max) {
			m.Fatalf("row %d stores %d, outside %d to %d", i, n, v.Min, v.Max)
		}
	}
}

func picked(rows []Value, picks []uint32) []Value {
	return listOf(len(picks), func(i int) Value { return rows[picks[i]] })
}
