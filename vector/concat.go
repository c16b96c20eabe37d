package vector

import (
	"math"
	"unsafe"

	"github.com/volleysql/volley/vector/kernel"
)

// PieceRows is how many rows make one item of work that tasks share. No two pieces share a word of a bitmap.
const PieceRows = 16 * BatchSize

// Pieces returns how many pieces hold n rows.
func Pieces(n int) int { return (n + PieceRows - 1) / PieceRows }

// Piece returns the rows of one piece.
func (s Spans) Piece(piece int) Spans { return s.Slice(piece*PieceRows, (piece+1)*PieceRows) }

// Concat makes one column out of a column of several spans, which are in memory.
// Its pieces may be copied in any order, and at the same time.
type Concat struct {
	// Column is the caller's to release. It is complete once every piece has been copied.
	Column *Column

	spans  Spans
	column int
	// codes has the new code of each entry of each dictionary, if the result has one.
	codes map[*Dictionary][]int64
	// If the result is Packed, these are its memory, and where the text of each piece begins.
	offsets    []int32
	text       []byte
	textStarts []int
}

// NewConcat makes room for the result. The arena has to last until the pieces are copied.
func NewConcat(arena *Arena, t Type, spans Spans, column int) (_ *Concat, err error) {
	c := &Concat{spans: spans, column: column}
	shape, textBytes := Vector{Len: spans.Rows(), Min: math.MaxInt64, Max: math.MinInt64}, 0
	for _, span := range spans {
		src := c.source(span)
		shape.Form, shape.Min, shape.Max = max(shape.Form, src.Form), min(shape.Min, src.Min), max(shape.Max, src.Max)
		if src.Valid != nil {
			shape.Valid = src.Valid
		}
	}
	if t.Lane() == TextLane {
		if shape.Dict, err = c.mergeDictionaries(arena, shape.Len); err != nil {
			return nil, err
		}
		if shape.Dict != nil {
			shape.Min, shape.Max = 0, int64(shape.Dict.Entries.Len-1)
			shape.Form = narrowestForm(shape.Min, shape.Max)
		} else if shape.Form, textBytes = Packed, c.measureText(shape.Len); textBytes > math.MaxInt32 {
			return nil, errTooMuchText
		}
	} else if t.Lane() == FloatLane {
		shape.Form = F64
	}
	valueBytes := (shape.Len + 1) * formSizes[shape.Form]
	size := roundUp(valueBytes, alignment) + roundUp(textBytes, alignment) + roundUp(8*Words(shape.Len), alignment)
	if shape.Dict != nil {
		size += storedSize(&shape.Dict.Entries, Packed)
	}
	memory, err := arena.budget.Alloc(size)
	if err != nil {
		return nil, err
	}
	l := &layout{free: memory}
	values := carve[byte](l, valueBytes)
	if shape.data, shape.size = unsafe.Pointer(&values[0]), shape.Len; shape.Form == Packed {
		c.offsets, c.text = Reinterpret[int32](values), carve[byte](l, textBytes)
		c.offsets[0], shape.text = 0, unsafe.SliceData(c.text)
	}
	if shape.Valid != nil {
		shape.Valid = carve[uint64](l, Words(shape.Len))
	}
	if shape.Dict != nil {
		shape.Dict = &Dictionary{Entries: l.storeText(&shape.Dict.Entries)}
	}
	c.Column = newColumn(t, arena.budget, memory, byQuery)
	c.Column.Vector, c.Column.Summary = shape, Summary{Rows: int64(shape.Len), Nulls: -1}
	return c, nil
}

func (c *Concat) source(span Span) *Vector { return &span.Segment.Chunk.Cols[c.column].Vector }

// mergeDictionaries returns nil unless every span has a dictionary, and together they are small.
func (c *Concat) mergeDictionaries(arena *Arena, rows int) (*Dictionary, error) {
	const alwaysWorthIt = 4 << 10
	codes, entries := map[*Dictionary][]int64{}, 0
	for _, span := range c.spans {
		dict := c.source(span).Dict
		if dict == nil {
			return nil, nil
		}
		if _, seen := codes[dict]; !seen {
			codes[dict], entries = nil, entries+dict.Entries.Len
		}
	}
	if entries == 0 || entries > max(rows/2, alwaysWorthIt) {
		return nil, nil
	}
	all, err := Make[int64](arena, entries)
	merged := NewInterner(arena)
	for i := 0; i < len(c.spans) && err == nil && merged.Len() <= maxDictionary; i++ {
		if dict := c.source(c.spans[i]).Dict; codes[dict] == nil {
			codes[dict], all = all[:dict.Entries.Len], all[dict.Entries.Len:]
			err = merged.InternAll(codes[dict], &dict.Entries)
		}
	}
	if err != nil || merged.Len() > maxDictionary {
		return nil, err
	}
	c.codes = codes
	return &Dictionary{Entries: merged.Entries()}, nil
}

func (c *Concat) measureText(rows int) (size int) {
	for piece := range Pieces(rows) {
		c.textStarts = append(c.textStarts, size)
		for _, span := range c.spans.Piece(piece) {
			size += textSize(c.source(span), span.Start, span.End)
		}
	}
	return size
}

// Copy fills in one piece of the column.
func (c *Concat) Copy(piece int, scratch *Buffer) {
	dst, at, textEnd := &c.Column.Vector, piece*PieceRows, 0
	values := *dst
	if values.Valid = nil; dst.Form == Packed {
		textEnd = c.textStarts[piece]
	}
	for _, span := range c.spans.Piece(piece) {
		for start := span.Start; start < span.End; start += BatchSize {
			part := c.source(span).Slice(start, min(start+BatchSize, span.End), &scratch.Mask)
			if dst.Valid != nil {
				dst.Valid.Put(at, part.Valid, part.Len)
			}
			if dst.Form == Packed {
				textEnd = packVector(c.offsets[at+1:], c.text, textEnd, &part, scratch)
			} else {
				c.copyValues(values.Slice(at, at+part.Len, nil), &part, scratch)
			}
			at += part.Len
		}
	}
}

func (c *Concat) copyValues(dst Vector, src *Vector, scratch *Buffer) {
	switch size := src.Len * formSizes[src.Form]; {
	case src.Dict != nil:
		codes, translation := scratch.Ints(src.Len), c.codes[src.Dict]
		for i, code := range scratch.ReadInts(src) {
			codes[i] = translation[code]
		}
		dst.putInts(codes)
	case src.Form == dst.Form:
		copy(unsafe.Slice((*byte)(dst.data), size), unsafe.Slice((*byte)(src.data), size))
	case dst.Form == I128:
		copy(Values[Int128](&dst), scratch.ReadWide(src))
	default:
		dst.putInts(scratch.ReadInts(src))
	}
}

func (v *Vector) putInts(values []int64) {
	switch v.Form {
	case I8:
		kernel.Narrow(Values[int8](v), values)
	case I16:
		kernel.Narrow(Values[int16](v), values)
	case I32:
		kernel.Narrow(Values[int32](v), values)
	default:
		copy(Values[int64](v), values)
	}
}
