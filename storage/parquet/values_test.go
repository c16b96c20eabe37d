package parquet

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// digest is that of testdata/digest.py.
func digest(t *testing.T, table *storage.Table, index int) string {
	t.Helper()
	var lines []byte
	for _, chunk := range table.Chunks {
		column, err := chunk.Ref.Source.ReadColumn(vector.NewBudget(1<<28), index, table.Schema[index], vector.Transient)
		must(t, err)
		for row := range column.Len {
			lines = append(files.AppendJSON(lines, column.Type, column.Value(row)), '\n')
		}
		column.Release()
	}
	sum := sha256.Sum256(lines)
	return hex.EncodeToString(sum[:8])
}

func TestEveryValueIsPyarrows(t *testing.T) {
	var digests map[string][]string
	data, err := os.ReadFile("testdata/digests.json")
	must(t, err)
	must(t, json.Unmarshal(data, &digests))
	for name, want := range digests {
		t.Run(name, func(t *testing.T) {
			path := fixture("nested")
			if name != "nested.parquet" {
				path = corpus(t, name)
			}
			table := open(t, path)
			if len(table.Schema) != len(want) {
				t.Fatalf("the columns are %v, want %d", table.Schema, len(want))
			}
			for i, field := range table.Schema {
				if digest(t, table, i) != want[i] {
					rows, _ := readText(t, table, i, vector.Transient)
					t.Errorf("%s, a %s, differs; it begins %q", field.Name, field.Type, rows[:min(len(rows), 5)])
				}
			}
		})
	}
}

// The values are DuckDB's, since pyarrow refuses the file.
func TestMapWithOptionalKeys(t *testing.T) {
	wantColumn(t, open(t, corpus(t, "incorrect_map_schema.parquet")), "my_map", `JSON {"parent":"another","name":"report"}`)
}

func TestNestedColumnsKeepTheirTypes(t *testing.T) {
	point := vector.StructOf(vector.Schema{
		{Name: "at", Type: vector.DatetimeType}, {Name: "price", Type: vector.DecimalType(5, 2)}, {Name: "tags", Type: vector.ListOf(vector.TextType)},
	})
	got := open(t, fixture("nested")).Schema.Types()
	for i, want := range []vector.Type{vector.ListOf(vector.ListOf(vector.BigIntType)), vector.ListOf(point), vector.MapOf(vector.BinaryType)} {
		if got[i] != want {
			t.Errorf("column %d has the shape %q, want %q", i, got[i].Shape, want.Shape)
		}
	}
}

func TestNeededRowsAreThoseOfTheWholeColumn(t *testing.T) {
	random, budget := rand.New(rand.NewPCG(5, 6)), vector.NewBudget(1<<28)
	for _, name := range []string{"default", "plain", "delta", "split", "fallback", "duckdb_v1", "nested"} {
		table := open(t, fixture(name))
		ref := table.Chunks[0].Ref
		sparse, _ := ref.Source.(storage.SparseSource)
		for i, field := range table.Schema {
			whole, err := sparse.ReadColumn(budget, i, field, vector.Transient)
			must(t, err)
			for _, rows := range []int{1, 30, 1000} {
				needed, start := make(vector.Bitmap, vector.Words(ref.Rows)), random.IntN(ref.Rows)
				for range rows {
					needed.Set(start + random.IntN(ref.Rows-start))
				}
				some, err := sparse.ReadRows(budget, i, field, needed)
				must(t, err)
				for row := range ref.Rows {
					if got, want := some.Value(row), whole.Value(row); needed.Get(row) && got.Compare(want) != 0 {
						t.Fatalf("%s: row %d of %s is %v, want %v", name, row, field.Name, got, want)
					}
				}
				some.Release()
			}
			whole.Release()
		}
	}
	if budget.Used() != 0 {
		t.Errorf("%d bytes leaked", budget.Used())
	}
}

// The bytes are the format's own example of 0 to 7 in three bits.
func TestOldBitPackedLevels(t *testing.T) {
	p := page{pageHeader: pageHeader{values: 8}, data: []byte{0b00000101, 0b00111001, 0b01110111, 42}}
	encoded, err := p.cutLevels(7, 4)
	must(t, err)
	var levels [8]uint32
	must(t, (&hybrid{data: encoded, width: 3}).read(levels[:], 8))
	if levels != [8]uint32{0, 1, 2, 3, 4, 5, 6, 7} || len(p.data) != 1 {
		t.Errorf("got %v, leaving %v", levels, p.data)
	}
}
