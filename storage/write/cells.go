package write

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/volleysql/volley/vector"
)

// Cells is the text of each row of one vector.
type Cells struct {
	typ     vector.Type
	style   style
	scratch *vector.Buffer

	// Cell i is text[ends[i]:ends[i+1]], or with codes, the cell of that entry of dict.
	text  []byte
	ends  []int32
	dict  *vector.Dictionary
	codes []int64
	valid vector.Bitmap
}

// style says how values are spelt in one format.
type style struct {
	// text and blob append a value that may need quoting or escaping.
	text, blob func(dst []byte, s string) []byte
	// json is set when JSON values stand bare, and dates and infinities are quoted.
	json bool
	// zone, if set, is the one that instants are shown in. Otherwise they are in UTC, and say so.
	zone *time.Location
}

func appendPlain(dst []byte, s string) []byte { return append(dst, s...) }

// appendEscapedBytes spells out each byte that is not printable ASCII, as a cast from text to BLOB reads them elsewhere.
func appendEscapedBytes(dst []byte, s string) []byte {
	const digits = "0123456789ABCDEF"
	for _, b := range []byte(s) {
		if b < ' ' || b > '~' || b == '\\' {
			dst = append(dst, '\\', 'x', digits[b>>4], digits[b&15])
		} else {
			dst = append(dst, b)
		}
	}
	return dst
}

func appendBase64(dst []byte, s string) []byte {
	return append(base64.StdEncoding.AppendEncode(append(dst, '"'), []byte(s)), '"')
}

// NewCells returns cells that spell values of a type for people to read, with instants in zone.
func NewCells(arena *vector.Arena, t vector.Type, zone *time.Location) *Cells {
	return newCells(arena, t, style{text: appendPlain, blob: appendEscapedBytes, zone: zone})
}

func newCells(arena *vector.Arena, t vector.Type, s style) *Cells {
	return &Cells{typ: t, style: s, scratch: arena.Buffer()}
}

// Cell returns the text of a row of the vector last set, and whether it has a value.
func (c *Cells) Cell(row int) (text []byte, ok bool) {
	if c.valid != nil && !c.valid.Get(row) {
		return nil, false
	}
	if c.codes != nil {
		row = int(c.codes[row])
	}
	return c.text[c.ends[row]:c.ends[row+1]], true
}

// Set spells the rows of v. It does so once for each entry of a small dictionary.
func (c *Cells) Set(v *vector.Vector) {
	c.valid, c.codes = c.scratch.Validity(v), nil
	if v.Dict != nil && v.Dict.Entries.Len <= vector.BatchSize {
		if c.dict != v.Dict {
			c.spell(&v.Dict.Entries)
		}
		c.dict, c.codes = v.Dict, c.scratch.ReadInts(v)
		return
	}
	c.dict = nil
	c.spell(v)
}

func (c *Cells) spell(v *vector.Vector) {
	c.text, c.ends = c.text[:0], append(c.ends[:0], 0)
	switch t := c.typ; {
	case t.Kind == vector.Binary:
		spellEach(c, c.scratch.ReadStrings(v), c.style.blob)
	case t.Kind == vector.JSON && c.style.json:
		spellEach(c, c.scratch.ReadStrings(v), appendOneLine)
	case t.Lane() == vector.TextLane:
		spellEach(c, c.scratch.ReadStrings(v), c.style.text)
	case t.Lane() == vector.FloatLane:
		spellEach(c, c.scratch.ReadFloats(v), c.appendFloat)
	case t.IsTemporal():
		spellEach(c, c.scratch.ReadInts(v), c.appendTime)
	case v.Form == vector.I128 || t.Kind == vector.Bool || t.Scale > 18:
		spellEach(c, c.scratch.ReadWide(v), func(dst []byte, n vector.Int128) []byte { return t.AppendFormat(dst, vector.Value{Int: n}) })
	default:
		spellEach(c, c.scratch.ReadInts(v), c.appendNumber)
	}
}

func spellEach[T any](c *Cells, values []T, spell func([]byte, T) []byte) {
	text, ends := c.text, slices.Grow(c.ends, len(values))
	for _, value := range values {
		text = spell(text, value)
		ends = append(ends, int32(len(text)))
	}
	c.text, c.ends = text, ends
}

// appendOneLine relies on JSON having line breaks only between its tokens.
func appendOneLine(dst []byte, json string) []byte {
	dst = append(dst, json...)
	for i := len(dst) - len(json); i < len(dst); i++ {
		if dst[i] == '\n' || dst[i] == '\r' {
			dst[i] = ' '
		}
	}
	return dst
}

func (c *Cells) appendNumber(dst []byte, n int64) []byte {
	scale := int(c.typ.Scale)
	if scale == 0 {
		return strconv.AppendInt(dst, n, 10)
	}
	var space [24]byte
	at, rest := len(space), vector.Wide(n).Abs().Lo
	for range scale {
		at--
		space[at], rest = byte('0'+rest%10), rest/10
	}
	if n < 0 {
		dst = append(dst, '-')
	}
	return append(append(strconv.AppendUint(dst, rest, 10), '.'), space[at:]...)
}

func (c *Cells) appendFloat(dst []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return c.appendWord(dst, "NaN")
	case math.IsInf(f, 1):
		return c.appendWord(dst, "Infinity")
	case math.IsInf(f, -1):
		return c.appendWord(dst, "-Infinity")
	}
	return c.typ.AppendFormat(dst, vector.Value{Float: f})
}

func (c *Cells) appendWord(dst []byte, word string) []byte {
	return c.appendQuote(append(c.appendQuote(dst), word...))
}

func (c *Cells) appendQuote(dst []byte) []byte {
	if c.style.json {
		return append(dst, '"')
	}
	return dst
}

func (c *Cells) appendTime(dst []byte, n int64) []byte {
	dst = c.appendQuote(dst)
	switch {
	case c.typ.Kind == vector.Date:
		dst = appendDate(dst, c.typ.GoTime(n))
	case c.typ.Kind != vector.Timestamp:
		dst = c.typ.AppendFormat(dst, vector.IntValue(n))
	case c.style.zone == nil:
		dst = append(c.typ.AppendFormat(dst, vector.IntValue(n)), "+00:00"...)
	default:
		dst = c.typ.GoTime(n).In(c.style.zone).AppendFormat(dst, time.DateTime+".999999999")
	}
	return c.appendQuote(dst)
}

func appendDate(dst []byte, t time.Time) []byte {
	year, month, day := t.Date()
	if year < 0 || year > 9999 {
		return t.AppendFormat(dst, time.DateOnly)
	}
	digit := func(n int) byte { return byte('0' + n%10) }
	return append(dst, digit(year/1000), digit(year/100), digit(year/10), digit(year), '-',
		digit(int(month)/10), digit(int(month)), '-', digit(day/10), digit(day))
}
