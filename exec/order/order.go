// Package order sorts rows. It orders them by one 64-bit word of one key at a
// time, with a radix sort, and goes on to the next word only among ties.
package order

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/volleysql/volley/vector"
)

// Key is one term of an ordering.
type Key struct {
	Column     int
	Descending bool
	NullsFirst bool
}

const signBit = 1 << 63

// textPerWord bytes of a string go into each word, above a byte that says how many were left.
const textPerWord = 7

// words writes word number depth of each row of v, such that rows whose earlier
// words are equal compare as their words do. It ignores NULLs.
func (k Key) words(dst []uint64, v *vector.Vector, depth int, buf *vector.Buffer) {
	var flip uint64
	if k.Descending {
		flip = math.MaxUint64
	}
	switch {
	case v.Lane() == vector.TextLane:
		for i, s := range buf.ReadStrings(v) {
			dst[i] = textWord(s[min(depth*textPerWord, len(s)):]) ^ flip
		}
	case v.Form == vector.I128:
		// The first word is the one that a narrower form would give, or else at the limit.
		for i, wide := range buf.ReadWide(v) {
			dst[i] = [...]uint64{uint64(wide.Clamp()) ^ signBit, uint64(wide.Hi) ^ signBit, wide.Lo}[depth] ^ flip
		}
	default:
		for i, key := range buf.ReadKeys(v) {
			dst[i] = uint64(key) ^ signBit ^ flip
		}
	}
}

func textWord(s string) (word uint64) {
	if len(s) > textPerWord {
		return binary.BigEndian.Uint64([]byte(s[:8]))&^math.MaxUint8 | (textPerWord + 1)
	}
	for i := range len(s) {
		word |= uint64(s[i]) << (56 - 8*i)
	}
	return word | uint64(len(s))
}

// continues reports whether rows that tie on a word may differ in the next one.
func (k Key) continues(v *vector.Vector, word uint64, depth int) bool {
	if k.Descending {
		word = ^word
	}
	if v.Lane() == vector.TextLane {
		return byte(word) > textPerWord
	}
	return v.Form == vector.I128 && (depth == 1 || depth == 0 && (word == 0 || word == math.MaxUint64))
}

// Prefixes returns a word for each row of v that follows from its value alone,
// and never descends along the ordering. The result lives in out.
func (k Key) Prefixes(v *vector.Vector, out, scratch *vector.Buffer) []uint64 {
	prefixes := out.Hashes(v.Len)
	k.words(prefixes, v, 0, scratch)
	if valid := scratch.Validity(v); valid != nil {
		for i := range prefixes {
			switch {
			case valid.Get(i):
			case k.NullsFirst:
				prefixes[i] = 0
			default:
				prefixes[i] = math.MaxUint64
			}
		}
	}
	return prefixes
}

// Compare orders row i of a against row j of b. It is for a few rows only.
func Compare(keys []Key, a []vector.Vector, i int, b []vector.Vector, j int) int {
	for _, key := range keys {
		x, y := a[key.Column].Value(i), b[key.Column].Value(j)
		order := x.Compare(y)
		if x.Null != y.Null && !key.NullsFirst || x.Null == y.Null && key.Descending {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

// Sort returns the numbers of the first n rows of cols in order, in memory from
// arena. Only the first limit of them are sure to be in their places. pause is
// called now and then, and stops the sort by returning an error.
func Sort(arena *vector.Arena, cols []vector.Vector, n int, keys []Key, limit int, pause func() error) ([]uint32, error) {
	work := vector.NewArena(arena.Budget())
	defer work.Close()
	all, spare, err := newEntries(arena, work, n)
	if err != nil {
		return nil, err
	}
	s := sorter{cols: cols, keys: keys, limit: limit, pause: pause, buf: work.Buffer(), all: all, spare: spare}
	return all.rows, s.byKey(0, n, 0)
}

// ByWords returns the positions of some words, from the least word up, in memory from arena.
func ByWords(arena *vector.Arena, words []uint64) ([]uint32, error) {
	work := vector.NewArena(arena.Budget())
	defer work.Close()
	all, spare, err := newEntries(arena, work, len(words))
	if err == nil {
		copy(all.words, words)
		all.sort(spare)
	}
	return all.rows, err
}

// newEntries numbers n rows in memory from arena, and takes the rest of what a sort needs from work.
func newEntries(arena, work *vector.Arena, n int) (all, spare entries, _ error) {
	var errs [4]error
	all.rows, errs[0] = vector.Make[uint32](arena, n)
	all.words, errs[1] = vector.Make[uint64](work, n)
	spare.rows, errs[2] = vector.Make[uint32](work, n)
	spare.words, errs[3] = vector.Make[uint64](work, n)
	for i := range all.rows {
		all.rows[i] = uint32(i)
	}
	return all, spare, cmp.Or(errs[:]...)
}

type sorter struct {
	cols       []vector.Vector
	keys       []Key
	limit      int
	pause      func() error
	buf        *vector.Buffer
	all, spare entries
}

// byKey sorts rows start to end, which tie on the keys before this one.
func (s *sorter) byKey(start, end, key int) error {
	if end-start < 2 || key == len(s.keys) || start >= s.limit {
		return nil
	}
	valid := s.cols[s.keys[key].Column].Valid
	if valid == nil {
		return s.byWord(start, end, key, 0)
	}
	nullsFirst, rows, middle := s.keys[key].NullsFirst, s.all.rows, start
	for i := start; i < end; i++ {
		if valid.Get(int(rows[i])) != nullsFirst {
			rows[i], rows[middle] = rows[middle], rows[i]
			middle++
		}
	}
	nulls, values := [2]int{start, middle}, [2]int{middle, end}
	if !nullsFirst {
		nulls, values = values, nulls
	}
	if err := s.byKey(nulls[0], nulls[1], key+1); err != nil || values[1]-values[0] < 2 {
		return err
	}
	return s.byWord(values[0], values[1], key, 0)
}

func (s *sorter) byWord(start, end, key, depth int) error {
	k, part := s.keys[key], s.all.slice(start, end)
	v := &s.cols[k.Column]
	for ; ; depth++ { // a loop, since long strings may tie on many words
		for at := 0; at < len(part.rows); at += vector.BatchSize {
			if err := s.pause(); err != nil {
				return err
			}
			picked := v.Pick(part.rows[at:min(at+vector.BatchSize, len(part.rows))])
			k.words(part.words[at:], &picked, depth, s.buf)
		}
		part.sort(s.spare.slice(start, end))
		if part.words[0] != part.words[len(part.words)-1] || !k.continues(v, part.words[0], depth) {
			break
		}
	}
	var err error
	var tie int
	for words := s.all.words; start < min(end, s.limit) && err == nil; start = tie {
		for tie = start + 1; tie < end && words[tie] == words[start]; {
			tie++
		}
		switch {
		case tie-start == 1:
		case k.continues(v, words[start], depth):
			err = s.byWord(start, tie, key, depth+1)
		default:
			err = s.byKey(start, tie, key+1)
		}
	}
	return err
}
