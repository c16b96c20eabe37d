package parquet

import (
	"encoding/gob"

	"github.com/apache/arrow/go/v17/parquet/compress"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

func init() { gob.RegisterName("storage.parquet", &source{}) }

// source reads one row group.
type source struct {
	File    *files.File
	Rows    int
	Columns []node   // by the file's columns
	Extents []extent // by leaf
}

// extent says where a column chunk's pages lie, and how they are compressed.
type extent struct {
	Offset, Size int64
	Codec        compress.Compression
	Values       int // NULLs and empty lists included
}

func (s *source) Resident() bool { return false }

func (s *source) ReadColumn(budget *vector.Budget, index int, field vector.Field, use vector.Use) (*vector.Column, error) {
	return s.read(budget, index, field, use, nil)
}

func (s *source) ReadRows(budget *vector.Budget, index int, field vector.Field, needed vector.Bitmap) (*vector.Column, error) {
	// Picking a row out costs about as much as decoding four in bulk.
	if n := needed.Count(); n == 0 || n > s.Rows/4 && s.Columns[index].Kind == leafNode || n == s.Rows {
		needed = nil
	}
	column, err := s.read(budget, index, field, vector.Transient, needed)
	if err != nil || column.Len == s.Rows {
		return column, err
	}
	defer column.Release()
	return column.Spread(budget, needed, s.Rows)
}

// read returns the needed rows of a column, or with nil, all of them.
func (s *source) read(budget *vector.Budget, index int, field vector.Field, use vector.Use, needed vector.Bitmap) (*vector.Column, error) {
	arena := vector.NewArena(budget)
	defer arena.Close()
	load := func(at extent) ([]byte, error) {
		data, err := vector.Make[byte](arena, int(at.Size))
		if err == nil && len(data) > 0 {
			_, err = s.File.ReadAt(data, at.Offset)
		}
		return data, err
	}
	column, err := s.decode(arena, load, &s.Columns[index], field.Type, use, needed)
	if err != nil {
		return nil, files.ColumnError(field.Name, s.File.Name, err)
	}
	return column, nil
}

// loader returns a column chunk's bytes, in memory from the arena.
type loader func(extent) ([]byte, error)

func (s *source) decode(arena *vector.Arena, load loader, root *node, t vector.Type, use vector.Use, needed vector.Bitmap) (*vector.Column, error) {
	if root.Kind != leafNode {
		return s.decodeNested(arena, load, root, t, use, needed)
	}
	data, err := load(s.Extents[root.First])
	if err != nil {
		return nil, err
	}
	d := newColumnDecoder(arena, root, s.Extents[root.First].Values, use)
	d.needed = needed
	return d.decode(data, s.Extents[root.First].Codec)
}
