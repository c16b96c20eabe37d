package ipc

import (
	"bytes"
	"context"
	"encoding/gob"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inMemory holds one file, so that damaged copies need no disk.
type inMemory struct {
	files.FileSystem
	data []byte
}

type memoryHandle struct {
	io.ReaderAt
	io.Closer
}

func (m *inMemory) Stat(context.Context, string) (files.Info, error) {
	return files.Info{Version: files.Version{Size: int64(len(m.data))}}, nil
}

func (m *inMemory) Open(context.Context, string, files.Version) (files.Handle, error) {
	return memoryHandle{bytes.NewReader(m.data), io.NopCloser(nil)}, nil
}

// read returns each column's type and rows, or why it cannot be read.
func read(t testing.TB, data []byte) (map[string]string, error) {
	t.Helper()
	files.Register("memory", &inMemory{data: data})
	budget := vector.NewBudget(64 << 20)
	defer func() {
		if budget.Used() != 0 {
			t.Errorf("%d bytes leaked", budget.Used())
		}
	}()
	reader := files.Reader{Formats: []*files.Format{Format}, Budget: budget}
	table, err := reader.Open(context.Background(), files.Request{Paths: []string{"memory://file"}})
	if err != nil {
		return nil, err
	}
	var wire bytes.Buffer
	var chunks []*storage.Chunk
	must(t, gob.NewEncoder(&wire).Encode(table.Chunks))
	must(t, gob.NewDecoder(&wire).Decode(&chunks))
	columns := map[string]string{}
	for i, field := range table.Schema {
		cells := []string{field.Type.String()}
		for _, chunk := range chunks {
			column, err := chunk.Ref.Source.ReadColumn(budget, i, field, vector.Lasting)
			if err != nil {
				cells = []string{err.Error()}
				break
			}
			if column.Len != chunk.Ref.Rows {
				t.Fatalf("%d rows of %d", column.Len, chunk.Ref.Rows)
			}
			for row := range min(column.Len, 1<<20) {
				cells = append(cells, strings.Clone(field.Type.Format(column.Value(row))))
			}
			column.Release()
		}
		columns[field.Name] = strings.Join(cells, "|")
	}
	return columns, nil
}

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	must(t, err)
	return data
}

var typeFixtures = []string{"types.arrow", "types.feather", "types.arrows"}

func TestEveryTypeFromPyarrow(t *testing.T) {
	const words = "VARCHAR|a string too long to lie in its view|NULL|"
	want := map[string]string{
		"flag": "BOOLEAN|true|NULL|false", "i8": "TINYINT|-128|NULL|127", "i32": "INT|-5|NULL|7",
		"i64": "BIGINT|-9223372036854775808|NULL|9223372036854775807", "u64": "BIGINT UNSIGNED|18446744073709551615|NULL|0",
		"f16": "FLOAT|5.9604645e-08|NULL|-2.5", "f32": "FLOAT|0.1|NULL|-2", "f64": "DOUBLE|0.1|NULL|NaN",
		"dec": "DECIMAL(5,2)|-1.25|NULL|999.99", "dec256": "DECIMAL(30,2)|-1.25|NULL|999.99",
		"huge": `cannot read column "huge" of 'memory://file': its type, decimal256(50, 2), is not supported`,
		"day":  "DATE|1969-12-31|NULL|2024-02-29", "day64": "DATE|1969-12-31|NULL|1970-01-01", "clock": "TIME|00:00:01|NULL|23:59:59",
		"millis":  "DATETIME|1969-12-31 23:59:59.999|NULL|1970-01-01 00:00:01.5",
		"instant": "TIMESTAMP(9)|1970-01-01 00:00:00.000000001|NULL|1970-01-01 00:00:01", "span": "BIGINT|90|NULL|-1",
		"word": words, "large": words, "view": words, "blob": "BLOB|ab|NULL|cd",
		"kind": "VARCHAR|x|NULL|y", "runs": "VARCHAR|r|r|NULL", "nothing": "NULL|NULL|NULL|NULL",
		"list": "JSON|[1,null]|NULL|[]", "pair": "JSON|[1.5,2]|NULL|[3,4]",
		"point": `JSON|{"x":1,"tags":["\""]}|NULL|{"x":null,"tags":[]}`, "map": `JSON|{"1":"/w==","2":null}|NULL|{}`,
	}
	for _, name := range typeFixtures {
		got, err := read(t, fixture(t, name))
		must(t, err)
		for column := range want {
			if got[column] != want[column] {
				t.Errorf("%s of %s is %s, want %s", column, name, got[column], want[column])
			}
		}
	}
}

func TestDictionariesThatGrowAndChange(t *testing.T) {
	got, err := read(t, fixture(t, "dictionaries.arrows"))
	must(t, err)
	if got["kind"] != "VARCHAR|a|a|b|c|c" {
		t.Error(got)
	}
}

func TestManyBatches(t *testing.T) {
	got, err := read(t, fixture(t, "long.arrow"))
	must(t, err)
	want := "BIGINT"
	for _, digit := range "01234" {
		want += strings.Repeat("|"+string(digit)+"|NULL", 30000)
	}
	if got["n"] != want {
		t.Errorf("got %.50s, of %d bytes", got["n"], len(got["n"]))
	}
}

func TestFilesCutShort(t *testing.T) {
	for _, name := range typeFixtures {
		data := fixture(t, name)
		if _, err := read(t, data[:len(data)-20]); !sqlerr.Has(err, sqlerr.BadFile) || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDamageNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range typeFixtures {
		for data, i := fixture(t, name), 0; i < 12; i++ {
			broken := slices.Clone(data)
			broken[random.IntN(len(broken))] ^= 1 << random.IntN(8)
			_, _ = read(t, broken)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(fixture(f, "types.arrow"))
	f.Add(fixture(f, "dictionaries.arrows"))
	f.Fuzz(func(t *testing.T, data []byte) { _, _ = read(t, data) })
}
