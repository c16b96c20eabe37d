package volley

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/volleysql/volley/vector/kernel"
)

// BenchmarkBandwidth reports how fast simple scans read, as a share of what a bare loop does on every core.
func BenchmarkBandwidth(b *testing.B) {
	const rows = 100_000_000
	db := open(b, Config{})
	db.do(fmt.Sprintf("CREATE TABLE t AS SELECT n * 7919 %% 1000003 * 10000 AS long, n * 7919 %% 1000003 AS short FROM range(%d) AS r(n)", rows))
	memory := slices.Repeat([]int64{1}, rows)
	readAll := func() {
		var readers sync.WaitGroup
		for part := range slices.Chunk(memory, rows/runtime.GOMAXPROCS(0)+1) {
			readers.Go(func() { kernel.Sum(part) })
		}
		readers.Wait()
	}
	rate := func(bytesPerRow int, read func()) float64 {
		start := time.Now()
		read()
		return float64(bytesPerRow) * rows / float64(time.Since(start))
	}
	for _, c := range []struct {
		name, query string
		bytesPerRow int
	}{
		{"sum of 8 bytes", "SELECT sum(long) FROM t", 8},
		{"sum of 4 bytes", "SELECT sum(short) FROM t", 4},
		{"filter on 4 bytes", "SELECT count(*) FROM t WHERE short < 1000", 4},
	} {
		b.Run(c.name, func(b *testing.B) {
			var bare, scan float64
			for b.Loop() {
				bare, scan = max(bare, rate(8, readAll)), max(scan, rate(c.bytesPerRow, func() { db.do(c.query) }))
			}
			b.ReportMetric(bare, "bare-GB/s")
			b.ReportMetric(100*scan/bare, "percent")
		})
	}
}
