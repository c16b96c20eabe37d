package durable

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// format is the newest format that this package reads, and the one that it writes.
const format = 1

// manifest and the types below it are the format: no JSON name here may change.
type manifest struct {
	Format    int      `json:"format"`
	Databases []string `json:"databases"`
	Tables    []table  `json:"tables,omitempty"`
	Views     []view   `json:"views,omitempty"`
}

type table struct {
	Database string     `json:"database"`
	Name     string     `json:"name"`
	Serial   uint64     `json:"serial,string"`
	Columns  []column   `json:"columns"`
	Indexes  []index    `json:"indexes,omitempty"`
	LastID   uint64     `json:"last_id,string"`
	Files    []dataFile `json:"files,omitempty"`
}

type column struct {
	Name string `json:"name"`
	valueType
	NotNull       bool   `json:"not_null,omitempty"`
	Default       string `json:"default,omitempty"`
	MaxLength     int    `json:"max_length,omitempty"`
	AutoIncrement bool   `json:"auto_increment,omitempty"`
	Comment       string `json:"comment,omitempty"`
}

type valueType struct {
	Type      string `json:"type"`
	Precision uint8  `json:"precision,omitempty"`
	Scale     uint8  `json:"scale,omitempty"`
	// At most one of these says what a JSON value holds.
	Elements *valueType `json:"elements,omitempty"`
	Values   *valueType `json:"values,omitempty"`
	Members  []column   `json:"members,omitempty"`
}

type index struct {
	Name    string `json:"name"`
	Columns []int  `json:"columns"`
	Unique  bool   `json:"unique,omitempty"`
}

type dataFile struct {
	Name   string `json:"name"`
	Rows   int    `json:"rows"`
	Memory int64  `json:"memory"`
}

type view struct {
	Database string   `json:"database"`
	Name     string   `json:"name"`
	Query    string   `json:"query"`
	Columns  []string `json:"columns,omitempty"`
	Scope    string   `json:"scope"`
}

var typeNames = map[vector.Kind]string{
	vector.Null: "null", vector.Bool: "boolean",
	vector.TinyInt: "int8", vector.SmallInt: "int16", vector.Int: "int32", vector.BigInt: "int64",
	vector.UTinyInt: "uint8", vector.USmallInt: "uint16", vector.UInt: "uint32", vector.UBigInt: "uint64",
	vector.Decimal: "decimal", vector.Float: "float", vector.Double: "double",
	vector.Date: "date", vector.Time: "time", vector.Datetime: "datetime", vector.Timestamp: "timestamp",
	vector.Text: "text", vector.Binary: "binary", vector.JSON: "json",
}

func encodeType(t vector.Type) *valueType {
	encoded := &valueType{Type: typeNames[t.Kind], Precision: t.Precision, Scale: t.Scale}
	if t.Kind != vector.JSON {
		return encoded
	}
	if inner, ok := t.Element(); ok {
		encoded.Elements = encodeType(inner)
	} else if inner, ok := t.MapValue(); ok {
		encoded.Values = encodeType(inner)
	}
	for _, member := range t.Members() {
		encoded.Members = append(encoded.Members, column{Name: member.Name, valueType: *encodeType(member.Type)})
	}
	return encoded
}

func (v *valueType) decode() (t vector.Type, err error) {
	switch {
	case v.Elements != nil:
		t, err = v.Elements.decode()
		return vector.ListOf(t), err
	case v.Values != nil:
		t, err = v.Values.decode()
		return vector.MapOf(t), err
	case v.Members != nil:
		members, err := decodeSchema(v.Members)
		return vector.StructOf(members), err
	}
	for kind, name := range typeNames {
		if name == v.Type && max(v.Precision, v.Scale) <= vector.MaxPrecision {
			return vector.Type{Kind: kind, Precision: v.Precision, Scale: v.Scale}, nil
		}
	}
	return t, fmt.Errorf("%q (%d, %d) is no type", v.Type, v.Precision, v.Scale)
}

func decodeSchema(columns []column) (vector.Schema, error) {
	schema := make(vector.Schema, len(columns))
	for i, c := range columns {
		t, err := c.decode()
		if err != nil {
			return nil, err
		}
		schema[i] = vector.Field{Name: c.Name, Type: t, NotNull: c.NotNull}
	}
	return schema, nil
}

func newManifest(entries []storage.StoredEntry) *manifest {
	m := &manifest{Format: format}
	for i := range entries {
		switch e := &entries[i]; e.Kind {
		case storage.Database:
			m.Databases = append(m.Databases, e.Name.Database)
		case storage.View:
			m.Views = append(m.Views, view{e.Name.Database, e.Name.Table, e.Query, e.Columns, e.Scope})
		default:
			m.Tables = append(m.Tables, encodeTable(e))
		}
	}
	return m
}

func encodeTable(e *storage.StoredEntry) table {
	t := table{Database: e.Name.Database, Name: e.Name.Table, Serial: e.Serial, LastID: e.LastID}
	for i, field := range e.Schema {
		rule := e.Rules.Column(i)
		t.Columns = append(t.Columns, column{field.Name, *encodeType(field.Type), field.NotNull, rule.Default, rule.MaxLength, rule.AutoIncrement, rule.Comment})
	}
	for _, key := range e.Rules.Indexes {
		t.Indexes = append(t.Indexes, index(key))
	}
	for _, file := range e.Files {
		t.Files = append(t.Files, dataFile{file.Name, file.Rows, file.Bytes})
	}
	return t
}

// entries returns what the manifest lists, with each file as open returns it.
func (m *manifest) entries(open func(vector.Schema, dataFile) (*storage.File, error)) (entries []storage.StoredEntry, err error) {
	for _, name := range m.Databases {
		entries = append(entries, storage.StoredEntry{Entry: storage.Entry{Name: storage.Name{Database: name}, Kind: storage.Database}})
	}
	for _, v := range m.Views {
		name := storage.Name{Database: v.Database, Table: v.Name}
		entries = append(entries, storage.StoredEntry{Entry: storage.Entry{Name: name, Kind: storage.View, Query: v.Query, Columns: v.Columns, Scope: v.Scope}})
	}
	for _, t := range m.Tables {
		e, err := t.decode()
		for i := 0; i < len(t.Files) && err == nil; i++ {
			e.Files[i], err = open(e.Schema, t.Files[i])
		}
		if err != nil {
			return nil, fmt.Errorf("table %q: %w", t.Name, err)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (t *table) decode() (e storage.StoredEntry, err error) {
	e.Name, e.Serial, e.LastID = storage.Name{Database: t.Database, Table: t.Name}, t.Serial, t.LastID
	e.Files = make([]*storage.File, len(t.Files))
	for _, c := range t.Columns {
		e.Rules.Columns = append(e.Rules.Columns, storage.ColumnRule{Default: c.Default, MaxLength: c.MaxLength, AutoIncrement: c.AutoIncrement, Comment: c.Comment})
	}
	for _, key := range t.Indexes {
		if len(key.Columns) == 0 || slices.Min(key.Columns) < 0 || slices.Max(key.Columns) >= len(t.Columns) {
			return e, fmt.Errorf("index %q is on columns that it lacks", key.Name)
		}
		e.Rules.Indexes = append(e.Rules.Indexes, storage.Index(key))
	}
	e.Schema, err = decodeSchema(t.Columns)
	return e, err
}

// readManifest looks at the format first, since a newer one may lay out all the rest differently.
func readManifest(path string) (*manifest, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var head struct {
		Format int `json:"format"`
	}
	m := &manifest{}
	switch err = json.Unmarshal(data, &head); {
	case err != nil:
	case head.Format > format:
		return nil, fmt.Errorf("it is in format %d, and this version of Volley reads only up to format %d: use a newer one", head.Format, format)
	case head.Format < 1:
		err = errors.New("it names no format")
	default:
		err = json.Unmarshal(data, m)
	}
	if err != nil {
		return nil, fmt.Errorf("'%s' is damaged: %w", path, err)
	}
	return m, nil
}
