package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"math/bits"

	format "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

type pageKind int

// The kinds, numbered as in a page's header.
const (
	dataPageV1 pageKind = iota
	indexPage
	dictionaryPage
	dataPageV2
)

type pageHeader struct {
	kind             pageKind
	size, storedSize int // before and after compression
	checksum         uint32
	hasChecksum      bool
	values           int // NULLs included
	encoding         format.Encoding

	levelEncoding, repetitionEncoding format.Encoding // version 1 only
	repetitionSize, levelSize         int             // version 2 only, as is the next
	uncompressed                      bool
}

// thriftField locates a field of PageHeader (parent 0), or of a struct in it, by their IDs in parquet.thrift.
type thriftField struct{ parent, id int16 }

const (
	inHeader     = 0
	inDataV1     = 5
	inDictionary = 7
	inDataV2     = 8
)

// readPageHeader returns the header at the start of data, and what follows it.
// Arrow does not export its own parser.
func readPageHeader(data []byte) (h pageHeader, rest []byte, err error) {
	buffer := bytes.NewBuffer(data)
	h = pageHeader{kind: -1, size: -1, storedSize: -1, values: -1, encoding: -1}
	err = h.readStruct(compactProtocol(buffer), inHeader)
	if err != nil || min(int(h.kind), h.size, h.storedSize, h.repetitionSize, h.levelSize) < 0 || h.values < 0 && h.kind != indexPage {
		return h, nil, damaged("a page's header cannot be parsed")
	}
	return h, buffer.Bytes(), nil
}

func (h *pageHeader) readStruct(in *thrift.TCompactProtocol, parent int16) error {
	ctx := context.Background()
	if _, err := in.ReadStructBegin(ctx); err != nil {
		return err
	}
	for {
		_, kind, id, err := in.ReadFieldBegin(ctx)
		switch at := (thriftField{parent, id}); {
		case err != nil:
		case kind == thrift.STOP:
			return in.ReadStructEnd(ctx)
		case kind == thrift.I32:
			var value int32
			value, err = in.ReadI32(ctx)
			h.set(at, int(value))
		case kind == thrift.BOOL && at == thriftField{inDataV2, 7}:
			var compressed bool
			compressed, err = in.ReadBool(ctx)
			h.uncompressed = !compressed
		case kind == thrift.STRUCT && parent == inHeader && id >= inDataV1:
			err = h.readStruct(in, id)
		default:
			err = in.Skip(ctx, kind)
		}
		if err != nil {
			return err
		}
	}
}

func (h *pageHeader) set(field thriftField, value int) {
	switch field {
	case thriftField{inHeader, 1}:
		h.kind = pageKind(value)
	case thriftField{inHeader, 2}:
		h.size = value
	case thriftField{inHeader, 3}:
		h.storedSize = value
	case thriftField{inHeader, 4}:
		h.checksum, h.hasChecksum = uint32(value), true
	case thriftField{inDataV1, 1}, thriftField{inDictionary, 1}, thriftField{inDataV2, 1}:
		h.values = value
	case thriftField{inDataV1, 2}, thriftField{inDictionary, 2}, thriftField{inDataV2, 4}:
		h.encoding = format.Encoding(value)
	case thriftField{inDataV1, 3}:
		h.levelEncoding = format.Encoding(value)
	case thriftField{inDataV1, 4}:
		h.repetitionEncoding = format.Encoding(value)
	case thriftField{inDataV2, 5}:
		h.levelSize = value
	case thriftField{inDataV2, 6}:
		h.repetitionSize = value
	}
}

// page is a page as it is stored, until it is opened.
type page struct {
	pageHeader
	// The definition and repetition levels are in the hybrid encoding.
	levels, repetitions []byte
	data                []byte
}

// pageReader cuts a column chunk into pages.
type pageReader struct {
	arena *vector.Arena
	rest  []byte
	codec compress.Compression
	leaf  *node
	space []byte
}

// next returns a data or dictionary page.
func (r *pageReader) next() (p page, err error) {
	for p.kind = indexPage; p.kind == indexPage; {
		if len(r.rest) == 0 {
			return p, damaged("its pages hold fewer rows than their row group")
		}
		if p.pageHeader, r.rest, err = readPageHeader(r.rest); err != nil {
			return p, err
		}
		if p.storedSize > len(r.rest) {
			return p, damaged("a page runs past the end of its column")
		}
		p.data, r.rest = r.rest[:p.storedSize], r.rest[p.storedSize:]
	}
	return p, nil
}

// open decompresses a page, which then lasts until another is opened.
func (r *pageReader) open(p *page) (err error) {
	if p.hasChecksum && crc32.ChecksumIEEE(p.data) != p.checksum {
		return damaged("a page does not match its checksum")
	}
	switch p.kind {
	case dictionaryPage:
		p.data, err = r.decompress(p.data, p.size)
		return err
	case dataPageV1:
		return r.openV1(p)
	case dataPageV2:
		return r.openV2(p)
	}
	return damaged("a page is of the unknown type %d", p.kind)
}

func (r *pageReader) openV1(p *page) (err error) {
	if p.data, err = r.decompress(p.data, p.size); err != nil {
		return err
	}
	if p.repetitions, err = p.cutLevels(r.leaf.Depth, p.repetitionEncoding); err != nil {
		return err
	}
	p.levels, err = p.cutLevels(r.leaf.Defined, p.levelEncoding)
	return err
}

// cutLevels takes levels up to highest from the start of a version 1 page.
func (p *page) cutLevels(highest uint8, encoding format.Encoding) (levels []byte, err error) {
	switch {
	case highest == 0:
		return nil, nil
	case encoding == format.Encodings.RLE:
		levels, p.data, err = cutSized(p.data)
		return levels, err
	case encoding != format.Encodings.BitPacked:
		return nil, damaged("a page's levels are in the encoding %d", encoding)
	}
	// This old encoding packs from the high bit down. It is repacked as one run.
	width := bits.Len8(highest)
	size := (p.values*width + 7) / 8
	if size > len(p.data) {
		return nil, errShortPage
	}
	levels = binary.AppendUvarint(nil, uint64((p.values+7)/8<<1|1))
	packed := make([]byte, size)
	for from := range p.values * width {
		to := from/width*width + width - 1 - from%width
		packed[to/8] |= p.data[from/8] >> (7 - from%8) & 1 << (to % 8)
	}
	p.data = p.data[size:]
	return append(levels, packed...), nil
}

func (r *pageReader) openV2(p *page) (err error) {
	start := p.repetitionSize + p.levelSize
	if start > min(len(p.data), p.size) {
		return errShortPage
	}
	p.repetitions, p.levels, p.data = p.data[:p.repetitionSize], p.data[p.repetitionSize:start], p.data[start:]
	if !p.uncompressed {
		p.data, err = r.decompress(p.data, p.size-start)
	}
	return err
}

var errShortPage = damaged("a page ends before its values do")

// cutSized returns the bytes that follow a four-byte length, and what follows them.
func cutSized(data []byte) (sized, rest []byte, err error) {
	if len(data) < 4 {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	if end > len(data) {
		return nil, nil, errShortPage
	}
	return data[4:end], data[end:], nil
}

func (r *pageReader) decompress(stored []byte, size int) (data []byte, err error) {
	if r.codec == compress.Codecs.Uncompressed {
		return stored, nil
	}
	codec, ok := codecs[r.codec]
	switch {
	case !ok:
		return nil, sqlerr.New(sqlerr.NotSupported, "its compression, %s, is not supported", r.codec)
	case size == 0:
		return nil, nil
	case size/codec.bestRatio > len(stored):
		return nil, damaged("a page of %d bytes claims to hold %d", len(stored), size)
	}
	if r.space, err = vector.Resize(r.arena, r.space[:0], size); err != nil {
		return nil, err
	}
	if r.codec == compress.Codecs.Snappy && (kernel.UnsnappyHasTwin() || r.leaf.Stored.Physical == format.Types.ByteArray && size < 4*len(stored)) {
		codec.decompress = kernel.Unsnappy
	}
	if !codec.decompress(r.space[:size:size], stored) {
		return nil, damaged("a page cannot be decompressed")
	}
	return r.space, nil
}
