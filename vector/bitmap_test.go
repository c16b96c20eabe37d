package vector

import (
	"slices"
	"testing"
)

func (m model) bits(n int) (Bitmap, []bool) {
	b, truth := make(Bitmap, Words(n)), listOf(n, func(int) bool { return m.IntN(2) == 0 })
	for i := range truth {
		if truth[i] {
			b[i/64] |= 1 << (i % 64)
		}
	}
	return b, truth
}

func (m model) checkBits(what string, b Bitmap, n int, want func(i int) bool) {
	m.Helper()
	for i := range n {
		if b.Get(i) != want(i) {
			m.Fatalf("%s: bit %d of %d is %t", what, i, n, b.Get(i))
		}
	}
}

func TestMaskHasExactlyItsBits(t *testing.T) {
	var mask Mask
	for n := BatchSize; n >= 0; n-- {
		if full := mask.Full(n); full.Count() != n || full.Any() != (n > 0) || !slices.Equal(full.Rows(make([]uint32, n)), AllRows(n)) {
			t.Fatalf("Full(%d) is %x", n, full)
		}
		if empty := mask.Empty(n); empty.Any() || len(empty) != (n+63)/64 {
			t.Fatalf("Empty(%d) is %x", n, empty)
		}
	}
}

func TestBitmapLogic(t *testing.T) {
	m := newModel(t)
	for range 50 {
		n := m.batchLen()
		a, x := m.bits(n)
		b, y := m.bits(n)
		with := func(op func(Bitmap, Bitmap), other Bitmap) Bitmap {
			result := new(Mask).CopyOf(a)
			op(result, other)
			return result
		}
		m.checkBits("And", with(Bitmap.And, b), n, func(i int) bool { return x[i] && y[i] })
		m.checkBits("And nil", with(Bitmap.And, nil), n, func(i int) bool { return x[i] })
		m.checkBits("AndNot", with(Bitmap.AndNot, b), n, func(i int) bool { return x[i] && !y[i] })
		m.checkBits("Or", with(Bitmap.Or, b), n, func(i int) bool { return x[i] || y[i] })

		order := m.permutation(n)
		b.gather(a, order)
		m.checkBits("gather", b, n, func(i int) bool { return x[order[i]] })
		a.Scatter(b, order[:n/2])
		m.checkBits("Scatter", a, n, func(i int) bool { return x[i] && slices.Contains(order[:n/2], uint32(i)) })
	}
}

func TestBitmapShifts(t *testing.T) {
	m := newModel(t)
	for at := range 130 {
		for _, n := range []int{1, 63, 64, 65, 128, 200} {
			long, x := m.bits(at + n)
			short, y := m.bits(n)
			copied := make(Bitmap, Words(n))
			copied.CopyRange(long, at)
			m.checkBits("CopyRange", copied, n, func(i int) bool { return x[at+i] })
			long.Put(at, short, n)
			m.checkBits("put", long, at+n, func(i int) bool { return i < at && x[i] || i >= at && y[i-at] })
			long.Put(at, nil, n)
			m.checkBits("put nil", long, at+n, func(i int) bool { return i >= at || x[i] })
		}
	}
}
