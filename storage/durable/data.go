package durable

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/storage/parquet"
	"github.com/volleysql/volley/storage/write"
	"github.com/volleysql/volley/vector"
)

// dataName matches the names that Write gives. No other file is ever read or removed.
var dataName = regexp.MustCompile(`^[a-z2-7]{26}\.parquet$`)

func (s *Store) dataPath(name string) string { return filepath.Join(s.folder, dataFolder, name) }

// fileSchema keeps JSON as text, so that reading need not parse it again.
func fileSchema(schema vector.Schema) vector.Schema {
	schema = slices.Clone(schema)
	for i := range schema {
		if schema[i].Type.Kind == vector.JSON {
			schema[i].Type = vector.TextType
		}
	}
	return schema
}

// Write implements storage.Store.
func (s *Store) Write(schema vector.Schema, chunk *vector.Chunk) (*storage.File, error) {
	if s.readOnly {
		return nil, s.errReadOnly()
	}
	listed := dataFile{Name: strings.ToLower(rand.Text()[:26]) + ".parquet", Rows: chunk.Len, Memory: chunk.Bytes()}
	s.mu.Lock()
	s.unsaved[listed.Name] = true
	s.mu.Unlock()
	err := writeFile(s.disk, s.dataPath(listed.Name), func(file io.Writer) error {
		buffered := bufio.NewWriter(file)
		out := write.NewParquet(buffered, fileSchema(schema))
		if err := errors.Join(out.WriteChunk(chunk), out.Close()); err != nil {
			return err
		}
		return buffered.Flush()
	})
	if err != nil {
		return nil, s.errWriting(err)
	}
	file, _ := s.newFile(schema, listed)
	for _, col := range chunk.Cols {
		file.Summaries = append(file.Summaries, col.Summary)
	}
	return file, nil
}

// openFile returns a file that a manifest lists, with the summaries that its footer gives.
func (s *Store) openFile(schema vector.Schema, listed dataFile) (*storage.File, error) {
	if !dataName.MatchString(listed.Name) {
		return nil, fmt.Errorf("%q is not the name of a data file", listed.Name)
	}
	file, inspect := s.newFile(schema, listed)
	layout, err := inspect()
	if err != nil {
		return nil, err
	}
	if file.Summaries = layout.Parts[0].Summaries; file.Summaries == nil {
		file.Summaries = slices.Repeat([]vector.Summary{{Rows: int64(listed.Rows), Nulls: -1}}, len(schema))
	}
	return file, nil
}

// newFile returns a file with no summaries, and the function that reads its footer until that succeeds.
func (s *Store) newFile(schema vector.Schema, listed dataFile) (*storage.File, func() (*files.Layout, error)) {
	var mu sync.Mutex
	var known *files.Layout
	inspect := func() (_ *files.Layout, err error) {
		mu.Lock()
		defer mu.Unlock()
		if known == nil {
			known, err = readLayout(s.dataPath(listed.Name), schema, listed.Rows)
		}
		return known, err
	}
	read := func(budget *vector.Budget, index int, t vector.Type, use vector.Use) (*vector.Column, error) {
		layout, err := inspect()
		if err != nil {
			return nil, err
		}
		col, err := layout.Parts[0].Source.ReadColumn(budget, index, layout.Columns[index].Field, use)
		if err == nil {
			col.Type = t // which differs for JSON
		}
		return col, err
	}
	return &storage.File{Name: listed.Name, Rows: listed.Rows, Bytes: listed.Memory, ReadColumn: read}, inspect
}

func readLayout(path string, schema vector.Schema, rows int) (*files.Layout, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, files.Error(path, err)
	}
	file := &files.File{Name: path, Path: path, Version: files.Version{Size: info.Size(), Tag: files.Sealed}}
	layout, err := parquet.Format.Inspect(context.Background(), file, files.Inspection{})
	if err != nil {
		return nil, err
	}
	fits := slices.EqualFunc(layout.Columns, fileSchema(schema), func(c files.Column, field vector.Field) bool {
		return c.Type.Kind == field.Type.Kind && c.Type.Scale == field.Type.Scale && c.Refusal == ""
	})
	if !fits || len(layout.Parts) != 1 || layout.Parts[0].Rows != rows {
		return nil, files.Error(path, errors.New("it does not hold the rows and columns that the manifest lists"))
	}
	return layout, nil
}
