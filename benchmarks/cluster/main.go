// Command cluster times TPC-H from Parquet files, with the cache off: embedded,
// on executor processes of one core each, and optionally on Spark. The engines
// take turns at each query, and have to return the same number of rows.
package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/benchmarks/tpch"
	"github.com/volleysql/volley/cluster"
)

var (
	folder = flag.String("dir", "", "the `folder` of TABLE.parquet files, as benchmarks/compare --generate writes them")
	scale  = flag.Float64("sf", 1, "their scale `factor`")
	cores  = flag.Int("cores", 2, "threads, executor processes and Spark's cores")
	runs   = flag.Int("runs", 3, "timed runs of each query, after all have run once")
	python = flag.String("spark", "", "also time Spark, through this Python `program`, which has pyspark")
)

type engine struct {
	name  string
	run   func(query string) (rows int, err error)
	close func() error
}

func main() {
	if cluster.IsChild() {
		runtime.GOMAXPROCS(2) // one for the task and one for the network, as in `volley executor`
		log.Fatal(cluster.RunExecutor(context.Background(), cluster.ExecutorConfig{Slots: 1}))
	}
	flag.Parse()
	if err := compare(); err != nil {
		log.Fatal(err)
	}
}

func compare() error {
	if *folder == "" || *runs < 1 || *cores < 1 {
		return errors.New("give --dir, and at least one run and one core")
	}
	queries, err := tpch.Queries(*scale, 0)
	if err != nil {
		return err
	}
	starts := []func() (*engine, error){func() (*engine, error) { return startVolley("Embedded", nil) }, startProcesses}
	if *python != "" {
		starts = append(starts, func() (*engine, error) { return startSpark(*python, *folder, *cores) })
	}
	var engines []*engine
	for _, start := range starts {
		e, err := start()
		if err != nil {
			return err
		}
		defer func() { _ = e.close() }()
		engines = append(engines, e)
	}
	for _, query := range queries {
		if _, err := race(engines, query, 1); err != nil {
			return err
		}
	}
	return printTimes(engines, queries)
}

func startProcesses() (*engine, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	driver, err := cluster.Listen(cluster.Config{Token: rand.Text(), OnStart: func(d *cluster.Driver) (err error) {
		for i := 0; i < *cores && err == nil; i++ {
			err = d.Spawn(context.Background(), exec.Command(program))
		}
		return err
	}})
	if err != nil {
		return nil, err
	}
	return startVolley("Processes", driver)
}

func startVolley(name string, on volley.Cluster) (*engine, error) {
	connector := volley.NewConnector(volley.Config{Threads: *cores, NoCache: true, Cluster: on})
	db := sql.OpenDB(connector)
	for _, table := range tpch.Tables {
		if err := connector.CreateFileTable(table.Name, filepath.Join(*folder, table.Name+".parquet")); err != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	return &engine{name: name, close: db.Close, run: func(query string) (int, error) {
		answer, _, err := measure.Query(context.Background(), db, query)
		if err != nil {
			return 0, err
		}
		return len(answer.Rows), nil
	}}, nil
}

// race returns each engine's median time in milliseconds.
func race(engines []*engine, query tpch.Query, runs int) (medians []float64, err error) {
	times, rows := make([][]time.Duration, len(engines)), make([]int, len(engines))
	for range runs {
		for i, e := range engines {
			start := time.Now()
			if rows[i], err = e.run(query.SQL); err != nil {
				return nil, fmt.Errorf("%s, %s: %w", query.Name, e.name, err)
			}
			if times[i] = append(times[i], time.Since(start)); rows[i] != rows[0] {
				return nil, fmt.Errorf("%s: %s gives %d rows, and %s %d", query.Name, e.name, rows[i], engines[0].name, rows[0])
			}
		}
	}
	for _, all := range times {
		medians = append(medians, measure.Milliseconds(measure.Median(all)))
	}
	return medians, nil
}

func printTimes(engines []*engine, queries []tpch.Query) error {
	fmt.Printf("%-6s", "ms")
	for _, e := range engines {
		fmt.Printf("%11s", e.name)
	}
	totals := make([]float64, len(engines))
	for _, query := range queries {
		medians, err := race(engines, query, *runs)
		if err != nil {
			return err
		}
		printRow(query.Name, medians)
		for i, median := range medians {
			totals[i] += median
		}
	}
	printRow("Total", totals)
	fmt.Printf("\n\nProcesses take %.2f times as long as embedded.\n", totals[1]/totals[0])
	if len(totals) > 2 {
		fmt.Printf("Spark takes %.1f times as long as processes.\n", totals[2]/totals[1])
	}
	fmt.Println(tpch.Notice)
	return nil
}

func printRow(name string, figures []float64) {
	fmt.Printf("\n%-6s", name)
	for _, figure := range figures {
		fmt.Printf("%11.1f", figure)
	}
}
