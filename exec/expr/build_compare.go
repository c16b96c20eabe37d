package expr

import (
	"slices"

	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/vector"
)

// Compare returns a comparison, for an op from Equal to Same. Where it can, it
// converts a constant and leaves the other side bare, since only a bare column
// prunes chunks and is filtered at its stored width.
func Compare(op Op, a, b *Expr) (*Expr, error) {
	if a.Type.Kind == vector.JSON && b.Type.Kind == vector.JSON {
		return compareJSON(op, a, b)
	}
	a, err := readBeside(a, b.Type)
	if err != nil {
		return nil, err
	}
	if b, err = readBeside(b, a.Type); err != nil {
		return nil, err
	}
	x, y := a.Type, b.Type
	switch {
	case x.IsTemporal() != y.IsTemporal() || function.IsMoment(x) != function.IsMoment(y):
		return nil, wrongTypes("cannot compare %s with %s", x, y)
	case x.Lane() == y.Lane() && x.Scale == y.Scale:
		return Predicate(op, a, b), nil
	}
	if fittedOp, fitted := fitConstant(op, x, b); fitted != nil {
		return Predicate(fittedOp, a, fitted), nil
	}
	if fittedOp, fitted := fitConstant(op.Mirrored(), y, a); fitted != nil {
		return Predicate(fittedOp.Mirrored(), fitted, b), nil
	}
	switch {
	case x.IsTemporal():
		x = commonTemporal(a, b)
		y = x
	case function.IsExact(x) && function.IsExact(y):
		scale := int(max(x.Scale, y.Scale))
		x, y = atScale(a, x, scale), atScale(b, y, scale)
	default:
		x, y = inFloatLane(x), inFloatLane(y)
	}
	return node(op, vector.BoolType, []*Expr{a, b}, x, y)
}

// readBeside converts NULL, text, JSON or a wall-clock time for a comparison with a value of type other.
func readBeside(e *Expr, other vector.Type) (*Expr, error) {
	switch {
	case e.Type.Kind == vector.Null:
		return NewCast(e, other, false)
	case e.Type.Kind == vector.Datetime && other.IsZoned():
		other.Scale = e.Type.Scale
		return NewCast(e, other, false)
	case e.Type.Kind == vector.JSON && other.Kind != vector.Null:
		text, err := FromJSON(e, vector.TextType)
		if err != nil {
			return nil, err
		}
		return readBeside(text, other)
	case e.Type.Lane() != vector.TextLane || other.Lane() == vector.TextLane || other.Kind == vector.Null:
		return e, nil
	case other.Kind == vector.Date, function.IsMoment(other) && other.Scale > vector.DatetimeType.Scale && !converts(e, other):
		t, _ := function.AsMoment(e.asArg())
		return NewCast(e, t, false)
	case function.IsExact(other) && other.Kind != vector.Bool:
		if e.Op == Constant && function.SpellsExactly(e.Value.Text, other) {
			return NewCast(e, other, false)
		}
		return NewCall("comparable_number", e, Literal(vector.IntType, vector.IntValue(int64(other.Scale))))
	}
	return NewCast(e, other, false)
}

// converts reports whether e can be cast to t, as far as is known before it runs.
func converts(e *Expr, t vector.Type) bool {
	if e.Op != Constant {
		return true
	}
	_, err := function.CastValue(e.Value, e.Type, t)
	return err == nil
}

// commonTemporal returns the finer type of a and b, unless a constant lies outside
// the years that nanoseconds reach. The finer digits cannot matter then.
func commonTemporal(a, b *Expr) vector.Type {
	if a.Type.Scale < b.Type.Scale {
		a, b = b, a
	}
	if converts(b, a.Type) {
		return a.Type
	}
	return b.Type
}

// fitConstant restates "x op c", for any x of type t, with a constant of type t.
// It returns no constant if c is not one, or if that would change an answer.
func fitConstant(op Op, t vector.Type, c *Expr) (Op, *Expr) {
	if c.Op != Constant || t.Kind == vector.Bool {
		return op, nil
	}
	nearest, err := function.CastValue(c.Value, c.Type, t)
	if err != nil {
		return op, nil
	}
	back, err := function.CastValue(nearest, t, c.Type)
	// Beyond 15 digits, several exact values are equal to one DOUBLE.
	if err != nil || c.Type.Kind == vector.Float || c.Type.Kind == vector.Double && nearest.Int.Abs().Compare(vector.Pow10(15)) >= 0 {
		return op, nil
	}
	// No value of t lies between c and nearest, so x < 2.6 is x < 3, and x > 2.6 is x >= 3.
	order := back.Compare(c.Value)
	below, above := op == Less || op == LessEqual, op == Greater || op == GreaterEqual
	switch {
	case order == 0:
	case t.Lane() == vector.FloatLane || !below && !above:
		return op, nil
	case order > 0 && below:
		op = Less
	case order > 0:
		op = GreaterEqual
	case below:
		op = LessEqual
	default:
		op = Greater
	}
	return op, Literal(t, nearest)
}

// NewIn returns x IN (list). That is an In if the list reads no column, or an Or
// of several if its items need x in different types; otherwise it is an Or of Equals.
func NewIn(x *Expr, list []*Expr) (*Expr, error) {
	varies := slices.ContainsFunc(list, func(item *Expr) bool {
		return item.Volatile() || item.Any(func(e *Expr) bool { return e.Op == ColumnRef })
	})
	var terms []*Expr
	for _, item := range list {
		equal, err := Compare(Equal, x, item)
		if err != nil {
			return nil, err
		}
		if varies {
			terms = append(terms, equal)
			continue
		}
		at := slices.IndexFunc(terms, func(in *Expr) bool { return in.Args[0].Equals(equal.Args[0]) })
		if at < 0 {
			terms = append(terms, Predicate(In, equal.Args...))
		} else {
			terms[at].Args = append(terms[at].Args, equal.Args[1])
		}
	}
	return AnyOf(terms), nil
}
