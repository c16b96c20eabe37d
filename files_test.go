package volley

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/volleysql/volley/internal/parquettest"
	"github.com/volleysql/volley/sqlerr"
)

// addFile names a new file f, whose column n counts up to rows in 12 row groups.
func (db *testDB) addFile(rows int64) (path string) {
	path = filepath.Join(db.t.TempDir(), "f.parquet")
	parquettest.WriteNumbers(db.t, path, 0, rows, rows/12)
	if err := db.connector.CreateFileTable("f", path); err != nil {
		db.t.Fatal(err)
	}
	return path
}

func TestChangedFileIsNeverAnsweredFromTheCache(t *testing.T) {
	db := open(t, Config{})
	path := db.addFile(120)
	db.expect("SELECT sum(n) FROM f", "7140")
	parquettest.WriteNumbers(t, path, 0, 240, 10)
	db.expect("SELECT sum(n) FROM f", "28680")
}

func TestMissingAndDamagedFilesAreNamed(t *testing.T) {
	db := open(t, Config{})
	path := db.addFile(1200)
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	badPage := append(append([]byte("PAR1"), make([]byte, 40)...), whole[44:]...)
	expect := func(code sqlerr.Code) {
		t.Helper()
		db.expectError("SELECT sum(n) FROM f", code, path)
		db.expectError("SELECT sum(n) FROM '"+path+"'", code, path)
	}
	for _, contents := range [][]byte{whole[:len(whole)/2], []byte("n\n1\n2\n3\n4\n5\n6\n7\n"), badPage} {
		if err := os.WriteFile(path, contents, 0o600); err != nil {
			t.Fatal(err)
		}
		expect(sqlerr.BadFile)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	expect(sqlerr.FileNotFound)
	db.do("DROP TABLE f")
}

func TestCacheTable(t *testing.T) {
	for _, name := range []string{"default", "wire"} {
		db := open(t, configurations[name])
		db.addFile(1200)
		db.do("CREATE VIEW v AS SELECT n FROM f; CREATE TABLE copied AS SELECT * FROM f; DROP TABLE copied")
		db.expectMemory(0, "copying a file")
		for _, table := range []string{"f", "v"} {
			db.do("CACHE TABLE " + table)
			if m := db.measure("SELECT sum(n) FROM f"); m.CacheHits != 12 || m.CacheMisses != 0 {
				t.Errorf("after CACHE TABLE %s: %+v", table, m)
			}
			db.do("UNCACHE TABLE " + table)
			db.expectMemory(0, "UNCACHE")
		}
		db.expectError("CACHE TABLE absent", sqlerr.UnknownTable, "absent")
		db.expectError("INSERT INTO f VALUES (1)", sqlerr.ReadOnly)
	}
}

func TestCacheOff(t *testing.T) {
	db := open(t, Config{NoCache: true})
	db.addFile(120)
	db.expect("SELECT sum(n) FROM f", "7140")
	db.expectMemory(0, "a query")
	db.expectError("CACHE TABLE f", sqlerr.Other, "cache=off")
}
