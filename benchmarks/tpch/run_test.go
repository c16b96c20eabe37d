package tpch

import (
	"database/sql"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/measure"
)

// DuckDB computed the answers in testdata from this package's tables. To write them again:
//
//	go test -C benchmarks/compare -run TestStoredAnswers -update
func TestAnswers(t *testing.T) {
	for _, executors := range []int{1, 3} {
		t.Run(fmt.Sprintf("executors=%d", executors), func(t *testing.T) {
			connector := volley.NewConnector(volley.Config{Executors: executors})
			db := sql.OpenDB(connector)
			defer db.Close()
			if err := Load(t.Context(), connector, 0.01); err != nil {
				t.Fatal(err)
			}
			for seed := range uint64(3) {
				for _, q := range must(Queries(0.01, seed)) {
					name := fmt.Sprintf("seed%d/%s", seed, q.Name)
					t.Run(name, func(t *testing.T) { checkAnswer(t, db, q, "testdata/"+name+".txt") })
				}
			}
		})
	}
}

func checkAnswer(t *testing.T, db *sql.DB, q Query, path string) {
	answer, _, err := measure.Query(t.Context(), db, q.SQL)
	if err != nil {
		t.Fatal(err)
	}
	got, want := strings.Split(answer.String(), "\n"), strings.Split(string(must(os.ReadFile(path))), "\n")
	// Both end in an empty line, so a missing or extra row shows as a difference too.
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("row %d differs:\n got %s\nwant %s\n%s", i+1, got[i], want[i], q.SQL)
		}
	}
}

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := Run(t.Context(), volley.Config{}, Options{SF: 0.01, Queries: []int{1, 6}, Runs: 1}, &out); err != nil {
		t.Fatal(err)
	}
	table := regexp.MustCompile(`Q1 +[\d.]+ +4\nQ6 +[\d.]+ +1\nGeometric mean +[\d.]+\n`)
	if !table.MatchString(out.String()) || !strings.Contains(out.String(), Notice) {
		t.Errorf("want a line for each query, their mean and the notice, got:\n%s", &out)
	}
}

func TestRunRefusesBadOptions(t *testing.T) {
	for want, options := range map[string]Options{
		"scale factor 0": {Runs: 1},
		"at least 1 run": {SF: 0.01},
		"no query 23":    {SF: 0.01, Runs: 1, Queries: []int{23}},
	} {
		if err := Run(t.Context(), volley.Config{}, options, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", options, err, want)
		}
	}
}
