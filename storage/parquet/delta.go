package parquet

import (
	"encoding/binary"
	"math"

	format "github.com/apache/arrow/go/v17/parquet"

	"github.com/volleysql/volley/vector"
)

var errBadDeltas = damaged("a page's deltas cannot be decoded")

// varints reads variable-length integers, and remembers whether any was malformed.
type varints struct {
	data   []byte
	failed bool
}

func (v *varints) unsigned() uint64 {
	value, size := binary.Uvarint(v.data)
	v.data, v.failed = v.data[max(size, 0):], v.failed || size <= 0
	return value
}

func (v *varints) signed() int64 {
	zigzag := v.unsigned()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// readDeltas replaces *out with the DELTA_BINARY_PACKED integers at the start of
// data, of which there may be at most limit, and returns what follows them.
func readDeltas(arena *vector.Arena, out *[]int64, data []byte, limit int) (rest []byte, err error) {
	in := varints{data: data}
	blockSize, miniblocks, count, last := in.unsigned(), in.unsigned(), in.unsigned(), in.signed()
	if in.failed || count > uint64(limit) || blockSize == 0 || blockSize > math.MaxInt32 ||
		miniblocks == 0 || miniblocks > blockSize || blockSize%(8*miniblocks) != 0 {
		return nil, errBadDeltas
	}
	if *out, err = vector.Resize(arena, (*out)[:0], min(int(count), 1)); err != nil {
		return nil, err
	}
	vector.Fill(*out, last)
	miniblockSize := int(blockSize / miniblocks)
	for len(*out) < int(count) {
		least := in.signed()
		if in.failed || int(miniblocks) > len(in.data) {
			return nil, errShortPage
		}
		widths := in.data[:miniblocks]
		in.data = in.data[miniblocks:]
		for ; len(widths) > 0 && len(*out) < int(count); widths = widths[1:] {
			width, done := int(widths[0]), len(*out)
			n := min(miniblockSize, int(count)-done)
			if width > 64 || n*width > 8*len(in.data) {
				return nil, errBadDeltas
			}
			if *out, err = vector.Resize(arena, *out, done+n); err != nil {
				return nil, err
			}
			miniblock := (*out)[done:]
			unpackWide(miniblock, in.data, width)
			for i, delta := range miniblock {
				last += least + delta // wraps, as it did for the writer
				miniblock[i] = last
			}
			in.data = in.data[min(miniblockSize/8*width, len(in.data)):]
		}
	}
	return in.data, nil
}

// readDeltas32 is readDeltas for integers that wrap at 32 bits.
func readDeltas32(arena *vector.Arena, out *[]int64, data []byte, limit int) (rest []byte, err error) {
	rest, err = readDeltas(arena, out, data, limit)
	for i, value := range *out {
		(*out)[i] = int64(int32(value))
	}
	return rest, err
}

// decodedIntegers hands out a page that was decoded all at once.
type decodedIntegers struct{ rest []int64 }

func (d *columnDecoder) openDeltaIntegers(p *page) (values, error) {
	read := readDeltas
	if d.from.Physical == format.Types.Int32 {
		read = readDeltas32
	}
	_, err := read(d.arena, &d.integers, p.data, p.values)
	return &decodedIntegers{d.integers}, err
}

func (d *decodedIntegers) next(n int) (vector.Vector, error) {
	if n > len(d.rest) {
		return vector.Vector{}, errShortPage
	}
	batch := d.rest[:n]
	d.rest = d.rest[n:]
	return anyInts(batch), nil
}

// deltaStrings reads DELTA_LENGTH_BYTE_ARRAY, and DELTA_BYTE_ARRAY, in which each
// string follows a prefix of the one before.
type deltaStrings struct {
	column            *columnDecoder
	prefixes, lengths []int64
	data              []byte
	last              []byte // the last string of the batch before
}

func (d *columnDecoder) openDeltaStrings(p *page, prefixed bool) (_ values, err error) {
	s := &deltaStrings{column: d, data: p.data}
	if prefixed {
		if s.data, err = readDeltas32(d.arena, &d.prefixes, s.data, p.values); err != nil {
			return nil, err
		}
		s.prefixes = d.prefixes
	}
	if s.data, err = readDeltas32(d.arena, &d.integers, s.data, p.values); err != nil {
		return nil, err
	}
	if s.lengths = d.integers; prefixed && len(s.prefixes) != len(s.lengths) {
		return nil, errBadDeltas
	}
	return s, nil
}

func (s *deltaStrings) next(n int) (vector.Vector, error) {
	if n > len(s.lengths) {
		return vector.Vector{}, errShortPage
	}
	strings := s.column.raw.Strings(n)
	for i, length := range s.lengths[:n] {
		if length < 0 || int(length) > len(s.data) {
			return vector.Vector{}, errShortPage
		}
		strings[i], s.data = vector.View(s.data[:length]), s.data[length:]
	}
	s.lengths = s.lengths[n:]
	if s.prefixes != nil {
		if err := s.addPrefixes(strings); err != nil {
			return vector.Vector{}, err
		}
	}
	for i := 0; i < n && s.column.from.Width > 0; i++ {
		if len(strings[i]) != s.column.from.Width {
			return vector.Vector{}, errBadDeltas
		}
	}
	return vector.OfStrings(strings), nil
}

func (s *deltaStrings) addPrefixes(strings []string) (err error) {
	size, before := 0, len(s.last)
	for i, suffix := range strings {
		prefix := int(s.prefixes[i])
		if prefix < 0 || prefix > before {
			return errBadDeltas
		}
		before = prefix + len(suffix)
		size += before
	}
	d := s.column
	if d.bytes, err = vector.Resize(d.arena, d.bytes[:0], size); err != nil {
		return err
	}
	free, last := d.bytes, s.last
	for i, suffix := range strings {
		end := copy(free, last[:s.prefixes[i]])
		end += copy(free[end:], suffix)
		last, free = free[:end], free[end:]
		strings[i] = vector.View(last)
	}
	s.last, s.prefixes = append(s.last[:0], last...), s.prefixes[len(strings):]
	return nil
}
