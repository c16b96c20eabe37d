package sql_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
)

var splices = flag.Int("splices", 10_000, "how many spliced statements to try")

func nested(before, core, after string, depth int) string {
	return strings.Repeat(before, depth) + core + strings.Repeat(after, depth)
}

// series repeats a format, which may use the count as %[1]d and the one before it as %[2]d.
func series(format string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i+1, i)
	}
	return out.String()
}

func TestRunawayStatementsAreRefused(t *testing.T) {
	db := sampleDatabase(t)
	for name, statement := range map[string]string{
		"parentheses":     "SELECT " + nested("(", "1", ")", 100_000),
		"CASE":            "SELECT " + nested("CASE WHEN true THEN ", "1", " END", 1000),
		"signs":           "SELECT " + nested("- ", "1", "", 600_000),
		"sums":            "SELECT 1" + strings.Repeat("+x", 5000) + " FROM a",
		"casts":           "SELECT 1" + strings.Repeat("::INT", 5000),
		"JOIN":            "SELECT 1 FROM a" + strings.Repeat(" JOIN b", 100_000),
		"commas":          "SELECT 1 FROM a" + series(", c t%[1]d", 5000),
		"subqueries":      "SELECT 1" + strings.Repeat(", (SELECT 1)", 5000),
		"set operations":  "SELECT 1" + strings.Repeat(" EXCEPT SELECT 1", 5000),
		"row comparisons": "SELECT (1" + strings.Repeat(", 1", 5000) + ") < (1" + strings.Repeat(", 1", 5000) + ")",
		"doubling CTEs":   "WITH w0 AS (SELECT 1)" + series(", w%[1]d AS (SELECT 1 FROM w%[2]d p, w%[2]d q)", 60) + " SELECT * FROM w60",
		"doubling WITH":   nested("SELECT 1 UNION (WITH w AS (", "SELECT 1", ") SELECT 1)", 60),
		"doubling stars":  nested("SELECT *, * FROM (", "SELECT 1", ")", 60),
		"doubling alias":  "SELECT x AS v0" + series(", v%[2]d + v%[2]d AS v%[1]d", 60) + " FROM a",
		"doubling nullif": "SELECT " + nested("nullif(", "x", ", 1)", 60) + " FROM a",
		"doubling IN":     "SELECT " + nested("(", "x", " IN (k, x))", 60) + " FROM a",
		"doubling lists":  "SELECT " + nested("(", "x", " IN (1, 1.5, 1e300))", 60) + " FROM a",
	} {
		if _, err := db.bind(statement); !sqlerr.Has(err, sqlerr.TooLong) {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}

func TestLongStatementsBind(t *testing.T) {
	db := sampleDatabase(t)
	for name, statement := range map[string]string{
		"OR":          "SELECT 1 FROM a WHERE x = 0" + series(" OR x = %[1]d", 10_000),
		"IN":          "SELECT 1 FROM a WHERE x IN (0" + series(", -%[1]d", 10_000) + ")",
		"INSERT":      "INSERT INTO c VALUES (0, 0)" + series(", (%[1]d, %[2]d)", 10_000),
		"nested WITH": nested("SELECT 1::INT UNION (WITH w AS (", "SELECT 1", ") SELECT * FROM w)", 12),
		"UNION ALL":   "SELECT 0" + series(" UNION ALL SELECT %[1]d", 5000),
		"aggregates":  nested("SELECT sum(x + x) AS x FROM (", "SELECT 1 AS x", ")", 100),
		"volatile":    "SELECT x AS v0" + series(", v%[2]d + v%[2]d + rand() AS v%[1]d", 100) + " FROM a",
	} {
		if _, err := db.bind(statement); err != nil {
			t.Errorf("%s: %.200v", name, err)
		}
	}
}

// checkAnyText requires a sound plan, or an error that is placed and shows nothing of the lowering.
func checkAnyText(t *testing.T, db *database, text string) {
	statement, err := sql.Parse(text)
	var command sql.Command
	if err == nil {
		command, err = sql.Bind(statement, db, slices.Repeat([]*expr.Expr{number(1)}, statement.NumParams()), testSettings)
	}
	if err != nil {
		if mistake, ok := errors.AsType[*sqlerr.Error](err); !ok || mistake.Line == 0 || hasMarker(mistake.Message) && !hasMarker(text) {
			t.Errorf("%q gave %q", text, err)
		}
		return
	}
	var query *plan.Query
	switch command := command.(type) {
	case *sql.Select:
		query = command.Query
	case *sql.Insert:
		query = command.Query
	case *sql.CreateTable:
		query = command.Query
	}
	if query == nil {
		return
	}
	if err := checkQuery(query); err != nil || slices.ContainsFunc(query.Names, hasMarker) && !hasMarker(text) {
		t.Errorf("%q has the columns %q: %v", text, query.Names, err)
	}
}

func hasMarker(text string) bool {
	return strings.Contains(text, "\x01") || strings.Contains(text, `\x01`)
}

func sampleStatements(t testing.TB) (statements []string) {
	files := readCases(t, "testdata/*/*.txt")
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for _, c := range files[path] {
			for _, piece := range sql.Split(c.sql) {
				statements = append(statements, piece.Text)
			}
		}
	}
	return statements
}

// TestSplicedStatements swaps runs of tokens between the samples.
func TestSplicedStatements(t *testing.T) {
	var samples [][]string
	for _, text := range sampleStatements(t) {
		var tokens []string
		for tok := token.Next(text, 0); tok.Kind != token.End; tok = token.Next(text, tok.End) {
			tokens = append(tokens, text[tok.Start:tok.End])
		}
		samples = append(samples, tokens)
	}
	db, random := sampleDatabase(t), rand.New(rand.NewPCG(1, 2))
	pick := func() (tokens []string, from, to int) {
		tokens = samples[random.IntN(len(samples))]
		from = random.IntN(len(tokens) + 1)
		return tokens, from, min(len(tokens), from+random.IntN(1+random.IntN(8)))
	}
	for range *splices {
		host, cut, resume := pick()
		donor, from, to := pick()
		text := strings.Join(slices.Concat(host[:cut], donor[from:to], host[resume:]), " ")
		func() {
			defer func() {
				if cause := recover(); cause != nil {
					t.Errorf("%q panics: %v", text, cause)
				}
			}()
			checkAnyText(t, db, text)
		}()
	}
}

func FuzzBind(f *testing.F) {
	db := sampleDatabase(f)
	for _, text := range sampleStatements(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkAnyText(t, db, text) })
}
