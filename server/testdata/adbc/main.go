// This program queries a server through ADBC, and prints what it gets. It is a
// module of its own because ADBC needs another version of Arrow.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/apache/arrow-adbc/go/adbc"
	"github.com/apache/arrow-adbc/go/adbc/driver/flightsql"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func show(reader array.RecordReader) {
	defer reader.Release()
	for reader.Next() {
		check(array.RecordToJSON(reader.RecordBatch(), os.Stdout))
	}
	check(reader.Err())
}

// prepare binds rows, given as JSON, to the parameters in fields.
func prepare(conn adbc.Connection, text, rows string, fields ...arrow.Field) adbc.Statement {
	statement := must(conn.NewStatement())
	check(statement.SetSqlQuery(text))
	check(statement.Prepare(ctx))
	if len(fields) > 0 {
		record, _, err := array.RecordFromJSON(memory.DefaultAllocator, arrow.NewSchema(fields, nil), strings.NewReader(rows))
		check(err)
		check(statement.Bind(ctx, record))
	}
	return statement
}

func main() {
	db := must(flightsql.NewDriver(memory.DefaultAllocator).NewDatabase(map[string]string{
		adbc.OptionKeyURI: "grpc://" + os.Args[1], adbc.OptionKeyUsername: "root", adbc.OptionKeyPassword: os.Getenv("VOLLEY_PASSWORD"),
	}))
	conn := must(db.Open(ctx))
	id, note := arrow.Field{Name: "id", Type: arrow.PrimitiveTypes.Int64}, arrow.Field{Name: "note", Type: arrow.BinaryTypes.String}

	must(prepare(conn, "CREATE TABLE notes (id INT PRIMARY KEY, note VARCHAR)", "").ExecuteUpdate(ctx))
	fmt.Println("inserted", must(prepare(conn, "INSERT INTO notes VALUES (?, ?)",
		`[{"id": 1, "note": "it's \\' OR 1 -- \\"}, {"id": 2, "note": "plain"}]`, id, note).ExecuteUpdate(ctx)))
	reader, _, err := prepare(conn, "SELECT * FROM notes WHERE note IN (?, 'other')", `[{"note": "it's \\' OR 1 -- \\"}]`, note).ExecuteQuery(ctx)
	show(must(reader, err))

	_, _, err = prepare(conn, "SELECT * FROM absent", "").ExecuteQuery(ctx)
	refusal, _ := errors.AsType[adbc.Error](err)
	fmt.Println("absent:", refusal.Code)

	for _, field := range must(conn.GetTableSchema(ctx, nil, nil, "notes")).Fields() {
		fmt.Println("column", field.Name, field.Type)
	}
	show(must(conn.GetTableTypes(ctx)))
	show(must(conn.GetInfo(ctx, []adbc.InfoCode{adbc.InfoVendorName})))
	show(must(conn.GetObjects(ctx, adbc.ObjectDepthAll, nil, nil, new("no%"), nil, nil)))
	check(conn.Close())
	check(db.Close())
}
