package planner_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/volleysql/volley/benchmarks/measure"
)

// TestRules replays testdata/rules, whose format testdata/README.md gives.
func TestRules(t *testing.T) {
	db := open(t, measure.Split(read(t, "testdata/tables.sql"))...)
	paths, err := filepath.Glob("testdata/rules/*.sql")
	if err != nil || len(paths) == 0 {
		t.Fatal("no rules:", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			for record := range strings.SplitSeq(strings.TrimSpace(read(t, path)), "\n\n") {
				query, rest, _ := strings.Cut(record, "\n---- plan\n")
				plan, rest, _ := strings.Cut(rest, "\n---- ")
				checkPlan(t, db, query, strings.Split(plan, "\n"))
				checkOutcome(t, db, query, strings.Split(rest, "\n"))
			}
		})
	}
}

func read(t *testing.T, path string) string {
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(contents), "\r\n", "\n")
}

func checkPlan(t *testing.T, db *sql.DB, query string, expectations []string) {
	answer, _, err := measure.Query(t.Context(), db, "EXPLAIN ANALYZE\n"+query)
	if err != nil { // the query is meant to fail
		answer = ask(t, db, "EXPLAIN\n"+query)
	}
	plan := answer.String()
	for _, expectation := range expectations {
		times, text, _ := strings.Cut(expectation, " ")
		if got := strconv.Itoa(strings.Count(plan, text)); got != times {
			t.Errorf("%s\nthe plan has %q %s times, want %s:\n%s", query, text, got, times, plan)
			return
		}
	}
}

func checkOutcome(t *testing.T, db *sql.DB, query string, want []string) {
	answer, _, err := measure.Query(t.Context(), db, query)
	switch message, fails := strings.CutPrefix(want[0], "error "); {
	case fails:
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s\ngot the error %v, want %q", query, err, message)
		}
	case err != nil:
		t.Errorf("%s\n%v", query, err)
	default:
		got := strings.FieldsFunc(answer.String(), func(r rune) bool { return r == '\n' })
		if slices.Sort(got); !slices.Equal(got, want[1:]) {
			t.Errorf("%s\n got %q\nwant %q", query, got, want[1:])
		}
	}
}
