package storage

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Rules are what a table's definition says beyond its schema. Their slices must not be changed.
type Rules struct {
	// Columns is empty, or has an entry for each column.
	Columns []ColumnRule
	// Indexes lists the primary key first. One that is not unique is only a name.
	Indexes []Index
}

// ColumnRule is what a column's definition says beyond its name, type and NOT NULL.
type ColumnRule struct {
	// Default is the SQL text of an expression, or empty for NULL.
	Default string
	// MaxLength, unless it is 0, bounds text in characters and binary in bytes.
	MaxLength     int
	AutoIncrement bool
	Comment       string
}

// Index is a key of a table.
type Index struct {
	Name    string
	Columns []int
	Unique  bool
}

// PrimaryKey is the name of the index that is a table's primary key.
const PrimaryKey = "PRIMARY"

// Column returns the rule of column i.
func (r *Rules) Column(i int) ColumnRule {
	if len(r.Columns) == 0 {
		return ColumnRule{}
	}
	return r.Columns[i]
}

// AutoColumn returns the position of the AUTO_INCREMENT column, or -1.
func (r *Rules) AutoColumn() int {
	return slices.IndexFunc(r.Columns, func(rule ColumnRule) bool { return rule.AutoIncrement })
}

// FindIndex returns the position in Indexes of the one with a name, or -1.
func (r *Rules) FindIndex(name string) int {
	return slices.IndexFunc(r.Indexes, func(index Index) bool { return Fold(index.Name) == Fold(name) })
}

func checkNames(schema vector.Schema) error {
	seen := make(map[string]bool, len(schema))
	for _, field := range schema {
		if seen[Fold(field.Name)] {
			return sqlerr.New(sqlerr.DuplicateColumn, "a table cannot have two columns named %q", field.Name)
		}
		seen[Fold(field.Name)] = true
	}
	return nil
}

func (t *Table) checkShape(chunk *vector.Chunk) error {
	if len(chunk.Cols) != len(t.Schema) {
		return fmt.Errorf("storage: a chunk of %d columns does not fit table %q", len(chunk.Cols), t.Name)
	}
	for i, col := range chunk.Cols {
		if field := t.Schema[i]; col.Type != field.Type {
			return fmt.Errorf("storage: a column of %s does not fit %s.%s, which is %s", col.Type, t.Name, field.Name, field.Type)
		}
	}
	return nil
}

// checkColumns holds each column of a chunk to its NOT NULL and its length.
func (t *Table) checkColumns(chunk *Chunk) error {
	for i, field := range t.Schema {
		nulls := chunk.Summaries[i].Nulls
		if t.Rules.Column(i).MaxLength == 0 && (!field.NotNull || nulls == 0) {
			continue
		}
		loaded, err := load(chunk, []int{i})
		if err != nil {
			return err
		}
		for row := 0; row < loaded.Len && err == nil; row++ {
			err = t.checkValue(i, loaded.Cols[0].Value(row))
		}
		if loaded.Release(); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) checkValue(column int, value vector.Value) error {
	field := &t.Schema[column]
	if value.Null && field.NotNull {
		return sqlerr.New(sqlerr.NullNotAllowed, "column %q of table %q cannot be NULL", field.Name, t.Name)
	}
	most, length, unit := t.Rules.Column(column).MaxLength, len(value.Text), "bytes"
	if most == 0 || length <= most {
		return nil
	}
	if field.Type.Kind == vector.Text {
		length, unit = utf8.RuneCountInString(value.Text), "characters"
	}
	if length <= most {
		return nil
	}
	return sqlerr.New(sqlerr.TooLong, "%.60q has %d %s, and column %q of table %q holds at most %d", value.Text, length, unit, field.Name, t.Name, most)
}
