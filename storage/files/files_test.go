package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wholeFile is a source whose one value is its file's content.
type wholeFile struct{ file File }

func (wholeFile) Resident() bool { return false }

func (w wholeFile) ReadColumn(budget *vector.Budget, _ int, field vector.Field, use vector.Use) (*vector.Column, error) {
	data := make([]byte, w.file.Size())
	if _, err := w.file.ReadAt(data, 0); err != nil {
		return nil, err
	}
	return constantColumn(budget, vector.Value{Text: string(data)}, 1, field.Type, use)
}

// newReader knows the formats one and two, and counts their inspections.
func newReader(t *testing.T) (*Reader, *atomic.Int64) {
	inspections := new(atomic.Int64)
	inspect := func(_ context.Context, file *File, _ Inspection) (*Layout, error) {
		inspections.Add(1)
		return &Layout{
			Columns: []Column{{Field: vector.Field{Name: "content", Type: vector.TextType}}},
			Parts:   []Part{{Rows: 1, Source: wholeFile{*file}}},
		}, nil
	}
	r := &Reader{Budget: vector.NewBudget(1 << 24), Formats: []*Format{
		{Names: []string{"one"}, Extensions: []string{".one"}, Options: []string{"delim"}, Inspect: inspect, ReadsWhole: true},
		{Names: []string{"two"}, Extensions: []string{".two"}, Inspect: inspect, Recognize: func(_ *File, head []byte) bool { return string(head) == "2" }},
	}}
	t.Cleanup(r.Close)
	return r, inspections
}

// lay writes files, each given as path or path:content, into a new working folder.
func lay(t *testing.T, entries ...string) {
	t.Chdir(t.TempDir())
	for _, entry := range entries {
		path, content, given := strings.Cut(entry, ":")
		if !given {
			content = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		}
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

func link(t *testing.T, name, target string) {
	if err := os.Symlink(target, name); err != nil {
		t.Skip("needs symbolic links")
	}
}

func rowsOf(t *testing.T, r *Reader, table *storage.Table) string {
	var rows []string
	for _, chunk := range table.Chunks {
		var cells []string
		for i, field := range table.Schema {
			column, err := chunk.Ref.Source.ReadColumn(r.Budget, i, field, vector.Transient)
			must(t, err)
			cells = append(cells, strings.Clone(field.Type.Format(column.Value(0))))
			column.Release()
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	return strings.Join(rows, " ")
}

// want checks a table's rows, or after "error: ", a part of the message.
func want(t *testing.T, r *Reader, q Request, expected string) {
	t.Helper()
	table, err := r.Open(t.Context(), q)
	if phrase, fails := strings.CutPrefix(expected, "error: "); fails {
		if _, ours := errors.AsType[*sqlerr.Error](err); !ours || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%v: got %v, want an error that says %q", q.Paths, err, phrase)
		}
	} else if err != nil {
		t.Errorf("%v: %v", q.Paths, err)
	} else if got := filepath.ToSlash(rowsOf(t, r, table)); got != expected {
		t.Errorf("%v: got %q, want %q", q.Paths, got, expected)
	}
}

func at(paths ...string) Request { return Request{Paths: paths} }

func TestChoosingFilesAndFormats(t *testing.T) {
	lay(t, "t/a.one", "t/b.ONE.gz:b", "t/empty.one:", "t/README.md", "t/~$a.one", "mixed/a.one", "mixed/b.two", "bare:2", "unknown:?",
		"x.orc", "x.avro", "x.XLSX", "hidden-avro:Obj\x01", "p/k=1/a.one", "p/k=2/b.one",
		"delta/_delta_log/0.one:log", "delta/k=1/a.one", "hudi/.hoodie/x", "hudi/a.one",
		"iceberg/metadata/v1.metadata.json", "iceberg/data/k=1/a.one", "plain/metadata/a.one")
	r, _ := newReader(t)
	for path, expected := range map[string]string{
		"t": "a b", "t/*": "a b", "bare": "2", "unknown": "error: read_one, read_two", "mixed/*.two": "b", "mixed": "error: different formats",
		"x.orc": "error: ORC", "x.avro": "error: Avro", "x.XLSX": "error: Excel", "hidden-avro": "error: Avro",
		"p": "a,1 b,2", "p/k=2": "b,2", "p/k=2/b.one": "b,2",
		"delta": "error: Delta Lake", "delta/*/*.one": "error: Delta Lake", "delta/k=1": "error: Delta Lake", "delta/_delta_log": "log",
		"hudi": "error: Hudi", "iceberg": "error: Iceberg", "iceberg/data/**/*.one": "error: Iceberg", "plain": "a", "*/*.two": "b",
		"s3://bucket/a.one": "error: storage/s3", "ftp://host/a.one": "error: ftp://", "": "error: does not exist",
	} {
		want(t, r, at(path), expected)
	}
	want(t, r, at("t/b*", "t/a.one"), "b a")
	want(t, r, Request{Paths: []string{"mixed"}, Format: "two"}, "a b")
	want(t, r, Request{Paths: []string{"t"}, Format: "three"}, "error: no function read_three")
	for expected, options := range map[string]Options{
		"a,1,p/k=1/a.one b,2,p/k=2/b.one": {"filename": "true", "delim": ";"},
		"a b":                             {"hive_partitioning": "false", "union_by_name": "true"},
		"error: no option dlim":           {"dlim": ";"},
		"error: true or false":            {"filename": "maybe"},
		"error: always matched by name":   {"union_by_name": "false"},
	} {
		want(t, r, Request{Paths: []string{"p"}, Options: options}, expected)
	}
}

func TestALinkThatLoops(t *testing.T) {
	lay(t, "t/a.one")
	link(t, "t/again", ".")
	r, _ := newReader(t)
	want(t, r, at("t"), "error: a link to a folder that holds it")
}

func TestPolicy(t *testing.T) {
	lay(t, "data/a.one", "data/in/b.one", "data2/c.one", "secret/s.one", "secret/in/t.one", "out/o.one", "out/db/d.one", "logs/l.one", "logs/m.two", "leaky/k.one")
	link(t, "data/alias.two", "a.one")
	link(t, "leaky/s.one", "../secret/s.one")
	link(t, "leaky/folder", "../secret/in")
	link(t, "out/dangling", "../secret/new")
	link(t, "out/away", "../secret")
	here, err := os.Getwd()
	must(t, err)
	policy := &Policy{Read: []string{"data", "leaky/", "logs/*.one"}, Write: []string{"out"}, Deny: []string{"out/db"}}
	r, _ := newReader(t)
	r.Stdin = strings.NewReader("2")
	for path, expected := range map[string]string{
		"data/**/*.one": "a b", "data/in/../a.one": "a", "data/alias.two": "a", "out/o.one": "o", "logs/*.one": "l", "leaky/k.one": "k",
		"file://" + filepath.Join(here, "data", "a.one"): "a", "data/absent.one": "error: cannot read",
	} {
		want(t, r, Request{Paths: []string{path}, Policy: policy}, expected)
	}
	for _, path := range []string{
		"secret/s.one", "secret/absent.one", "data2/c.one", "data*/*.one", "data/../secret/s.one", "data/../secret/*", "data/absent/../../secret/s.one",
		"*/s.one", "**", ".", "leaky", "leaky/s.one", "leaky/*/t.one", "leaky/folder/../s.one", "out/db/d.one", "out/d?/*", "logs/m.two", "logs/*",
		"file://" + filepath.Join(here, "secret", "s.one"), "s3://bucket/a.one", "-", "~/a.one",
	} {
		want(t, r, Request{Paths: []string{path}, Policy: policy}, "error: outside the paths")
	}
	want(t, r, Request{Paths: []string{"data/*/../../secret/s.one"}, Policy: policy}, "error: ")
	for path, allowed := range map[string]bool{
		"out/new/deep/x": true, "out/o.one": true, "data/x": false, "out/db/x": false, "out/DB/x": false,
		"out/away/x": false, "out/dangling": false, "out/dangling/x": false, "out/../x": false, "out/new/../../x": false, "outer": false,
	} {
		if _, _, err := policy.Resolve(path, Writing); (err == nil) != allowed {
			t.Errorf("writing %s: %v", path, err)
		}
	}
}

func TestStandardInputIsReadOnce(t *testing.T) {
	folder := t.TempDir()
	r, _ := newReader(t)
	r.Budget.Configure(1, folder)
	r.Stdin = strings.NewReader("2")
	want(t, r, at("-"), "2")
	want(t, r, Request{Paths: []string{"-"}, Format: "one"}, "2")
	r.Close()
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
	r, _ = newReader(t)
	want(t, r, at("-"), "error: standard input is not available")
}

func TestWaitingForStandardInputCanBeCanceled(t *testing.T) {
	r, _ := newReader(t)
	silent, end := io.Pipe()
	defer end.Close()
	r.Stdin = silent
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = end.Write([]byte("2"))
		cancel()
	}()
	if _, err := r.Open(ctx, at("-")); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestOnlyChangedFilesAreInspectedAgain(t *testing.T) {
	var names []string
	for i := range 200 {
		names = append(names, fmt.Sprintf("t/%d.one", i))
	}
	lay(t, names...)
	r, inspections := newReader(t)
	for _, step := range []struct {
		change func()
		want   int64
	}{
		{func() {}, 200},
		{func() {}, 0},
		{func() { must(t, os.WriteFile("t/7.one", []byte("seven"), 0o644)) }, 1},
		{func() { r, inspections = newReader(t); r.NoCache = true }, 200},
		{func() {}, 200},
	} {
		step.change()
		table, err := r.Open(t.Context(), at("t"))
		must(t, err)
		if got := inspections.Swap(0); got != step.want || table.Rows() != 200 {
			t.Errorf("%d inspections for %d rows, want %d", got, table.Rows(), step.want)
		}
	}
}

func TestDraftsAppearWholeOrNotAtAll(t *testing.T) {
	lay(t, "t/a.one:old")
	r, _ := newReader(t)
	for _, commit := range []bool{false, true} {
		draft, err := Local.Create(t.Context(), "t/a.one")
		must(t, err)
		_, err = io.WriteString(draft, "new")
		must(t, err)
		if want(t, r, at("t"), "old"); commit {
			must(t, draft.Commit())
		}
		draft.Discard()
		if left, _ := os.ReadDir("t"); len(left) != 1 {
			t.Errorf("the folder holds %v", left)
		}
	}
	want(t, r, at("t"), "new")
}

func TestNestedTypesMerge(t *testing.T) {
	member := func(name string, t vector.Type) vector.Field { return vector.Field{Name: name, Type: t} }
	a := vector.ListOf(vector.StructOf(vector.Schema{member("n", vector.IntType), member("clash", vector.DateType)}))
	b := vector.ListOf(vector.StructOf(vector.Schema{member("late", vector.TextType), member("clash", vector.BoolType), member("n", vector.BigIntType)}))
	both := vector.ListOf(vector.StructOf(vector.Schema{member("n", vector.BigIntType), member("clash", vector.JSONType), member("late", vector.TextType)}))
	if got, ok := CommonType(a, b); !ok || got != both {
		t.Errorf("got %q", got.Shape)
	}
	if _, ok := CommonType(vector.TextType, a); ok {
		t.Error("text was taken for JSON")
	}
}
