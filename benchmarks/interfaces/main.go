// Command interfaces times the same queries through each way of using Volley, and
// optionally on Spark. They take turns at each query, and have to return the same number of rows.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/benchmarks/tpch"
	"github.com/volleysql/volley/cluster"
)

func main() {
	if cluster.IsChild() {
		runtime.GOMAXPROCS(2) // one for the task and one for the network, as in `volley executor`
		log.Fatal(cluster.RunExecutor(context.Background(), cluster.ExecutorConfig{Slots: 1}))
	}
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

type options struct {
	folder, script, python string
	via                    []string
	scale                  float64
	cores, runs            int
	load                   bool
}

func parseFlags(args []string) (*options, error) {
	o := &options{}
	flags := flag.NewFlagSet("interfaces", flag.ExitOnError)
	flags.StringVar(&o.folder, "dir", "", "the `folder` of TABLE.parquet files, as benchmarks/compare --generate writes them")
	flags.StringVar(&o.script, "sql", "", "a `file` of entries, such as benchmarks/compare/wide.sql (default TPC-H)")
	flags.Float64Var(&o.scale, "sf", 1, "TPC-H's scale `factor`")
	flags.BoolVar(&o.load, "load", false, "load the tables, instead of reading the files with the cache off")
	flags.IntVar(&o.cores, "cores", runtime.GOMAXPROCS(0), "threads, executor processes and Spark's cores")
	flags.IntVar(&o.runs, "runs", 3, "timed runs of each query, after all have run once")
	via := flags.String("via", "shell,mysql,flight,processes", "the `list` to compare with the driver: shell, mysql, flight, processes, one-thread or spark")
	flags.StringVar(&o.python, "python", "python3", "the `program` that has pyspark")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if o.via = strings.Split("driver,"+*via, ","); o.folder == "" || o.runs < 1 || o.cores < 1 {
		return nil, errors.New("give --dir, and at least one run and one core")
	}
	return o, nil
}

func (o *options) entries() (entries []measure.Entry, err error) {
	if o.script != "" {
		script, err := os.ReadFile(o.script)
		if entries = measure.Entries(string(script)); err == nil && entries == nil {
			err = fmt.Errorf("%s has no line such as \"-- name\" to begin an entry", o.script)
		}
		return entries, err
	}
	queries, err := tpch.Queries(o.scale, 0)
	for _, query := range queries {
		entries = append(entries, measure.Entry{Name: query.Name, SQL: query.SQL})
	}
	return entries, err
}

func run(ctx context.Context, args []string, out io.Writer) error {
	o, err := parseFlags(args)
	if err != nil {
		return err
	}
	entries, err := o.entries()
	if err != nil {
		return err
	}
	c := &contest{options: o}
	defer c.close()
	if err := c.start(ctx); err != nil {
		return err
	}
	for _, entry := range entries {
		if _, err := c.race(entry, 1); err != nil {
			return err
		}
	}
	return c.printTimes(out, entries)
}

// race returns each engine's median time in milliseconds.
func (c *contest) race(entry measure.Entry, runs int) (medians []float64, err error) {
	times, rows, statements := make([][]time.Duration, len(c.engines)), make([]int, len(c.engines)), measure.Split(entry.SQL)
	for range runs {
		for i, run := range c.engines {
			start := time.Now()
			for _, statement := range statements {
				if rows[i], err = run(statement); err != nil {
					return nil, fmt.Errorf("%s, %s: %w", entry.Name, c.via[i], err)
				}
			}
			if times[i] = append(times[i], time.Since(start)); rows[i] != rows[0] {
				return nil, fmt.Errorf("%s: %s gives %d rows, and the driver %d", entry.Name, c.via[i], rows[i], rows[0])
			}
		}
	}
	for _, all := range times {
		medians = append(medians, measure.Milliseconds(measure.Median(all)))
	}
	return medians, nil
}

func (c *contest) printTimes(out io.Writer, entries []measure.Entry) error {
	headings, alone := slices.Clone(c.via), slices.Index(c.via, "one-thread")
	if alone >= 0 && c.cores > 1 {
		headings = append(headings, "serial %")
	}
	printRow(out, "Milliseconds", "%12s", headings)
	totals, ratios := make([]float64, len(c.via)), make([][]float64, len(c.via))
	for _, entry := range entries {
		medians, err := c.race(entry, c.runs)
		if err != nil {
			return err
		}
		for i, median := range medians {
			totals[i], ratios[i] = totals[i]+median, append(ratios[i], median/medians[0])
		}
		if cores := float64(c.cores); len(headings) > len(medians) { // by Amdahl's law
			medians = append(medians, 100*(cores*medians[0]/medians[alone]-1)/(cores-1))
		}
		printRow(out, entry.Name, "%12.2f", medians)
	}
	printRow(out, "Total", "%12.2f", totals)
	means := make([]float64, len(ratios))
	for i := range ratios {
		means[i] = measure.GeometricMean(ratios[i])
	}
	if printRow(out, "Mean ratio to driver", "%12.2f", means); c.script == "" {
		fmt.Fprintln(out, tpch.Notice)
	}
	return nil
}

func printRow[T string | float64](out io.Writer, name, format string, cells []T) {
	fmt.Fprintf(out, "%-22s", name)
	for _, cell := range cells {
		fmt.Fprintf(out, format, cell)
	}
	fmt.Fprintln(out)
}
