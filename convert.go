package volley

import (
	"database/sql/driver"
	"time"

	"github.com/volleysql/volley/vector"
)

// converter copies vectors to the Go heap. The strings of one vector share an allocation.
type converter struct {
	zone    *time.Location
	arena   vector.Arena
	scratch *vector.Buffer
	text    []byte
	ends    []int
}

func (c *converter) close() {
	c.arena.Close()
	c.scratch = nil
}

// convert writes row i of v to out[i*stride].
func (c *converter) convert(out []driver.Value, stride int, t vector.Type, v *vector.Vector) {
	if c.scratch == nil {
		c.scratch = c.arena.Buffer()
	}
	switch t.Kind {
	case vector.Bool:
		spread(out, stride, c.scratch.ReadInts(v), func(n int64) driver.Value { return n != 0 })
	case vector.UBigInt:
		spread(out, stride, c.scratch.ReadWide(v), func(n vector.Int128) driver.Value { return n.Lo })
	case vector.Float:
		spread(out, stride, c.scratch.ReadFloats(v), func(f float64) driver.Value { return float32(f) })
	case vector.Double:
		spread(out, stride, c.scratch.ReadFloats(v), func(f float64) driver.Value { return f })
	case vector.Date, vector.Datetime, vector.Timestamp:
		spread(out, stride, c.scratch.ReadInts(v), func(n int64) driver.Value { return c.goTime(t, n) })
	case vector.Binary:
		spread(out, stride, c.scratch.ReadStrings(v), func(s string) driver.Value { return []byte(s) })
	case vector.Text, vector.JSON:
		c.convertText(out, stride, v)
	case vector.Decimal, vector.Time:
		for _, n := range c.scratch.ReadWide(v) {
			c.text = t.AppendFormat(c.text, vector.Value{Int: n})
			c.ends = append(c.ends, len(c.text))
		}
		c.spreadText(out, stride)
	default:
		spread(out, stride, c.scratch.ReadInts(v), func(n int64) driver.Value { return n })
	}
	if valid := c.scratch.Validity(v); valid != nil {
		for i := range v.Len {
			if !valid.Get(i) {
				out[i*stride] = nil
			}
		}
	}
}

// goTime returns a time that, as a parameter on the same connection, stands for the same value.
func (c *converter) goTime(t vector.Type, n int64) time.Time {
	at := t.GoTime(n)
	if c.zone == time.UTC || t.Kind == vector.Timestamp {
		return at.In(c.zone)
	}
	local := time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), c.zone)
	if _, offset := local.Zone(); local.Unix()+int64(offset) != at.Unix() {
		// The zone's clocks skip this time. It keeps its digits under a fixed offset.
		return local.In(time.FixedZone("", int(at.Unix()-local.Unix())))
	}
	return local
}

func (c *converter) convertText(out []driver.Value, stride int, v *vector.Vector) {
	if v.Dict != nil && v.Dict.Entries.Len < v.Len {
		// Rows with one code share one string, and so cost no allocation.
		entries := make([]driver.Value, v.Dict.Entries.Len)
		c.convertText(entries, 1, &v.Dict.Entries)
		spread(out, stride, c.scratch.ReadInts(v), func(code int64) driver.Value { return entries[code] })
		return
	}
	for _, s := range c.scratch.ReadStrings(v) {
		c.text = append(c.text, s...)
		c.ends = append(c.ends, len(c.text))
	}
	c.spreadText(out, stride)
}

func spread[T any](out []driver.Value, stride int, values []T, box func(T) driver.Value) {
	for i, value := range values {
		out[i*stride] = box(value)
	}
}

func (c *converter) spreadText(out []driver.Value, stride int) {
	text, start := string(c.text), 0
	for i, end := range c.ends {
		out[i*stride], start = text[start:end], end
	}
	c.text, c.ends = c.text[:0], c.ends[:0]
}
