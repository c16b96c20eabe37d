package text

import (
	"bytes"
	"math/bits"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// csvSplitter lists the end of every field of a window, and then picks rows out of the list.
type csvSplitter struct {
	*dialect
	arena *vector.Arena
	data  []byte
	// starts has where each field starts, which is one past the end of the one before.
	starts []uint32
	// lines has each line's first field, and one more entry for the end of the last.
	lines []uint32
	line  int
	// broken is why the text after the last line could not be split.
	broken error

	inQuotes bool
	opened   int // where the last quoted field's quote is
	doubled  int // where the second quote of a pair is expected

	rows  []uint32 // the first field of each row of the batch
	spans [batchRows]span
	bad   int
}

func (s *csvSplitter) load(data []byte, final bool) (err error) {
	if s.starts, err = vector.Resize(s.arena, s.starts[:0], len(data)+padding); err != nil {
		return err
	}
	if s.lines, err = vector.Resize(s.arena, s.lines[:0], len(data)+padding); err != nil {
		return err
	}
	if !final {
		data = bytes.TrimSuffix(data, []byte("\r")) // its \n may be in the next window
	}
	s.data, s.line, s.broken, s.inQuotes, s.doubled = data, 0, nil, false, -1
	fields, lines := s.index()
	switch {
	case !final || s.broken != nil:
	case s.inQuotes:
		s.broken = flawAt(s.opened, "a quote is never closed; if quotes are ordinary characters in this file, set quote=''")
	case len(data) > 0 && !isLineEnd(data[len(data)-1]):
		s.starts[fields], s.lines[lines] = uint32(len(data)+1), uint32(fields)
		lines++
	}
	s.lines = s.lines[:lines]
	return nil
}

// index fills starts and lines, and returns how many entries each has.
func (s *csvSplitter) index() (fields, lines int) {
	var marks [stripeBlocks]blockMarks
	var fieldEnds [stripeBlocks]uint64
	starts, firsts := s.starts, s.lines
	starts[0], firsts[0], fields, lines = 0, 0, 1, 1
	for at := 0; at < len(s.data) && s.broken == nil; {
		stripe := marks[:min(len(marks), (len(s.data)-at+blockSize-1)/blockSize)]
		mark(stripe, s.data[at:cap(s.data)], s.Delimiter, s.Quote)
		b, first, base := 0, fields, uint32(at+1)
		for ; b < len(stripe) && s.broken == nil; b, at = b+1, at+blockSize {
			m := &stripe[b]
			counted := ^uint64(0)
			if rest := len(s.data) - at; rest < blockSize {
				counted = 1<<rest - 1
			}
			if (m.quotes != 0 || s.inQuotes) && s.Quote != 0 {
				counted &^= s.quoted(at, m.quotes&counted)
			}
			ends := (m.delimiters | m.lineEnds) & counted
			for rest := m.lineEnds & counted; rest != 0; rest &= rest - 1 {
				firsts[lines] = uint32(fields + bits.OnesCount64(ends&(rest&-rest-1)))
				lines++
			}
			fieldEnds[b], fields = ends, fields+bits.OnesCount64(ends)
		}
		kernel.Select(starts[first:], fieldEnds[:b], base)
	}
	return fields, lines
}

// quoted returns the bytes of the block at offset at that lie inside quotes.
// A quote opens only at the start of a field, so 5" is an ordinary value.
func (s *csvSplitter) quoted(at int, quotes uint64) (inside uint64) {
	if s.inQuotes {
		inside = ^inside
	}
	for ; quotes != 0; quotes &= quotes - 1 {
		bit := bits.TrailingZeros64(quotes)
		switch i := at + bit; {
		case !s.inQuotes:
			if !s.endsField(i-1, -1) {
				continue
			}
			s.opened = i
		case i == s.doubled || s.isEscaped(i):
			continue
		case i+1 < len(s.data) && s.data[i+1] == s.Quote:
			s.doubled = i + 1
			continue
		case !s.endsField(i+1, 1):
			s.broken = flawAt(s.opened, `a quoted field has text after its closing quote; set escape='\' `+
				`if the file writes \" for a quote, or quote='' if quotes are ordinary characters in it`)
			return inside
		}
		s.inQuotes = !s.inQuotes
		inside ^= ^uint64(0) << bit
	}
	return inside
}

// endsField reports whether only spaces lie between i and the edge of a field, going by step.
func (s *csvSplitter) endsField(i, step int) bool {
	for ; uint(i) < uint(len(s.data)); i += step {
		if c := s.data[i]; c == s.Delimiter || isLineEnd(c) {
			return true
		} else if c != ' ' {
			return false
		}
	}
	return true
}

func (s *csvSplitter) isEscaped(i int) (escaped bool) {
	for i--; s.Escape != 0 && i > s.opened && s.data[i] == s.Escape; i-- {
		escaped = !escaped
	}
	return escaped
}

// nextLine takes a line, and returns its first field and how many it has.
func (s *csvSplitter) nextLine() (first, width int) {
	first, width = int(s.lines[s.line]), int(s.lines[s.line+1]-s.lines[s.line])
	s.line++
	if after := int(s.starts[first+width]); after < len(s.data) && s.data[after] == '\n' && s.data[after-1] == '\r' {
		s.line++
	}
	return first, width
}

func (s *csvSplitter) hasLine() bool { return s.line+1 < len(s.lines) }

// position returns where the next line starts.
func (s *csvSplitter) position() int { return min(int(s.starts[s.lines[s.line]]), len(s.data)) }

func (s *csvSplitter) next(limit int) (rows, end int, err error) {
	s.rows = s.rows[:0]
	for len(s.rows) < batchRows && s.position() < limit {
		if !s.hasLine() {
			return len(s.rows), s.position(), s.broken
		}
		first, width := s.nextLine()
		start := int(s.starts[first])
		switch {
		case s.Width > 1 && s.isBlank(s.data[start:s.starts[first+width]-1]):
		case width == s.Width:
			s.rows = append(s.rows, uint32(first))
		case s.SkipBadRows:
			s.bad++
		default:
			return 0, 0, flawAt(start, "the row has %d fields where %d are expected, taking %q as the separator; "+
				"set delim, or skip for lines above the header, or skip_bad_rows=true to leave such rows out", width, s.Width, s.Delimiter)
		}
	}
	return len(s.rows), s.position(), nil
}

// isBlank reports whether a line has nothing but separators and spaces.
func (s *csvSplitter) isBlank(line []byte) bool {
	for _, c := range line {
		if c != s.Delimiter && c != ' ' && c != '\t' {
			return false
		}
	}
	return true
}

func (s *csvSplitter) cells(column int) []span {
	spans, starts := s.spans[:len(s.rows)], s.starts[column:]
	for i, first := range s.rows {
		spans[i] = span{starts[first], starts[first+1] - 1}
	}
	for i := 0; s.Spaced && column > 0 && i < len(spans); i++ {
		if cell := &spans[i]; cell.start < cell.end && s.data[cell.start] == ' ' {
			cell.start++
		}
	}
	if s.Null != "" {
		for i, cell := range spans {
			if string(s.data[cell.start:cell.end]) == s.Null {
				spans[i].end = cell.start
			}
		}
	}
	return spans
}

func (s *csvSplitter) find(column *partColumn) []span {
	spans := s.cells(column.Index)
	for i := 0; s.MarksNullRows && column.Index == 0 && i < len(spans); i++ {
		cell := &spans[i]
		if cell.end-cell.start == 2 && s.Quote != 0 && s.data[cell.start] == s.Quote && int(s.starts[int(s.rows[i])+s.Width]-cell.end) == s.Width {
			cell.end = cell.start
		}
	}
	return spans
}

func (s *csvSplitter) width() int { return s.Width }

func (*csvSplitter) key(int) string { return "" }

func (s *csvSplitter) skipped() int { return s.bad }

// appendUnquoted appends the inside of a quoted field, without its escapes.
func (d *dialect) appendUnquoted(dst, inside []byte) []byte {
	for i := 0; i < len(inside); i++ {
		if c := inside[i]; i+1 < len(inside) && (c == d.Quote || c == d.Escape && c != 0) && (inside[i+1] == d.Quote || inside[i+1] == c) {
			i++
		}
		dst = append(dst, inside[i])
	}
	return dst
}

// value returns what a cell says, and whether it is in quotes. If it has
// escapes, the text is appended to room, which needs the cell's length to spare.
func (d *dialect) value(cell []byte, room *[]byte) (text []byte, quoted bool) {
	bare := cell
	if len(cell) > 0 && cell[0] <= d.Quote {
		bare = bytes.Trim(cell, " ")
	}
	if len(bare) < 2 || bare[0] != d.Quote || d.Quote == 0 {
		return cell, false
	}
	text = bare[1 : len(bare)-1]
	start := len(*room)
	switch escaped := d.Escape != 0 && bytes.IndexByte(text, d.Escape) >= 0; {
	case d.JSON && escaped:
		*room = appendUnescaped(*room, text)
	case !d.JSON && (escaped || bytes.IndexByte(text, d.Quote) >= 0):
		*room = d.appendUnquoted(*room, text)
	default:
		return text, true
	}
	return (*room)[start:], true
}
