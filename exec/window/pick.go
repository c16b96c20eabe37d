package window

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// These stand in for a row where a function finds none, or gives NULL whatever it finds.
const absent, null = -1, -2

// choose returns a call's first argument in some rows. Where one is absent it has the row's own fallback, if that is not nil.
func (s *span) choose(c *call, rows []int64, fallback *expr.Expr) vector.Vector {
	found, missed, picks := room[int64](s, s.len), room[int64](s, s.len), room[uint32](s, s.len)
	if s.err != nil {
		return vector.Vector{}
	}
	found, missed = found[:0], missed[:0]
	for i, row := range rows {
		if row >= 0 {
			picks[i], found = uint32(1+len(found)), append(found, row)
		}
	}
	for i, row := range rows {
		switch {
		case row >= 0:
		case row == absent && fallback != nil:
			picks[i], missed = uint32(1+len(found)+len(missed)), append(missed, s.first+int64(i))
		default:
			picks[i] = 0
		}
	}
	values := s.builder(c.Type())
	s.do(func() error { return values.Append(s.work.Buffer().Repeat(c.Type(), vector.NullValue, 1)) })
	s.do(func() error { return s.pages.gather(values, int(c.Args[0].Column), found) })
	if fallback != nil {
		s.do(func() error { return s.pages.gather(values, int(fallback.Column), missed) })
	}
	all := values.Vector()
	return all.Pick(picks)
}

// counted numbers the rows that a function sees: all, or under IGNORE NULLS those with a value.
type counted struct {
	set *rowSet // nil for all
}

func (s *span) counted(c *call) counted {
	if column, ok := c.countedColumn(); ok && !s.present[column].hasAll() {
		return counted{s.present[column]}
	}
	return counted{}
}

func (c counted) upTo(row int64) int64 {
	if c.set == nil {
		return row
	}
	return c.set.upTo(row)
}

// find returns the counted row with a number, if it lies from start to end.
func (c counted) find(number, start, end int64) int64 {
	switch {
	case number < c.upTo(start) || number >= c.upTo(end):
		return absent
	case c.set == nil:
		return number
	}
	return c.set.member(number)
}

func (s *span) shift(c *call) vector.Vector {
	starts, ends, seen := s.extent(s.partitions, start), s.extent(s.partitions, end), s.counted(c)
	offsets, valid := s.integers(c.Args[1])
	rows := room[int64](s, s.len)
	for i := range rows {
		row, offset := s.first+int64(i), min(max(offsets[i], -s.pages.end), s.pages.end)
		if c.Func == expr.Lag {
			offset = -offset
		}
		switch {
		case valid != nil && !valid.Get(i):
			rows[i] = null
		case offset == 0:
			rows[i] = row
		case offset < 0:
			rows[i] = seen.find(seen.upTo(row)+offset, starts[i], ends[i])
		default:
			rows[i] = seen.find(seen.upTo(row+1)+offset-1, starts[i], ends[i])
		}
	}
	return s.choose(c, rows, c.Args[2])
}

func (s *span) nth(c *call) vector.Vector {
	f, seen := s.frames(c), s.counted(c)
	var numbers []int64
	var valid vector.Bitmap
	if c.Func == expr.NthValue {
		numbers, valid = s.integers(c.Args[1])
	}
	rows := room[int64](s, s.len)
	for i := range rows {
		number := seen.upTo(f.starts[i])
		switch {
		case c.Func == expr.LastValue:
			number = seen.upTo(f.ends[i]) - 1
		case valid != nil && !valid.Get(i):
			number = absent
		case c.Func == expr.NthValue:
			number += min(s.positive("nth_value", numbers[i], valid, i), s.pages.end+1) - 1
		}
		rows[i] = seen.find(number, f.starts[i], f.ends[i])
	}
	return s.choose(c, rows, nil)
}

// positive returns an argument that has to be at least 1, or 1 in place of a NULL.
func (s *span) positive(function string, n int64, valid vector.Bitmap, row int) int64 {
	if n < 1 && (valid == nil || valid.Get(row)) {
		s.err = sqlerr.New(sqlerr.WrongArguments, "%s takes a number of at least 1, not %d", function, n)
	}
	return max(n, 1)
}
