package parquet

import (
	"encoding/binary"
	"math"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// hybrid reads small integers that are stored as runs, each either one value
// repeated or groups of eight bit-packed values.
type hybrid struct {
	data  []byte
	width int // bits in a value, up to 32

	repeats int // left in a run of one value
	value   uint32
	packed  int // values left in a bit-packed run, besides those pending
	group   [8]uint32
	pending []uint32 // the rest of a group that a read ended in
	mask    vector.Mask
}

// skipRun passes over the next n values if they are one run of value.
func (h *hybrid) skipRun(value uint32, n int) bool {
	if h.repeats == 0 && h.packed == 0 && len(h.pending) == 0 {
		h.startRun() // if there is none, the next read says so
	}
	if h.repeats < n || h.value != value {
		return false
	}
	h.repeats -= n
	return true
}

func (h *hybrid) startRun() bool {
	header, size := binary.Uvarint(h.data)
	if size <= 0 || header > math.MaxUint32 {
		return false
	}
	count, data := int(header>>1), h.data[size:]
	if header&1 != 0 {
		h.packed, h.data = 8*count, data
		if h.width > 0 {
			h.packed = min(h.packed, 8*len(data)/h.width) // some writers leave out the last run's padding
		}
		return true
	}
	var value [4]byte
	if size = (h.width + 7) / 8; size > len(data) {
		return false
	}
	copy(value[:], data[:size])
	h.repeats, h.value, h.data = count, binary.LittleEndian.Uint32(value[:]), data[size:]
	return true
}

// read fills dst, which is at most a batch, with values that must be below limit.
func (h *hybrid) read(dst []uint32, limit int) error {
	for rest := dst; len(rest) > 0; {
		var n int
		switch {
		case len(h.pending) > 0:
			n = copy(rest, h.pending)
			h.pending = h.pending[n:]
		case h.repeats > 0:
			n = min(h.repeats, len(rest))
			vector.Fill(rest[:n], h.value)
			h.repeats -= n
		case h.packed >= 8 && len(rest) >= 8:
			n = min(h.packed, len(rest)) &^ 7
			h.unpack(rest[:n])
		case h.packed > 0:
			h.pending = h.group[:min(h.packed, 8)]
			h.unpack(h.group[:])
		case !h.startRun():
			return errShortPage
		}
		rest = rest[n:]
	}
	inRange := h.mask.Full(len(dst))
	kernel.RangeMask(inRange, vector.Reinterpret[int32](dst), 0, int32(max(limit-1, 0)))
	if limit == 0 || inRange.Count() < len(dst) {
		return damaged("a page refers to a value that does not exist")
	}
	return nil
}

func (h *hybrid) unpack(dst []uint32) {
	kernel.Unpack(dst, h.data, h.width)
	h.data = h.data[min(len(dst)/8*h.width, len(h.data)):]
	h.packed = max(h.packed-len(dst), 0)
}

// dictionaryValues reads pages of indexes into a column chunk's dictionary.
type dictionaryValues struct {
	entries vector.Vector
	text    *vector.Dictionary // the entries, if they are text that is to stay a dictionary
	indexes hybrid
	out     *vector.Buffer
}

func (d *dictionaryValues) open(data []byte) error {
	if d == nil {
		return damaged("a page needs a dictionary that is missing")
	}
	if len(data) == 0 || data[0] > 32 {
		return errShortPage
	}
	d.indexes = hybrid{data: data[1:], width: int(data[0])}
	return nil
}

func (d *dictionaryValues) next(n int) (vector.Vector, error) {
	indexes := d.out.Rows(n)
	if err := d.indexes.read(indexes, d.entries.Len); err != nil {
		return vector.Vector{}, err
	}
	if d.text != nil {
		return vector.OfCodes(vector.Reinterpret[int32](indexes), d.text), nil
	}
	return d.entries.Pick(indexes), nil
}

// openBooleanRuns reads the RLE encoding, whose runs are in effect indexes into FALSE and TRUE.
func (d *columnDecoder) openBooleanRuns(p *page) (values, error) {
	runs, _, err := cutSized(p.data)
	return &dictionaryValues{entries: vector.OfInts([]int8{0, 1}, 0, 1), indexes: hybrid{data: runs, width: 1}, out: d.raw}, err
}
