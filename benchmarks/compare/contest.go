package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/pprof"
	"strings"
	"time"

	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/benchmarks/tpch"
)

// contest runs queries on one engine or both.
type contest struct {
	*options
	out            io.Writer
	volley, duckDB *engine   // nil if left out
	engines        []*engine // Volley first
	tables         []selection
	allTables      int
	spillFolder    string
	failed         []string
	speedUp        float64 // the geometric mean
}

func (c *contest) run(ctx context.Context, queries []tpch.Query) error {
	// Every query warms up before any is timed, so that one profile can cover just the timed runs.
	var sound []tpch.Query
	for _, q := range queries {
		if c.cold {
			sound = append(sound, q)
		} else if _, err := c.race(ctx, q, 1); c.passed(ctx, q, err) {
			sound = append(sound, q)
		}
	}
	if c.explain {
		for _, q := range queries {
			if err := c.printPlan(ctx, q); err != nil {
				fmt.Fprintf(c.out, "%s has no plan: %v\n", q.Name, err)
			}
		}
	}
	if !c.check && sound != nil {
		if err := c.profiled(func() { c.printTimes(ctx, sound) }); err != nil {
			return err
		}
		if err := c.warnOfSpills(ctx); err != nil {
			return err
		}
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case c.failed != nil:
		return fmt.Errorf("%d of %d queries failed: %s", len(c.failed), len(queries), strings.Join(c.failed, " "))
	case c.only == "":
		fmt.Fprintf(c.out, "All %d answers agree.\n", len(queries))
		if c.chart != "" {
			return addToChart(c.chart, bar{c.label, c.speedUp})
		}
	default:
		if peak, err := peakMemory(); err == nil {
			fmt.Fprintf(c.out, "Peak resident memory: %d MB\n", peak/1e6)
		}
	}
	return nil
}

// passed reports whether err is nil, and otherwise records the failure.
func (c *contest) passed(ctx context.Context, q tpch.Query, err error) bool {
	if err != nil && ctx.Err() == nil {
		fmt.Fprintf(c.out, "%s FAILED: %v\n", q.Name, err)
		c.failed = append(c.failed, q.Name)
	}
	return err == nil
}

// race runs a query on the engines in turn, checks their last answers against
// each other, and returns each engine's median time in milliseconds.
func (c *contest) race(ctx context.Context, q tpch.Query, runs int) ([]float64, error) {
	times := make([][]time.Duration, len(c.engines))
	answers := make([]*measure.Answer, len(c.engines))
	for run := range runs {
		for i, e := range c.engines {
			answer, elapsed, err := c.timed(ctx, e, q.SQL, run == runs-1 && c.only == "")
			if err != nil {
				return nil, fmt.Errorf("%s: %w", e.name, err)
			}
			answers[i], times[i] = answer, append(times[i], elapsed)
		}
	}
	medians := make([]float64, len(times))
	for i := range times {
		medians[i] = measure.Milliseconds(measure.Median(times[i]))
	}
	if c.only != "" {
		return medians, nil
	}
	return medians, measure.Agree(q.SQL, answers[0], answers[1], func(uncut string) (*measure.Answer, error) {
		answer, _, err := c.query(ctx, c.duckDB, uncut)
		return answer, err
	})
}

// timed runs a query as its suite says. It may leave out an answer that is not wanted.
func (c *contest) timed(ctx context.Context, e *engine, sql string, wanted bool) (*measure.Answer, time.Duration, error) {
	stores := suites[c.data.suite].stores && c.script == ""
	if stores {
		sql = "CREATE TABLE ans AS " + sql
	}
	before, _ := processorTime()
	answer, elapsed, err := c.query(ctx, e, sql)
	if c.cpu && err == nil {
		elapsed, err = processorTime()
		elapsed -= before
	}
	if stores && err == nil {
		if wanted {
			answer, err = storedAnswer(ctx, e)
		}
		err = errors.Join(err, execAll(ctx, e.db, "DROP TABLE ans"))
	}
	return answer, elapsed, err
}

func (c *contest) query(ctx context.Context, e *engine, sql string) (*measure.Answer, time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	return measure.Query(ctx, e.db, sql)
}

func (c *contest) printPlan(ctx context.Context, q tpch.Query) error {
	plan, _, err := c.query(ctx, c.volley, "EXPLAIN ANALYZE "+q.SQL)
	if err == nil {
		fmt.Fprintf(c.out, "\n%s\n%s", q.Name, plan)
	}
	return err
}

func (c *contest) printTimes(ctx context.Context, queries []tpch.Query) {
	var headings []string
	for _, e := range c.engines {
		headings = append(headings, e.name+" ms")
	}
	if c.only == "" {
		headings = append(headings, "Speed-up")
	}
	fmt.Fprintf(c.out, "\n%-22s", "Query")
	for _, heading := range headings {
		fmt.Fprintf(c.out, "%12s", heading)
	}
	fmt.Fprintln(c.out)

	columns := make([][]float64, len(headings))
	for _, q := range queries {
		figures, err := c.race(ctx, q, c.runs)
		if !c.passed(ctx, q, err) {
			continue
		}
		if c.only == "" {
			figures = append(figures, figures[1]/figures[0])
		}
		c.printRow(q.Name, figures)
		for i, figure := range figures {
			columns[i] = append(columns[i], figure)
		}
	}
	if columns[0] == nil {
		return
	}
	means, totals := make([]float64, len(columns)), make([]float64, len(columns))
	for i, column := range columns {
		means[i] = measure.GeometricMean(column)
		for _, figure := range column {
			totals[i] += figure
		}
	}
	if c.only == "" {
		totals[2], c.speedUp = totals[1]/totals[0], means[2]
	}
	c.printRow("Geometric mean", means)
	c.printRow("Total", totals)
	fmt.Fprintf(c.out, "\n%d queries, each the median of %d runs.\n%s\n", len(columns[0]), c.runs, suites[c.data.suite].notice)
}

func (c *contest) printRow(name string, figures []float64) {
	fmt.Fprintf(c.out, "%-22s", name)
	for _, figure := range figures {
		fmt.Fprintf(c.out, "%12.2f", figure)
	}
	fmt.Fprintln(c.out)
}

func (c *contest) profiled(work func()) error {
	if c.profile == "" {
		work()
		return nil
	}
	file, err := os.Create(c.profile)
	if err != nil {
		return err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		file.Close()
		return err
	}
	work()
	pprof.StopCPUProfile()
	return file.Close()
}
