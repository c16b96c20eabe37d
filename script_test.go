package volley

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/volleysql/volley/planner"
	"github.com/volleysql/volley/scheduler"
)

func tuned(tuning planner.Tuning) Config { return Config{variation: variation{tuning: tuning}} }

var wire = scheduler.LocalConfig{Wire: true}

var configurations = map[string]Config{
	"default":             {},
	"wire":                {variation: variation{backend: wire}},
	"three_executors":     {Executors: 3},
	"partitioned":         tuned(planner.Tuning{Join: planner.JoinPartitioned}),
	"build_left":          tuned(planner.Tuning{Build: planner.BuildLeft}),
	"build_right":         tuned(planner.Tuning{Build: planner.BuildRight}),
	"many_partitions":     tuned(planner.Tuning{Partitions: 7}),
	"little_memory":       {MemoryLimit: 32 << 20},
	"no_filters":          tuned(planner.Tuning{NoRuntimeFilters: true}),
	"scattered_broadcast": scattered(planner.JoinBroadcast),
	"scattered_shuffled":  scattered(planner.JoinPartitioned),
}

// scattered is the nearest that one process comes to a cluster.
func scattered(join planner.JoinStrategy) Config {
	return Config{Executors: 3, variation: variation{backend: wire, tuning: planner.Tuning{Join: join, Build: planner.BuildLeft, Partitions: 5}}}
}

// TestScripts replays testdata/queries, whose format testdata/README.md gives.
func TestScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/queries/*.sql")
	if err != nil || len(paths) == 0 {
		t.Fatal("no scripts:", err)
	}
	for name, config := range configurations {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Scripts only read the tables that they ask for, so they share them.
			shared := map[string]*testDB{}
			for _, path := range paths {
				records := readRecords(t, path)
				_, tables, _ := strings.Cut(records[0].text, "-- tables: ")
				db := shared[tables]
				if db == nil || tables == "" {
					db = open(t, config)
					shared[tables] = db
				}
				t.Run(strings.TrimSuffix(filepath.Base(path), ".sql"), func(t *testing.T) {
					db.loadOnce(t, strings.Fields(tables))
					for _, r := range records {
						r.check(t, db)
					}
				})
			}
		})
	}
}

func (db *testDB) loadOnce(t *testing.T, tables []string) {
	if names, _ := db.rows("SHOW TABLES"); len(names) > 0 {
		return
	}
	for _, name := range tables {
		for _, r := range readRecords(t, filepath.Join("testdata", "tables", name+".sql")) {
			r.check(t, db)
		}
	}
}

type record struct {
	place, text string
	// mode is what follows the dashes, if the record has any.
	mode      string
	hasDashes bool
	want      []string
}

func readRecords(t *testing.T, path string) (records []record) {
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	line := 1
	for block := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(string(contents), "\r\n", "\n")), "\n\n") {
		text, answer, hasDashes := strings.Cut(block, "\n----")
		lines := strings.Split(answer, "\n")
		records = append(records, record{path + ":" + strconv.Itoa(line), text, strings.TrimSpace(lines[0]), hasDashes, lines[1:]})
		line += strings.Count(block, "\n") + 2
	}
	return records
}

func (r record) check(t *testing.T, db *testDB) {
	got, err := db.rows(r.text)
	switch {
	case r.mode == "error":
		if err == nil || !strings.Contains(strings.SplitN(err.Error(), "\n", 2)[0], r.want[0]) {
			t.Errorf("%s: %s\n got %q, %v\nwant an error with %q", r.place, r.text, got, err, r.want[0])
		}
	case err != nil && !r.hasDashes:
		t.Fatalf("%s: %s\n%v", r.place, r.text, err)
	case err != nil:
		t.Errorf("%s: %s\n%v", r.place, r.text, err)
	case !sameRows(got, r.want, r.mode == "ordered"):
		t.Errorf("%s: %s\n got %.40q\nwant %q", r.place, r.text, got[:min(len(got), 50)], r.want)
	}
}

func sameRows(got, want []string, ordered bool) bool {
	if ordered {
		return slices.EqualFunc(got, want, sameRow)
	}
	unmatched := slices.Clone(want)
	for _, row := range got {
		at := slices.IndexFunc(unmatched, func(other string) bool { return sameRow(row, other) })
		if at < 0 {
			return false
		}
		unmatched = slices.Delete(unmatched, at, at+1)
	}
	return len(unmatched) == 0
}

func sameRow(got, want string) bool {
	return slices.EqualFunc(strings.Split(got, "|"), strings.Split(want, "|"), func(got, want string) bool {
		number, isInexact := strings.CutPrefix(got, inexact)
		if !isInexact {
			return got == want
		}
		x, _ := strconv.ParseFloat(number, 64)
		y, err := strconv.ParseFloat(want, 64)
		return err == nil && math.Abs(x-y) <= 1e-9*math.Abs(y)
	})
}
