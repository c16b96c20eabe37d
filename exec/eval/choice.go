package eval

import (
	"math"
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// branch computes an expression for some rows of a batch only.
type branch struct {
	scope    *scope
	value    *node
	selector *vector.Selector
}

func (b branch) run(batch *vector.Batch, rows []uint32) (*vector.Vector, error) {
	if len(rows) < batch.Len {
		batch = b.selector.Select(batch, rows)
	}
	b.scope.start(batch)
	return b.value.get()
}

func (s *scope) branch(e *expr.Expr) branch {
	inner := s.nested()
	return branch{scope: inner, value: inner.flat(e), selector: vector.NewSelector(s.arena)}
}

func (s *scope) branches(exprs []*expr.Expr) []branch {
	branches := make([]branch, len(exprs))
	for i, e := range exprs {
		branches[i] = s.branch(e)
	}
	return branches
}

// merger assembles one vector from the results of branches.
type merger struct {
	typ          vector.Type
	out, scratch *vector.Buffer
	rows         *vector.Buffer
	batch        *vector.Batch
	valid        vector.Bitmap
	lo, hi       int64
	wide         bool
	// whole is the result, if one branch has given every row a value.
	whole *vector.Vector
}

func (s *scope) merger(t vector.Type) *merger {
	return &merger{typ: t, out: s.arena.Buffer(), scratch: s.arena.Buffer(), rows: s.arena.Buffer()}
}

func (m *merger) start(batch *vector.Batch) {
	m.batch, m.valid = batch, m.out.Mask.Empty(batch.Len)
	m.lo, m.hi, m.wide, m.whole = math.MaxInt64, math.MinInt64, false, nil
}

// take sets the rows in mask to the value of b, and has to reach every row before finish.
func (m *merger) take(b branch, mask vector.Bitmap) error {
	rows := mask.Rows(m.rows.Rows(vector.BatchSize))
	if len(rows) == 0 {
		return nil
	}
	v, err := b.run(m.batch, rows)
	if err != nil {
		return err
	}
	switch {
	case v.Valid == nil:
		m.valid.Or(mask)
	case len(rows) == m.batch.Len:
		m.valid.Or(mask)
		m.valid.And(v.Valid)
	default:
		for i, row := range rows {
			if v.Valid.Get(i) {
				m.valid.Set(int(row))
			}
		}
	}
	if len(rows) == m.batch.Len && m.valid.Count() == len(rows) {
		m.whole = v
	} else {
		m.store(v, rows)
	}
	return nil
}

func (m *merger) store(v *vector.Vector, rows []uint32) {
	n := m.batch.Len
	if v.Form == vector.I128 && !m.wide {
		m.wide = true
		sofar := vector.OfInts(m.out.Ints(n), 0, 0)
		m.out.ReadWide(&sofar)
	}
	switch {
	case v.Form == vector.Views:
		scatter(m.out.Strings(n), vector.Values[string](v), rows)
	case m.wide:
		scatter(m.out.Wide(n), m.scratch.ReadWide(v), rows)
	default:
		scatter(m.out.Ints(n), vector.Values[int64](v), rows) // floats move as their bits
		m.lo, m.hi = min(m.lo, v.Min), max(m.hi, v.Max)
	}
}

func scatter[T vector.Element](dst, src []T, rows []uint32) {
	src = src[:len(rows)]
	for i, row := range rows {
		dst[row] = src[i]
	}
}

func (m *merger) finish() *vector.Vector {
	n, result := m.batch.Len, &m.out.Vector
	switch {
	case m.whole != nil:
		return m.whole
	case m.typ.Lane() == vector.TextLane:
		*result = vector.OfStrings(m.out.Strings(n))
	case m.typ.Lane() == vector.FloatLane:
		*result = vector.OfFloats(m.out.Floats(n))
	case m.wide:
		*result = vector.OfWide(m.out.Wide(n))
	default:
		*result = vector.OfInts(m.out.Ints(n), m.lo, m.hi)
	}
	if m.valid.Count() < n {
		result.Valid = m.valid
	}
	return result
}

// choice compiles a CASE.
func (s *scope) choice(e *expr.Expr) compute {
	if codes, labels := asLabels(e); codes != nil {
		choose, dict := s.choice(codes), &vector.Dictionary{Entries: vector.OfStrings(labels)}
		var out vector.Vector
		return func() (*vector.Vector, error) {
			v, err := choose()
			if err != nil {
				return nil, err
			}
			out = *v
			out.Dict = dict
			return &out, nil
		}
	}
	var tests []test
	var branches []branch
	for i := 0; i+1 < len(e.Args); i += 2 {
		tests = append(tests, s.test(e.Args[i], true))
		branches = append(branches, s.branch(e.Args[i+1]))
	}
	otherwise, merged := s.branch(e.Args[len(e.Args)-1]), s.merger(e.Type)
	var openSpace, takenSpace vector.Mask
	return func() (*vector.Vector, error) {
		merged.start(s.batch)
		open := openSpace.Full(s.batch.Len)
		for i := 0; i < len(tests) && open.Any(); i++ {
			taken := takenSpace.CopyOf(open)
			if err := tests[i](taken); err != nil {
				return nil, err
			}
			if err := merged.take(branches[i], taken); err != nil {
				return nil, err
			}
			open.AndNot(taken)
		}
		if err := merged.take(otherwise, open); err != nil {
			return nil, err
		}
		return merged.finish(), nil
	}
}

// asLabels restates a CASE whose results are all constant text as one that gives their positions in labels.
func asLabels(e *expr.Expr) (codes *expr.Expr, labels []string) {
	if e.Type.Lane() != vector.TextLane {
		return nil, nil
	}
	codes = &expr.Expr{Op: expr.Case, Type: vector.BigIntType, Args: slices.Clone(e.Args)}
	for i, arg := range e.Args {
		if isResult := i%2 == 1 || i == len(e.Args)-1; !isResult {
			continue
		}
		if arg.Op != expr.Constant {
			return nil, nil
		}
		codes.Args[i] = expr.Literal(vector.BigIntType, vector.Value{Null: arg.Value.Null, Int: vector.Wide(int64(len(labels)))})
		labels = append(labels, arg.Value.Text)
	}
	return codes, labels
}

func (s *scope) coalesce(e *expr.Expr) compute {
	branches, merged := s.branches(e.Args), s.merger(e.Type)
	var openSpace vector.Mask
	return func() (*vector.Vector, error) {
		merged.start(s.batch)
		open := openSpace.Full(s.batch.Len)
		for _, b := range branches {
			if err := merged.take(b, open); err != nil {
				return nil, err
			}
			open.AndNot(merged.valid)
		}
		return merged.finish(), nil
	}
}
