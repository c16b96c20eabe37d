package parquet

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/volleysql/volley/vector"
)

// corpus holds files from apache/parquet-testing, and what pyarrow finds in them.
func corpus(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "..", "shared", "testdata", "parquet", name)
	if _, err := os.Stat(path); err != nil {
		t.Skip("the files of apache/parquet-testing are not at", path)
	}
	return path
}

func TestCorpusHasPyarrowsRowsAndNulls(t *testing.T) {
	var expected map[string]struct {
		Rows    int
		Columns []struct {
			Name, Type string
			Nulls      int
		}
	}
	data, err := os.ReadFile(corpus(t, "expected.json"))
	must(t, err)
	must(t, json.Unmarshal(data, &expected))
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			table := open(t, corpus(t, name))
			for i, column := range want.Columns {
				rows, err := readText(t, table, i, vector.Lasting)
				must(t, err)
				nulls := 0
				for _, row := range rows {
					if row == "NULL" {
						nulls++
					}
				}
				if table.Schema[i].Name != column.Name || len(rows) != want.Rows || nulls != column.Nulls {
					t.Errorf("%s has %d rows and %d NULLs, want %d of %+v", table.Schema[i].Name, len(rows), nulls, want.Rows, column)
				}
			}
		})
	}
}

func TestCorpusHasItsPublishedValues(t *testing.T) {
	for _, name := range []string{"delta_binary_packed", "delta_encoding_optional_column", "delta_encoding_required_column"} {
		data, err := os.ReadFile(corpus(t, name+"_expect.csv"))
		must(t, err)
		_, body, _ := strings.Cut(string(data), "\n")
		want, err := csv.NewReader(strings.NewReader(body)).ReadAll()
		must(t, err)
		table := open(t, corpus(t, name+".parquet"))
		for i, field := range table.Schema {
			rows, err := readText(t, table, i, vector.Transient)
			must(t, err)
			for row := range want {
				if rows[row] != cmp.Or(want[row][i], "NULL") {
					t.Fatalf("%s: row %d of %s is %q, want %q", name, row, field.Name, rows[row], want[row][i])
				}
			}
		}
	}
}
