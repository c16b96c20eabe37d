package join

import (
	"math/bits"
	"sync/atomic"

	"github.com/volleysql/volley/vector"
)

// denseIndex finds a key by its distance from the least, or, where that would
// leave many gaps, by its rank in the bitmap of keys.
type denseIndex struct {
	table    *Table
	lo       int64
	present  vector.Bitmap
	ranks    []uint32 // keys before each word of present; nil to index by distance
	heads    []uint32
	distinct int
}

func newDenseIndex(t *Table, set *KeySet) (_ *denseIndex, err error) {
	const cachedSlots = 1 << 13
	d := &denseIndex{table: t, lo: set.bounds.Lo, present: set.words, distinct: set.distinct()}
	slots := 64 * len(set.words)
	if slots > max(2*d.distinct, cachedSlots) {
		if d.ranks, err = vector.Make[uint32](t.arena, len(set.words)); err != nil {
			return nil, err
		}
		slots = 0
		for w, word := range set.words {
			d.ranks[w] = uint32(slots)
			slots += bits.OnesCount64(word)
		}
	}
	if d.heads, err = makeSlots[uint32](t, slots+1); err == nil && !d.unique() {
		t.links, err = vector.Make[uint32](t.arena, t.Rows())
	}
	return d, err
}

func (*denseIndex) exact() bool { return true }

func (d *denseIndex) unique() bool { return d.distinct == d.table.Rows() }

// slots writes each key's place in heads. The last place, which stays zero, is for absent keys.
func (d *denseIndex) slots(dst []uint32, v *vector.Vector, buf *vector.Buffer) {
	keys, absent := buf.ReadInts(v), uint64(len(d.heads)-1)
	dst = dst[:len(keys)]
	if d.ranks == nil {
		for i, key := range keys {
			dst[i] = uint32(min(uint64(key-d.lo), absent))
		}
	} else {
		present, ranks := d.present, d.ranks[:len(d.present)]
		for i, key := range keys {
			slot, at := absent, uint64(key-d.lo)
			if w := at >> 6; w < uint64(len(present)) {
				upTo := present[w] << (63 - at&63)
				if rank := uint64(ranks[w]) + uint64(bits.OnesCount64(upTo)) - 1; int64(upTo) < 0 {
					slot = rank
				}
			}
			dst[i] = uint32(slot)
		}
	}
	if valid := buf.Validity(v); valid != nil {
		for i := range dst {
			if !valid.Get(i) {
				dst[i] = uint32(absent)
			}
		}
	}
}

func (d *denseIndex) insert(batch *vector.Batch, first int, scratch *scratch) {
	slots := scratch.hashes.Rows(batch.Len)
	d.slots(slots, &batch.Cols[d.table.input.Keys[0]], scratch.keys)
	if d.unique() {
		for i, slot := range slots {
			d.heads[slot] = uint32(first + i + 1)
		}
		return
	}
	// A run of one key is chained here, and costs one atomic swap.
	links, absent := d.table.links[first:], uint32(len(d.heads)-1)
	var end int
	for start := 0; start < len(slots); start = end {
		for end = start + 1; end < len(slots) && slots[end] == slots[start]; end++ {
			links[end-1] = uint32(first + end + 1)
		}
		if slots[start] != absent {
			links[end-1] = atomic.SwapUint32(&d.heads[slots[start]], uint32(first+start+1))
		}
	}
}

func (d *denseIndex) lookUp(heads []uint32, batch *vector.Batch, keys []int, scratch *scratch) {
	d.slots(heads, &batch.Cols[keys[0]], scratch.keys)
	all := d.heads
	for i, slot := range heads {
		heads[i] = all[slot]
	}
}
