package vector

import (
	"math/bits"

	"github.com/volleysql/volley/vector/kernel"
)

// Bitmap holds a bit per row, in Arrow's bit order.
type Bitmap []uint64

// Mask is room for a Bitmap over one batch.
type Mask [BatchSize / 64]uint64

// Words returns how many words hold n bits.
func Words(n int) int { return (n + 63) / 64 }

// Full sets exactly the first n bits, and returns them.
func (m *Mask) Full(n int) Bitmap {
	b := Bitmap(m[:Words(n)])
	for i := range b {
		b[i] = ^uint64(0)
	}
	if n%64 != 0 {
		b[n/64] = 1<<(n%64) - 1
	}
	return b
}

// Empty clears the first n bits, and returns them.
func (m *Mask) Empty(n int) Bitmap {
	b := Bitmap(m[:Words(n)])
	clear(b)
	return b
}

// CopyOf returns a copy of src.
func (m *Mask) CopyOf(src Bitmap) Bitmap { return m[:copy(m[:], src)] }

// Get reports whether bit i is set.
func (b Bitmap) Get(i int) bool { return b[i>>6]>>(i&63)&1 != 0 }

// Set sets bit i.
func (b Bitmap) Set(i int) { b[i>>6] |= 1 << (i & 63) }

// Clear clears bit i.
func (b Bitmap) Clear(i int) { b[i>>6] &^= 1 << (i & 63) }

// Count returns the number of set bits.
func (b Bitmap) Count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

// Any reports whether some bit is set.
func (b Bitmap) Any() bool {
	for _, word := range b {
		if word != 0 {
			return true
		}
	}
	return false
}

// And keeps the bits that other has too. A nil other stands for all ones, as a
// vector's validity does.
func (b Bitmap) And(other Bitmap) {
	if other == nil {
		return
	}
	for i := range b {
		b[i] &= other[i]
	}
}

// AndNot clears the bits that other has.
func (b Bitmap) AndNot(other Bitmap) {
	for i := range b {
		b[i] &^= other[i]
	}
}

// Or sets the bits that other has.
func (b Bitmap) Or(other Bitmap) {
	for i := range b {
		b[i] |= other[i]
	}
}

// Rows writes the positions of the set bits into space, and returns them.
func (b Bitmap) Rows(space []uint32) []uint32 { return space[:kernel.Select(space, b, 0)] }

// CopyRange fills b with the bits of src that begin at start.
func (b Bitmap) CopyRange(src Bitmap, start int) {
	src, shift := src[start>>6:], start&63
	for i := range b {
		b[i] = src[i] >> shift
		if shift != 0 && i+1 < len(src) {
			b[i] |= src[i+1] << (64 - shift)
		}
	}
}

// gather sets bit i of b to bit rows[i] of src.
func (b Bitmap) gather(src Bitmap, rows []uint32) {
	clear(b)
	for i, row := range rows {
		b[i>>6] |= src[row>>6] >> (row & 63) & 1 << (i & 63)
	}
}

// Put writes n bits of src (all ones if nil) at position at, and may overwrite what follows them.
func (b Bitmap) Put(at int, src Bitmap, n int) {
	shift := at & 63
	b = b[at>>6 : Words(at+n)]
	for i := range Words(n) {
		word := ^uint64(0)
		if src != nil {
			word = src[i]
		}
		b[i] = b[i]&(1<<shift-1) | word<<shift
		if shift != 0 && i+1 < len(b) {
			b[i+1] = word >> (64 - shift)
		}
	}
}

// Scatter sets bit rows[i] of b to bit i of src, and clears the rest.
func (b Bitmap) Scatter(src Bitmap, rows []uint32) {
	clear(b)
	for i, row := range rows {
		b[row>>6] |= src[i>>6] >> (i & 63) & 1 << (row & 63)
	}
}
