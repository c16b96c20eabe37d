package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/volleysql/volley/internal/parquettest"
)

// asVolley, in the environment, makes the test binary stand in for the command.
const asVolley = "VOLLEY_TEST_RUN_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(asVolley) != "" {
		main()
	}
	m.Run()
}

func volleyCommand(t *testing.T, stdin string, args ...string) (out, errOut string, status int) {
	var stdout, stderr strings.Builder
	status = run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return stdout.String(), stderr.String(), status
}

// inDataFolder moves to a new folder with data/trips.parquet, data/stops/, data/notes.txt and two scripts.
func inDataFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	parquettest.WriteNumbers(t, filepath.Join("data", "trips.parquet"), 0, 10, 4)
	parquettest.WriteNumbers(t, filepath.Join("data", "stops", "a.parquet"), 0, 2, 4)
	parquettest.WriteNumbers(t, filepath.Join("data", "stops", "b.parquet"), 2, 5, 4)
	for path, text := range map[string]string{
		"data/notes.txt": "no table",
		"good.sql":       "\uFEFFINSERT INTO t\r\nVALUES (2);\r\n",
		"bad.sql":        "SELECT 1 AS a;\n\nSELECT\n  nope;\n",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRuns(t *testing.T) {
	inDataFolder(t)
	for _, c := range []struct {
		name, stdin string
		args        []string
		want        string
	}{
		{"standard input", "SELECT 1 AS a; SELECT\n2 AS b", nil, "a\n1\nb\n2\n"},
		{"scripts in order", "INSERT INTO t VALUES (4)",
			[]string{"-e", "CREATE TABLE t AS SELECT 1 AS x", "-f", "good.sql", "-f", "-", "-e", "SELECT sum(x) AS s FROM t"}, "s\n7\n"},
		{"quit", "", []string{"-e", ".quit", "-e", "SELECT 1"}, ""},
		{"path as a table", "SELECT sum(n) AS s FROM 'data/trips.parquet'", nil, "s\n45\n"},
		{"folder", "SHOW TABLES; SELECT count(*) AS c FROM stops", []string{"--data", "data"}, "Tables_in_main\nstops\ntrips\nc\n5\n"},
		{"file", "SELECT max(n) AS m FROM trips", []string{"--data", "data/trips.parquet"}, "m\n9\n"},
		{"named glob", "SELECT min(n) AS m FROM late", []string{"--data", "late=data/stops/b*.parquet"}, "m\n2\n"},
		{"TPC-H", "SELECT count(*) AS c FROM orders", []string{"--tpch", "0.01"}, "c\n15000\n"},
		{"settings", "SELECT count(*) AS c FROM 'data/stops'",
			[]string{"--threads", "3", "--executors", "2", "--cache", "off", "--memory-limit", "1GB"}, "c\n5\n"},
	} {
		out, errOut, status := volleyCommand(t, c.stdin, append(c.args, "--format", "csv")...)
		if out != c.want || errOut != "" || status != 0 {
			t.Errorf("%s: got %q, errors %q and status %d; want %q", c.name, out, errOut, status, c.want)
		}
	}
}

func TestFailures(t *testing.T) {
	inDataFolder(t)
	for args, want := range map[string]string{
		"-f bad.sql":                "bad.sql: line 4, column 3",
		"-f absent.sql":             "absent.sql",
		"--data absent":             "--data absent",
		"--data data/*.parquet":     "needs a name",
		"--data data --data data":   "already exists",
		"--format xml":              "table, csv, tsv",
		"--memory-limit lots":       "not a size",
		"--threads 0":               "whole number",
		"--tpch big":                "scale factor",
		"--tpch -1":                 "scale factor",
		"--unheard-of":              "--help",
		"data":                      "use --data",
		"bench":                     "bench tpch",
		"bench tpch --queries 23":   "23",
		"bench tpch --sf 1 surplus": "surplus",
	} {
		_, errOut, status := volleyCommand(t, "", strings.Fields(args)...)
		if status != 1 || !strings.HasPrefix(errOut, "Error: ") || !strings.Contains(errOut, want) {
			t.Errorf("volley %s: got status %d and %q; want an error with %q", args, status, errOut, want)
		}
	}
}

func TestBench(t *testing.T) {
	out, errOut, status := volleyCommand(t, "", "bench", "tpch", "--sf", "0.01", "--queries", "1,6", "--runs", "1", "--threads", "2")
	for _, want := range []string{"Q1 ", "Q6 ", "Geometric mean", "not official"} {
		if status != 0 || !strings.Contains(out, want) {
			t.Fatalf("got status %d and no %q in:\n%s%s", status, want, out, errOut)
		}
	}
}
