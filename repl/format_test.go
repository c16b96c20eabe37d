package repl

import (
	"bufio"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
)

func TestFormats(t *testing.T) {
	const query = "SELECT * FROM (VALUES (1.50, '<b>|\t'), (NULL, '=A1')) t (n, s)"
	for format, want := range map[Format]string{
		"tsv":         "n\ts\n1.50\t\"<b>|\t\"\n\t=A1\n",
		"json":        "[\n{\"n\":1.50,\"s\":\"<b>|\\t\"},\n{\"n\":null,\"s\":\"=A1\"}\n]\n",
		"jsonl":       "{\"n\":1.50,\"s\":\"<b>|\\t\"}\n{\"n\":null,\"s\":\"=A1\"}\n",
		"spreadsheet": "\uFEFFn,s\n1.50,\"<b>|\t\"\n,'=A1\n",
		Markdown:      "| n | s |\n| ---: | --- |\n| 1.50 | \\<b\\>\\|\\\\t |\n| NULL | =A1 |\n",
		Vertical:      "── row 1 ──\nn: 1.50\ns: <b>|\\t\n── row 2 ──\nn: NULL\ns: =A1\n2 rows\n",
	} {
		if got, err := runScript(t, format, query); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", format, got, err, want)
		}
	}
}

func TestTableFitsTheScreen(t *testing.T) {
	var out strings.Builder
	shell := New(connect(t), Options{Out: &out, Err: &out, Format: Table})
	shell.out = output{Writer: bufio.NewWriter(&out), terminal: true}
	columns := strings.Repeat(", repeat('日本', 30)", 9)
	if err := shell.RunScript(t.Context(), strings.NewReader(".maxrows 4\nSELECT i * 1000000007"+columns+" FROM generate_series(1, 5000) g (i)")); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	for _, line := range lines[:len(lines)-1] {
		if width := text.StringWidthWithoutEscSequences(line); width > usualWidth {
			t.Errorf("a line is %d wide: %s", width, line)
		}
	}
	for _, want := range []string{" 1000000007 ", " 2000000014 ", "⋮", "4999000034993", "5000000035000", "5000 rows (4 shown", "of 10 columns shown"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in\n%s", want, &out)
		}
	}
}

func TestCommands(t *testing.T) {
	for script, want := range map[string]string{
		"SELECT 1 AS a; SELECT '\\G' AS b\\G\n": "a\n1\n── row 1 ──\nb: \\G\n1 row\n",
		".format jsonl\nSELECT 1 AS a":          "{\"a\":1}\n",
		".help ucase":                           "upper(text)\n",
		".help median":                          "median(x)\n",
		"SELECT * FROM (VALUES ('up', 2), ('down', -1), ('none', NULL)) t;\n.chart": "up      2 " + strings.Repeat(" ", 23) + strings.Repeat("█", 46) +
			"\ndown   -1 " + strings.Repeat("█", 23) + "\nnone NULL\n",
		"SELECT i, i * i FROM range(9) g (i);\n.chart line": "64 │",
	} {
		if got, err := runScript(t, "csv", script); !strings.Contains(got, want) || err != nil {
			t.Errorf("%q gave %q, %v; want %q in it", script, got, err, want)
		}
	}
	for script, want := range map[string]string{".help uper": `did you mean "upper"`, ".chart": "none with rows", ".read": "usage", ".maxrows x": "usage"} {
		if _, err := runScript(t, "csv", script); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want an error with %q", script, err, want)
		}
	}
}

func TestScriptsAndOutputFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, script := range map[string]string{"inner script.sql": "SELECT :who AS w, :n + 1 AS n LIMIT :n;", "loop.sql": ".read loop.sql"} {
		if err := os.WriteFile(name, []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	shell := New(connect(t), Options{Out: &out, Format: "csv", Params: []sql.NamedArg{sql.Named("who", "O'Neil"), sql.Named("n", "1")}})
	err := shell.RunScript(t.Context(), strings.NewReader(".output out.csv\n.read 'inner script.sql'\n.output\nSELECT 2 AS b;"))
	if saved, _ := os.ReadFile(filepath.Join(".", "out.csv")); err != nil || string(saved) != "w,n\nO'Neil,2\n" || out.String() != "b\n2\n" {
		t.Errorf("the file holds %q, and the screen %q (%v)", saved, &out, err)
	}
	for script, want := range map[string]string{".output loop.sql": "exists", ".read loop.sql": "20 deep"} {
		if err := shell.RunScript(t.Context(), strings.NewReader(script)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want an error with %q", script, err, want)
		}
	}
}
