package vector

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/volleysql/volley/vector/kernel"
)

// Interner numbers distinct strings in order of arrival, and keeps a copy of each.
type Interner struct {
	arena     *Arena
	directory Directory
	offsets   []int32
	text      []byte
	heads     []Int128 // by ID
	scratch   *Buffer

	source      *Dictionary // the dictionary last seen
	translation []int32     // the ID of each of its entries, or -1 before its first use
	unchanged   int         // entries whose ID is known to be their own code
}

// NewInterner returns an empty interner whose memory belongs to arena.
func NewInterner(arena *Arena) *Interner {
	return &Interner{arena: arena, directory: NewDirectory(arena), scratch: arena.Buffer()}
}

// Len returns the number of distinct strings.
func (t *Interner) Len() int { return max(len(t.offsets)-1, 0) }

// Entries returns the strings by ID, as a view that lasts until the next change.
func (t *Interner) Entries() Vector {
	if t.Len() == 0 {
		return OfPacked([]int32{0}, nil)
	}
	return OfPacked(t.offsets, t.text)
}

// Reset forgets every string.
func (t *Interner) Reset() {
	if t.Len() > 0 {
		t.directory.Reset()
	}
	t.offsets, t.text, t.heads, t.source = t.offsets[:0], t.text[:0], t.heads[:0], nil
}

// Intern writes the ID of each row of v, which is at most a batch. A NULL gets
// the ID of whatever string lies under it.
func (t *Interner) Intern(ids []int64, v *Vector) error {
	if v.Dict != nil {
		return t.translate(ids, v)
	}
	if err := t.directory.Reserve(t.Len() + v.Len); err != nil {
		return err
	}
	strings, hashes, heads := t.scratch.ReadStrings(v), Reinterpret[uint64](ids)[:v.Len], t.scratch.Wide(v.Len)
	for i, s := range strings {
		heads[i] = headOf(s)
		hashes[i] = hashOfHead(heads[i])
	}
	if len(t.text) > cachedText && v.Len > 0 {
		kernel.Prefetch(t.directory.Slots, hashes, t.directory.Shift)
		t.touch(hashes, len(strings[0]) > longestInHead)
	}
	slots, shift := t.directory.Slots, t.directory.Shift&63
	for i, hash := range hashes {
		// A short string in its first slot, which is the usual case, costs no call.
		if id := EntryID(slots[hash>>shift]); id < uint32(len(t.heads)) && len(strings[i]) <= longestInHead && t.heads[id] == heads[i] {
			ids[i] = int64(id)
			continue
		}
		id, err := t.find(strings[i], heads[i], hash)
		if err != nil {
			return err
		}
		ids[i] = int64(id)
	}
	return nil
}

const longestInHead = 15

// headOf returns two words that are equal for equal strings, and for no others if those are short.
func headOf(s string) Int128 {
	length := int64(len(s)) << 56
	switch n := len(s); {
	case n > longestInHead:
		return Int128{Lo: xxh3.HashString(s), Hi: -1}
	case n >= 8:
		return Int128{Lo: binary.LittleEndian.Uint64([]byte(s[:8])), Hi: int64(binary.LittleEndian.Uint64([]byte(s[n-8:]))>>8) | length}
	case n >= 4:
		return Int128{Lo: uint64(binary.LittleEndian.Uint32([]byte(s[:4]))), Hi: int64(binary.LittleEndian.Uint32([]byte(s[n-4:]))) | length}
	case n > 0:
		return Int128{Lo: uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16, Hi: length}
	}
	return Int128{}
}

func hashOfHead(head Int128) uint64 {
	const a, b = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93
	high, low := bits.Mul64(head.Lo^a, uint64(head.Hi)^b)
	return (high ^ low) * a
}

// InternAll is Intern for a vector of any length.
func (t *Interner) InternAll(ids []int64, v *Vector) (err error) {
	v.eachBatch(func(start int, part *Vector) {
		if err == nil {
			err = t.Intern(ids[start:start+part.Len], part)
		}
	})
	return err
}

// cachedText is the size below which the strings are in cache anyway.
const cachedText = 128 << 10

// touch reads the head of the string that each hash is likely to find, or both ends of
// a long one. A loop with no branch lets the cache misses overlap, as those of find cannot.
//
//go:noinline
func (t *Interner) touch(hashes []uint64, long bool) (sum uint64) {
	slots, shift, last := t.directory.Slots, t.directory.Shift&63, int32(len(t.text)-1)
	var ids [BatchSize]uint32
	for i, hash := range hashes {
		entry := slots[hash>>shift]
		id := max(uint32(entry), 1) - 1
		if !EntryMatches(entry, hash) {
			id = 0
		}
		ids[i] = id
	}
	if !long {
		for _, id := range ids[:len(hashes)] {
			sum += t.heads[id].Lo
		}
		return sum
	}
	var ends [BatchSize][2]int32
	for i, id := range ids[:len(hashes)] {
		ends[i] = [2]int32(t.offsets[id:])
	}
	for _, end := range ends[:len(hashes)] {
		sum += uint64(t.text[min(end[0], last)] + t.text[min(end[1], last)])
	}
	return sum
}

// translate looks each entry of a dictionary up once, however many rows use it.
func (t *Interner) translate(ids []int64, v *Vector) (err error) {
	entries := &v.Dict.Entries
	if t.source != v.Dict {
		if t.translation, err = Resize(t.arena, t.translation, entries.Len); err != nil {
			return err
		}
		t.source, t.unchanged = v.Dict, 0
		Fill(t.translation, -1)
	}
	v.CopyInts(ids)
	if t.unchanged == entries.Len { // usual, since most dictionaries are in order of arrival too
		return nil
	}
	if err := t.directory.Reserve(t.Len() + min(v.Len, entries.Len)); err != nil {
		return err
	}
	translation := t.translation
	for i, code := range ids {
		id := translation[code]
		if id < 0 {
			s := entries.StoredText(int(code))
			head := headOf(s)
			if id, err = t.find(s, head, hashOfHead(head)); err != nil {
				return err
			}
			if translation[code] = id; int64(id) == code {
				t.unchanged++
			}
		}
		ids[i] = int64(id)
	}
	return nil
}

// find returns the ID of s, adding it if it is new. The directory has room.
func (t *Interner) find(s string, head Int128, hash uint64) (id int32, err error) {
	slots := t.directory.Slots
	at := hash >> t.directory.Shift
	for ; slots[at] != 0; at = (at + 1) & uint64(len(slots)-1) {
		if EntryMatches(slots[at], hash) {
			id := EntryID(slots[at])
			if len(s) <= longestInHead && t.heads[id] == head || len(s) > longestInHead && View(t.text[t.offsets[id]:t.offsets[id+1]]) == s {
				return int32(id), nil
			}
		}
	}
	next, end := t.Len(), len(t.text)
	if next >= min(cap(t.heads), cap(t.offsets)-1) || end+len(s) > min(cap(t.text), math.MaxInt32) {
		if err := t.grow(len(s)); err != nil {
			return 0, err
		}
	}
	t.text, t.offsets, t.heads = t.text[:end+len(s)], t.offsets[:next+2], append(t.heads, head)
	copy(t.text[end:], s)
	t.offsets[next], t.offsets[next+1] = int32(end), int32(len(t.text))
	slots[at] = Entry(hash, next)
	return int32(next), nil
}

// grow makes room for one more string.
func (t *Interner) grow(size int) error {
	text, textErr := resizeText(t.arena, t.text, len(t.text)+size)
	offsets, offsetsErr := Resize(t.arena, t.offsets, t.Len()+2)
	heads, headsErr := Resize(t.arena, t.heads, t.Len()+1)
	t.text, t.offsets, t.heads = text[:len(t.text)], offsets[:len(t.offsets)], heads[:len(t.heads)]
	return cmp.Or(textErr, offsetsErr, headsErr)
}
