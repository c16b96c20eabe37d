package text

import (
	"bytes"
	"slices"

	"github.com/volleysql/volley/vector/kernel"
)

// columnwise checks rows that are laid out like those before them, a key at a time. No
// step then waits for the one before, as it does in finding where each value ends.
type columnwise struct {
	uniformSplitter
	// loaded is set once the ends of the window's keys have been found.
	loaded  bool
	misses  int
	numbers kernel.Numbers
}

// takeUniform notes some rows at once, if they are valid and uniform, and otherwise leaves them to be read one by one.
func (s *jsonSplitter) takeUniform(limit int) error {
	const mostMisses = 4
	if !s.begun || s.varied || s.Array || s.bad > 0 || !kernel.Vectorized() {
		return nil
	}
	if s.uniform == nil {
		s.uniform = &columnwise{uniformSplitter: uniformSplitter{slots: s.uniformSlots(), arena: s.arena}}
	}
	u := s.uniform
	width := len(u.slots)
	if width == 0 || u.misses == mostMisses {
		return nil
	}
	if !u.loaded {
		if err := u.load(s.data[:s.size], s.final); err != nil {
			return err
		}
		u.loaded = true
	}
	s.at = skipSpace(s.data, s.at)
	first, found := slices.BinarySearch(u.ends, uint32(s.at)+u.slots[0].Before)
	ends := u.ends[first:]
	startOf := func(row int) int { return int(ends[row*width]) - int(u.slots[0].Before) }
	rows := min((len(ends)-1)/width, batchRows) // a row is known to be whole once the next has begun
	for rows > 0 && startOf(rows-1) >= limit {
		rows--
	}
	switch {
	case rows <= 0 || !found:
	case s.areUniform(ends, rows, s.data[max(startOf(1)-2, 0)] == '\r'):
		s.rows, s.at = rows, startOf(rows)
	default:
		u.misses++
	}
	return nil
}

// areUniform accounts for every byte of some rows, and notes where their values lie.
func (s *jsonSplitter) areUniform(ends []uint32, rows int, crlf bool) bool {
	u, opening, closing := s.uniform, s.first.lead.text, "}\n"
	if crlf {
		closing = "}\r\n"
	}
	wrap := append([]byte(closing), opening...) // from the last value of a row to the first of the next
	stops := 0                                  // quotes, backslashes and control characters that have been accounted for
	for k, key := range s.keys {
		following, spans := key.lead.text, key.spans[:rows]
		if k == len(s.keys)-1 {
			following = wrap
		}
		if !u.cut(spans, ends[k:], k, following) {
			return false
		}
		inValues, ok := u.checkValues(spans)
		if stops += inValues + rows*kernel.CountStops(following); !ok {
			return false
		}
	}
	all := s.data[s.at : int(s.keys[len(s.keys)-1].spans[rows-1].end)+len(wrap)]
	return bytes.HasPrefix(all, opening) && kernel.CountStops(all[len(opening):]) == stops
}

// cut finds a key's values, and reports whether each is followed by the right text.
func (u *columnwise) cut(spans []span, ends []uint32, key int, following []byte) bool {
	data, width := u.data[:len(u.data)+padding], len(u.slots)
	after, before := u.slots[key].After, uint32(len(following))-u.slots[(key+1)%width].After
	for i := range spans {
		pair := ends[i*width:][:2]
		if spans[i] = (span{pair[0] + after, pair[1] - before}); pair[0]+after+before >= pair[1] {
			return false
		}
	}
	for at := 0; at < len(following); at += 8 {
		var part [8]byte
		unused := 64 - 8*copy(part[:], following[at:])
		if differences(data[at:], spans, load(part[:], 0))<<unused != 0 {
			return false
		}
	}
	return true
}

// differences returns the bits in which the word after any cell is unlike want.
func differences(data []byte, cells []span, want uint64) (bits uint64) {
	for _, cell := range cells {
		bits |= load(data, int(cell.end)) ^ want
	}
	return bits
}

// checkValues takes a string on trust if it has both its quotes: a count of the stops will show whether it has any more.
func (u *columnwise) checkValues(spans []span) (stops int, ok bool) {
	data := u.data[:len(u.data)+padding]
	isOther := func(cell *span) bool {
		first := data[cell.start]
		if opensNested(first) || skipValue(data, int(cell.start), 0) != int(cell.end) {
			return false
		}
		if stops += kernel.CountStops(data[cell.start:cell.end]); first == 'n' {
			cell.start = cell.end
		}
		return true
	}
	if data[spans[0].start] == '"' {
		for i, cell := range spans {
			if data[cell.start] == '"' && data[cell.end-1] == '"' && cell.end-cell.start > 1 {
				stops += 2
			} else if !isOther(&spans[i]) {
				return 0, false
			}
		}
		return stops, true
	}
	readNumbers(&u.numbers, u.data, spans, '.')
	for i, scale := range u.numbers.Scales[:len(spans)] {
		if scale < 0 && !isOther(&spans[i]) {
			return 0, false
		}
	}
	return stops, true
}
