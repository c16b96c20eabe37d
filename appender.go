package volley

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/volleysql/volley/vector"
)

// Appender adds rows to a table many at a time. It converts and checks values as
// INSERT does, but only when it writes them, so an error may concern an earlier row.
//
// Each write is one statement, which runs while more rows are added, so call Flush or Close
// before using the connection again. Run BEGIN first to keep all of the rows or none.
type Appender struct {
	ctx     context.Context
	conn    *sql.Conn
	insert  string
	columns []appendedColumn
	rows    int
	row     []Typed
	err     error
	// A write goes on from spare while columns fill again. written is nil if none is under way.
	spare   []appendedColumn
	written chan error
}

// appendedColumn holds values of one type, in the one slice that suits it.
type appendedColumn struct {
	typ    vector.Type
	form   vector.Form // Packed, F64, I128, or else integers
	ints   []int64
	wides  []vector.Int128
	floats []float64
	ends   []int32
	text   []byte
	valid  vector.Bitmap
}

var errAppenderClosed = errors.New("the appender is closed")

// NewAppender starts adding rows to some columns of a table in the connection's database, or if none is named, to all.
func NewAppender(ctx context.Context, c *sql.Conn, table string, columns ...string) (*Appender, error) {
	list, target := "*", quoteName(table)
	if len(columns) > 0 {
		names := make([]string, len(columns))
		for i, name := range columns {
			names[i] = quoteName(name)
		}
		list = strings.Join(names, ", ")
		target += " (" + list + ")"
	}
	a := &Appender{ctx: ctx, conn: c, insert: "INSERT INTO " + target + " SELECT * FROM " + inputTable}
	err := QueryBatches(ctx, c, "SELECT "+list+" FROM "+quoteName(table)+" LIMIT 0", nil, func(none *Batches) error {
		width := len(none.Schema())
		a.columns, a.spare, a.row = make([]appendedColumn, width), make([]appendedColumn, width), make([]Typed, width)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

// Append adds a row, of values such as a parameter may have. If they are refused, the appender goes on
// without them. If a write fails, its rows and those since are not stored, and later calls return that error.
func (a *Appender) Append(values ...any) error {
	const mostText = 64 << 20
	if a.err != nil {
		return a.err
	}
	if len(values) != len(a.columns) {
		return fmt.Errorf("expected %d values, got %d", len(a.columns), len(values))
	}
	full := a.rows == vector.ChunkRows
	for i, value := range values {
		cell, column := &a.row[i], &a.columns[i]
		if err := cell.set(value); err != nil {
			return fmt.Errorf("value %d: %w", i+1, err)
		}
		full = full || len(column.text) > mostText || cell.Type != column.typ && !cell.Value.Null && column.typ != vector.NullType
	}
	if full && a.startWrite() != nil {
		return a.err
	}
	for i := range a.columns {
		a.columns[i].add(a.rows, &a.row[i])
	}
	a.rows++
	return nil
}

func (cell *Typed) set(value any) (err error) {
	switch v := value.(type) {
	case int:
		cell.Type, cell.Value = vector.BigIntType, vector.IntValue(int64(v))
		return nil
	case int64, float64, string, bool, nil:
	case time.Time:
		if nanos := v.UnixNano(); time.Unix(0, nanos).Equal(v) { // one type for all that fit, or each change would end a write
			cell.Type, cell.Value = vector.Type{Kind: vector.Timestamp, Scale: 9}, vector.IntValue(nanos)
			return nil
		}
	default:
		if value, err = convertParam(value); err != nil {
			return err
		}
	}
	var problem string
	if cell.Type, cell.Value, problem = sqlValue(value); problem != "" {
		return errors.New("it " + problem)
	}
	return nil
}

func (c *appendedColumn) add(row int, cell *Typed) {
	if row%64 == 0 {
		c.valid = append(c.valid, 0)
	}
	if !cell.Value.Null {
		if c.valid.Set(row); c.typ == vector.NullType && cell.Type != c.typ {
			c.typ, c.form, c.ints = cell.Type, formOf(cell.Type), c.ints[:0]
			for range row {
				c.store(&vector.NullValue)
			}
		}
	}
	c.store(&cell.Value)
}

func formOf(t vector.Type) vector.Form {
	switch {
	case t.Lane() == vector.TextLane:
		return vector.Packed
	case t.Lane() == vector.FloatLane:
		return vector.F64
	case t.MayBeWide():
		return vector.I128
	}
	return vector.I64
}

func (c *appendedColumn) store(value *vector.Value) {
	switch c.form {
	case vector.Packed:
		c.text = append(c.text, value.Text...)
		c.ends = append(c.ends, int32(len(c.text)))
	case vector.F64:
		c.floats = append(c.floats, value.Float)
	case vector.I128:
		c.wides = append(c.wides, value.Int)
	default:
		c.ints = append(c.ints, value.Int.Int64())
	}
}

// take returns the values as a vector that lasts until the next is added.
func (c *appendedColumn) take(rows int) (t vector.Type, v vector.Vector) {
	switch t = c.typ; c.form {
	case vector.Packed:
		v = vector.OfPacked(append([]int32{0}, c.ends...), c.text)
	case vector.F64:
		v = vector.OfFloats(c.floats)
	case vector.I128:
		v = vector.OfWide(c.wides)
	default:
		v = vector.OfUnboundedInts(c.ints)
	}
	if c.valid.Count() < rows {
		v.Valid = c.valid
	}
	*c = appendedColumn{ints: c.ints[:0], wides: c.wides[:0], floats: c.floats[:0], ends: c.ends[:0], text: c.text[:0], valid: c.valid[:0]}
	return t, v
}

// Flush writes the rows so far, and waits until they are in the table.
func (a *Appender) Flush() error {
	_ = a.startWrite() // await returns its error too
	return a.await()
}

func (a *Appender) await() error {
	if a.written != nil {
		a.err, a.written = <-a.written, nil
	}
	return a.err
}

func (a *Appender) startWrite() error {
	if a.await() != nil || a.rows == 0 {
		return a.err
	}
	schema, batch := make(vector.Schema, len(a.columns)), &vector.Batch{Len: a.rows, Cols: make([]vector.Vector, len(a.columns))}
	for i := range a.columns {
		schema[i].Name = fmt.Sprint("value ", i+1)
		schema[i].Type, batch.Cols[i] = a.columns[i].take(a.rows)
	}
	written := make(chan error, 1)
	a.columns, a.spare, a.rows, a.written = a.spare, a.columns, 0, written
	go func() {
		_, err := execOn(a.ctx, a.conn, a.insert, schema, func(add func(*vector.Batch) error) error { return add(batch) })
		written <- err
	}()
	return nil
}

// Close writes the last rows. It leaves the connection open.
func (a *Appender) Close() error {
	if errors.Is(a.err, errAppenderClosed) {
		return nil
	}
	if err := a.Flush(); err != nil {
		return err
	}
	a.err = errAppenderClosed
	return nil
}
