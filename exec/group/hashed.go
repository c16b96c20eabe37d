package group

import (
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

func (t *Table) hash() []uint64 {
	hashes := t.scratch.Hashes(len(t.words[0].input))
	kernel.Hash(hashes, t.words[0].input)
	for _, w := range t.words[1:] {
		kernel.HashMore(hashes, w.input)
	}
	kernel.Prefetch(t.directory.Slots, hashes, t.directory.Shift)
	return hashes
}

func (t *Table) rehash(first int) {
	slots := t.directory.Slots
	for i, hash := range t.hash() {
		at := hash >> t.directory.Shift
		for slots[at] != 0 {
			at = (at + 1) & uint64(len(slots)-1)
		}
		slots[at] = vector.Entry(hash, first+i)
	}
}

// assignHashed first trusts the hash bits in the directory, then checks the
// keys a word at a time, and lastly mends the rare row that was misled.
func (t *Table) assignHashed(ids, fresh []uint32) []uint32 {
	hashes := t.hash()
	added := len(t.keep(t.probe(hashes, ids, fresh)))
	if added == len(ids) {
		return fresh
	}
	var space, wrongSpace vector.Mask
	right, stored := space.Full(len(ids)), t.found.Ints(len(ids))
	for _, w := range t.words {
		kernel.Gather(stored, w.stored, ids)
		kernel.EqualMask(right, stored, w.input, false)
	}
	if right.Count() == len(ids) {
		return fresh[:added]
	}
	wrong := wrongSpace.Full(len(ids))
	wrong.AndNot(right)
	for _, row := range wrong.Rows(make([]uint32, len(ids))) {
		if ids[row] = t.findExactly(hashes[row], row); int(ids[row]) == t.groups {
			fresh[added] = row
			t.keep(fresh[added : added+1])
			added++
		}
	}
	return fresh[:added]
}

func (t *Table) probe(hashes []uint64, ids, fresh []uint32) []uint32 {
	slots, shift := t.directory.Slots, t.directory.Shift&63
	mask, added := uint64(len(slots)-1), 0
	ids = ids[:len(hashes)]
	for i, hash := range hashes {
		at := hash >> shift
		entry := slots[at]
		for entry != 0 && !vector.EntryMatches(entry, hash) {
			at = (at + 1) & mask
			entry = slots[at]
		}
		// No branch asks whether the key is new, since that is often a coin toss.
		candidate, isNew := vector.Entry(hash, t.groups+added), 0
		if entry == 0 {
			entry, isNew = candidate, 1
		}
		fresh[added] = uint32(i)
		added += isNew
		slots[at], ids[i] = entry, vector.EntryID(entry)
	}
	return fresh[:added]
}

// findExactly returns the group of a row, or enters it in the directory as the next one.
func (t *Table) findExactly(hash uint64, row uint32) uint32 {
	slots := t.directory.Slots
	at := hash >> t.directory.Shift
	for ; slots[at] != 0; at = (at + 1) & uint64(len(slots)-1) {
		if vector.EntryMatches(slots[at], hash) && t.holds(vector.EntryID(slots[at]), row) {
			return vector.EntryID(slots[at])
		}
	}
	slots[at] = vector.Entry(hash, t.groups)
	return uint32(t.groups)
}

func (t *Table) holds(id, row uint32) bool {
	for _, w := range t.words {
		if w.stored[id] != w.input[row] {
			return false
		}
	}
	return true
}
