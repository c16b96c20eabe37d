package order

import (
	"math/bits"
)

// entries are rows, each with the word that it is being sorted by.
type entries struct {
	words []uint64
	rows  []uint32
}

func (e entries) slice(start, end int) entries { return entries{e.words[start:end], e.rows[start:end]} }

// sort orders the entries by word, most significant digit first. spare is as long.
func (e entries) sort(spare entries) {
	const fewEntries, digitBits = 32, 8
	if len(e.words) <= fewEntries {
		e.insertionSort()
		return
	}
	lo, hi := e.words[0], e.words[0]
	for _, word := range e.words {
		lo, hi = min(lo, word), max(hi, word)
	}
	if lo == hi {
		return
	}
	shift := max(bits.Len64(hi-lo)-digitBits, 0)
	var ends [1 << digitBits]uint32
	for _, word := range e.words {
		ends[byte((word-lo)>>shift)]++
	}
	var total uint32
	for digit, count := range ends {
		ends[digit], total = total, total+count
	}
	for i, word := range e.words {
		at := &ends[byte((word-lo)>>shift)]
		spare.words[*at], spare.rows[*at] = word, e.rows[i]
		*at++
	}
	copy(e.words, spare.words)
	copy(e.rows, spare.rows)
	if shift == 0 {
		return
	}
	start := 0
	for _, end := range ends {
		if int(end)-start > 1 {
			e.slice(start, int(end)).sort(spare.slice(start, int(end)))
		}
		start = int(end)
	}
}

func (e entries) insertionSort() {
	words, rows := e.words, e.rows[:len(e.words)]
	for i := 1; i < len(words); i++ {
		word, row, at := words[i], rows[i], i
		for ; at > 0 && words[at-1] > word; at-- {
			words[at], rows[at] = words[at-1], rows[at-1]
		}
		words[at], rows[at] = word, row
	}
}
