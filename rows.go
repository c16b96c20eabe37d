package volley

import (
	"database/sql"
	"database/sql/driver"
	"io"
	"reflect"
	"time"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// rows turns batches into Go values a column at a time, and hands them out a row at a time.
type rows struct {
	*result
	// values holds the current batch row by row, from the next row on.
	values, space []driver.Value
	converter     converter
}

// Columns implements driver.Rows.
func (r *rows) Columns() []string {
	names := make([]string, len(r.schema))
	for i, field := range r.schema {
		names[i] = field.Name
	}
	return names
}

// Close implements driver.Rows.
func (r *rows) Close() (err error) {
	defer sqlerr.Recover(&err)
	r.close()
	r.converter.close()
	r.values, r.space = nil, nil
	return nil
}

// Next implements driver.Rows.
func (r *rows) Next(dest []driver.Value) error {
	if len(r.values) == 0 {
		if err := r.fill(); err != nil {
			return err
		}
	}
	r.values = r.values[copy(dest, r.values):]
	return nil
}

func (r *rows) fill() (err error) {
	defer sqlerr.Recover(&err)
	if r.batches == nil {
		return io.EOF
	}
	batch, err := r.batches.next()
	if err != nil {
		return err
	}
	if batch == nil {
		return io.EOF
	}
	width := len(r.schema)
	if len(r.space) < batch.Len*width {
		r.space = make([]driver.Value, batch.Len*width)
	}
	for i, field := range r.schema {
		r.converter.convert(r.space[i:], width, field.Type, &batch.Cols[i])
	}
	r.values = r.space[:batch.Len*width]
	return nil
}

// ColumnTypeDatabaseTypeName implements driver.RowsColumnTypeDatabaseTypeName.
func (r *rows) ColumnTypeDatabaseTypeName(i int) string { return r.schema[i].Type.Kind.String() }

// ColumnTypeNullable implements driver.RowsColumnTypeNullable.
func (r *rows) ColumnTypeNullable(i int) (nullable, ok bool) { return !r.schema[i].NotNull, true }

// ColumnTypePrecisionScale implements driver.RowsColumnTypePrecisionScale.
func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	t := r.schema[i].Type
	if t.Kind != vector.Decimal {
		return 0, 0, false
	}
	return int64(t.Precision), int64(t.Scale), true
}

// ColumnTypeScanType implements driver.RowsColumnTypeScanType. The type can
// hold every value of the column, NULL included.
func (r *rows) ColumnTypeScanType(i int) reflect.Type {
	plain, nullable := scanTypes(r.schema[i].Type)
	if r.schema[i].NotNull {
		return plain
	}
	return nullable
}

func scanTypes(t vector.Type) (plain, nullable reflect.Type) {
	switch t.Kind {
	case vector.Null:
		return reflect.TypeFor[any](), reflect.TypeFor[any]()
	case vector.Binary:
		return reflect.TypeFor[[]byte](), reflect.TypeFor[[]byte]()
	case vector.Bool:
		return reflect.TypeFor[bool](), reflect.TypeFor[sql.NullBool]()
	case vector.UBigInt:
		return reflect.TypeFor[uint64](), reflect.TypeFor[sql.Null[uint64]]()
	case vector.Float:
		return reflect.TypeFor[float32](), reflect.TypeFor[sql.Null[float32]]()
	case vector.Double:
		return reflect.TypeFor[float64](), reflect.TypeFor[sql.NullFloat64]()
	case vector.Date, vector.Datetime, vector.Timestamp:
		return reflect.TypeFor[time.Time](), reflect.TypeFor[sql.NullTime]()
	case vector.Decimal, vector.Time, vector.Text, vector.JSON:
		return reflect.TypeFor[string](), reflect.TypeFor[sql.NullString]()
	default:
		return reflect.TypeFor[int64](), reflect.TypeFor[sql.NullInt64]()
	}
}
