package eval

import (
	"math/bits"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// test clears the bits of mask for the rows of its scope's batch that fail it.
// It raises no error for a row whose bit is clear already.
type test func(mask vector.Bitmap) error

// Predicate finds the rows for which a BOOLEAN expression is true.
type Predicate struct {
	scope *scope
	test  test
}

// CompilePredicate returns the predicate for e.
func CompilePredicate(arena *vector.Arena, e *expr.Expr) (*Predicate, error) {
	s := newScope(arena)
	p := &Predicate{scope: s, test: s.test(e, true)}
	return p, *s.err
}

// Keep clears the bits of mask for the rows of batch that fail.
func (p *Predicate) Keep(batch *vector.Batch, mask vector.Bitmap) error {
	p.scope.start(batch)
	return p.test(mask)
}

// test compiles "e IS want". A NULL is neither true nor false.
func (s *scope) test(e *expr.Expr, want bool) test {
	if column := s.dictionaryColumn(e); column != nil {
		return s.testPerEntry(e, want, column)
	}
	return s.testRows(e, want)
}

func (s *scope) testRows(e *expr.Expr, want bool) test {
	switch e.Op {
	case expr.Not:
		return s.test(e.Args[0], !want)
	case expr.And, expr.Or:
		terms := make([]test, len(e.Args))
		for i, arg := range e.Args {
			terms[i] = s.test(arg, want)
		}
		if (e.Op == expr.And) == want {
			return all(terms)
		}
		return some(terms)
	}
	if e.IsLeaf() || isTest(e.Op) && readsOnly(e) {
		return s.leafTest(e, want)
	}
	return s.guarded(e, want)
}

func isTest(op expr.Op) bool { return op >= expr.And && op <= expr.Like }

// readsOnly reports whether e computes none of its arguments.
func readsOnly(e *expr.Expr) bool {
	for _, arg := range e.Args {
		if !arg.IsLeaf() {
			return false
		}
	}
	return true
}

func (s *scope) leafTest(e *expr.Expr, want bool) test {
	switch {
	case e.Op.IsComparison() && want:
		return s.comparison(e.Op, e.Args[0], e.Args[1])
	case e.Op.IsComparison():
		return s.comparison(e.Op.Negated(), e.Args[0], e.Args[1])
	case e.Op == expr.Same:
		bothNull := all([]test{s.isNull(e.Args[0], true), s.isNull(e.Args[1], true)})
		return whether(some([]test{s.comparison(expr.Equal, e.Args[0], e.Args[1]), bothNull}), want)
	case e.Op == expr.Not:
		return s.comparison(expr.Equal, e.Args[0], boolean(!want))
	case e.Op == expr.IsNull:
		return s.isNull(e.Args[0], want)
	case e.Op == expr.In:
		return s.in(e, want)
	case e.Op == expr.Like:
		return s.like(e, want)
	}
	return s.comparison(expr.Equal, e, boolean(want))
}

func boolean(b bool) *expr.Expr { return expr.Literal(vector.BoolType, vector.BoolValue(b)) }

// guarded compiles a test whose arguments are computed for the rows in the mask alone.
func (s *scope) guarded(e *expr.Expr, want bool) test {
	inner := s.nested()
	check := inner.leafTest(e, want)
	selector, buf := vector.NewSelector(s.arena), s.arena.Buffer()
	return func(mask vector.Bitmap) error {
		if mask.Count() == s.batch.Len {
			inner.start(s.batch)
			return check(mask)
		}
		rows := mask.Rows(buf.Rows(vector.BatchSize))
		if len(rows) == 0 {
			return nil
		}
		inner.start(selector.Select(s.batch, rows))
		passed := buf.Mask.Full(len(rows))
		err := check(passed)
		mask.Scatter(passed, rows)
		return err
	}
}

func all(terms []test) test {
	return func(mask vector.Bitmap) error {
		for i := 0; i < len(terms) && mask.Any(); i++ {
			if err := terms[i](mask); err != nil {
				return err
			}
		}
		return nil
	}
}

func some(terms []test) test {
	var openSpace, passedSpace vector.Mask
	return func(mask vector.Bitmap) error {
		open := openSpace.CopyOf(mask)
		for i := 0; i < len(terms) && open.Any(); i++ {
			passed := passedSpace.CopyOf(open)
			if err := terms[i](passed); err != nil {
				return err
			}
			open.AndNot(passed)
		}
		mask.AndNot(open)
		return nil
	}
}

// whether returns check if want is set, and otherwise its complement.
func whether(check test, want bool) test {
	if want {
		return check
	}
	var space vector.Mask
	return func(mask vector.Bitmap) error {
		passed := space.CopyOf(mask)
		err := check(passed)
		mask.AndNot(passed)
		return err
	}
}

func (s *scope) isNull(e *expr.Expr, want bool) test {
	value, buf := s.value(e), s.arena.Buffer()
	return whether(func(mask vector.Bitmap) error {
		v, err := value.get()
		if err == nil {
			mask.And(buf.Validity(v))
		}
		return err
	}, !want)
}

// keepWhere clears the bits of mask for the rows that fail keep. It is for tests that cost far more than a call.
func keepWhere(mask vector.Bitmap, keep func(row int) bool) {
	for w, word := range mask {
		var dropped uint64
		for ; word != 0; word &= word - 1 {
			if !keep(w*64 + bits.TrailingZeros64(word)) {
				dropped |= word & -word
			}
		}
		mask[w] &^= dropped
	}
}
