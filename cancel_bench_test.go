package volley

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"
)

// BenchmarkCancel reports the longest that a cancelled query took to return, with the cancellation at many moments.
func BenchmarkCancel(b *testing.B) {
	const text = "n * 7919 % 10000019 || ' and some more text'"
	var tables, conditions []string
	for i := range 1500 {
		tables, conditions = append(tables, fmt.Sprint("tiny t", i)), append(conditions, fmt.Sprintf("t%d.n = t%d.n + 0", i, i/2))
	}
	for _, c := range []struct {
		name, query string
		memory      int64
	}{
		{"cross join", "SELECT sum(a.n * b.n % 7) FROM t a, t b", 0},
		{"sort", "SELECT " + text + " FROM t ORDER BY 1 LIMIT 1 OFFSET 9000000", 0},
		{"window", "SELECT sum(r) FROM (SELECT rank() OVER (ORDER BY " + text + ") AS r FROM t) w", 0},
		{"join table", "SELECT count(*) FROM (SELECT " + text + " AS s FROM t) a JOIN (SELECT " + text + " || '' AS s FROM t) b USING (s)", 0},
		{"spill", "SELECT count(DISTINCT " + text + ") FROM t", 128 << 20},
		{"planning", "SELECT count(*) FROM " + strings.Join(tables, ", ") + " WHERE " + strings.Join(conditions, " AND "), 0},
		{"parsing and binding", "SELECT count(*) FROM t WHERE n" + strings.Repeat(" NOT IN (1, 2) AND n", 60_000), 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			db := open(b, Config{MemoryLimit: c.memory})
			db.addNumbers("t", 10, 1_000_000)
			db.addNumbers("tiny", 1, 3)
			var worst time.Duration
			for run := 1; b.Loop(); run++ {
				due := time.Now().Add(time.Duration(run*97%1000) * time.Millisecond)
				ctx, cancel := context.WithDeadline(b.Context(), due)
				if _, err := db.ExecContext(ctx, c.query); err != nil && ctx.Err() == nil {
					b.Fatal(err)
				}
				worst = max(worst, time.Since(due))
				cancel()
			}
			b.ReportMetric(worst.Seconds()*1e3, "worst-ms")
		})
	}
}
