package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	format "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerSize    = 4 + len(magic)
)

var errEncrypted = sqlerr.New(sqlerr.NotSupported, "encrypted Parquet is not supported")

func damaged(what string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+what, args...)
}

func readFooter(from io.ReaderAt, file *files.File) (*metadata.FileMetaData, error) {
	encoded, err := footerBytes(from, file)
	if err != nil {
		return nil, err
	}
	// metadata.NewFileMetaData panics on logical types newer than itself, and
	// believes lists of any length. So only its Thrift structures are used.
	var meta metadata.FileMetaData
	allocate(&meta.FileMetaData)
	if err := meta.Read(context.Background(), compactProtocol(bytes.NewBuffer(encoded))); err != nil {
		return nil, damaged("its footer cannot be parsed")
	}
	if meta.IsSetEncryptionAlgorithm() {
		return nil, errEncrypted
	}
	return &meta, nil
}

// allocate sets a pointer whose type Arrow exports no name for.
func allocate[T any](pointer **T) { *pointer = new(T) }

// compactProtocol reads Thrift from data, and refuses lengths that data could not hold.
func compactProtocol(data *bytes.Buffer) *thrift.TCompactProtocol {
	limit := &thrift.TConfiguration{MaxMessageSize: int32(min(data.Len(), math.MaxInt32-1) + 1)}
	return thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: data}, limit)
}

func footerBytes(from io.ReaderAt, file *files.File) ([]byte, error) {
	size, guess := file.Size(), int64(8<<10)
	if file.IsRemote() { // where a second read costs more than a long one
		guess = 256 << 10
	}
	tail := make([]byte, min(size, guess))
	if _, err := from.ReadAt(tail, size-int64(len(tail))); err != nil {
		return nil, err
	}
	end := len(tail) - trailerSize
	if end < len(magic) || !bytes.HasSuffix(tail, []byte(magic)) {
		return nil, whyNoFooter(from, size)
	}
	length := int64(binary.LittleEndian.Uint32(tail[end:]))
	switch {
	case length > size-int64(trailerSize+len(magic)):
		return nil, damaged("its footer claims %d bytes of its %d", length, size)
	case length <= int64(end):
		return tail[end-int(length) : end], nil
	}
	encoded := make([]byte, length)
	_, err := from.ReadAt(encoded, size-int64(trailerSize)-length)
	return encoded, err
}

func whyNoFooter(from io.ReaderAt, size int64) error {
	head := make([]byte, min(int64(len(magic)), size))
	if _, err := from.ReadAt(head, 0); err != nil {
		return err
	}
	switch string(head) {
	case "":
		return errors.New("the file is empty")
	case encryptedMagic:
		return errEncrypted
	case magic:
		return errors.New("the file has no footer: it was cut short, or is still being written")
	}
	return errors.New("it is not a Parquet file")
}

// readGroups returns a part for each row group that has rows.
func readGroups(meta *metadata.FileMetaData, file *files.File, fields []field, leaves int) (parts []files.Part, _ error) {
	roots := make([]node, len(fields))
	for i := range fields {
		roots[i] = fields[i].root
	}
	writer := metadata.NewAppVersion(meta.GetCreatedBy())
	bounds, _ := boundConverters.Get().(*converter)
	defer boundConverters.Put(bounds)
	var total int64
	for g, group := range meta.RowGroups {
		if group.NumRows == 0 {
			continue
		}
		if group.NumRows < 0 || group.NumRows > math.MaxInt32 || len(group.Columns) != leaves {
			return nil, damaged("a row group claims %d rows in %d of %d columns", group.NumRows, len(group.Columns), leaves)
		}
		src := &source{File: file, Rows: int(group.NumRows), Columns: roots, Extents: make([]extent, leaves)}
		part := files.Part{Rows: src.Rows, Source: src, Summaries: make([]vector.Summary, len(fields)), Distinct: make([]int64, len(fields))}
		for i := range fields {
			f := &fields[i]
			if part.Summaries[i] = (vector.Summary{Rows: group.NumRows, Nulls: -1}); f.refusal != "" {
				continue
			}
			err := f.root.eachLeaf(func(leaf *node) (err error) {
				src.Extents[leaf.First], err = readExtent(meta, g, f.name, leaf, file.Size())
				return err
			})
			if err != nil {
				return nil, err
			}
			if f.root.Kind == leafNode {
				stats := readStatistics(meta, g, &f.root, writer)
				part.Summaries[i], part.Distinct[i] = summarize(&f.root.Stored, &stats, src.Rows, bounds), stats.distinct
			}
		}
		parts, total = append(parts, part), total+group.NumRows
	}
	if meta.NumRows != total && meta.NumRows != 0 { // early parquet-rs left it at 0
		return nil, damaged("it claims %d rows, and its row groups %d", meta.NumRows, total)
	}
	return parts, nil
}

func readExtent(meta *metadata.FileMetaData, g int, column string, leaf *node, size int64) (extent, error) {
	group := meta.RowGroups[g]
	if group.Columns[leaf.First].GetFilePath() != "" {
		return extent{}, sqlerr.New(sqlerr.NotSupported, "it only describes other files: read those instead")
	}
	chunk := group.Columns[leaf.First].MetaData
	if chunk == nil || format.Type(chunk.Type) != leaf.Stored.Physical ||
		chunk.NumValues < group.NumRows || chunk.NumValues > group.NumRows && leaf.Depth == 0 {
		return extent{}, damaged("column %q does not agree with its row group", column)
	}
	start := chunk.DataPageOffset
	if dictionary := chunk.GetDictionaryPageOffset(); dictionary > 0 && (dictionary < start || start == 0) { // some write 0 for none
		start = dictionary
	}
	if start < int64(len(magic)) || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > size-start {
		return extent{}, damaged("column %q lies outside it", column)
	}
	return extent{start, chunk.TotalCompressedSize, compress.Compression(chunk.Codec), int(chunk.NumValues)}, nil
}
