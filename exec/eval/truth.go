package eval

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// truthValue computes a BOOLEAN column from the tests for its two values. Every
// row is wanted, so the arguments need no guard, and both tests share them.
func (s *scope) truthValue(e *expr.Expr) compute {
	isTrue, isFalse, buf := s.leafTest(e, true), s.leafTest(e, false), s.arena.Buffer()
	var space vector.Mask
	return func() (*vector.Vector, error) {
		n := s.batch.Len
		trues, valid := space.Full(n), buf.Mask.Full(n)
		if err := isTrue(trues); err != nil {
			return nil, err
		}
		valid.AndNot(trues)
		if err := isFalse(valid); err != nil {
			return nil, err
		}
		valid.Or(trues)
		return booleans(buf, trues, valid, n), nil
	}
}

// connective computes AND or OR as a column. Each term runs once, on the rows that are still undecided.
func (s *scope) connective(e *expr.Expr) compute {
	terms, buf, rowSpace := s.branches(e.Args), s.arena.Buffer(), s.arena.Buffer()
	var decisive uint64
	if e.Op == expr.Or {
		decisive = 1
	}
	var openSpace, decidedSpace vector.Mask
	return func() (*vector.Vector, error) {
		n := s.batch.Len
		open, decided, valid := openSpace.Full(n), decidedSpace.Empty(n), buf.Mask.Full(n)
		for i := 0; i < len(terms) && open.Any(); i++ {
			rows := open.Rows(rowSpace.Rows(vector.BatchSize))
			v, err := terms[i].run(s.batch, rows)
			if err != nil {
				return nil, err
			}
			for j, value := range vector.Values[int64](v) {
				if row := rows[j]; v.Valid == nil || v.Valid.Get(j) {
					decided[row>>6] |= (uint64(value) ^ decisive ^ 1) << (row & 63)
				} else {
					valid.Clear(int(row))
				}
			}
			open.AndNot(decided)
		}
		valid.Or(decided)
		if e.Op == expr.Or {
			return booleans(buf, decided, valid, n), nil
		}
		return booleans(buf, open, valid, n), nil
	}
}

func booleans(buf *vector.Buffer, trues, valid vector.Bitmap, n int) *vector.Vector {
	buf.Vector = buf.Booleans(trues, n)
	if valid.Count() < n {
		buf.Vector.Valid = valid
	}
	return &buf.Vector
}
