package order

import (
	"math"
	"slices"

	"github.com/volleysql/volley/vector"
)

// A Place is a row's first words, through one key after another. A row that comes
// later never has a lesser place, so places can divide rows into ranges.
type Place [PlaceWords]uint64

// PlaceWords is enough to tell long strings with a common start apart.
const PlaceWords = 12

// Bounds returns the places that cut a sample, which lists the words of one place after another, into even parts.
func Bounds(sample []uint64, parts int) []Place {
	var places []Place
	for words := range slices.Chunk(sample, PlaceWords) {
		places = append(places, Place(words))
	}
	slices.SortFunc(places, func(a, b Place) int { return slices.Compare(a[:], b[:]) })
	bounds := make([]Place, parts-1)
	for i := 0; i < len(bounds) && len(places) > 0; i++ {
		bounds[i] = places[len(places)*(i+1)/parts]
	}
	return bounds
}

// Ranges finds the places of rows, and the ranges that they lie in.
type Ranges struct {
	keys []Key
	// bounds has, for each word of a place, that word of every bound.
	bounds                [PlaceWords][]uint64
	words, picks, scratch *vector.Buffer
	// ties has, for each word, the rows that share it with a bound, by the first such bound.
	ties [PlaceWords][][]uint32
}

// NewRanges takes at most 255 bounds, in order.
func NewRanges(arena *vector.Arena, keys []Key, bounds []Place) *Ranges {
	r := &Ranges{keys: keys, words: arena.Buffer(), picks: arena.Buffer(), scratch: arena.Buffer()}
	for _, bound := range bounds {
		for level, word := range bound {
			r.bounds[level] = append(r.bounds[level], word)
		}
	}
	return r
}

// step says where a word of a place comes from.
type step struct{ key, depth int }

func (r *Ranges) wordsAt(at step, batch *vector.Batch, rows []uint32) []uint64 {
	key := r.keys[at.key]
	v := batch.Cols[key.Column]
	if len(rows) < batch.Len {
		v = r.picks.Select(&v, rows)
	}
	if at.depth == 0 {
		return key.Prefixes(&v, r.words, r.scratch)
	}
	words := r.words.Hashes(len(rows))
	key.words(words, &v, at.depth, r.scratch)
	return words
}

// after returns the step that follows a word. There is none after a word that NULL, or more than one value, may have.
func (r *Ranges) after(at step, batch *vector.Batch, word uint64) (next step, ok bool) {
	key := r.keys[at.key]
	switch v := &batch.Cols[key.Column]; {
	case at.depth == 0 && (word == 0 || word == math.MaxUint64):
		return at, false
	case key.continues(v, word, at.depth):
		return step{at.key, at.depth + 1}, true
	}
	return step{key: at.key + 1}, at.key+1 < len(r.keys)
}

// Place returns the place of one row.
func (r *Ranges) Place(batch *vector.Batch, row int) (place Place) {
	rows := []uint32{uint32(row)}
	for level, at, ok := 0, (step{}), true; ok && level < len(place); level++ {
		place[level] = r.wordsAt(at, batch, rows)[0]
		at, ok = r.after(at, batch, place[level])
	}
	return place
}

// Route sets each row's bucket to the number of bounds below its place.
func (r *Ranges) Route(buckets []uint8, batch *vector.Batch) {
	r.route(buckets, batch, vector.AllRows(batch.Len), 0, step{}, 0, len(r.bounds[0]))
}

// route goes on with rows that share their words so far with the bounds from first to end.
func (r *Ranges) route(buckets []uint8, batch *vector.Batch, rows []uint32, level int, at step, first, end int) {
	if r.ties[level] == nil {
		r.ties[level] = make([][]uint32, len(r.bounds[level]))
	}
	bounds, ties := r.bounds[level][first:end], r.ties[level]
	words, below := r.wordsAt(at, batch, rows), r.scratch.Rows(len(rows))
	countBelow(below, words, bounds)
	for i, row := range rows {
		n := int(below[i])
		if buckets[row] = uint8(first + n); n < len(bounds) && bounds[n] == words[i] {
			ties[n] = append(ties[n], row)
		}
	}
	for n, word := range bounds {
		if len(ties[n]) == 0 {
			continue
		}
		if next, ok := r.after(at, batch, word); ok && level+1 < PlaceWords {
			same := n + 1
			for same < len(bounds) && bounds[same] == word {
				same++
			}
			r.route(buckets, batch, ties[n], level+1, next, first+n, first+same)
		}
		ties[n] = ties[n][:0]
	}
}

// countBelow is a binary search for every word at once, a step at a time, so that no step waits for another.
func countBelow(counts []uint32, words, bounds []uint64) {
	clear(counts)
	counts = counts[:len(words)]
	if bounds[0] == bounds[len(bounds)-1] {
		for i, word := range words {
			if word > bounds[0] {
				counts[i] = uint32(len(bounds))
			}
		}
		return
	}
	for size := uint32(len(bounds)) + 1; size > 1; size -= size / 2 {
		half := size / 2
		for i, word := range words {
			var step uint32
			if bounds[counts[i]+half-1] < word {
				step = half
			}
			counts[i] += step
		}
	}
}
