package tpch

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"time"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/vector"
)

// Notice goes with every timing that is shown.
const Notice = "Derived from TPC-H. These are not official TPC results, and are not comparable to them."

// Load generates the eight tables at scale factor sf in the connector's database.
func Load(ctx context.Context, connector *volley.Connector, sf float64) error {
	g, err := NewGenerator(sf)
	if err != nil {
		return err
	}
	for _, table := range Tables {
		produce := func(part int, add func(*vector.Batch) error) error { return g.Generate(table, part, add) }
		if err := connector.CreateTable(ctx, table.Name, table.Schema, g.Parts(table), produce); err != nil {
			return fmt.Errorf("generating %s: %w", table.Name, err)
		}
	}
	return nil
}

// Options says what [Run] runs.
type Options struct {
	SF      float64
	Queries []int  // all of them if empty
	Seed    uint64 // of the query parameters, as for [Queries]
	Runs    int    // timed runs of each query, after one to warm up
}

// Run loads the tables into a new database, runs the queries through
// database/sql, and writes their median times to out.
func Run(ctx context.Context, config volley.Config, options Options, out io.Writer) error {
	if options.Runs < 1 {
		return fmt.Errorf("each query needs at least 1 run, not %d", options.Runs)
	}
	queries, err := Queries(options.SF, options.Seed, options.Queries...)
	if err != nil {
		return err
	}
	connector := volley.NewConnector(config)
	db := sql.OpenDB(connector)
	defer db.Close()
	start := time.Now()
	if err := Load(ctx, connector, options.SF); err != nil {
		return err
	}
	fmt.Fprintf(out, "Generated scale factor %g in %.2f s\n\n", options.SF, time.Since(start).Seconds())
	fmt.Fprintf(out, "%-14s%12s%12s\n", "Query", "ms", "Rows")
	var medians []float64
	for _, q := range queries {
		median, rows, err := timeQuery(ctx, db, q, options.Runs)
		if err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
		medians = append(medians, median)
		fmt.Fprintf(out, "%-14s%12.2f%12d\n", q.Name, median, rows)
	}
	fmt.Fprintf(out, "%-14s%12.2f\n", "Geometric mean", measure.GeometricMean(medians))
	_, err = fmt.Fprintf(out, "\nEach time is the median of %d warm runs.\n%s\n", options.Runs, Notice)
	return err
}

func timeQuery(ctx context.Context, db *sql.DB, q Query, runs int) (milliseconds float64, rows int, err error) {
	times := make([]time.Duration, 1+runs)
	for i := range times {
		var answer *measure.Answer
		if answer, times[i], err = measure.Query(ctx, db, q.SQL); err != nil {
			return 0, 0, err
		}
		rows = len(answer.Rows)
	}
	return measure.Milliseconds(measure.Median(times[1:])), rows, nil
}
