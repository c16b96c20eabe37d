package main

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	_ "github.com/duckdb/duckdb-go/v2"

	_ "github.com/volleysql/volley"
)

type engine struct {
	name string
	db   *sql.DB
}

// Percentages of the machine's memory. DuckDB's tables in memory are the larger.
const (
	volleyShare = 40
	duckDBShare = 60
	soleShare   = 80
)

func (c *contest) memoryLimit(given string, share uint64) (string, error) {
	if given != "" {
		return given, nil
	}
	total, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	if err != nil {
		return "", fmt.Errorf("give --volley-memory and --duckdb-memory: %w", err)
	}
	if c.only != "" {
		share = soleShare
	}
	return fmt.Sprintf("%dMiB", total>>20*share/100), nil
}

// open starts the engines and gives them the tables.
func (c *contest) open(ctx context.Context) (err error) {
	if c.only != "duckdb" {
		if c.volley, err = c.openVolley(ctx); err != nil {
			return fmt.Errorf("starting Volley: %w", err)
		}
	}
	if c.only != "volley" {
		if c.duckDB, err = c.openDuckDB(ctx); err != nil {
			return fmt.Errorf("starting DuckDB: %w", err)
		}
		return execAll(ctx, c.duckDB.db, suites[c.data.suite].prelude...)
	}
	return nil
}

func (c *contest) openVolley(ctx context.Context) (*engine, error) {
	limit, err := c.memoryLimit(c.volleyMemory, volleyShare)
	if err != nil {
		return nil, err
	}
	settings := url.Values{"memory_limit": {limit}, "executors": {strconv.Itoa(c.executors)}}
	if c.noCache {
		settings.Set("cache", "off")
	}
	return c.load(ctx, "Volley", "volley", settings)
}

func (c *contest) openDuckDB(ctx context.Context) (*engine, error) {
	limit, err := c.memoryLimit(c.duckDBMemory, duckDBShare)
	if err != nil {
		return nil, err
	}
	if c.spillFolder, err = os.MkdirTemp("", "duckdb-"); err != nil {
		return nil, err
	}
	return c.load(ctx, "DuckDB", "duckdb", url.Values{
		"memory_limit":               {limit},
		"temp_directory":             {c.spillFolder},
		"default_null_order":         {"nulls_first_on_asc_last_on_desc"},
		"enable_external_file_cache": {strconv.FormatBool(!c.noCache)},
	})
}

func (c *contest) load(ctx context.Context, name, driver string, settings url.Values) (*engine, error) {
	settings.Set("threads", strconv.Itoa(c.threads))
	db, err := sql.Open(driver, "?"+settings.Encode())
	if err != nil {
		return nil, err
	}
	e := &engine{name, db}
	c.engines = append(c.engines, e)
	object, verb := "TABLE", "loaded"
	if c.parquet {
		object, verb = "VIEW", "opened"
	}
	start := time.Now()
	for _, t := range c.tables {
		statement := fmt.Sprintf("CREATE %s %s AS SELECT %s FROM %s", object, t.table, t.columns, c.data.file(t.table))
		if err := execAll(ctx, db, statement); err != nil {
			return nil, err
		}
	}
	fmt.Fprintf(c.out, "%s %s %d of %d tables in %.2f s, with %d threads and a limit of %s\n",
		name, verb, len(c.tables), c.allTables, time.Since(start).Seconds(), c.threads, settings.Get("memory_limit"))
	return e, nil
}

// warnOfSpills says so if DuckDB holds data on disk, which would flatter Volley.
func (c *contest) warnOfSpills(ctx context.Context) error {
	if c.duckDB == nil {
		return nil
	}
	var spilled int64
	const query = "SELECT sum(temporary_storage_bytes)::BIGINT FROM duckdb_memory()"
	if err := c.duckDB.db.QueryRowContext(ctx, query).Scan(&spilled); err != nil {
		return err
	}
	if spilled > 0 {
		fmt.Fprintf(c.out, "DuckDB has %d MiB on disk, so its times may be unfair: raise --duckdb-memory.\n", spilled>>20)
	}
	return nil
}

func (c *contest) close() {
	for _, e := range c.engines {
		e.db.Close()
	}
	os.RemoveAll(c.spillFolder)
}
