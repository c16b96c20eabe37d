package text

import (
	"bytes"
	"slices"
	"strings"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// keyEnd is in uniform rows once for each key, and otherwise only where a string starts with a colon.
const keyEnd = `":`

// slot is a key of uniform rows: flat objects whose text differs only in their values.
type slot struct {
	Key string
	// Before is the distance from the end of the last value to the end of keyEnd, and After from there to this value.
	Before, After uint32
}

// uniformSlots returns the keys of the rows so far, or nil unless they are uniform.
func (s *jsonSplitter) uniformSlots() (slots []slot) {
	if s.varied || s.bad > 0 || s.Bare {
		return nil
	}
	for last := &s.first; last.next != nil && len(slots) < len(s.keys); last = last.next {
		before, after, found := bytes.Cut(last.lead.text, []byte(keyEnd))
		if !found || len(after) > 1 || len(slots) > 0 && len(after) != int(slots[0].After) || strings.HasPrefix(last.next.name, ":") {
			return nil
		}
		slots = append(slots, slot{last.next.name, uint32(len(before) + len(keyEnd)), uint32(len(after))})
	}
	return slots
}

// uniformSplitter splits rows that a survey found to be valid and uniform. It
// looks only for the ends of keys, and finds each value by counting them.
type uniformSplitter struct {
	slots []slot
	arena *vector.Arena
	data  []byte
	final bool
	// all has the end of each keyEnd in the window. batch has those from this batch on, and ends from the next.
	all, ends, batch []uint32
	rows             int
	spans            [batchRows]span
}

func (s *uniformSplitter) load(data []byte, final bool) (err error) {
	if s.all, err = vector.Resize(s.arena, s.all[:0], len(data)/len(keyEnd)+padding); err != nil {
		return err
	}
	var marks [stripeBlocks]blockMarks
	var keyEnds [stripeBlocks]uint64
	var carry, previous uint64
	// A string that starts with a colon has a keyEnd this far after the real one, which is too near for a key.
	n, echo := 0, s.slots[0].After+uint32(len(keyEnd))
	for at := 0; at < len(data); at += stripeBlocks * blockSize {
		stripe := marks[:min(len(marks), (len(data)-at+blockSize-1)/blockSize)]
		mark(stripe, data[at:cap(data)], ':', '"')
		for b := range stripe {
			m := &stripe[b]
			found := m.delimiters & (m.quotes<<1 | carry)
			keyEnds[b] = found &^ (found<<(echo&63) | previous>>(-echo&63))
			carry, previous = m.quotes>>63, found
		}
		n += kernel.Select(s.all[n:], keyEnds[:len(stripe)], uint32(at+1))
	}
	s.data, s.final, s.ends = data, final, s.all[:n]
	return nil
}

func (s *uniformSplitter) next(int) (rows, end int, err error) {
	whole := len(s.ends)
	if !s.final {
		whole-- // a row is known to be whole once the next has begun
	}
	s.rows = min(max(whole, 0)/len(s.slots), batchRows)
	switch s.batch, s.ends = s.ends, s.ends[s.rows*len(s.slots):]; {
	case len(s.ends) > 0:
		end = int(s.ends[0] - s.slots[0].Before)
	case s.final:
		end = len(s.data)
	}
	return s.rows, end, nil
}

func (s *uniformSplitter) find(column *partColumn) []span {
	k := slices.IndexFunc(s.slots, func(other slot) bool { return other.Key == column.Key })
	if k < 0 {
		return noCells[:s.rows]
	}
	spans, data, width := s.spans[:s.rows], s.data[:len(s.data)+padding], len(s.slots)
	after, before := s.slots[k].After, s.slots[(k+1)%width].Before
	for i := range spans {
		cell := span{start: s.batch[i*width+k] + after}
		switch {
		case data[cell.start] == 'n':
			cell.end = cell.start
		case k+1 < width:
			cell.end = s.batch[i*width+k+1] - before
		default:
			cell.end = uint32(skipValue(data, int(cell.start), 0))
		}
		spans[i] = cell
	}
	return spans
}
