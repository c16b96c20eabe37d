package vector

import "math/bits"

// Directory maps hashes to the dense IDs of keys that its owner stores. Each
// slot holds the top half of a hash beside an ID, so that a probe reads a key
// only when it is very likely the right one, and growing reads no key at all.
type Directory struct {
	arena *Arena
	// Slots are probed linearly. One is zero when empty, and else Entry(hash, id).
	Slots []uint64
	// Shift takes a hash to its first slot.
	Shift uint
}

// NewDirectory returns a directory with no room.
func NewDirectory(arena *Arena) Directory { return Directory{arena: arena} }

// Entry returns the slot value for a key.
func Entry(hash uint64, id int) uint64 { return hash>>32<<32 | uint64(id+1) }

// EntryID returns the ID in a slot.
func EntryID(entry uint64) uint32 { return uint32(entry) - 1 }

// EntryMatches reports whether a slot that is not empty may hold the key with this hash.
func EntryMatches(entry, hash uint64) bool { return (entry^hash)>>32 == 0 }

// Reserve makes room for n keys in all.
func (d *Directory) Reserve(n int) error {
	if 2*n <= len(d.Slots) {
		return nil
	}
	log := bits.Len(uint(3*n - 1))
	slots, err := MakeZeroed[uint64](d.arena, 1<<log)
	if err != nil {
		return err
	}
	shift, mask := uint(64-log), uint64(len(slots)-1)
	for _, entry := range d.Slots {
		if entry != 0 {
			at := entry >> shift
			for slots[at] != 0 {
				at = (at + 1) & mask
			}
			slots[at] = entry
		}
	}
	Free(d.arena, d.Slots)
	d.Slots, d.Shift = slots, shift
	return nil
}

// Reset forgets every key.
func (d *Directory) Reset() { clear(d.Slots) }
