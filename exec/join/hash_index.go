package join

import (
	"math/bits"
	"sync/atomic"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// hashIndex is probed linearly. A slot holds 32 bits of a hash above the first
// link of a chain, so a probe reads no key: the pairs it finds are checked
// afterwards, a column at a time. NULL is a key like any other here.
type hashIndex struct {
	table      *Table
	slots      []uint64
	shift      uint
	duplicates atomic.Bool
}

func newHashIndex(t *Table) (_ *hashIndex, err error) {
	// A small table can afford to be sparse, which makes its probes predictable.
	const cachedSlots = 1 << 15
	log := bits.Len(uint(max(2*t.Rows(), min(8*t.Rows(), cachedSlots-1), 1)))
	if len(t.input.Keys) == 0 {
		log = 1 // one chain holds every row
	}
	h := &hashIndex{table: t, shift: uint(64 - log)}
	if h.slots, err = makeSlots[uint64](t, 1<<log); err == nil {
		t.links, err = vector.Make[uint32](t.arena, t.Rows())
	}
	return h, err
}

func (*hashIndex) exact() bool { return false }

func (h *hashIndex) unique() bool { return !h.duplicates.Load() }

// tagOf skips the hash's low bits, which are alike within a shuffle bucket.
func tagOf(hash uint64) uint64 { return hash >> 8 << 32 }

func (h *hashIndex) hash(batch *vector.Batch, keys []int, scratch *scratch) []uint64 {
	hashes := scratch.hashes.Hashes(batch.Len)
	vector.HashRows(hashes, batch, keys, scratch.keys)
	kernel.Prefetch(h.slots, hashes, h.shift)
	return hashes
}

func (h *hashIndex) insert(batch *vector.Batch, first int, scratch *scratch) {
	slots, links := h.slots, h.table.links[first:]
	var chained uint32
	for i, hash := range h.hash(batch, h.table.input.Keys, scratch) {
		tag := tagOf(hash)
		for at := hash >> h.shift; ; {
			entry := atomic.LoadUint64(&slots[at])
			if entry != 0 && (entry^tag)>>32 != 0 {
				at = (at + 1) & uint64(len(slots)-1)
			} else if atomic.CompareAndSwapUint64(&slots[at], entry, tag|uint64(first+i+1)) {
				links[i] = uint32(entry)
				chained |= uint32(entry)
				break
			}
		}
	}
	if chained != 0 {
		h.duplicates.Store(true)
	}
}

// lookUp tries each row's first slot, then the second slot of those that met another key, and so on. No branch depends on what a slot holds.
func (h *hashIndex) lookUp(heads []uint32, batch *vector.Batch, keys []int, scratch *scratch) {
	slots, shift := h.slots, h.shift&63
	hashes := h.hash(batch, keys, scratch)
	heads = heads[:len(hashes)]
	rows, next := vector.AllRows(len(hashes)), scratch.keys.Rows(len(hashes))
	for step := uint64(0); len(rows) > 0; step++ {
		n := 0
		for _, row := range rows {
			hash := hashes[row]
			entry := slots[(hash>>shift+step)&uint64(len(slots)-1)]
			heads[row], next[n] = uint32(entry), row
			n += int((min((entry^tagOf(hash))>>32, entry) + 1<<32 - 1) >> 32) // one unless the slot is empty or has the tag
		}
		rows = next[:n]
	}
}
