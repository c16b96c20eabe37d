package parquet

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

func TestFoldersAndGlobs(t *testing.T) {
	t.Chdir(t.TempDir())
	for i, name := range []string{"t/deep/er/x.parquet", "t/part-2.parquet", "t/part-10.parquet", "t/part-011", "u[1]/a.parquet"} {
		writeFile(t, name, bigints("n", int64(i)))
	}
	writeFile(t, "t/_temporary/part-0.parquet", bigints("n", 99))
	for _, name := range []string{"t/_SUCCESS", "t/.part-2.parquet.crc"} {
		writeBytes(t, name, nil)
	}
	for path, want := range map[string]string{
		"t":                   "0 1 2 3",
		"./t/":                "0 1 2 3",
		"t/*":                 "0 1 2 3",
		"t/**":                "0 1 2 3",
		"t/*.parquet":         "1 2",
		"t/part-?.parquet":    "1",
		"t/**/*.parquet":      "0 1 2",
		"**/**/[xa].parquet":  "0 4",
		"*/*/*/x.parquet":     "0",
		"t/_temp*/*":          "99",
		"t/_temporary":        "99",
		"u[1]/a.parquet":      "4",
		"u[1]/*.parquet":      "4",
		"t/deep/../part-011":  "3",
		"t/../t/part-2.parq*": "1",
	} {
		t.Run(path, func(t *testing.T) { wantColumn(t, open(t, path), "n", "BIGINT "+want) })
	}
}

func TestParentOfALinkedFolder(t *testing.T) {
	top := t.TempDir()
	writeFile(t, filepath.Join(top, "a.parquet"), bigints("n", 1))
	writeFile(t, filepath.Join(top, "real", "a.parquet"), bigints("n", 2))
	must(t, os.Mkdir(filepath.Join(top, "real", "work"), 0o755))
	if err := os.Symlink(filepath.Join(top, "real", "work"), filepath.Join(top, "link")); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs Unix's symbolic links")
	}
	t.Chdir(filepath.Join(top, "link"))
	wantColumn(t, open(t, "../a.parquet"), "n", "BIGINT 2")
}

func TestPathsThatAreNoTable(t *testing.T) {
	t.Chdir(t.TempDir())
	writeBytes(t, "empty/_SUCCESS", nil)
	writeBytes(t, "zero.parquet", nil)
	writeFile(t, "mixed/a.parquet", bigints("n", 1))
	writeBytes(t, "mixed/b.csv", []byte("n\n1\n2\n3\n4\n5\n6\n"))
	writeBytes(t, "secret.parquet", []byte("PARE........PARE"))
	writeBytes(t, "lake/_delta_log/0.json", nil)
	for _, test := range []struct {
		path string
		code sqlerr.Code
		says string
	}{
		{"missing.parquet", sqlerr.FileNotFound, "'missing.parquet'"},
		{"missing/*.parquet", sqlerr.FileNotFound, "'missing'"},
		{"mixed/*.pq", sqlerr.FileNotFound, "no files at 'mixed/*.pq'"},
		{"empty", sqlerr.FileNotFound, "no files at 'empty'"},
		{"zero.parquet", sqlerr.BadFile, "'zero.parquet': the file is empty"},
		{"mixed", sqlerr.BadFile, "b.csv': it is not a Parquet file"},
		{"mixed/[a", sqlerr.BadFile, "syntax error in pattern"},
		{"secret.parquet", sqlerr.NotSupported, "encrypted"},
		{"lake", sqlerr.NotSupported, "Delta Lake"},
	} {
		_, err := openPath(test.path)
		wantError(t, err, test.code, test.says)
	}
}

func TestColumnsMatchByName(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "a.parquet", bigints("lo", 1), bigints("hi", 50))
	writeFile(t, "b.parquet", bigints("HI", 70), bigints("toll", 3), bigints("lo", 2))
	table := open(t, ".")
	wantColumn(t, table, "lo", "BIGINT 1 2")
	wantColumn(t, table, "hi", "BIGINT 50 70")
	wantColumn(t, table, "toll", "BIGINT NULL 3")
	if !table.Schema[0].NotNull || table.Schema[2].NotNull {
		t.Errorf("the schema is %v", table.Schema)
	}
	if table.Chunks[1].Ref.ID == open(t, "b.parquet").Chunks[0].Ref.ID {
		t.Error("a chunk keeps its ID though its columns are numbered differently")
	}
}

func TestTypesWidenAcrossFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	integer, decimal := schema.NewIntLogicalType, schema.NewDecimalLogicalType
	millis, nanos := schema.NewTimestampLogicalType(true, schema.TimeUnitMillis), schema.NewTimestampLogicalType(true, schema.TimeUnitNanos)
	one := func(name string, logical schema.LogicalType, value int64) written {
		return written{name, logical, []int64{value}}
	}
	writeFile(t, "a.parquet",
		one("small", integer(8, false), 200), one("big", integer(64, false), -1), one("price", decimal(18, 0), 1e17),
		one("when", millis, 1500), one("ratio", integer(32, true), 3), bigints("inexact", 1<<53+1), one("late", millis, 1e15),
		bigints("clash", 1), one("overfull", integer(8, true), 300))
	writeFile(t, "b.parquet",
		one("small", integer(8, true), -5), bigints("big", -1), one("price", decimal(10, 4), 12345),
		one("when", nanos, 7), one("ratio", nil, 4), one("inexact", nil, 0), one("late", nanos, 0),
		one("clash", schema.DateLogicalType{}, 1))
	table := open(t, ".")
	wantColumn(t, table, "small", "SMALLINT 200 -5")
	wantColumn(t, table, "big", "DECIMAL(20,0) 18446744073709551615 -1")
	wantColumn(t, table, "price", "DECIMAL(22,4) 100000000000000000.0000 1.2345")
	wantColumn(t, table, "when", "TIMESTAMP(9) 1970-01-01 00:00:01.5 1970-01-01 00:00:00.000000007")
	wantColumn(t, table, "ratio", "DOUBLE 3 4")
	wantUnreadable(t, table, "inexact", sqlerr.OutOfRange, "a.parquet", "9007199254740993")
	wantUnreadable(t, table, "late", sqlerr.OutOfRange, "a.parquet")
	wantUnreadable(t, table, "overfull", sqlerr.OutOfRange, "TINYINT")
	wantUnreadable(t, table, "clash", sqlerr.NotSupported, "BIGINT in 'a.parquet', but DATE in 'b.parquet'")
}

func TestPartitionFoldersAreColumns(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "t/year=9/day=2024-02-29/zip=007/city=S%C3%A3o%2F1/n=5/a.parquet", bigints("n", 1))
	writeFile(t, "t/year=10/day=__HIVE_DEFAULT_PARTITION__/zip=8/city=100%/a.parquet", bigints("n", 2))
	for _, path := range []string{"t", "t/**/*.parquet"} {
		table := open(t, path)
		wantColumn(t, table, "n", "BIGINT 1 2")
		wantColumn(t, table, "year", "BIGINT 9 10")
		wantColumn(t, table, "day", "DATE 2024-02-29 NULL")
		wantColumn(t, table, "zip", "VARCHAR 007 8")
		wantColumn(t, table, "city", "VARCHAR São/1 100%")
		if s := table.Chunks[0].Summaries[columnIndex(t, table, "year")]; !s.HasRange || s.Max != vector.IntValue(9) {
			t.Errorf("year cannot prune: %+v", s)
		}
	}
}

func TestChangedFiles(t *testing.T) {
	for name, change := range map[string]func(t *testing.T, path string){
		"rewritten in place": func(t *testing.T, path string) { writeFile(t, path, bigints("n", 3, 4)) },
		"replaced": func(t *testing.T, path string) {
			writeFile(t, path+".new", bigints("n", 3, 4))
			must(t, os.Rename(path+".new", path))
		},
	} {
		t.Run(name, func(t *testing.T) {
			reader := newReader()
			path := filepath.Join(t.TempDir(), "a.parquet")
			writeFile(t, path, bigints("n", 1, 2))
			info, err := os.Stat(path)
			must(t, err)
			old, err := reopen(reader, path)
			must(t, err)
			if again, _ := reopen(reader, path); again != old || open(t, path).Chunks[0].Ref.ID != old.Chunks[0].Ref.ID {
				t.Error("an unchanged file is another table")
			}

			change(t, path)
			must(t, os.Chtimes(path, info.ModTime(), info.ModTime())) // the size is the same too
			wantUnreadable(t, old, "n", sqlerr.BadFile, path, "changed")
			current, err := reopen(reader, path)
			must(t, err)
			wantColumn(t, current, "n", "BIGINT 3 4")
			if current.Chunks[0].Ref.ID == old.Chunks[0].Ref.ID {
				t.Error("a changed file keeps its chunk ID")
			}

			must(t, os.Truncate(path, 10))
			wantUnreadable(t, current, "n", sqlerr.BadFile, "changed")
			must(t, os.Remove(path))
			wantUnreadable(t, current, "n", sqlerr.FileNotFound, path)
		})
	}
}

func TestFolderIsListedAfresh(t *testing.T) {
	reader := newReader()
	folder, want := t.TempDir(), []string{"BIGINT"}
	for i := range int64(3) {
		writeFile(t, filepath.Join(folder, fmt.Sprint(i)), bigints("n", i))
		table, err := reopen(reader, folder)
		must(t, err)
		want = append(want, fmt.Sprint(i))
		wantColumn(t, table, "n", strings.Join(want, " "))
	}
}
