package volley_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/volleysql/volley"
)

// connect returns a connection to a new database, and what closes both.
func connect() (*sql.Conn, func()) {
	db := sql.OpenDB(volley.NewConnector(volley.Config{}))
	conn, err := db.Conn(context.Background())
	orDie(err)
	return conn, func() { conn.Close(); db.Close() }
}

func orDie(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func printValue(conn *sql.Conn, query string) {
	var value string
	orDie(conn.QueryRowContext(context.Background(), query).Scan(&value))
	fmt.Println(value)
}

func ExampleAppender() {
	ctx := context.Background()
	conn, done := connect()
	defer done()
	_, err := conn.ExecContext(ctx, "CREATE TABLE trips (id INT, city TEXT)")
	orDie(err)

	trips, err := volley.NewAppender(ctx, conn, "trips")
	orDie(err)
	for id := range 1000 {
		orDie(trips.Append(id, "Oslo"))
	}
	orDie(trips.Close())
	printValue(conn, "SELECT count(*) FROM trips")
	// Output: 1000
}

func ExampleExecStructs() {
	conn, done := connect()
	defer done()
	type trip struct {
		City string
		Km   float64 `db:"distance"`
	}
	_, err := volley.ExecStructs(context.Background(), conn, "CREATE TABLE trips AS SELECT * FROM input", []trip{{"Oslo", 2.5}, {"Lima", 4}})
	orDie(err)
	printValue(conn, "SELECT city FROM trips WHERE distance > 3")
	// Output: Lima
}

func ExampleExecArrow() {
	conn, done := connect()
	defer done()
	schema := arrow.NewSchema([]arrow.Field{{Name: "km", Type: arrow.PrimitiveTypes.Int32, Nullable: true}}, nil)
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"km": 3}, {"km": null}, {"km": 4}]`))
	orDie(err)
	reader, err := array.NewRecordReader(schema, []arrow.Record{record})
	orDie(err)
	defer reader.Release()

	_, err = volley.ExecArrow(context.Background(), conn, "CREATE TABLE trips AS SELECT * FROM input", reader)
	orDie(err)
	printValue(conn, "SELECT sum(km) FROM trips")
	// Output: 7
}

func init() {
	orDie(volley.RegisterFunction("shout", volley.Function{
		Params: []arrow.DataType{arrow.BinaryTypes.String},
		Result: arrow.BinaryTypes.String,
		Call: func(args arrow.Record) (arrow.Array, error) {
			texts, out := args.Column(0), array.NewStringBuilder(memory.DefaultAllocator)
			for i := range texts.Len() {
				if texts.IsNull(i) {
					out.AppendNull()
				} else {
					out.Append(strings.ToUpper(texts.ValueStr(i)) + "!")
				}
			}
			return out.NewArray(), nil
		},
	}))
}

func ExampleRegisterFunction() {
	conn, done := connect()
	defer done()
	printValue(conn, "SELECT string_agg(shout(city), ' ' ORDER BY city) FROM (VALUES ('Oslo'), (NULL), ('Lima')) t (city)")
	// Output: LIMA! OSLO!
}
