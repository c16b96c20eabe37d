package repl

import (
	"database/sql"
	"errors"
	"slices"
	"strings"
	"testing"

	prompt "github.com/c-bata/go-prompt"

	_ "github.com/volleysql/volley"
)

func connect(t *testing.T) *sql.Conn {
	db, err := sql.Open("volley", "")
	if err != nil {
		t.Fatal(err)
	}
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		conn.Close()
		db.Close()
	})
	return conn
}

func runScript(t *testing.T, format Format, script string) (string, error) {
	var out strings.Builder
	err := New(connect(t), Options{Out: &out, Err: &out, Format: format}).RunScript(t.Context(), strings.NewReader(script))
	return out.String(), err
}

func TestCSV(t *testing.T) {
	for script, want := range map[string]string{
		`SELECT NULL AS a, '' AS b, 'x,"y"' AS "c,d"`:                          "a,b,\"c,d\"\n,\"\",\"x,\"\"y\"\"\"\n",
		"SELECT 'one;\n.two' AS a;":                                            "a\n\"one;\n.two\"\n",
		"SELECT 1.50 AS a, 1/4 AS b, true AS c, DATE '2024-02-29' AS d":        "a,b,c,d\n1.50,0.25,true,2024-02-29\n",
		"SELECT CAST('2024-02-29 00:00:00.25' AS DATETIME) AS a":               "a\n2024-02-29 00:00:00.25\n",
		"SELECT 1 AS a WHERE false":                                            "a\n",
		"-- a; comment\n/* b;\n*/ SELECT 1 AS a; -- c\n;;\nSELECT 2 AS b -- d": "a\n1\nb\n2\n",
		"CREATE TABLE t (x INT);\n\n.tables\n":                                 "Tables_in_main,Table_type\nt,BASE TABLE\n",
		"\xff\xfeS\x00E\x00L\x00E\x00C\x00T\x00 \x007\x00":                     "7\n7\n",
		"": "",
	} {
		if got, err := runScript(t, "csv", script); got != want || err != nil {
			t.Errorf("%q gave %q, %v; want %q", script, got, err, want)
		}
	}
}

func TestTable(t *testing.T) {
	got, err := runScript(t, Table, "SELECT * FROM (VALUES (5, '日本語'), (1000, NULL), (NULL, '\x1b[2J')) t (n, Word) ORDER BY n")
	const want = `┌──────┬─────────┐
│    n │ Word    │
├──────┼─────────┤
│ NULL │ \x1b[2J │
│    5 │ 日本語  │
│ 1000 │ NULL    │
└──────┴─────────┘
3 rows
`
	if got != want || err != nil {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
}

func TestScriptStopsAtItsFirstError(t *testing.T) {
	for script, want := range map[string]string{
		"SELECT 1 AS a;\n\nSELECT\n  nope;\nSELECT 2;": "line 4, column 3",
		"SELECT 1 AS a; SELECT nope; SELECT 2;":        "line 1, column 23",
		"SELECT 1 AS a;\nDROP TABLE t;\nSELECT 2;":     "line 2",
		"SELECT 1 AS a;\n.nope\nSELECT 2;":             "line 2: unknown command",
		"SELECT 1 AS a;\nSELECT 'open;\nSELECT 2;":     "line 2, column 8",
	} {
		if got, err := runScript(t, "csv", script); got != "a\n1\n" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %q, %v; want the first result and %q", script, got, err, want)
		}
	}
}

func TestTimerAndQuit(t *testing.T) {
	got, err := runScript(t, "csv", ".timer on\nSELECT 1;\n.timer off\nSELECT 2;\n.quit\nSELECT 'never';")
	if !errors.Is(err, ErrQuit) || strings.Count(got, "Time: ") != 1 || strings.Contains(got, "never") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCompletion(t *testing.T) {
	conn := connect(t)
	if _, err := conn.ExecContext(t.Context(), `CREATE TABLE zones (zip INT, "zone name" TEXT)`); err != nil {
		t.Fatal(err)
	}
	words := newCompleter(conn, func() string { return "" })
	words.tables.Store(&map[string][]string{"zones": {"zip", "zone name"}, "zoos": {"zebras"}})
	for typed, want := range map[string][]string{
		"SELECT t.ZI":          {"zip"},
		"SELECT zon":           {`"zone name"`, "zones"},
		"SELECT zeb":           {"zebras"},
		"FROM zones WHERE zeb": nil,
		"SELECT split_p":       {"split_part"},
		"FROM 'shell_t":        {"shell_test.go"},
		".read ../repl/chart.": {"go"},
		"SELE":                 {"SELECT"},
		"sele":                 {"select"},
		".ti":                  {"timer"},
		"SELECT 'zon":          nil,
		"SELECT ":              nil,
	} {
		line := prompt.NewBuffer()
		line.InsertText(typed, false, true)
		var got []string
		for _, suggestion := range words.complete(*line.Document()) {
			got = append(got, suggestion.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("after %q got %q, want %q", typed, got, want)
		}
	}
}
