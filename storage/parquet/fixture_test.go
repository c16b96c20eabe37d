package parquet

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math/big"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

func decimalText(k int64, zeros, scale int) string {
	value, _ := new(big.Rat).SetString(fmt.Sprintf("%de%d", k, zeros-scale))
	return value.FloatString(scale)
}

func timeText(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05.999999999") }

// fixtureColumns mirrors testdata/generate.py.
var fixtureColumns = map[string]struct {
	sqlType string
	value   func(k int64) string
}{
	"flag":    {"BOOLEAN", func(k int64) string { return fmt.Sprint(k > 0) }},
	"i8":      {"TINYINT", func(k int64) string { return fmt.Sprint(k) }},
	"i16":     {"SMALLINT", func(k int64) string { return fmt.Sprint(k * 600) }},
	"i32":     {"INT", func(k int64) string { return fmt.Sprint(k * 44_000_000) }},
	"i64":     {"BIGINT", func(k int64) string { return fmt.Sprint(k * 192_000_000_000_000_001) }},
	"u8":      {"TINYINT UNSIGNED", func(k int64) string { return fmt.Sprint(k + 200) }},
	"u16":     {"SMALLINT UNSIGNED", func(k int64) string { return fmt.Sprint(k + 65_000) }},
	"u32":     {"INT UNSIGNED", func(k int64) string { return fmt.Sprint(k + 1<<31) }},
	"u64":     {"BIGINT UNSIGNED", func(k int64) string { return fmt.Sprint(uint64(k) + 1<<63) }},
	"f32":     {"FLOAT", func(k int64) string { return fmt.Sprint(float64(k) / 4) }},
	"f64":     {"DOUBLE", func(k int64) string { return fmt.Sprint(float64(k) / 7) }},
	"dec4":    {"DECIMAL(4,2)", func(k int64) string { return decimalText(k*101, 0, 2) }},
	"dec18":   {"DECIMAL(18,3)", func(k int64) string { return decimalText(k, 16, 3) }},
	"dec25":   {"DECIMAL(25,1)", func(k int64) string { return decimalText(k, 23, 1) }},
	"dec38":   {"DECIMAL(38,10)", func(k int64) string { return decimalText(k, 36, 10) }},
	"day":     {"DATE", func(k int64) string { return timeText(time.Unix(k*1000*86400, 0))[:10] }},
	"clock":   {"TIME", func(k int64) string { return timeText(time.UnixMilli((k + 48) * 800_001))[11:] }},
	"millis":  {"DATETIME", func(k int64) string { return timeText(time.UnixMilli(k * 1_000_000_000_001)) }},
	"instant": {"TIMESTAMP", func(k int64) string { return timeText(time.UnixMicro(k * 100_000_000_000_001)) }},
	"nanos":   {"DATETIME(9)", func(k int64) string { return timeText(time.Unix(0, k*100_000_000_000_001_000)) }},
	"word": {"VARCHAR", func(k int64) string {
		return strings.Repeat("é", int(max(k, -k))) + strings.TrimLeft(fmt.Sprint(k), "0")
	}},
	"blob":  {"BLOB", func(k int64) string { return string([]byte{byte(k + 128), 0, 255}) }},
	"fixed": {"BLOB", func(k int64) string { return string([]byte{7, byte(k + 128)}) }},
	"id":    {"VARCHAR", func(k int64) string { return fmt.Sprintf("%02x000000-0000-0000-0000-000000abcdef", k+128) }},
}

func fixtureRows(column string, n int) []string {
	var byKey [97]string
	for i := 0; i < len(byKey) && column != "row"; i++ {
		byKey[i] = fixtureColumns[column].value(int64(i - 48))
	}
	rows := make([]string, n)
	for row := range rows {
		switch {
		case column == "row":
			rows[row] = strconv.Itoa(row)
		case row%11 == 3 && row < 2000 || row >= 4096 && row < 6200 || row == 6499:
			rows[row] = "NULL"
		default:
			rows[row] = byKey[row*row%97]
		}
	}
	return rows
}

var smallFixtures = []string{"small_dictionary", "small_plain", "small_delta", "small_split"}

func TestEveryTypeInEveryEncoding(t *testing.T) {
	names := append([]string{"default", "plain", "delta", "split", "fallback", "int96", "duckdb_v1", "duckdb_v2"}, smallFixtures...)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			table, rows, columns := open(t, fixture(name)), 6500, 1+len(fixtureColumns)
			if strings.HasPrefix(name, "small") {
				rows = 20
			} else if name == "int96" {
				columns = 3
			}
			if table.Rows() != int64(rows) || len(table.Schema) != columns {
				t.Fatalf("%d rows of %v", table.Rows(), table.Schema)
			}
			for i, field := range table.Schema {
				wantType := fixtureColumns[field.Name].sqlType
				if name == "int96" {
					wantType = "DATETIME"
				}
				if field.Name != "row" && field.Type.String() != wantType {
					t.Errorf("%s is %s, want %s", field.Name, field.Type, wantType)
				}
				got, err := readText(t, table, i, vector.Use(len(name)+i)%2)
				must(t, err)
				for row, want := range fixtureRows(field.Name, rows) {
					if got[row] != want {
						t.Fatalf("row %d of %s is %q, want %q", row, field.Name, got[row], want)
					}
				}
			}
		})
	}
}

func TestFootersGiveRangesAndDistinctCounts(t *testing.T) {
	for _, name := range []string{"default", "duckdb_v1"} {
		table := open(t, fixture(name))
		for column, want := range map[string]string{
			"i8": "-48 48", "u64": "9223372036854775760 9223372036854775856", "dec4": "-48.48 48.48",
			"clock": "00:00:00 21:20:00.096", "f32": "-12 NaN",
		} {
			index := columnIndex(t, table, column)
			stats, typ := table.Stats(index), table.Schema[index].Type
			got := typ.Format(stats.Min) + " " + typ.Format(stats.Max)
			// There are 49 squares modulo 97, and 182 + 2104 + 1 NULLs.
			if !stats.HasRange || got != want || stats.Distinct != 49 || stats.Nulls != 2287 {
				t.Errorf("%s of %s: range %s, %v distinct, %d NULLs", column, name, got, stats.Distinct, stats.Nulls)
			}
		}
	}
	if table := open(t, fixture("fallback")); table.Stats(columnIndex(t, table, "i64")).Distinct != 0 {
		t.Error("a dictionary that overflowed was taken for a count")
	}
}

func TestRepetitiveTextStaysADictionary(t *testing.T) {
	table := open(t, fixture("duckdb_v1"))
	index := columnIndex(t, table, "word")
	column, err := table.Chunks[0].Ref.Source.ReadColumn(vector.NewBudget(1<<24), index, table.Schema[index], vector.Transient)
	must(t, err)
	defer column.Release()
	if column.Dict == nil && !variesForms {
		t.Errorf("the column has the form %d, and no dictionary", column.Form)
	}
}

func TestAwkwardColumnsLeaveTheRestReadable(t *testing.T) {
	table := open(t, fixture("awkward"))
	wantColumn(t, table, "list", "JSON [1,2] [] NULL")
	wantColumn(t, table, "struct", `JSON {"a":1,"b":"x"} NULL {"a":2,"b":"y"}`)
	wantUnreadable(t, table, "huge", sqlerr.NotSupported, "DECIMAL(50,0)")
	wantColumn(t, table, "nan", "DOUBLE 7.5 NaN 7.5")
	wantColumn(t, table, "half", "FLOAT 5.9604645e-08 -2.5 +Inf")
	wantColumn(t, table, "nothing", "NULL NULL NULL NULL")
	wantColumn(t, table, "twice", "BIGINT 1 2 3")
	wantColumn(t, table, "TWICE_1", "BIGINT 4 5 6")
}

func TestFileWithoutRows(t *testing.T) {
	table := open(t, fixture("no_rows"))
	wantColumn(t, table, "word", "VARCHAR ")
	if len(table.Chunks) != 0 {
		t.Errorf("%d chunks", len(table.Chunks))
	}
}

func TestSourcesSurviveGob(t *testing.T) {
	partitioned := t.TempDir()
	writeFile(t, filepath.Join(partitioned, "zero=0", "empty=", "a.parquet"), bigints("n", 1))
	for _, path := range []string{fixture("small_delta"), fixture("awkward"), partitioned} {
		table := open(t, path)
		var wire bytes.Buffer
		must(t, gob.NewEncoder(&wire).Encode(table.Chunks))
		copied := &storage.Table{Schema: table.Schema}
		must(t, gob.NewDecoder(&wire).Decode(&copied.Chunks))
		for i := range table.Schema {
			if got, want := fmt.Sprint(readText(t, copied, i, vector.Lasting)), fmt.Sprint(readText(t, table, i, vector.Lasting)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestShortOfMemory(t *testing.T) {
	table := open(t, fixture("delta"))
	index := columnIndex(t, table, "word")
	for limit := int64(0); ; limit += 16 << 10 {
		budget := vector.NewBudget(limit)
		column, err := table.Chunks[0].Ref.Source.ReadColumn(budget, index, table.Schema[index], vector.Lasting)
		if err == nil {
			column.Release()
			return
		}
		wantError(t, err, sqlerr.OutOfMemory, "delta.parquet")
		if budget.Used() != 0 {
			t.Fatalf("%d bytes leaked under a limit of %d", budget.Used(), limit)
		}
	}
}
