package parquet

import (
	"encoding/binary"
	"math"

	format "github.com/apache/arrow/go/v17/parquet"

	"github.com/volleysql/volley/vector"
)

// plainValues reads the PLAIN encoding. As from every encoding but the
// dictionary, values come out as they are stored: a FLOAT as its 32 bits, and an
// INT96 as a string.
type plainValues struct {
	stored *storedType
	data   []byte
	bit    int // of the next boolean
	out    *vector.Buffer
}

func (p *plainValues) next(n int) (vector.Vector, error) {
	switch p.stored.Physical {
	case format.Types.Boolean:
		return p.booleans(n)
	case format.Types.ByteArray:
		return p.strings(n)
	}
	width := p.stored.Width
	if n*width > len(p.data) {
		return vector.Vector{}, errShortPage
	}
	data := p.data[:n*width]
	p.data = p.data[n*width:]
	switch p.stored.Physical {
	case format.Types.Int32, format.Types.Float:
		return vector.OfInts(vector.Reinterpret[int32](data), math.MinInt32, math.MaxInt32), nil
	case format.Types.Int64:
		return anyInts(vector.Reinterpret[int64](data)), nil
	case format.Types.Double:
		return vector.OfFloats(vector.Reinterpret[float64](data)), nil
	}
	strings, all := p.out.Strings(n), vector.View(data)
	for i := range strings {
		strings[i] = all[i*width:][:width]
	}
	return vector.OfStrings(strings), nil
}

// anyInts leaves the bounds of ints for the builder to measure.
func anyInts(ints []int64) vector.Vector { return vector.OfInts(ints, math.MinInt64, math.MaxInt64) }

func (p *plainValues) booleans(n int) (vector.Vector, error) {
	if p.bit+n > 8*len(p.data) {
		return vector.Vector{}, errShortPage
	}
	ints := p.out.Ints(n)
	for i := range ints {
		at := p.bit + i
		ints[i] = int64(p.data[at>>3] >> (at & 7) & 1)
	}
	p.bit += n
	return vector.OfInts(ints, 0, 1), nil
}

// strings packs the text in place, by moving it down over the lengths.
func (p *plainValues) strings(n int) (vector.Vector, error) {
	const stride = 64 // one copy of a fixed size is cheaper than one that branches on the length
	offsets, data := vector.Reinterpret[int32](p.out.Rows(n+1)), p.data
	offsets[0] = 0
	packed, end := 0, 0
	for i := range offsets[1:] {
		start := end + 4
		if start > len(data) {
			return vector.Vector{}, errShortPage
		}
		length := int(binary.LittleEndian.Uint32(data[end:start]))
		switch end = start + length; {
		case end > len(data):
			return vector.Vector{}, errShortPage
		case length <= stride && packed+stride <= start && start+stride <= len(data):
			text := [stride]byte(data[start:])
			*(*[stride]byte)(data[packed:]) = text
		default:
			copy(data[packed:], data[start:end])
		}
		packed += length
		offsets[i+1] = int32(packed)
	}
	p.data = data[end:]
	return vector.OfPacked(offsets, data), nil
}

const byteStreamSplit format.Encoding = 9 // Arrow has no name for it

// openByteStreams reads BYTE_STREAM_SPLIT, which has the first byte of every value, then every second, and so on.
func (d *columnDecoder) openByteStreams(p *page) (_ values, err error) {
	width := d.from.Width
	if len(p.data) == 0 || len(p.data)%width != 0 {
		return nil, errShortPage
	}
	if d.bytes, err = vector.Resize(d.arena, d.bytes[:0], len(p.data)); err != nil {
		return nil, err
	}
	n := len(p.data) / width
	for start := 0; start < n; start += vector.BatchSize { // in pieces that stay in cache
		count := min(n-start, vector.BatchSize)
		for stream := range width {
			joined := d.bytes[start*width+stream:]
			for i, b := range p.data[stream*n+start:][:count] {
				joined[i*width] = b
			}
		}
	}
	return &plainValues{stored: d.from, data: d.bytes, out: d.raw}, nil
}
