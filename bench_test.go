package volley

import "testing"

// BenchmarkSmallQuery is the cost of a query, from text to row, that has next to no data.
func BenchmarkSmallQuery(b *testing.B) {
	db := open(b, Config{})
	db.addNumbers("t", 1, 10)
	for name, query := range map[string]string{
		"constant": "SELECT 1",
		"filter":   "SELECT n FROM t WHERE n = 1",
		"join":     "SELECT count(*) FROM t a JOIN t b USING (n)",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				var n int
				if err := db.QueryRow(query).Scan(&n); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkRows is the cost of delivering a value through database/sql.
func BenchmarkRows(b *testing.B) {
	const count = 500_000
	db := open(b, Config{})
	db.addNumbers("t", 5, count/5)
	db.do("CREATE TABLE u AS SELECT n AS whole, n * 0.01 AS exact, CAST(n AS TEXT) AS words, DATE '2000-01-01' + n % 999 AS dates FROM t")
	for _, column := range []string{"whole", "exact", "words", "dates"} {
		b.Run(column, func(b *testing.B) {
			for b.Loop() {
				rows, err := db.Query("SELECT " + column + " FROM u")
				var value any
				for err == nil && rows.Next() {
					err = rows.Scan(&value)
				}
				if err != nil || rows.Err() != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/row")
		})
	}
}
