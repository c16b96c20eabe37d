package volley

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/records"
	"github.com/volleysql/volley/vector"
)

// inputTable is the name under which a statement finds the rows that its caller lends it.
const inputTable = "input"

// ExecArrow runs a statement in which the table input holds the reader's records, as in
// "CREATE TABLE t AS SELECT * FROM input". The records are copied, and the caller releases the reader.
func ExecArrow(ctx context.Context, c *sql.Conn, statement string, reader array.RecordReader) (sql.Result, error) {
	schema, err := records.Schema(reader.Schema())
	if err != nil {
		return nil, err
	}
	return execOn(ctx, c, statement, schema, func(add func(*vector.Batch) error) error {
		for reader.Next() {
			if err := records.EachBatch(reader.Record(), schema, add); err != nil {
				return err
			}
		}
		return reader.Err()
	})
}

// ExecStructs runs a statement in which the table input holds some structs, as in "INSERT INTO t SELECT * FROM input".
//
// Each exported field is a column, named by its `db` tag if it has one, and left out if that is "-".
// A field may have any type that a parameter may. A time.Time is a TIMESTAMP, which keeps microseconds.
func ExecStructs[T any](ctx context.Context, c *sql.Conn, statement string, rows []T) (sql.Result, error) {
	fields, schema, err := structColumns(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	all := reflect.ValueOf(rows)
	read := func(row, column int) (vector.Type, vector.Value, error) {
		field, err := all.Index(row).FieldByIndexErr(fields[column])
		if err != nil { // it lies in an embedded pointer that is nil
			return vector.NullType, vector.NullValue, nil
		}
		return structValue(field.Interface(), schema[column].Name)
	}
	for column := range schema { // the type of a sql.NullString and its kin shows only in a value
		for row := 0; row < len(rows) && schema[column].Type == vector.NullType && err == nil; row++ {
			schema[column].Type, _, err = read(row, column)
		}
	}
	if err != nil {
		return nil, err
	}
	return execOn(ctx, c, statement, schema, func(add func(*vector.Batch) error) error {
		for start := 0; start < len(rows); start += vector.BatchSize {
			batch := &vector.Batch{Len: min(len(rows)-start, vector.BatchSize)}
			values := make([]vector.Value, batch.Len)
			for column, field := range schema {
				for i := range values {
					var t vector.Type
					if t, values[i], err = read(start+i, column); err != nil {
						return err
					}
					if t != field.Type && !values[i].Null {
						return fmt.Errorf("field %s holds both %s and %s", field.Name, field.Type, t)
					}
				}
				batch.Cols = append(batch.Cols, vector.FromValues(field.Type, values))
			}
			if err := add(batch); err != nil {
				return err
			}
		}
		return nil
	})
}

func structColumns(t reflect.Type) (fields [][]int, schema vector.Schema, _ error) {
	if t.Kind() != reflect.Struct {
		return nil, nil, fmt.Errorf("%s is not a struct", t)
	}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("db"), ",")
		of := field.Type
		if of.Kind() == reflect.Pointer {
			of = of.Elem()
		}
		if !field.IsExported() || name == "-" || field.Anonymous && of.Kind() == reflect.Struct && of != reflect.TypeFor[time.Time]() {
			continue
		}
		if name == "" {
			name = field.Name
		}
		column, _, err := structValue(reflect.Zero(of).Interface(), name)
		if err != nil {
			return nil, nil, err
		}
		fields, schema = append(fields, field.Index), append(schema, vector.Field{Name: name, Type: column})
	}
	if schema == nil {
		return nil, nil, fmt.Errorf("%s has no exported field", t)
	}
	return fields, schema, nil
}

// structValue gives every value of a Go type the same SQL type.
func structValue(field any, name string) (vector.Type, vector.Value, error) {
	if number := reflect.Indirect(reflect.ValueOf(field)); number.Kind() == reflect.Uint64 || number.Kind() == reflect.Uint {
		return vector.Type{Kind: vector.UBigInt}, vector.Value{Int: vector.Int128{Lo: number.Uint()}}, nil
	}
	arg, err := convertParam(field)
	if err != nil {
		return vector.NullType, vector.NullValue, fmt.Errorf("field %s: %w", name, err)
	}
	if at, ok := arg.(time.Time); ok {
		arg = at.Round(time.Microsecond)
	}
	t, value, problem := sqlValue(arg)
	if problem != "" {
		err = fmt.Errorf("field %s %s", name, problem)
	}
	return t, value, err
}

// execOn makes a table of the rows that produce adds, and lends it to one statement.
func execOn(ctx context.Context, c *sql.Conn, statement string, schema vector.Schema, produce func(add func(*vector.Batch) error) error) (done sql.Result, _ error) {
	err := withConn(c, func(own *conn) (err error) {
		defer sqlerr.Recover(&err)
		own.input, err = own.db.load(ctx, storage.Name{Table: inputTable}, slices.Clone(schema), 1, func(_ int, add func(*vector.Batch) error) error {
			return produce(add)
		})
		if err != nil {
			return err
		}
		defer func() {
			own.input.Release()
			own.input = nil
		}()
		rows, err := own.queryRows(ctx, statement, nil)
		if err != nil {
			return err
		}
		done = rows.result
		return rows.Close()
	})
	return done, err
}
