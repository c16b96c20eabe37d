package text

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// memoryFiles holds the files of tests that read very many. Opening a new file on disk waits for the clock to tick.
type memoryFiles struct {
	files.FileSystem
	data    []byte
	version files.Version
}

type memoryHandle struct{ *bytes.Reader }

func (memoryHandle) Close() error { return nil }

func (m *memoryFiles) Open(context.Context, string, files.Version) (files.Handle, error) {
	return memoryHandle{bytes.NewReader(m.data)}, nil
}

var memory = new(memoryFiles)

func init() { files.Register("memory", memory) }

// table is all that was read: "name TYPE" for each column, and nil for each NULL.
type table struct {
	schema   vector.Schema
	rows     [][]*string
	warnings []string
}

// String has a line for the columns and one for each row and warning, with text in quotes.
func (t *table) String() string {
	var cells []string
	for _, field := range t.schema {
		cells = append(cells, field.Name+" "+strings.ReplaceAll(field.Type.String(), "VARCHAR", "TEXT"))
	}
	lines := []string{strings.Join(cells, ", ")}
	for _, row := range t.rows {
		cells = cells[:0]
		for c, cell := range row {
			switch {
			case cell == nil:
				cells = append(cells, "NULL")
			case t.schema[c].Type == vector.TextType:
				cells = append(cells, "'"+*cell+"'")
			default:
				cells = append(cells, *cell)
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(append(lines, t.warnings...), " / ")
}

func (t *table) add(budget *vector.Budget, source storage.Source, rows int) error {
	indexes := make([]int, len(t.schema))
	for i := range indexes {
		indexes[i] = i
	}
	columns, err := source.(storage.RowSource).ReadColumns(budget, indexes, t.schema, vector.Transient)
	if err != nil {
		return err
	}
	for r := range rows {
		row := make([]*string, len(columns))
		for c, column := range columns {
			if value := column.Value(r); !value.Null {
				row[c] = new(strings.Clone(column.Type.Format(value)))
			}
		}
		t.rows = append(t.rows, row)
	}
	(&vector.Chunk{Cols: columns}).Release()
	return nil
}

// readText reads a file of the given name and contents, and checks that all memory is given back.
func readText(t testing.TB, name, contents string, options files.Options) (_ *table, err error) {
	memory.data, memory.version = []byte(contents), files.Version{Size: int64(len(contents)), Modified: memory.version.Modified + 1}
	file := &files.File{Name: name, Path: "memory://files/" + name, Version: memory.version}
	budget, format := vector.NewBudget(256<<20), CSV
	defer func() {
		if dropCopies(); budget.Used() != 0 {
			t.Errorf("%d bytes are still in use", budget.Used())
		}
	}()
	if strings.Contains(name, "json") || !strings.Contains(name, ".") && JSON.Recognize(file, memory.data) {
		format = JSON
	}
	found, err := format.Inspect(t.Context(), file, files.Inspection{Options: options, Budget: budget, Threads: 2})
	if err != nil {
		return nil, err
	}
	result := &table{warnings: found.Warnings}
	for _, column := range found.Columns {
		result.schema = append(result.schema, column.Field)
	}
	for _, p := range found.Parts {
		if err := result.add(budget, p.Source, p.Rows); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// readPath reads files on disk, sending each part through the encoding that takes it to an executor.
func readPath(t testing.TB, path string) *table {
	t.Helper()
	budget := vector.NewBudget(256 << 20)
	reader := &files.Reader{Formats: []*files.Format{JSON, CSV}, Budget: budget}
	opened, err := reader.Open(t.Context(), files.Request{Paths: []string{path}})
	if err != nil {
		t.Fatal(err)
	}
	result := &table{schema: opened.Schema}
	for _, chunk := range opened.Chunks {
		var wire bytes.Buffer
		var ref storage.ChunkRef
		if err := gob.NewEncoder(&wire).Encode(chunk.Ref); err != nil {
			t.Fatal(err)
		}
		if err := gob.NewDecoder(&wire).Decode(&ref); err != nil {
			t.Fatal(err)
		}
		if err := result.add(budget, ref.Source, ref.Rows); err != nil {
			t.Fatal(err)
		}
	}
	return result
}

func writeFiles(t *testing.T, contents map[string]string) (folder string) {
	folder = t.TempDir()
	for name, text := range contents {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// withSeams runs work with windows and pieces of a few bytes.
func withSeams(window, piece int, work func()) {
	defer func(usual sizes) { limits = usual }(limits)
	limits.window, limits.remoteWindow, limits.piece, limits.inMemory = window, window, piece, 16
	work()
}

// example is a file, and either its table or parts of the error, after "error: " and parted by " & ".
type example struct {
	contents, want string
	options        files.Options
}

func outcome(t testing.TB, name, contents string, options files.Options) string {
	result, err := readText(t, name, contents, options)
	if err != nil {
		return fmt.Sprint("error: ", err)
	}
	return result.String()
}

func checkExamples(t *testing.T, name string, examples []example) {
	t.Helper()
	for _, e := range examples {
		check := func() {
			got := outcome(t, name, e.contents, e.options)
			ok := got == e.want
			if parts, isError := strings.CutPrefix(e.want, "error: "); isError {
				ok = strings.HasPrefix(got, "error: ")
				for part := range strings.SplitSeq(parts, " & ") {
					ok = ok && strings.Contains(got, part)
				}
			}
			if !ok {
				t.Errorf("%.200q %v in windows of %d:\n got %.300s\nwant %s", e.contents, e.options, limits.remoteWindow, got, e.want)
			}
		}
		check()
		withSeams(3, 7, check)
	}
}
