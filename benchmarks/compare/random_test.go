package main

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/benchmarks/randomsql"
)

var (
	randomQueries = flag.Int("random", 1000, "how many random queries to compare")
	firstSeed     = flag.Uint64("first-seed", 1, "the seed of the first hundred random queries")
)

// TestRandomQueries gives each hundred queries a seed, and tables, of their own.
func TestRandomQueries(t *testing.T) {
	var counts tally
	for seed := *firstSeed; counts.agreed+counts.differed < *randomQueries; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { counts.compare(t, randomsql.New(seed)) })
		if t.Failed() && counts.agreed == 0 {
			break
		}
	}
	t.Logf("%d answers agreed, of which %d had rows and %d needed DuckDB's optimizer off; %d differed; DuckDB could not run %d more",
		counts.agreed, counts.withRows, counts.unoptimized, counts.differed, counts.refused)
}

type tally struct{ agreed, withRows, unoptimized, differed, refused int }

func (c *tally) compare(t *testing.T, g *randomsql.Generator) {
	tables := g.Tables()
	volley, err := sql.Open("volley", "")
	check(t, err)
	defer volley.Close()
	check(t, execAll(t.Context(), volley, tables...))
	setUp := append([]string{"SET GLOBAL threads = 1", "SET GLOBAL default_null_order = 'nulls_first_on_asc_last_on_desc'"}, tables...)
	duckDB := openDuckDB(t, setUp...)
	for range 100 {
		query := g.Query()
		want, err := answerSoon(t, duckDB, query)
		if err != nil {
			t.Logf("DuckDB: %.100s", strings.SplitN(err.Error(), "\n", 2)[0])
			c.refused++
			if execAll(t.Context(), duckDB, "SELECT 1") != nil { // an internal error can leave it unusable
				duckDB = openDuckDB(t, setUp...)
			}
			continue
		}
		got, err := answerSoon(t, volley, query)
		if err == nil {
			err = measure.AgreeExactly(query, got, want)
		}
		if err != nil && got != nil {
			// Where DuckDB disagrees with itself, its optimizer is at fault.
			plain, failure := answerSoon(t, openDuckDB(t, append(setUp, "PRAGMA disable_optimizer")...), query)
			if failure == nil && measure.AgreeExactly(query, got, plain) == nil {
				c.unoptimized, err = c.unoptimized+1, nil
			}
		}
		if err != nil {
			c.differed++
			t.Errorf("%s\n%.600s", query, err)
			continue
		}
		c.agreed, c.withRows = c.agreed+1, c.withRows+min(len(got.Rows), 1)
	}
}

func answerSoon(t *testing.T, db *sql.DB, query string) (*measure.Answer, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	answer, _, err := measure.Query(ctx, db, query)
	return answer, err
}
