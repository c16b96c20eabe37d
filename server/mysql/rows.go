package mysql

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"
	wire "github.com/go-mysql-org/go-mysql/server"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/write"
	"github.com/volleysql/volley/vector"
)

// rowFormat is how rows travel: as text, or for a prepared statement in binary.
type rowFormat bool

const (
	textRows   rowFormat = false
	binaryRows rowFormat = true
)

const (
	headerSize = 4
	nullCell   = 0xfb
)

// sendRows streams a result, and returns what makes go-mysql end it.
func sendRows(conn *wire.Conn, result *volley.Batches, format rowFormat) (*mysql.Result, error) {
	set := &mysql.Resultset{Fields: describe(result.Schema()), Streaming: mysql.StreamingSelect}
	answer := &mysql.Result{Resultset: set}
	if err := conn.WriteValue(answer); err != nil {
		return nil, err
	}
	set.StreamingDone = true
	var arena vector.Arena
	defer arena.Close()
	columns := make([]column, len(set.Fields))
	for i, field := range result.Schema() {
		columns[i] = newColumn(&arena, field, result.Zone(), format)
	}
	appendRow := appendTextRow
	if format == binaryRows {
		appendRow = appendBinaryRow
	}
	packet := make([]byte, headerSize, 1024)
	for {
		batch, err := result.Next()
		if batch == nil {
			return answer, err
		}
		for i := range columns {
			if err := columns[i].set(&batch.Cols[i]); err != nil {
				return nil, err
			}
		}
		for row := range batch.Len {
			packet = appendRow(packet[:headerSize], columns, row)
			if err := conn.WritePacket(packet); err != nil {
				return nil, err
			}
		}
	}
}

// column holds one vector of the batch being sent: in cells if it travels as text, and otherwise in numbers.
type column struct {
	vector.Field
	cells   *write.Cells
	scratch *vector.Buffer
	zone    *time.Location
	valid   vector.Bitmap
	numbers []int64
}

func newColumn(arena *vector.Arena, field vector.Field, zone *time.Location, format rowFormat) column {
	c, t := column{Field: field, zone: time.UTC}, field.Type
	switch t.Kind {
	case vector.Bool:
		t = vector.IntType
	case vector.Binary:
		t = vector.TextType
	case vector.Timestamp:
		c.zone = zone
	}
	if format == textRows || t.Lane() == vector.TextLane || t.Kind == vector.Decimal {
		c.cells = write.NewCells(arena, t, zone)
	} else {
		c.scratch = arena.Buffer()
	}
	return c
}

func (c *column) set(v *vector.Vector) error {
	if c.cells != nil {
		c.cells.Set(v)
		return nil
	}
	c.valid, c.numbers = c.scratch.Validity(v), c.scratch.Ints(v.Len)
	if v.Form == vector.I128 {
		for i, n := range c.scratch.ReadWide(v) {
			c.numbers[i] = int64(n.Lo)
		}
	} else {
		v.CopyInts(c.numbers)
	}
	if c.Type.Scale <= 6 {
		return nil
	}
	for row, nanos := range c.numbers {
		if nanos%1000 != 0 && !c.isNull(row) {
			return sqlerr.New(sqlerr.OutOfRange, "%s in the column %q has nanoseconds, which the result of a prepared statement cannot carry: cast it to %s or VARCHAR",
				c.Type.Format(vector.IntValue(nanos)), c.Name, c.Type.Kind)
		}
	}
	return nil
}

func (c *column) isNull(row int) bool { return c.valid != nil && !c.valid.Get(row) }

func appendTextRow(packet []byte, columns []column, row int) []byte {
	for i := range columns {
		if text, ok := columns[i].cells.Cell(row); ok {
			packet = appendCell(packet, text)
		} else {
			packet = append(packet, nullCell)
		}
	}
	return packet
}

func appendCell(packet, text []byte) []byte {
	if len(text) < nullCell {
		return append(append(packet, byte(len(text))), text...)
	}
	return append(mysql.AppendLengthEncodedInteger(packet, uint64(len(text))), text...)
}

func appendBinaryRow(packet []byte, columns []column, row int) []byte {
	const firstBit = 8*(headerSize+1) + 2 // of the bitmap of NULLs
	packet = append(packet, make([]byte, (firstBit+len(columns)+7)/8-headerSize)...)
	for i := range columns {
		c := &columns[i]
		if c.cells != nil {
			if text, ok := c.cells.Cell(row); ok {
				packet = appendCell(packet, text)
				continue
			}
		} else if !c.isNull(row) {
			packet = c.appendNumber(packet, c.numbers[row])
			continue
		}
		packet[(firstBit+i)/8] |= 1 << ((firstBit + i) % 8)
	}
	return packet
}

func (c *column) appendNumber(packet []byte, n int64) []byte {
	switch c.Type.Kind {
	case vector.Float:
		return binary.LittleEndian.AppendUint32(packet, math.Float32bits(float32(math.Float64frombits(uint64(n)))))
	case vector.Double:
		return binary.LittleEndian.AppendUint64(packet, uint64(n))
	case vector.Date:
		return appendDate(append(packet, 4), c.Type.GoTime(n))
	case vector.Datetime, vector.Timestamp:
		at := c.Type.GoTime(n).In(c.zone)
		return appendClock(appendDate(append(packet, 11), at), at)
	case vector.Time:
		return appendClock(append(packet, 12, 0, 0, 0, 0, 0), c.Type.GoTime(n)) // no sign and no days
	}
	return binary.LittleEndian.AppendUint64(packet, uint64(n))[:len(packet)+columnTypes[c.Type.Kind].bytes]
}

func appendDate(packet []byte, at time.Time) []byte {
	year, month, day := at.Date()
	return append(packet, byte(year), byte(year>>8), byte(month), byte(day))
}

func appendClock(packet []byte, at time.Time) []byte {
	hour, minute, second := at.Clock()
	return binary.LittleEndian.AppendUint32(append(packet, byte(hour), byte(minute), byte(second)), uint32(at.Nanosecond()/1000))
}
