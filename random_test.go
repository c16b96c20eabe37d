package volley

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/benchmarks/randomsql"
	"github.com/volleysql/volley/planner"
)

var randomSeeds = flag.Uint64("random-seeds", 3, "how many sets of random tables to ask 40 random queries of")

// TestRandomQueries checks that every way to run a query gives the same rows.
// benchmarks/compare checks the default way against DuckDB.
func TestRandomQueries(t *testing.T) {
	ways := maps.Clone(configurations)
	delete(ways, "default")
	ways["filters_in_place"] = tuned(planner.Tuning{Skip: planner.PushFilters})
	ways["always_split"] = tuned(planner.Tuning{AlwaysSplit: true})
	ways["all_columns"] = tuned(planner.Tuning{Skip: planner.PruneColumns, Partitions: 2})
	ways["no_rewrites"] = tuned(planner.Tuning{Skip: planner.PushFilters | planner.PruneColumns | planner.SplitAggregates, NoRuntimeFilters: true})
	for seed := range *randomSeeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			g := randomsql.New(seed)
			tables := g.Tables()
			filled := func(config Config) *testDB {
				db := open(t, config)
				for _, statement := range tables {
					db.do(statement)
				}
				return db
			}
			usual, others := filled(Config{}), map[string]*testDB{}
			for name, config := range ways {
				others[name] = filled(config)
			}
			for range 40 {
				compareWays(t, g.Query(), usual, others)
			}
		})
	}
}

func compareWays(t *testing.T, query string, usual *testDB, others map[string]*testDB) {
	want, _, err := measure.Query(t.Context(), usual.DB, query)
	if err != nil {
		t.Errorf("%s\ndefault: %v", query, err)
		return
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		got, _, err := measure.Query(t.Context(), others[name].DB, query)
		if err == nil {
			err = measure.AgreeExactly(query, got, want)
		}
		if err != nil {
			t.Errorf("%s\n%s: %v", query, name, err)
			return
		}
	}
}
