package vector

import (
	"github.com/zeebo/xxh3"

	"github.com/volleysql/volley/vector/kernel"
)

// Interner numbers distinct strings in order of arrival, and keeps a copy of each.
type Interner struct {
	arena     *Arena
	directory Directory
	offsets   []int32
	text      []byte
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
	t.offsets, t.text, t.source = t.offsets[:0], t.text[:0], nil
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
	strings, hashes := t.scratch.ReadStrings(v), Reinterpret[uint64](ids)
	for i, s := range strings {
		hashes[i] = xxh3.HashString(s)
	}
	kernel.Prefetch(t.directory.Slots, hashes, t.directory.Shift)
	if len(t.text) > cachedText {
		t.touch(hashes[:len(strings)])
	}
	for i, s := range strings {
		id, err := t.find(s, hashes[i])
		if err != nil {
			return err
		}
		ids[i] = int64(id)
	}
	return nil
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
const cachedText = 512 << 10

// touch reads both ends of the string that each hash is likely to find. A loop
// with no branch lets the cache misses overlap, as those of find cannot.
//
//go:noinline
func (t *Interner) touch(hashes []uint64) (sum byte) {
	slots, shift, last := t.directory.Slots, t.directory.Shift&63, int32(len(t.text)-1)
	var ends [BatchSize][2]int32
	for i, hash := range hashes {
		entry, id := slots[hash>>shift], 0
		if entry != 0 && EntryMatches(entry, hash) {
			id = int(EntryID(entry))
		}
		ends[i] = [2]int32(t.offsets[id:])
	}
	for _, end := range ends[:len(hashes)] {
		sum += t.text[min(end[0], last)] + t.text[min(end[1], last)]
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
			if id, err = t.find(s, xxh3.HashString(s)); err != nil {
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
func (t *Interner) find(s string, hash uint64) (id int32, err error) {
	slots := t.directory.Slots
	at := hash >> t.directory.Shift
	for ; slots[at] != 0; at = (at + 1) & uint64(len(slots)-1) {
		if EntryMatches(slots[at], hash) {
			if id := EntryID(slots[at]); View(t.text[t.offsets[id]:t.offsets[id+1]]) == s {
				return int32(id), nil
			}
		}
	}
	next, end := t.Len(), len(t.text)
	if t.text, err = resizeText(t.arena, t.text, end+len(s)); err != nil {
		return 0, err
	}
	if t.offsets, err = Resize(t.arena, t.offsets, next+2); err != nil {
		t.text = t.text[:end]
		return 0, err
	}
	copy(t.text[end:], s)
	t.offsets[next], t.offsets[next+1] = int32(end), int32(len(t.text))
	slots[at] = Entry(hash, next)
	return int32(next), nil
}
