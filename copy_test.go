package volley

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/volleysql/volley/sqlerr"
)

func quotedPath(parts ...string) string {
	return "'" + strings.ReplaceAll(filepath.ToSlash(filepath.Join(parts...)), "'", "''") + "'"
}

func TestCopyWritesTextExactly(t *testing.T) {
	const rows = `(SELECT * FROM (VALUES (1, 'a,"b"', -0.50, DATE '2024-02-29'), (NULL, NULL, NULL, NULL), (3, '', 2.00, NULL), (4, '=1+1', 0.05, NULL)) t (n, s, d, day))`
	db, dir := open(t, Config{}), t.TempDir()
	for _, c := range []struct{ name, options, want string }{
		{"a.csv", "", "n,s,d,day\n1,\"a,\"\"b\"\"\",-0.50,2024-02-29\n\"\",,,\n3,\"\",2.00,\n4,=1+1,0.05,\n"},
		{"b.CSV", "(HEADER false, DELIMITER ';', NULL 'NA')", "1;\"a,\"\"b\"\"\";-0.50;2024-02-29\nNA;NA;NA;NA\n3;\"\";2.00;NA\n4;=1+1;0.05;NA\n"},
		{"c.txt", "(FORMAT spreadsheet)", "\uFEFFn,s,d,day\n1,\"a,\"\"b\"\"\",-0.50,2024-02-29\n\"\",,,\n3,\"\",2.00,\n4,'=1+1,0.05,\n"},
		{"d.jsonl", "", `{"n":1,"s":"a,\"b\"","d":-0.50,"day":"2024-02-29"}
{"n":null,"s":null,"d":null,"day":null}
{"n":3,"s":"","d":2.00,"day":null}
{"n":4,"s":"=1+1","d":0.05,"day":null}
`},
	} {
		db.do("COPY " + rows + " TO " + quotedPath(dir, c.name) + c.options)
		if got, err := os.ReadFile(filepath.Join(dir, c.name)); string(got) != c.want {
			t.Errorf("%s holds %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestCopyReadsBackTheSame(t *testing.T) {
	db, dir := open(t, Config{}), t.TempDir()
	db.do(`CREATE TABLE plain AS SELECT nullif(i, 7) AS n, CASE WHEN i % 5 > 0 THEN 'w' || i % 9 END AS word, 'line' || chr(10) || '"' || i AS line,
		CASE WHEN i % 3 > 0 THEN i % 2 = 0 END AS flag, i / 8 AS f, CASE WHEN i % 1000 > 0 THEN DATE '2020-01-01' + i % 99 END AS day
		FROM generate_series(1, 140000) g (i) UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, NULL UNION ALL SELECT -1, '', ' x ', true, 1e300, DATE '0001-01-01'`)
	db.do(`CREATE TABLE typed AS SELECT CAST(i AS TINYINT) AS a, CAST(18446744073709551612 + i AS UBIGINT) AS b, CAST(4294967290 + i AS UINTEGER) AS c,
		CAST(-i * 1.25 AS DECIMAL(5,2)) AS d, CAST(i * 1234567890123.5 AS DECIMAL(18,1)) AS e, CAST(-i * 12345678901234567890123456.789 AS DECIMAL(38,3)) AS f,
		TIME '23:59:59.5' AS g, CAST('2024-02-29 01:02:03.123456789' AS DATETIME(9)) AS h, TIMESTAMP '1969-12-31 23:59:59.25' AS k, x'00ff' AS l
		FROM generate_series(1, 3) g (i)`)
	for table, names := range map[string][]string{
		"plain": {"p.parquet", "p.csv", "p.tsv.zst", "p.jsonl.gz", "p.arrow"},
		"typed": {"t.parquet", "t.arrow"},
	} {
		for _, name := range names {
			path := quotedPath(dir, name)
			db.do("COPY " + table + " TO " + path)
			stored, read := "SELECT * FROM "+table, "SELECT * FROM "+path
			db.expect("SELECT count(*) FROM (("+stored+" EXCEPT ALL "+read+") UNION ALL ("+read+" EXCEPT ALL "+stored+")) d", "0")
		}
	}
}

var partName = regexp.MustCompile(`part-\w+`)

// expectFiles compares everything under dir, hidden or not, with the names of parts evened out.
func expectFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	var got []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if children, _ := os.ReadDir(filepath.Join(dir, path)); path != "." && len(children) == 0 {
			got = append(got, partName.ReplaceAllString(path, "part"))
		}
		return err
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, %v; want %q", got, err, want)
	}
}

func TestCopyToFolders(t *testing.T) {
	db, dir := open(t, Config{}), t.TempDir()
	out := quotedPath(dir, "out")
	db.do("CREATE TABLE t AS SELECT * FROM (VALUES ('a', 1), ('../b', 2), (NULL, 3), ('a', 4)) v (k, n)")
	db.do("COPY t TO " + out + " (PARTITION_BY (k))")
	first := []string{"out/k=%2E.%2Fb/part.parquet", "out/k=__HIVE_DEFAULT_PARTITION__/part.parquet", "out/k=a/part.parquet"}
	expectFiles(t, dir, first...)
	db.expect("SELECT k, sum(n) FROM "+out+" GROUP BY k ORDER BY k", "NULL|3", "../b|2", "a|5")

	db.expectError("COPY t TO "+out+" (PARTITION_BY (k))", sqlerr.TableExists, "OVERWRITE")
	db.expectError("COPY (SELECT k, CAST(k AS INT) AS n FROM t) TO "+out+" (PARTITION_BY (k), OVERWRITE)", sqlerr.BadValue)
	expectFiles(t, dir, first...)

	db.do("COPY (SELECT 'a' AS k, 10 AS n) TO " + out + " (PARTITION_BY (k), APPEND)")
	db.expect("SELECT sum(n) FROM "+out, "20")
	db.do("COPY (SELECT 'a' AS k, 100 AS n) TO " + out + " (PARTITION_BY (k), OVERWRITE_PARTITIONS)")
	db.expect("SELECT sum(n) FROM "+out, "105")
	if err := os.WriteFile(filepath.Join(dir, "out", "notes.md"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	db.do("COPY (SELECT 'z' AS k, sum(n) AS n FROM " + quotedPath(dir, "out", "*", "*.parquet") + ") TO " + out + " (PARTITION_BY (k), OVERWRITE)")
	expectFiles(t, dir, "out/k=z/part.parquet", "out/notes.md")
	db.expect("SELECT n FROM "+quotedPath(dir, "out", "k=z"), "105")
}

func TestFailedCopyChangesNothing(t *testing.T) {
	const failsLate = "(SELECT i % 2 AS k, CAST(CASE WHEN i < 300000 THEN '1' ELSE 'x' END AS INT) AS n FROM generate_series(1, 300000) g (i))"
	db, dir := open(t, Config{Threads: 1}), t.TempDir()
	file := quotedPath(dir, "a.csv")
	db.do("COPY (SELECT 5 AS n) TO " + file)
	db.expectError("COPY (SELECT 6 AS n) TO "+file, sqlerr.TableExists, "a.csv")
	db.expectError("COPY "+failsLate+" TO "+file+" (OVERWRITE)", sqlerr.BadValue)
	db.expectError("COPY "+failsLate+" TO "+quotedPath(dir, "new")+" (PARTITION_BY (k))", sqlerr.BadValue)
	db.expectError("COPY (SELECT 'x' AS s UNION ALL SELECT NULL) TO "+file+" (OVERWRITE)", sqlerr.BadValue, "NULL 'NA'")
	db.expectError("COPY (SELECT 1 AS n) TO "+file+" (OVERWRITE, HEDER)", sqlerr.WrongArguments, "heder")
	expectFiles(t, dir, "a.csv")
	db.expect("SELECT * FROM "+file, "5")
}

func TestMaskedValuesStayOutOfFiles(t *testing.T) {
	db, dir := open(t, Config{}), t.TempDir()
	// The number's bytes spell SECRET.
	db.do("CREATE TABLE t AS SELECT if(i % 3 = 0, 'SECRET', 'w' || i % 5) AS s, if(i % 3 = 0, 92656709616979, i) AS n FROM generate_series(1, 5000) g (i)")
	db.do("CREATE TABLE masked AS SELECT nullif(s || '', 'SECRET') AS s, CASE WHEN s <> 'SECRET' THEN n END AS n, nullif(n, 92656709616979) AS m FROM t")
	for _, name := range []string{"a.parquet", "a.arrow"} {
		db.do("COPY masked TO " + quotedPath(dir, name) + " (COMPRESSION none)")
		if written, err := os.ReadFile(filepath.Join(dir, name)); err != nil || strings.Contains(string(written), "SECRET") {
			t.Errorf("%s holds a masked value, or %v", name, err)
		}
		db.expect("SELECT count(s), count(DISTINCT s), count(m) FROM "+quotedPath(dir, name), "3334|5|3334")
	}
}
