package vector

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// checkSummary checks that all that s claims is true of rows.
func (m model) checkSummary(s *Summary, rows []Value) {
	m.Helper()
	var nulls int64
	for i, row := range rows {
		if row.Null {
			nulls++
		} else if s.HasRange && (row.Compare(s.Min) < 0 || row.Compare(s.Max) > 0) {
			m.Fatalf("%+v is outside %+v to %+v", row, s.Min, s.Max)
		}
		step := -1
		if i > 0 {
			step = rows[i-1].Compare(row)
		}
		if (s.Sorted || s.Unique) && (row.Null || step > 0) || s.Unique && step == 0 {
			m.Fatalf("row %d breaks the order: Sorted is %t and Unique %t", i, s.Sorted, s.Unique)
		}
	}
	if s.Rows != int64(len(rows)) || s.Nulls != nulls {
		m.Fatalf("counted %d rows and %d NULLs, want %d and %d", s.Rows, s.Nulls, len(rows), nulls)
	}
}

func (m model) summary(typ Type, use Use, parts ...[]Value) *Summary {
	var all Summary
	for _, rows := range parts {
		col := m.column(typ, use, rows)
		all.Append(&col.Summary)
		col.Release()
	}
	return &all
}

func ints(values ...int64) []Value {
	return listOf(len(values), func(i int) Value { return IntValue(values[i]) })
}

func TestSummariesAppend(t *testing.T) {
	eachType(t, 40, func(m model, typ Type) {
		parts := listOf(3, func(int) []Value { return m.rows(typ, m.IntN(5)) })
		for _, rows := range parts {
			slices.SortFunc(rows, Value.Compare)
		}
		all, use := slices.Concat(parts...), oneOf(m, Transient, Lasting)
		s := m.summary(typ, use, parts...)
		m.checkSummary(s, all)
		if use == Lasting && s.HasRange != (s.Nulls < s.Rows) {
			m.Fatalf("HasRange is %t for %+v", s.HasRange, parts)
		}
	})
}

func TestSummaryFindsOrder(t *testing.T) {
	m := newModel(t)
	long := listOf(2*BatchSize, func(i int) Value { return IntValue(int64(i)) })
	for i, c := range []struct {
		parts          [][]Value
		sorted, unique bool
	}{
		{[][]Value{ints(0, 1), nil, ints(2, 3)}, true, true},
		{[][]Value{ints(-2, 1), ints(1, 3)}, true, false},
		{[][]Value{ints(1, 1), ints(2, 3)}, true, false},
		{[][]Value{ints(1, 3), ints(2, 4)}, false, false},
		{[][]Value{{NullValue}, ints(2, 4)}, false, false},
		{[][]Value{long}, true, true},
		{[][]Value{slices.Concat(long[:BatchSize], long[BatchSize-1:])}, true, false},
		{[][]Value{slices.Concat(long[:BatchSize], long[BatchSize-2:])}, false, false},
	} {
		if s := m.summary(IntType, Lasting, c.parts...); s.Sorted != c.sorted || s.Unique != c.unique {
			t.Errorf("case %d: Sorted is %t and Unique %t", i, s.Sorted, s.Unique)
		}
	}
}

func TestSummaryKeepsUnknowns(t *testing.T) {
	m := newModel(t)
	if s := m.summary(TextType, Lasting, []Value{{Text: "a"}}, []Value{{Text: strings.Repeat("z", 1000)}}); s.HasRange {
		t.Errorf("long text has the range %+v to %+v", s.Min, s.Max)
	}
	s := m.summary(IntType, Lasting, ints(1, 2))
	if s.Append(&Summary{Rows: 5, Nulls: -1}); s.Rows != 7 || s.Nulls != -1 || s.HasRange || s.Sorted || s.Sketch != nil {
		t.Errorf("after rows of which nothing is known: %+v", s)
	}
}

func TestSketchCounts(t *testing.T) {
	m := newModel(t)
	for typ, value := range map[Type]func(i int) Value{
		BigIntType: func(i int) Value { return IntValue(int64(i) << 20) },
		DoubleType: func(i int) Value { return Value{Float: float64(i)} },
		TextType:   func(i int) Value { return Value{Text: strconv.Itoa(i)} },
	} {
		for _, n := range []int{1, 7, 100, 1300, 30_000} {
			rows := listOf(n, value)
			const threeErrors = 0.14 // 3 × 1.04 / √512
			if got := m.summary(typ, Lasting, rows[:n*2/3], rows[n/3:]).Sketch.Count(); math.Abs(got/float64(n)-1) > threeErrors {
				t.Errorf("%d values of %s are counted as %.1f", n, typ, got)
			}
		}
	}
}
