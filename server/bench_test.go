package server_test

import (
	"database/sql"
	"os"
	"testing"

	"github.com/volleysql/volley/benchmarks/tpch"
)

const millionRows = "SELECT * FROM lineitem LIMIT 1000000"

func startWithLineitem(b *testing.B) *running {
	s := start(b)
	check(tpch.Load(b.Context(), s.connector, 0.17))
	return s
}

// BenchmarkMySQL also reads from the server that VOLLEY_BENCH_MYSQL names, as a DSN of go-sql-driver. That one needs a table lineitem.
func BenchmarkMySQL(b *testing.B) {
	servers := map[string]*sql.DB{"volley": startWithLineitem(b).mysqlClient("")}
	if dsn := os.Getenv("VOLLEY_BENCH_MYSQL"); dsn != "" {
		servers["mysql"] = must(sql.Open("mysql", dsn))
	}
	for name, db := range servers {
		b.Run(name, func(b *testing.B) {
			cells := make([]any, 16)
			for i := range cells {
				cells[i] = new(sql.RawBytes)
			}
			for b.Loop() {
				rows, count := must(db.Query(millionRows)), 0
				for ; rows.Next(); count++ {
					check(rows.Scan(cells...))
				}
				expect(b, count, 1000000)
			}
		})
	}
}

func BenchmarkFlight(b *testing.B) {
	c := startWithLineitem(b).flightClient()
	for b.Loop() {
		reader := must(c.DoGet(c.ctx, must(c.Execute(c.ctx, millionRows)).Endpoint[0].Ticket))
		var size int64
		for reader.Next() {
			for _, column := range reader.Record().Columns() {
				for _, buffer := range column.Data().Buffers()[1:] {
					size += int64(buffer.Len())
				}
			}
		}
		check(reader.Err())
		b.SetBytes(size)
	}
}
