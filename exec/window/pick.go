package window

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// choose returns the given rows of some columns, numbered through one after another. The row after the last is NULL.
func (r *Rows) choose(t vector.Type, rows []uint32, columns ...*vector.Vector) vector.Vector {
	all := vector.NewBuilder(r.Arena, t, vector.Transient)
	for _, column := range columns {
		if part := column.Slice(0, r.Len, nil); r.err == nil {
			r.err = all.Append(&part)
		}
	}
	if r.err == nil {
		r.err = all.Append(r.Arena.Buffer().Repeat(t, vector.NullValue, 1))
	}
	values := all.Vector()
	return values.Pick(rows)
}

// counted numbers the rows that a function sees: all, or under IGNORE NULLS those with a value.
type counted struct {
	before []uint32 // how many come before each row, and before the end; nil for all
	rows   []uint32
}

func (r *Rows) count(call *expr.WindowCall) (c counted) {
	valid := r.column(call.Args[0]).Valid
	if !call.IgnoreNulls || valid == nil {
		return c
	}
	c.before, c.rows = room[uint32](r, r.Len+1), room[uint32](r, r.Len+1)[:0]
	for row := 0; row <= r.Len && r.err == nil; row++ {
		if c.before[row] = uint32(len(c.rows)); row < r.Len && valid.Get(row) {
			c.rows = append(c.rows, uint32(row))
		}
	}
	return c
}

func (c *counted) upTo(row int) int64 {
	if c.before == nil {
		return int64(row)
	}
	return int64(c.before[row])
}

// find returns the counted row with a number, if it lies from start to end, and otherwise absent.
func (c *counted) find(number int64, start, end int, absent uint32) uint32 {
	switch {
	case number < c.upTo(start) || number >= c.upTo(end):
		return absent
	case c.before == nil:
		return uint32(number)
	}
	return c.rows[number]
}

func (r *Rows) shift(call *expr.WindowCall) vector.Vector {
	picks, seen, offsets := room[uint32](r, r.Len), r.count(call), r.column(call.Args[1])
	r.eachRow(func(row int, at *place) {
		offset, absent := min(max(vector.Values[int64](offsets)[row], -int64(r.Len)), int64(r.Len)), uint32(r.Len+row)
		if call.Func == expr.Lag {
			offset = -offset
		}
		switch {
		case offsets.Valid != nil && !offsets.Valid.Get(row):
			picks[row] = uint32(2 * r.Len)
		case offset == 0:
			picks[row] = uint32(row)
		case offset < 0:
			picks[row] = seen.find(seen.upTo(row)+offset, at.start, at.end, absent)
		default:
			picks[row] = seen.find(seen.upTo(row+1)+offset-1, at.start, at.end, absent)
		}
	})
	return r.choose(call.Args[0].Type, picks, r.column(call.Args[0]), r.column(call.Args[2]))
}

func (r *Rows) nth(call *expr.WindowCall, f frames) vector.Vector {
	picks, seen, absent := room[uint32](r, r.Len), r.count(call), uint32(r.Len)
	r.eachRow(func(row int, _ *place) {
		start, end := int(f.starts[row]), int(f.ends[row])
		number := seen.upTo(start)
		switch call.Func {
		case expr.LastValue:
			number = seen.upTo(end) - 1
		case expr.NthValue:
			n := r.column(call.Args[1])
			if number += min(r.positive("nth_value", vector.Values[int64](n)[row], n.Valid, row), int64(r.Len)+1) - 1; n.Value(row).Null {
				number = -1
			}
		default:
		}
		picks[row] = seen.find(number, start, end, absent)
	})
	return r.choose(call.Args[0].Type, picks, r.column(call.Args[0]))
}

// positive returns an argument that has to be at least 1, or 1 in place of a NULL.
func (r *Rows) positive(function string, n int64, valid vector.Bitmap, row int) int64 {
	if n < 1 && (valid == nil || valid.Get(row)) {
		r.err = sqlerr.New(sqlerr.WrongArguments, "%s takes a number of at least 1, not %d", function, n)
	}
	return max(n, 1)
}
