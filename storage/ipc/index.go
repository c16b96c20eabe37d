package ipc

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/volleysql/volley/sqlerr"
)

const (
	fileMagic    = "ARROW1"
	continuation = "\xff\xff\xff\xff"
)

// The kinds of message, the type that has a list of its own, and the fields
// that we read, numbered as in Arrow's Message.fbs, Schema.fbs and File.fbs.
const (
	schemaMessage, dictionaryMessage, batchMessage = 1, 2, 3
	unionType                                      = 14

	messageKind, messageHeader, messageBodySize            = 1, 2, 3
	dictionaryBatch                                        = 1
	batchRows, batchBuffers, batchVariadicCounts           = 0, 2, 4
	schemaEndianness, schemaFields, schemaMetadata         = 0, 1, 2
	fieldTypeKind, fieldType, fieldChildren, fieldMetadata = 2, 3, 5, 6
	unionIDs                                               = 1
	footerSchema, footerDictionaries, footerBatches        = 1, 2, 3
)

// span is where a message lies.
type span struct{ Offset, Size int64 }

// index lists a file's messages. Arrow exports no way to learn it without reading them all.
type index struct {
	preamble []span // a stream's schema and dictionaries; a file has none
	batches  []batch
}

type batch struct {
	span
	rows     int
	preamble int // how much of the preamble comes before it
}

var errCutShort = errors.New("the file was cut short, or is still being written")

// indexer panics on some damage, as Arrow does.
type indexer struct {
	from io.ReaderAt
	size int64
	index
}

func readIndex(ctx context.Context, from io.ReaderAt, size int64) (*index, error) {
	x := &indexer{from: from, size: size}
	head, err := x.read(0, min(size, int64(len(fileMagic))))
	switch {
	case err != nil:
	case size == 0:
		err = errors.New("the file is empty")
	case string(head) == fileMagic:
		err = x.readFile(ctx)
	case strings.HasPrefix(string(head), continuation):
		err = x.readStream(ctx)
	case strings.HasPrefix(string(head), "FEA1"):
		err = sqlerr.New(sqlerr.NotSupported, "version 1 of Feather is not supported")
	default:
		err = errors.New("it is not an Arrow file or stream")
	}
	return &x.index, err
}

func (x *indexer) read(offset, size int64) ([]byte, error) {
	if offset < 0 || size < 0 || size > x.size-offset {
		return nil, errCutShort
	}
	data := make([]byte, size)
	_, err := x.from.ReadAt(data, offset)
	return data, err
}

func (x *indexer) readStream(ctx context.Context) error {
	for offset := int64(0); offset < x.size && ctx.Err() == nil; {
		at, kind, err := x.readMessage(offset)
		switch offset += at.Size; {
		case err != nil:
			return err
		case kind == 0 && offset < x.size:
			return errors.New("more follows the end of its stream")
		case (kind == schemaMessage) != (at.Offset == 0):
			return damaged("its schema is out of place")
		case kind == schemaMessage || kind == dictionaryMessage:
			x.preamble = append(x.preamble, at)
		}
	}
	return ctx.Err()
}

func (x *indexer) readFile(ctx context.Context) error {
	const trailerSize, blockSize = int64(4 + len(fileMagic)), 24
	trailer, err := x.read(x.size-trailerSize, trailerSize)
	if err != nil {
		return err
	}
	if string(trailer[4:]) != fileMagic {
		return errCutShort
	}
	length := int64(binary.LittleEndian.Uint32(trailer))
	encoded, err := x.read(x.size-trailerSize-length, length)
	if err != nil {
		return err
	}
	footer := rootOf(encoded)
	if err := checkSchema(footer.child(footerSchema)); err != nil {
		return err
	}
	for _, list := range []struct {
		field int
		kind  byte
	}{{footerDictionaries, dictionaryMessage}, {footerBatches, batchMessage}} {
		for blocks := footer.list(list.field, blockSize); len(blocks) > 0 && ctx.Err() == nil; blocks = blocks[blockSize:] {
			at, kind, err := x.readMessage(flatbuffers.GetInt64(blocks))
			if err != nil {
				return err
			}
			header, body := int64(flatbuffers.GetInt32(blocks[8:])), flatbuffers.GetInt64(blocks[16:])
			if kind != list.kind || min(header, body) < 0 || body > x.size-at.Offset-header {
				return damaged("its footer does not agree with its messages")
			}
		}
	}
	return ctx.Err()
}

// readMessage checks the header of the message at offset, and notes it if it is a batch. The kind 0 ends a stream.
func (x *indexer) readMessage(offset int64) (at span, kind byte, err error) {
	prefix, err := x.read(offset, 8)
	if err != nil {
		return at, 0, err
	}
	if string(prefix[:4]) != continuation { // before Arrow 0.15, the length came first
		prefix = prefix[:4]
	}
	length := int64(binary.LittleEndian.Uint32(prefix[len(prefix)-4:]))
	if at = (span{offset, int64(len(prefix)) + length}); length == 0 {
		return at, 0, nil
	}
	encoded, err := x.read(offset+int64(len(prefix)), length)
	if err != nil {
		return at, 0, err
	}
	message := rootOf(encoded)
	body := message.GetInt64Slot(slot(messageBodySize), 0)
	if body < 0 || body > x.size-offset-at.Size {
		return at, 0, errCutShort
	}
	at.Size += body
	switch kind = message.GetByteSlot(slot(messageKind), 0); kind {
	case schemaMessage:
		err = checkSchema(message.child(messageHeader))
	case dictionaryMessage:
		_, err = checkBatch(message.child(messageHeader).child(dictionaryBatch), body)
	case batchMessage:
		var rows int
		rows, err = checkBatch(message.child(messageHeader), body)
		x.batches = append(x.batches, batch{at, rows, len(x.preamble)})
	default:
		err = damaged("it holds a message of the kind %d", kind)
	}
	return at, kind, err
}

func checkBatch(header table, body int64) (int, error) {
	const bufferSize = 16
	rows, buffers := header.GetInt64Slot(slot(batchRows), 0), header.list(batchBuffers, bufferSize)
	ok := rows >= 0 && rows <= math.MaxInt32
	for counts := header.list(batchVariadicCounts, 8); len(counts) > 0; counts = counts[8:] {
		ok = ok && flatbuffers.GetUint64(counts) <= uint64(len(buffers)/bufferSize)
	}
	for ; len(buffers) > 0; buffers = buffers[bufferSize:] {
		ok = ok && flatbuffers.GetUint64(buffers[8:]) <= uint64(body)
	}
	if !ok {
		return 0, damaged("a record batch claims more than it holds")
	}
	return int(rows), nil
}

// checkSchema sees that no list is longer than the schema could hold, since Arrow makes room for each at once.
func checkSchema(schema table) error {
	if schema.GetInt16Slot(slot(schemaEndianness), 0) != 0 {
		return sqlerr.New(sqlerr.NotSupported, "big-endian Arrow is not supported")
	}
	schema.list(schemaMetadata, 4)
	if room := len(schema.Bytes); !checkFields(schema, schemaFields, 0, &room) {
		return damaged("its schema has no end")
	}
	return nil
}

func checkFields(parent table, list, depth int, room *int) bool {
	const deepest = 64 // as in Arrow
	for i := range len(parent.list(list, 4)) / 4 {
		start := parent.Vector(flatbuffers.UOffsetT(parent.Offset(slot(list))))
		field := parent.at(start + flatbuffers.UOffsetT(4*i))
		*room -= 4 + len(field.list(fieldMetadata, 4))
		if field.GetByteSlot(slot(fieldTypeKind), 0) == unionType {
			field.child(fieldType).list(unionIDs, 4)
		}
		if *room < 0 || depth == deepest || !checkFields(field, fieldChildren, depth+1, room) {
			return false
		}
	}
	return true
}

// table is a FlatBuffers table. Its methods panic on what lies outside the buffer.
type table struct{ *flatbuffers.Table }

func rootOf(encoded []byte) table { return table{&flatbuffers.Table{Bytes: encoded}}.at(0) }

func slot(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func (t table) at(pointer flatbuffers.UOffsetT) table {
	return table{&flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(pointer)}}
}

func (t table) child(field int) table {
	offset := flatbuffers.UOffsetT(t.Offset(slot(field)))
	if offset == 0 {
		panic("a part of a header is missing")
	}
	return t.at(t.Pos + offset)
}

// list returns the bytes of a list whose elements have the given size.
func (t table) list(field, size int) []byte {
	offset := flatbuffers.UOffsetT(t.Offset(slot(field)))
	if offset == 0 {
		return nil
	}
	return t.Bytes[t.Vector(offset):][:t.VectorLen(offset)*size]
}
