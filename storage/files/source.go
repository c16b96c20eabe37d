package files

import (
	"encoding/gob"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

func init() {
	gob.RegisterName("storage.files", &source{})
	gob.RegisterName("storage.files.rows", &rowSource{})
}

// source gives a part of a file the columns of its table.
type source struct {
	Name    string // of the file, for messages
	Path    string
	Rows    int
	Part    storage.Source
	Origins []origin // by the table's columns
}

// origin has a Refusal, a Constant, or else the Index of one of the file's columns.
type origin struct {
	Refusal  string
	Constant *vector.Value
	Index    int
	Narrower *vector.Type // the type to read it in, if that is not the table's
}

func (o *origin) isStored() bool { return o.Refusal == "" && o.Constant == nil }

func newSource(file *File, part *Part, origins []origin) storage.Source {
	s := &source{Name: file.Name, Path: file.Path, Rows: part.Rows, Part: part.Source, Origins: origins}
	if _, ok := part.Source.(storage.RowSource); ok {
		return &rowSource{s}
	}
	return s
}

func (s *source) Resident() bool { return false }

// File tells a planner where the rows lie.
func (s *source) File() string { return s.Path }

func (s *source) ReadColumn(budget *vector.Budget, index int, field vector.Field, use vector.Use) (*vector.Column, error) {
	from := &s.Origins[index]
	switch {
	case from.Refusal != "":
		return nil, ColumnError(field.Name, s.Name, sqlerr.New(sqlerr.NotSupported, "%s", from.Refusal))
	case from.Constant != nil:
		return constantColumn(budget, *from.Constant, s.Rows, field.Type, use)
	case from.Narrower == nil:
		return s.Part.ReadColumn(budget, from.Index, field, use)
	}
	narrow, err := s.Part.ReadColumn(budget, from.Index, vector.Field{Name: field.Name, Type: *from.Narrower}, vector.Transient)
	if err != nil {
		return nil, err
	}
	defer narrow.Release()
	column, err := widenColumn(budget, narrow, field.Type, use)
	if err != nil {
		return nil, ColumnError(field.Name, s.Name, err)
	}
	return column, nil
}

func (s *source) ReadRows(budget *vector.Budget, index int, field vector.Field, needed vector.Bitmap) (*vector.Column, error) {
	from := &s.Origins[index]
	if sparse, ok := s.Part.(storage.SparseSource); ok && from.isStored() && from.Narrower == nil {
		return sparse.ReadRows(budget, from.Index, field, needed)
	}
	return s.ReadColumn(budget, index, field, vector.Transient)
}

// rowSource is a source whose part is a [storage.RowSource].
type rowSource struct{ Source *source }

func (s *rowSource) Resident() bool { return false }

func (s *rowSource) File() string { return s.Source.Path }

func (s *rowSource) ReadColumn(budget *vector.Budget, index int, field vector.Field, use vector.Use) (*vector.Column, error) {
	return s.Source.ReadColumn(budget, index, field, use)
}

func (s *rowSource) ReadColumns(budget *vector.Budget, indexes []int, fields []vector.Field, use vector.Use) (_ []*vector.Column, err error) {
	var places, own []int
	var ownFields []vector.Field
	for i, index := range indexes {
		if from := &s.Source.Origins[index]; from.isStored() && from.Narrower == nil {
			places, own, ownFields = append(places, i), append(own, from.Index), append(ownFields, fields[i])
		}
	}
	columns := make([]*vector.Column, len(indexes))
	if part, ok := s.Source.Part.(storage.RowSource); ok && len(own) > 0 {
		read, err := part.ReadColumns(budget, own, ownFields, use)
		if err != nil {
			return nil, err
		}
		for i, place := range places {
			columns[place] = read[i]
		}
	}
	for i := 0; i < len(columns) && err == nil; i++ {
		if columns[i] == nil {
			columns[i], err = s.ReadColumn(budget, indexes[i], fields[i], use)
		}
	}
	if err == nil {
		return columns, nil
	}
	for _, column := range columns {
		if column != nil {
			column.Release()
		}
	}
	return nil, err
}

func constantColumn(budget *vector.Budget, value vector.Value, rows int, t vector.Type, use vector.Use) (*vector.Column, error) {
	arena := vector.NewArena(budget)
	defer arena.Close()
	builder, scratch := vector.NewBuilder(arena, t, use), arena.Buffer()
	for builder.Len() < rows {
		if err := builder.Append(scratch.Repeat(t, value, min(rows-builder.Len(), vector.BatchSize))); err != nil {
			return nil, err
		}
	}
	return builder.Finish(nil)
}
