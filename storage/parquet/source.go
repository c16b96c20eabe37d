package parquet

import (
	"encoding/gob"
	"fmt"
	"os"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

func init() { gob.RegisterName("storage.parquet", &source{}) }

// source reads one row group.
type source struct {
	Name    string // of the file, for messages
	Path    string
	Version version
	Rows    int
	Columns []columnSource // by the table's columns
}

// columnSource has a Refusal, a Constant, or else pages.
type columnSource struct {
	Refusal  string
	Constant *vector.Value
	Stored   *storedType
	Extent   extent
}

func (s *source) Resident() bool { return false }

func (s *source) ReadColumn(budget *vector.Budget, index int, field vector.Field, use vector.Use) (*vector.Column, error) {
	arena := vector.NewArena(budget)
	defer arena.Close()
	column, err := s.read(arena, &s.Columns[index], field.Type, use)
	if err != nil {
		return nil, readError(fmt.Sprintf("column %q of '%s'", field.Name, s.Name), err)
	}
	return column, nil
}

func (s *source) read(arena *vector.Arena, from *columnSource, t vector.Type, use vector.Use) (*vector.Column, error) {
	switch {
	case from.Refusal != "":
		return nil, sqlerr.New(sqlerr.NotSupported, "%s", from.Refusal)
	case from.Constant != nil:
		return constantColumn(arena, *from.Constant, s.Rows, t, use)
	}
	pages, err := s.load(arena, from.Extent)
	if err != nil {
		return nil, err
	}
	return decodeColumn(arena, pages, from, s.Rows, t, use)
}

// load returns bytes of the version of the file that the query was planned on.
func (s *source) load(arena *vector.Arena, at extent) ([]byte, error) {
	f, err := os.Open(s.Path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := vector.Make[byte](arena, int(at.Size))
	if err != nil {
		return nil, err
	}
	_, err = f.ReadAt(data, at.Offset)
	if changed := s.Version.check(f); changed != nil { // afterwards, to catch a write during the read too
		return nil, changed
	}
	return data, err
}

func constantColumn(arena *vector.Arena, value vector.Value, rows int, t vector.Type, use vector.Use) (*vector.Column, error) {
	builder, scratch := vector.NewBuilder(arena, t, use), arena.Buffer()
	for builder.Len() < rows {
		if err := builder.Append(scratch.Repeat(t, value, min(rows-builder.Len(), vector.BatchSize))); err != nil {
			return nil, err
		}
	}
	return builder.Finish(nil)
}
