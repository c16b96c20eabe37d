package vector

import (
	"cmp"
	"testing"
)

func TestFlatten(t *testing.T) {
	eachType(t, 30, func(m model, typ Type) {
		rows := m.rows(typ, m.batchLen())
		flat := m.arena.Buffer().Flatten(m.vector(typ, rows))
		if flat.Rows != nil || flat.Dict != nil || flat.Form < I64 || flat.Form == Packed {
			m.Fatalf("not flat: %+v", flat)
		}
		m.check(flat, rows)
	})
}

func TestReadWideAndKeys(t *testing.T) {
	eachType(t, 15, func(m model, typ Type) {
		rows, buf := m.rows(typ, m.batchLen()), m.arena.Buffer()
		v := m.vector(typ, rows)
		if typ.Lane() == IntLane {
			wide := OfWide(buf.ReadWide(v))
			wide.Valid = buf.Validity(v)
			m.check(&wide, rows)
		}
		if typ.Lane() == TextLane || v.Form == I128 {
			return
		}
		keys := buf.ReadKeys(v)
		for i := 1; i < len(rows); i++ {
			if a, b := rows[i-1], rows[i]; !a.Null && !b.Null && cmp.Compare(keys[i-1], keys[i]) != a.Compare(b) {
				m.Fatalf("%+v and %+v have the keys %d and %d", a, b, keys[i-1], keys[i])
			}
		}
	})
}

func TestRepeatAndFromValues(t *testing.T) {
	eachType(t, 15, func(m model, typ Type) {
		rows := m.rows(typ, m.batchLen())
		v := FromValues(typ, rows)
		m.check(&v, rows)
		m.check(m.arena.Buffer().Repeat(typ, rows[0], len(rows)), picked(rows, ZeroRows(len(rows))))
	})
}

func TestBooleans(t *testing.T) {
	m := newModel(t)
	bits, truth := m.bits(130)
	v := m.arena.Buffer().Booleans(bits, len(truth))
	m.check(&v, listOf(len(truth), func(i int) Value { return BoolValue(truth[i]) }))
}

func TestSelectionsCompose(t *testing.T) {
	eachType(t, 10, func(m model, typ Type) {
		n := m.batchLen()
		cols, batch := listOf(4, func(int) []Value { return m.rows(typ, n) }), &Batch{Len: n}
		for _, rows := range cols {
			batch.Cols = append(batch.Cols, *m.vector(typ, rows))
		}
		for range 3 {
			picks := listOf(m.batchLen(), func(int) uint32 { return m.Uint32N(uint32(batch.Len)) })
			alone := m.arena.Buffer().Select(&batch.Cols[0], picks)
			batch = NewSelector(m.arena).Select(batch, picks)
			for i := range cols {
				cols[i] = picked(cols[i], picks)
				m.check(&batch.Cols[i], cols[i])
			}
			m.check(&alone, cols[0])
		}
	})
}

func TestSlicer(t *testing.T) {
	eachType(t, 5, func(m model, typ Type) {
		const n = 3000
		a, b, buf := m.rows(typ, n), m.rows(typ, n), m.arena.Buffer()
		cols := []Vector{*m.vector(typ, a), *m.vector(typ, b)}
		var slicer Slicer
		for start := 0; start < n; {
			end := min(start+m.batchLen(), n)
			batch := slicer.Slice(cols, start, end)
			m.check(&batch.Cols[0], a[start:end])
			m.check(buf.Flatten(&batch.Cols[1]), b[start:end])
			start = end
		}
	})
}
