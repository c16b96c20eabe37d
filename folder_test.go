package volley

import (
	"bufio"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/volleysql/volley/sqlerr"
)

var kills = flag.Int("kills", 4, "how many times to kill a process that is writing to a folder")

func filesIn(t *testing.T, folder, pattern string) []string {
	found, err := filepath.Glob(filepath.Join(folder, pattern))
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestProcessesShareAFolder(t *testing.T) {
	folder := t.TempDir()
	a, b := open(t, Config{Folder: folder}).another(), open(t, Config{Folder: folder, NoCache: true}).another()
	a.do("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, s TEXT); INSERT INTO t (s) VALUES ('a')")
	b.do("INSERT INTO t (s) VALUES ('b'); SET lock_wait_timeout = 0; BEGIN")
	a.do("BEGIN; UPDATE t SET s = upper(s)")
	b.expectError("INSERT INTO t (s) VALUES ('c')", sqlerr.LockTimeout, "another process")
	a.do("COMMIT")
	for range 100 {
		a.do("INSERT INTO t (s) VALUES ('x')")
	}
	b.expect("SELECT * FROM t ORDER BY id", "1|a", "2|b")
	b.expect("COMMIT; SELECT count(*), max(id), min(s) FROM t", "102|102|A")
	if data := filesIn(t, folder, "data/*"); len(data) > 7 {
		t.Errorf("102 rows lie in %d files", len(data))
	}
	a.do("ALTER TABLE t ADD u TEXT DEFAULT 'u'")
	b.expect("SELECT min(s), min(u) FROM t", "A|u")
	a.do("ALTER TABLE t RENAME COLUMN s TO z, RENAME COLUMN u TO s")
	a.expect("SELECT min(s), min(z) FROM t", "u|A")
	a.do("DROP TABLE t")
	b.expect("SHOW TABLES")
	if left := append(filesIn(t, folder, "data/*"), filesIn(t, folder, "_volley/*.json")...); len(left) != 1 {
		t.Errorf("these are left: %v", left)
	}
}

func TestFoldersThatAreRefusedStayUntouched(t *testing.T) {
	const manifest = "_volley/00000000000000000009.json"
	for want, file := range map[string][2]string{
		"format 2":    {manifest, `{"format": 2, "tables": "elsewhere"}`},
		"damaged":     {manifest, `{"format": 1, "tab`},
		"no database": {"data/trips.parquet", ""},
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, file[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(file[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
		db := sql.OpenDB(NewConnector(Config{Folder: folder}))
		if _, err := db.Exec("CREATE TABLE t (a INT)"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if found := append(filesIn(t, folder, "*"), filesIn(t, folder, "*/*")...); db.Close() != nil || len(found) != 2 {
			t.Errorf("the folder now holds %v", found)
		}
	}
}

// testdata/format1/db was made by make.sql, and is never made again.
func TestFormat1Opens(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/format1/db")); err != nil {
		t.Fatal(err)
	}
	db := open(t, Config{Folder: folder})
	db.expect("SELECT * FROM kinds ORDER BY i8",
		strings.Repeat("NULL|", 20)+"NULL",
		"false|-128|-32768|-2147483648|-9223372036854775808|0|0|0|0|-999.99|-9999999999999999999999999999.9999999999|~-Inf|"+
			"0001-01-01|00:00:00|0001-01-01 00:00:00|1700-01-01 00:00:00.000000001|0001-01-01 00:00:00||[]|null|0.000000000000000001",
		"true|127|32767|2147483647|9223372036854775807|255|65535|4294967295|18446744073709551615|999.99|9999999999999999999999999999.9999999999|~NaN|"+
			"9999-12-31|23:59:59.999999|9999-12-31 23:59:59.999999|2200-01-01 00:00:00.999999999|9999-12-31 23:59:59.999999|ü'|[170 0 187]|[1]|0.999999999999999999")
	db.expect("SELECT p.n + 1, tags->>'$[1]' FROM nested", "8|b")
	db.expectError("INSERT INTO shop.items (code) VALUES ('a')", sqlerr.DuplicateKey)
	db.expectError("INSERT INTO shop.items (code) VALUES ('long')", sqlerr.TooLong)
	db.do("INSERT INTO shop.items (code) VALUES ('new')")
	db.expect("SELECT * FROM shop.named ORDER BY 1", "1|a|5", "2|b|6", "6|new|5")
}

const writerVariable = "VOLLEY_TEST_WRITER"

// writeForever prints the number of each transaction once it is committed.
func writeForever(t *testing.T, folder string) {
	db := open(t, Config{Folder: folder}).another()
	db.do("CREATE TABLE IF NOT EXISTS log (n INT PRIMARY KEY); CREATE TABLE IF NOT EXISTS total AS SELECT CAST(0 AS INT) n")
	var n int
	if err := db.QueryRow("SELECT n FROM total").Scan(&n); err != nil {
		t.Fatal(err)
	}
	for n++; ; n++ {
		db.do("BEGIN; INSERT INTO log VALUES (?); UPDATE total SET n = n + 1; COMMIT", n)
		fmt.Println(n)
	}
}

func TestKilledWriterLosesNothing(t *testing.T) {
	if folder := os.Getenv(writerVariable); folder != "" {
		writeForever(t, folder)
	}
	folder, random := t.TempDir(), rand.New(rand.NewPCG(5, 6))
	watcher := open(t, Config{Folder: folder, NoCache: true})
	const whole = "SELECT c = n AND m = n AND n >= %d FROM total, (SELECT count(*) c, max(n) m FROM log) l"
	for range *kills {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), writerVariable+"="+folder)
		out, err := writer.StdoutPipe()
		if err := errors.Join(err, writer.Start()); err != nil {
			t.Fatal(err)
		}
		acknowledged := 0
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if acknowledged == 0 {
				time.AfterFunc(time.Duration(random.IntN(30_000))*time.Microsecond, func() { _ = writer.Process.Kill() })
			}
			if acknowledged, err = strconv.Atoi(lines.Text()); err != nil {
				t.Fatalf("the writer said: %s", lines.Text())
			}
			watcher.expect(fmt.Sprintf(whole, acknowledged), "true")
		}
		_ = writer.Wait()
		reopened := open(t, Config{Folder: folder})
		reopened.expect(fmt.Sprintf(whole, acknowledged), "true")
		if err := reopened.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
