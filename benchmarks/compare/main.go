// Command compare runs TPC-H, TPC-DS or H2O queries on Volley and on DuckDB, in turn, on the
// same data and cores. It checks that the answers agree, and prints the times:
//
//	go run -C benchmarks/compare . --sf 1
//
// It is a module of its own because DuckDB needs cgo.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/benchmarks/tpch"
)

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // so that a second interrupt ends the process at once
	if err := run(ctx, os.Args[1:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

type options struct {
	data                          dataset
	numbers                       []int
	seed                          uint64
	chart, label                  string
	script, only, profile         string
	volleyMemory, duckDBMemory    string
	runs, threads, executors      int
	timeout                       time.Duration
	parquet, noCache, narrow      bool
	cpu, check, explain, generate bool
	cold                          bool
}

func parseFlags(args []string) (*options, error) {
	o := &options{}
	flags := flag.NewFlagSet("compare", flag.ExitOnError)
	flags.StringVar(&o.data.suite, "suite", "tpch", "the `benchmark`: tpch, tpcds, h2o, wide or large")
	flags.IntVar(&o.data.groups, "groups", 100, "values of H2O's small keys")
	flags.IntVar(&o.data.nulls, "nulls", 0, "`percentage` of H2O's values that are NULL")
	flags.BoolVar(&o.cpu, "cpu", false, "measure processor time, which other programs disturb less than elapsed time")
	flags.Float64Var(&o.data.sf, "sf", 1, "scale `factor`")
	flags.StringVar(&o.data.root, "dir", "", "`folder` that keeps the Parquet files (default volley in the user's cache folder)")
	flags.BoolVar(&o.data.shuffled, "shuffle", false, "put the rows of every table in random order")
	flags.BoolVar(&o.data.sparse, "sparse", false, "spread every key over 63 bits")
	flags.BoolVar(&o.data.textKeys, "text-keys", false, "spell every key as 16 hexadecimal digits")
	flags.BoolVar(&o.data.skewed, "skew", false, "draw H2O's keys unevenly, so that a few hold most rows")
	flags.BoolVar(&o.generate, "generate", false, "write the Parquet files and stop")
	flags.Func("queries", "query `numbers`, such as 1,6 (default all); implies --narrow", o.setNumbers)
	flags.BoolVar(&o.narrow, "narrow", false, "load only the columns that the queries name")
	flags.Uint64Var(&o.seed, "seed", 0, "seed of the query parameters; 0 is the validation set")
	flags.StringVar(&o.script, "sql", "", "run the queries in this `file`, separated by semicolons, instead")
	flags.IntVar(&o.runs, "runs", 5, "timed runs of each query, after one to warm up")
	flags.BoolVar(&o.cold, "cold", false, "leave out the run that warms up")
	flags.StringVar(&o.chart, "chart", "", "draw the geometric mean as a bar of the SVG in this `file`")
	flags.StringVar(&o.label, "label", "", "the `text` beside that bar")
	flags.BoolVar(&o.check, "check", false, "check the answers and time nothing")
	flags.DurationVar(&o.timeout, "timeout", 5*time.Minute, "limit on one run of a query")
	flags.IntVar(&o.threads, "threads", runtime.GOMAXPROCS(0), "threads of each engine")
	flags.IntVar(&o.executors, "executors", 1, "Volley's executors")
	flags.BoolVar(&o.parquet, "parquet", false, "query the files through views instead of loading them")
	cache := flags.String("cache", "on", "whether the engines may cache what they read from files: on or off")
	flags.StringVar(&o.volleyMemory, "volley-memory", "", "Volley's memory limit, as a `size` such as 8GB (default a share of the machine)")
	flags.StringVar(&o.duckDBMemory, "duckdb-memory", "", "DuckDB's memory limit, as a `size`")
	flags.StringVar(&o.only, "only", "", "run one `engine`, volley or duckdb, and check nothing")
	flags.StringVar(&o.profile, "cpuprofile", "", "write a profile of the timed runs to this `file`; implies --only volley")
	flags.BoolVar(&o.explain, "explain", false, "print Volley's EXPLAIN ANALYZE of each query")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	o.noCache = *cache == "off"
	if o.profile != "" && o.only == "" {
		o.only = "volley"
	}
	switch {
	case flags.NArg() > 0:
		return nil, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case suites[o.data.suite].queries == nil:
		return nil, errors.New("--suite is tpch, tpcds, h2o, wide or large")
	case o.data.suite != "tpch" && (o.data.rearranged() || o.seed != 0):
		return nil, errors.New("--shuffle, --sparse, --text-keys and --seed apply only to tpch")
	case o.data.suite != "h2o" && (o.data.groups != 100 || o.data.nulls != 0 || o.data.skewed):
		return nil, errors.New("--groups, --nulls and --skew apply only to h2o")
	case o.data.groups < 1 || o.data.nulls < 0 || o.data.nulls > 100:
		return nil, errors.New("--groups is at least 1, and --nulls from 0 to 100")
	case *cache != "on" && *cache != "off":
		return nil, errors.New("--cache is on or off")
	case o.only != "" && o.only != "volley" && o.only != "duckdb":
		return nil, errors.New("--only is volley or duckdb")
	case min(o.runs, o.threads, o.executors) < 1:
		return nil, errors.New("--runs, --threads and --executors are at least 1")
	case o.profile != "" && o.only != "volley":
		return nil, errors.New("--cpuprofile needs Volley")
	case o.explain && o.only == "duckdb":
		return nil, errors.New("--explain needs Volley")
	case o.check && o.only != "":
		return nil, errors.New("--check needs both engines")
	case o.check && o.cold:
		return nil, errors.New("--cold does not apply to --check")
	case o.chart != "" && (o.label == "" || o.only != "" || o.check):
		return nil, errors.New("--chart needs --label, and the times of both engines")
	case o.script != "" && (o.numbers != nil || o.seed != 0):
		return nil, errors.New("--queries and --seed do not apply to --sql")
	}
	if o.data.root == "" {
		cacheFolder, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("give --dir: %w", err)
		}
		o.data.root = filepath.Join(cacheFolder, "volley")
	}
	if o.data.suite == "wide" && o.data.sf > 0 {
		return o, nil
	}
	return o, tpch.CheckScale(o.data.sf)
}

func (o *options) setNumbers(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(item))
		if err != nil {
			return fmt.Errorf("%q is not a query number", item)
		}
		o.numbers = append(o.numbers, n)
	}
	return nil
}

func (o *options) queries(ctx context.Context) ([]tpch.Query, error) {
	if o.script == "" {
		return suites[o.data.suite].queries(ctx, o)
	}
	script, err := os.ReadFile(o.script)
	if err != nil {
		return nil, err
	}
	var queries []tpch.Query
	for i, statement := range measure.Split(strings.TrimPrefix(string(script), "\ufeff")) {
		queries = append(queries, tpch.Query{Name: "#" + strconv.Itoa(i+1), SQL: statement})
	}
	if queries == nil {
		return nil, fmt.Errorf("%s holds no query", o.script)
	}
	return queries, nil
}

func run(ctx context.Context, args []string, out io.Writer) error {
	o, err := parseFlags(args)
	if err != nil {
		return err
	}
	queries, err := o.queries(ctx)
	if err != nil {
		return err
	}
	if err := o.data.ensure(ctx); err != nil {
		return err
	}
	fmt.Fprintf(out, "Data: %s\n", o.data.folder())
	if o.generate {
		return nil
	}
	tables, err := o.data.tables(ctx)
	if err != nil {
		return err
	}
	narrow := (o.narrow || o.numbers != nil) && strings.HasPrefix(o.data.suite, "tpc") // the others use *
	c := &contest{options: o, out: out, tables: neededTables(tables, queries, narrow), allTables: len(tables)}
	defer c.close()
	if err := c.open(ctx); err != nil {
		return err
	}
	return c.run(ctx, queries)
}
