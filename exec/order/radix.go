package order

import (
	"math/bits"
	"slices"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// entries are rows, each with the word that it is being sorted by.
type entries struct {
	words []uint64
	rows  []uint32
}

func (e entries) slice(start, end int) entries { return entries{e.words[start:end], e.rows[start:end]} }

const (
	// fewEntries are sorted by insertion.
	fewEntries = 24
	// A digit has enough bits to leave about one entry for each value, if its counters then stay in cache.
	mostDigitBits, smallDigitBits = 12, 8
)

// sort orders the entries by word, most significant digit first. spare is as long.
func (e entries) sort(spare entries, pause func() error) error {
	if len(e.words) <= fewEntries {
		e.insert(e, 0, len(e.words))
		return nil
	}
	if slices.IsSorted(e.words) {
		return nil
	}
	digitBits := bits.Len(uint(len(e.words)))
	if digitBits > mostDigitBits {
		digitBits = min((digitBits+1)/2, mostDigitBits-1)
	}
	if digitBits <= smallDigitBits {
		var ends [1 << smallDigitBits]uint32
		return e.sortByDigit(spare, ends[:1<<digitBits], pause)
	}
	return e.sortByLargeDigit(spare, digitBits, pause)
}

// sortByLargeDigit keeps its counters out of the stack frames of small sorts.
//
//go:noinline
func (e entries) sortByLargeDigit(spare entries, digitBits int, pause func() error) error {
	var ends [1 << mostDigitBits]uint32
	return e.sortByDigit(spare, ends[:1<<digitBits], pause)
}

func (e entries) bounds() (lo, hi uint64) {
	least, greatest := kernel.MinMax(vector.Reinterpret[int64](e.words))
	if least < 0 == (greatest < 0) {
		return uint64(least), uint64(greatest)
	}
	return slices.Min(e.words), slices.Max(e.words)
}

func (e entries) sortByDigit(spare entries, ends []uint32, pause func() error) error {
	lo, hi := e.bounds()
	shift := uint(max(bits.Len64(hi-lo)-bits.Len(uint(len(ends)-1)), 0)) & 63
	ends = ends[:(hi-lo)>>shift+1]
	for _, word := range e.words {
		ends[(word-lo)>>shift]++
	}
	var total uint32
	for digit, count := range ends {
		ends[digit], total = total, total+count
	}
	if err := pause(); err != nil {
		return err
	}
	rows := e.rows[:len(e.words)]
	for i, word := range e.words {
		at := &ends[(word-lo)>>shift]
		spare.words[*at], spare.rows[*at] = word, rows[i]
		*at++
	}
	if shift == 0 {
		copy(e.words, spare.words)
		copy(e.rows, spare.rows)
		return nil
	}
	// One sweep of insertions brings back each stretch of digits that have few entries.
	done, start := 0, 0
	for _, next := range ends {
		if end := int(next); end-start > fewEntries {
			e.insert(spare, done, start)
			copy(e.words[start:end], spare.words[start:end])
			copy(e.rows[start:end], spare.rows[start:end])
			if err := e.slice(start, end).sort(spare.slice(start, end), pause); err != nil {
				return err
			}
			done = end
		}
		start = int(next)
	}
	e.insert(spare, done, start)
	return nil
}

// insert sets entries start to end to those of from, which may be e itself, in order.
func (e entries) insert(from entries, start, end int) {
	words, rows := e.words[start:end], e.rows[start:end]
	fromRows := from.rows[start:end]
	for i, word := range from.words[start:end] {
		row, at := fromRows[i], i
		for ; at > 0 && words[at-1] > word; at-- {
			words[at], rows[at] = words[at-1], rows[at-1]
		}
		words[at], rows[at] = word, row
	}
}
