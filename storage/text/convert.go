package text

import (
	"cmp"
	"encoding/json"
	"math"
	"unicode/utf8"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// converter turns a batch's cells into a vector, which lasts until its next call.
type converter struct {
	*dialect
	arena  *vector.Arena
	buffer *vector.Buffer
	room   []byte // for text that had escapes
	// valid is nil until a row is NULL.
	valid vector.Bitmap
	rows  int
	read  kernel.Numbers
}

func newConverter(d *dialect, arena *vector.Arena) *converter {
	return &converter{dialect: d, arena: arena, buffer: arena.Buffer()}
}

func (c *converter) vector(column *target, b *batch, cells []span) (v vector.Vector, err error) {
	// Text never grows by losing its escapes, and NaN gains only quotes.
	if c.room, err = vector.Resize(c.arena, c.room[:0], b.end-b.start+2*len(cells)); err != nil {
		return v, err
	}
	c.room, c.valid, c.rows = c.room[:0], nil, len(cells)
	var failed int
	switch t := column.Type; {
	case t.Kind == vector.Text && c.areLetters(b.data, cells):
		v, failed = vector.OfCodes(c.buffer.Ints(len(cells)), letters), -1
	case t.Lane() == vector.TextLane:
		v, failed = c.strings(t, b.data, cells)
	case t.Kind == vector.Double:
		v, failed = c.floats(column, b.data, cells)
	case t.Kind == vector.Decimal:
		v, failed = c.decimals(column, b.data, cells)
	default:
		v, failed = c.integers(column, b.data, cells)
	}
	if failed >= 0 {
		cell := cells[failed]
		text, _ := c.value(b.data[cell.start:cell.end], &c.room)
		return v, flawAt(int(cell.start), "%s in column %q cannot be kept exactly as %s; give it another type in the option types",
			excerpt(text), column.Name, column.Type)
	}
	v.Valid = c.valid
	return v, nil
}

func (c *converter) setNull(row int) {
	if c.valid == nil {
		c.valid = c.buffer.Mask.Full(c.rows)
	}
	c.valid.Clear(row)
}

// trimmed returns the text of a cell that is not of a text type, or else marks its row NULL.
func (c *converter) trimmed(data []byte, cell span, row int) (text []byte, ok bool) {
	text, _ = c.value(data[cell.start:cell.end], &c.room)
	if text = trimSpaces(text); isMissing(text) {
		c.setNull(row)
		return nil, false
	}
	return text, true
}

// letters has each ASCII character under its own code.
var letters = func() *vector.Dictionary {
	entries := make([]string, utf8.RuneSelf)
	for i := range entries {
		entries[i] = string(rune(i))
	}
	return &vector.Dictionary{Entries: vector.OfStrings(entries)}
}()

// areLetters reports whether each cell is one character, as flags and grades are,
// and leaves their codes in the buffer. Grouping by them then needs no hashing.
func (c *converter) areLetters(data []byte, cells []span) bool {
	codes := c.buffer.Ints(len(cells))
	for i, cell := range cells {
		if cell.end-cell.start == 3 && c.JSON && data[cell.start] == '"' {
			cell.start++
		} else if cell.end-cell.start != 1 {
			return false
		}
		codes[i] = int64(data[cell.start] % utf8.RuneSelf)
	}
	return true
}

// Each of these returns the row that it could not convert, or -1.

func (c *converter) strings(t vector.Type, data []byte, cells []span) (vector.Vector, int) {
	out := c.buffer.Strings(len(cells))
	for i, cell := range cells {
		text := data[cell.start:cell.end]
		switch {
		case len(text) == 0:
			c.setNull(i)
		case c.JSON && opensNested(text[0]):
			start := len(c.room)
			c.room = appendCompact(c.room, text)
			text = c.room[start:]
		case c.JSON && t.Kind == vector.JSON:
			if _, ok := parseNonFinite(text); ok {
				start := len(c.room)
				c.room = append(append(append(c.room, '"'), text...), '"')
				text = c.room[start:]
			}
		case text[0] == c.Quote || text[0] == ' ':
			text, _ = c.value(text, &c.room)
		}
		if t.Kind == vector.JSON && !c.JSON && cell.start != cell.end && !json.Valid(text) {
			return vector.Vector{}, i
		}
		out[i] = vector.View(text)
	}
	return vector.OfStrings(out), -1
}

func (c *converter) floats(column *target, data []byte, cells []span) (vector.Vector, int) {
	out := c.buffer.Floats(len(cells))
	readNumbers(&c.read, data, cells, column.Decimal)
	for i, cell := range cells {
		// Both sides of the division are exact, so it rounds as a full conversion does.
		if value, scale := c.read.Values[i], uint64(c.read.Scales[i]); scale < uint64(len(powersOfTen)) && uint64(value+1<<53) < 1<<54 {
			out[i] = float64(value) / powersOfTen[scale]
			continue
		}
		text, ok := c.trimmed(data, cell, i)
		if out[i] = 0; !ok {
			continue
		}
		if n, isNumber := parseNumber(text, column.Decimal); isNumber {
			out[i] = n.float()
			ok = !math.IsInf(out[i], 0)
		} else {
			out[i], ok = parseNonFinite(text)
		}
		if !ok {
			return vector.Vector{}, i
		}
	}
	return vector.OfFloats(out), -1
}

func (c *converter) decimals(column *target, data []byte, cells []span) (vector.Vector, int) {
	out := c.buffer.Wide(len(cells))
	lo, hi := column.Type.Limits()
	for i, cell := range cells {
		text, ok := c.trimmed(data, cell, i)
		if out[i] = (vector.Int128{}); !ok {
			continue
		}
		if out[i], ok = exactValue(text, column); !ok || out[i].Compare(lo) < 0 || out[i].Compare(hi) > 0 {
			return vector.Vector{}, i
		}
	}
	return vector.OfWide(out), -1
}

func exactValue(text []byte, column *target) (vector.Int128, bool) {
	n, ok := parseNumber(text, column.Decimal)
	if !ok {
		return vector.Int128{}, false
	}
	return n.scaled(int(column.Type.Scale))
}

// integers converts to every type that is kept in an int64.
func (c *converter) integers(column *target, data []byte, cells []span) (vector.Vector, int) {
	out := c.buffer.Ints(len(cells))
	if column.Type.Kind == vector.BigInt {
		readNumbers(&c.read, data, cells, '.')
		copy(out, c.read.Values[:])
	}
	for i := 0; i < len(cells); i++ {
		switch column.Type.Kind {
		case vector.BigInt:
			for i < len(cells) && c.read.Scales[i] == 0 {
				i++
			}
		case vector.Date:
			i += c.quickDates(out[i:], data, cells[i:])
		}
		if i == len(cells) {
			break
		}
		text, ok := c.trimmed(data, cells[i], i)
		if out[i] = 0; !ok {
			continue
		}
		if out[i], ok = c.integer(text, column); !ok {
			return vector.Vector{}, i
		}
	}
	return vector.OfUnboundedInts(out), -1
}

func (c *converter) quickDates(out []int64, data []byte, cells []span) int {
	for i, cell := range cells {
		text := c.tenBytes(data, cell)
		if text == nil {
			return i
		}
		days, ok := civilDays(isoFields(text))
		if !ok {
			return i
		}
		out[i] = days
	}
	return len(cells)
}

func (c *converter) integer(text []byte, column *target) (int64, bool) {
	switch t := column.Type; {
	case t.IsTemporal():
		m, ok := parseMoment(text, cmp.Or(column.Order, dayFirst), c.Order != unknownOrder)
		value, fits := m.as(t)
		return value, ok && fits
	case t.Kind == vector.Bool:
		truth, ok := parseBool(text)
		if truth || string(text) == "1" {
			return 1, true
		}
		return 0, ok || string(text) == "0"
	}
	lo, hi := column.Type.Limits()
	value, ok := exactValue(text, column)
	return value.Int64(), ok && value.Compare(lo) >= 0 && value.Compare(hi) <= 0
}
