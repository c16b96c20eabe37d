package volley_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"strconv"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/volleysql/volley"
)

func ExampleQueryArrow() {
	ctx := context.Background()
	db := sql.OpenDB(volley.NewConnector(volley.Config{}))
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		log.Panic(err)
	}
	defer conn.Close()

	reader, err := volley.QueryArrow(ctx, conn, "SELECT i * i AS square FROM generate_series(1, ?) AS s(i)", 4)
	if err != nil {
		log.Panic(err)
	}
	defer reader.Release()
	for reader.Next() {
		fmt.Println(reader.Record().Column(0).(*array.Int64).Int64Values())
	}
	if err := reader.Err(); err != nil {
		log.Panic(err)
	}
	// Output: [1 4 9 16]
}

func queryArrow(t *testing.T, query string) *volley.ArrowReader {
	t.Helper()
	db := sql.OpenDB(volley.NewConnector(volley.Config{}))
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		conn.Close()
		db.Close()
	})
	reader, err := volley.QueryArrow(t.Context(), conn, query)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(reader.Release)
	return reader
}

func TestArrowTypes(t *testing.T) {
	for _, c := range [][4]string{
		{"BOOLEAN", "true", "bool", "true"},
		{"TINYINT", "-128", "int8", "-128"},
		{"SMALLINT UNSIGNED", "65535", "uint16", "65535"},
		{"INT UNSIGNED", "4294967295", "uint32", "4294967295"},
		{"BIGINT", "-3", "int64", "-3"},
		{"BIGINT UNSIGNED", "18446744073709551615", "uint64", "18446744073709551615"},
		{"DECIMAL(5,2)", "-1.25", "decimal(5, 2)", "-1.25"},
		{"DOUBLE", "0.1", "float64", "0.1"},
		{"DATE", "1969-12-31", "date32", "1969-12-31"},
		{"TIME", "01:02:03.5", "time64[us]", "01:02:03.500000"},
		{"DATETIME", "2024-02-29 01:02:03.5", "timestamp[us]", "2024-02-29 01:02:03.5Z"},
		{"TIMESTAMP", "2024-02-29 01:02:03+01:00", "timestamp[us, tz=UTC]", "2024-02-29 00:02:03Z"},
		{"VARCHAR", "é", "utf8", "é"},
		{"BLOB", "abc", "binary", "YWJj"},
	} {
		reader := queryArrow(t, fmt.Sprintf("SELECT CAST(x AS %s), NULL FROM (VALUES ('%s'), (NULL)) AS v(x)", c[0], c[1]))
		if !reader.Next() {
			t.Fatal(c[0], reader.Err())
		}
		column := reader.Record().Column(0)
		if column.DataType().String() != c[2] || column.ValueStr(0) != c[3] || !column.IsNull(1) || reader.Record().Column(1).NullN() != 2 {
			t.Errorf("%s: got %s %s, want %s %s and NULL", c[0], column.DataType(), column, c[2], c[3])
		}
	}
}

// The filter gives batches of odd lengths, and NULLs start only in the middle of a record.
func TestArrowRecordsOutliveTheirReader(t *testing.T) {
	reader := queryArrow(t, `SELECT i, CASE WHEN i < 5000 OR i % 3 > 0 THEN CAST(i AS VARCHAR) END, i % 5 = 0
		FROM generate_series(1, 140000) AS s(i) WHERE i % 7 > 0`)
	var records []arrow.Record
	for reader.Next() {
		reader.Record().Retain()
		records = append(records, reader.Record())
	}
	seen := map[int64]bool{}
	for _, record := range records {
		texts, fives := record.Column(1).(*array.String), record.Column(2).(*array.Boolean)
		for row, i := range record.Column(0).(*array.Int64).Int64Values() {
			valid := i < 5000 || i%3 > 0
			if seen[i] = true; texts.IsValid(row) != valid || valid && texts.Value(row) != strconv.FormatInt(i, 10) || fives.Value(row) != (i%5 == 0) {
				t.Fatalf("row %d is %s, %v", i, texts.ValueStr(row), fives.Value(row))
			}
		}
	}
	if reader.Err() != nil || len(records) < 2 || len(seen) != 120000 {
		t.Errorf("got %d rows in %d records, and %v", len(seen), len(records), reader.Err())
	}
}
