package volley_test

import (
	"context"
	"database/sql"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/tpch"
)

// BenchmarkSmallQueryBesideALongScan times a query of two stages while another keeps every slot busy.
func BenchmarkSmallQueryBesideALongScan(b *testing.B) {
	connector := volley.NewConnector(volley.Config{})
	db := sql.OpenDB(connector)
	defer db.Close()
	if err := tpch.Load(b.Context(), connector, 0.1); err != nil {
		b.Fatal(err)
	}
	ctx, stop := context.WithCancel(b.Context())
	var scanning sync.WaitGroup
	defer scanning.Wait()
	defer stop()
	scanning.Go(func() {
		for ctx.Err() == nil {
			_, err := db.ExecContext(ctx, "SELECT count(*) FROM lineitem, supplier WHERE l_partkey * s_suppkey % 1001 = 7")
			if err != nil && ctx.Err() == nil {
				b.Error(err)
				return
			}
		}
	})
	var times []time.Duration
	for b.Loop() {
		due := time.Now().Add(3 * time.Millisecond) // the wait to be woken counts too, as it does for a client's request
		time.Sleep(time.Until(due))
		if _, err := db.Exec("SELECT c_nationkey, count(*) FROM customer JOIN nation ON c_nationkey = n_nationkey GROUP BY 1"); err != nil {
			b.Fatal(err)
		}
		times = append(times, time.Since(due))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e3, "median-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1e3, "p99-ms")
}
