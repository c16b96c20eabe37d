package volley_test

import (
	"context"
	"database/sql"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/measure"
	"github.com/volleysql/volley/benchmarks/tpch"
	"github.com/volleysql/volley/cluster"
	"github.com/volleysql/volley/planner"
)

// The test binary is its own executor.
func init() {
	if cluster.IsChild() {
		log.Fatal(cluster.RunExecutor(context.Background(), cluster.ExecutorConfig{Slots: 1}))
	}
}

func TestTPCHOnThreeProcesses(t *testing.T) {
	const scale = 0.02
	queries, err := tpch.Queries(scale, 0)
	if err != nil {
		t.Fatal(err)
	}
	compareWithEmbedded(t, queries, func(c *volley.Connector) error { return tpch.Load(t.Context(), c, scale) })
}

func TestTPCDSOnThreeProcesses(t *testing.T) {
	folder := os.Getenv("VOLLEY_TPCDS")
	tables, _ := filepath.Glob(filepath.Join(folder, "*.parquet"))
	files, _ := filepath.Glob("../shared/testdata/tpcds/queries/*.sql")
	if folder == "" || len(files) == 0 {
		t.Skip("it needs the queries in ../shared/testdata, and VOLLEY_TPCDS to name a folder of the tables as Parquet")
	}
	var queries []tpch.Query
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		queries = append(queries, tpch.Query{Name: filepath.Base(file), SQL: string(text)})
	}
	compareWithEmbedded(t, queries, func(c *volley.Connector) (err error) {
		for _, table := range tables {
			err = errors.Join(err, c.CreateFileTable(strings.TrimSuffix(filepath.Base(table), ".parquet"), table))
		}
		return err
	})
}

func compareWithEmbedded(t *testing.T, queries []tpch.Query, addTables func(*volley.Connector) error) {
	load := func(config volley.Config) *sql.DB {
		connector := volley.NewConnector(config)
		t.Cleanup(func() { connector.Close() })
		if err := addTables(connector); err != nil {
			t.Fatal(err)
		}
		return sql.OpenDB(connector)
	}
	embedded := load(volley.Config{})
	answers := map[string]*measure.Answer{}
	reference := func(query string) (_ *measure.Answer, err error) {
		if answers[query] == nil {
			answers[query], _, err = measure.Query(t.Context(), embedded, query)
		}
		return answers[query], err
	}
	for _, joins := range []planner.JoinStrategy{planner.JoinBroadcast, planner.JoinPartitioned} {
		driver, err := cluster.Listen(cluster.Config{Token: "the token of this test"})
		if err != nil {
			t.Fatal(err)
		}
		db := load(volley.Config{Cluster: driver}.WithJoins(joins))
		if err := driver.Spawn(t.Context(), exec.Command(os.Args[0]), exec.Command(os.Args[0]), exec.Command(os.Args[0])); err != nil {
			t.Fatal(err)
		}
		for _, query := range queries {
			t.Run(query.Name, func(t *testing.T) {
				want, err := reference(query.SQL)
				if err != nil {
					t.Fatalf("embedded: %v", err)
				}
				got, _, err := measure.Query(t.Context(), db, query.SQL)
				if err == nil {
					err = measure.Agree(query.SQL, got, want, reference)
				}
				if err != nil {
					t.Errorf("with join strategy %d: %v", joins, err)
				}
			})
		}
		for _, e := range driver.Executors() {
			if e.Finished == 0 {
				t.Errorf("executor %s ran nothing", e.ID)
			}
		}
	}
}
