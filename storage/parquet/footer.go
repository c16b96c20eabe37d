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
)

// footer is what we keep of a file's metadata.
type footer struct {
	version version
	fields  []field
	groups  []rowGroup // none of them empty
}

type rowGroup struct {
	rows    int
	columns []columnChunk // one for each field
}

type columnChunk struct {
	extent     extent
	statistics statistics
}

// extent says where a column chunk's pages lie, and how they are compressed.
type extent struct {
	Offset, Size int64
	Codec        compress.Compression
}

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerSize    = 4 + len(magic)
)

var errEncrypted = sqlerr.New(sqlerr.NotSupported, "encrypted Parquet is not supported")

func damaged(what string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+what, args...)
}

func readFooter(f io.ReaderAt, size int64) (*footer, error) {
	encoded, err := footerBytes(f, size)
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
	fields, leaves, err := readFields(&meta)
	if err != nil {
		return nil, err
	}
	parsed := &footer{fields: fields}
	if err := parsed.readGroups(&meta, leaves, size); err != nil {
		return nil, err
	}
	parsed.countDictionaries(f, &meta)
	return parsed, nil
}

// allocate sets a pointer whose type Arrow exports no name for.
func allocate[T any](pointer **T) { *pointer = new(T) }

// compactProtocol reads Thrift from data, and refuses lengths that data could not hold.
func compactProtocol(data *bytes.Buffer) *thrift.TCompactProtocol {
	limit := &thrift.TConfiguration{MaxMessageSize: int32(min(data.Len(), math.MaxInt32-1) + 1)}
	return thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: data}, limit)
}

func footerBytes(f io.ReaderAt, size int64) ([]byte, error) {
	if size == 0 {
		return nil, errors.New("the file is empty")
	}
	head, trailer := make([]byte, min(int64(len(magic)), size)), make([]byte, trailerSize)
	if _, err := f.ReadAt(head, 0); err != nil {
		return nil, err
	}
	if string(head) == encryptedMagic {
		return nil, errEncrypted
	}
	if string(head) != magic {
		return nil, errors.New("it is not a Parquet file")
	}
	end := size - int64(trailerSize)
	if end >= int64(len(magic)) {
		if _, err := f.ReadAt(trailer, end); err != nil {
			return nil, err
		}
	}
	if string(trailer[4:]) != magic {
		return nil, errors.New("the file has no footer: it was cut short, or is still being written")
	}
	length := int64(binary.LittleEndian.Uint32(trailer))
	if length > end-int64(len(magic)) {
		return nil, damaged("its footer claims %d bytes of its %d", length, size)
	}
	encoded := make([]byte, length)
	_, err := f.ReadAt(encoded, end-length)
	return encoded, err
}

func (f *footer) readGroups(meta *metadata.FileMetaData, leaves int, size int64) error {
	writer := metadata.NewAppVersion(meta.GetCreatedBy())
	var total int64
	for g, group := range meta.RowGroups {
		if group.NumRows == 0 {
			continue
		}
		if group.NumRows < 0 || group.NumRows > math.MaxInt32 || len(group.Columns) != leaves {
			return damaged("a row group claims %d rows in %d of %d columns", group.NumRows, len(group.Columns), leaves)
		}
		columns := make([]columnChunk, len(f.fields))
		for i, field := range f.fields {
			if field.refusal != "" {
				continue
			}
			if group.Columns[field.leaf].GetFilePath() != "" {
				return sqlerr.New(sqlerr.NotSupported, "it only describes other files: read those instead")
			}
			chunk := group.Columns[field.leaf].MetaData
			if chunk == nil || chunk.NumValues != group.NumRows || format.Type(chunk.Type) != field.stored.Physical {
				return damaged("column %q does not agree with its row group", field.name)
			}
			start := chunk.DataPageOffset
			if dictionary := chunk.GetDictionaryPageOffset(); dictionary > 0 && dictionary < start { // some write 0 for none
				start = dictionary
			}
			if start < int64(len(magic)) || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > size-start {
				return damaged("column %q lies outside it", field.name)
			}
			columns[i] = columnChunk{
				extent:     extent{start, chunk.TotalCompressedSize, compress.Compression(chunk.Codec)},
				statistics: readStatistics(meta, g, &field, writer),
			}
		}
		f.groups = append(f.groups, rowGroup{int(group.NumRows), columns})
		total += group.NumRows
	}
	if meta.NumRows != total && meta.NumRows != 0 { // early parquet-rs left it at 0
		return damaged("it claims %d rows, and its row groups %d", meta.NumRows, total)
	}
	return nil
}
