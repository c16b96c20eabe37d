package volley_test

import (
	"context"
	"database/sql"
	"log"
	"os"
	"os/exec"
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
	load := func(config volley.Config) *sql.DB {
		connector := volley.NewConnector(config)
		t.Cleanup(func() { connector.Close() })
		if err := tpch.Load(t.Context(), connector, scale); err != nil {
			t.Fatal(err)
		}
		return sql.OpenDB(connector)
	}
	embedded := load(volley.Config{})
	reference := func(query string) (*measure.Answer, error) {
		answer, _, err := measure.Query(t.Context(), embedded, query)
		return answer, err
	}
	queries, err := tpch.Queries(scale, 0)
	if err != nil {
		t.Fatal(err)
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
			want, err := reference(query.SQL)
			if err != nil {
				t.Fatal(err)
			}
			got, _, err := measure.Query(t.Context(), db, query.SQL)
			if err == nil {
				err = measure.Agree(query.SQL, got, want, reference)
			}
			if err != nil {
				t.Errorf("%s with join strategy %d: %v", query.Name, joins, err)
			}
		}
		for _, e := range driver.Executors() {
			if e.Finished == 0 {
				t.Errorf("executor %s ran nothing", e.ID)
			}
		}
	}
}
