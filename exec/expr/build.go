package expr

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// The constructors check types and insert the casts that the invariants on Op
// need. Their errors have no position: the binder adds it.

func (e *Expr) asArg() function.Arg {
	if e.Op == Constant {
		return function.Arg{Type: e.Type, Constant: &e.Value}
	}
	return function.Arg{Type: e.Type}
}

func asArgs(exprs []*Expr) []function.Arg {
	args := make([]function.Arg, len(exprs))
	for i, e := range exprs {
		args[i] = e.asArg()
	}
	return args
}

func wrongTypes(format string, args ...any) error {
	return sqlerr.New(sqlerr.WrongArguments, format, args...)
}

// folded returns the value of a call or cast if its arguments are constants. One
// that fails is left as it is, since no row may ever reach it.
func folded(e *Expr, overload *function.Overload) *Expr {
	if !overload.Traits.Has(function.Deterministic) {
		return e
	}
	var values []vector.Value
	for _, arg := range e.Args {
		if arg.Op != Constant {
			return e
		}
		values = append(values, arg.Value)
	}
	value, err := overload.Apply(values...)
	if err != nil {
		return e
	}
	return Literal(e.Type, value)
}

// NewCast returns e as type t: e itself if it has that type, and a constant if e
// is one that converts. With try, a value that does not convert gives NULL.
func NewCast(e *Expr, t vector.Type, try bool) (*Expr, error) {
	if e.Type == t {
		return e, nil
	}
	overload, err := function.ResolveCast(e.Type, t, try)
	if err != nil {
		return nil, err
	}
	op := Cast
	if try {
		op = TryCast
	}
	return folded(&Expr{Op: op, Type: t, Args: []*Expr{e}, Traits: overload.Traits}, overload), nil
}

// node returns an operator over args cast to params.
func node(op Op, result vector.Type, args []*Expr, params ...vector.Type) (*Expr, error) {
	cast := make([]*Expr, len(args))
	for i, arg := range args {
		var err error
		if cast[i], err = NewCast(arg, params[i], false); err != nil {
			return nil, err
		}
	}
	return &Expr{Op: op, Type: result, Args: cast}, nil
}

// NewCall returns a call of a scalar function, or its value if the arguments are constants.
func NewCall(name string, args ...*Expr) (*Expr, error) {
	overload, err := function.Resolve(name, asArgs(args))
	if err != nil {
		return nil, err
	}
	call, err := node(Call, overload.Result, args, overload.Params...)
	if err != nil {
		return nil, err
	}
	call.Name, call.Traits = overload.Name, overload.Traits
	return folded(call, overload), nil
}

// Condition returns e as a BOOLEAN. A number is true unless it is zero.
func Condition(e *Expr) (*Expr, error) {
	if !function.CanCast(e.Type, vector.BoolType) {
		return nil, wrongTypes("a condition must be BOOLEAN or a number, not %s", e.Type)
	}
	return NewCast(e, vector.BoolType, false)
}

// Logic returns And or Or over args, or Not over one.
func Logic(op Op, args ...*Expr) (*Expr, error) {
	terms := make([]*Expr, len(args))
	for i, arg := range args {
		var err error
		if terms[i], err = Condition(arg); err != nil {
			return nil, err
		}
	}
	switch {
	case op == And:
		return AllOf(terms), nil
	case op == Or:
		return AnyOf(terms), nil
	case op == Not && len(terms) == 1:
		return Predicate(Not, terms...), nil
	}
	panic(fmt.Sprintf("expr: Logic of operator %d over %d arguments", op, len(args)))
}

// NewLike returns x LIKE pattern. escape is one character, or empty for none.
func NewLike(x, pattern *Expr, escape string) (*Expr, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return nil, wrongTypes("the ESCAPE of LIKE must be one character, not '%s'", escape)
	}
	like, err := node(Like, vector.BoolType, []*Expr{x, pattern}, inTextLane(x.Type), inTextLane(pattern.Type))
	if err != nil {
		return nil, err
	}
	like.Name = escape
	return like, nil
}

func inTextLane(t vector.Type) vector.Type {
	if t.Lane() == vector.TextLane {
		return t
	}
	return vector.TextType
}

// CommonType returns the type that holds values of all the given types, as for a
// column of a UNION. Numbers never become text.
func CommonType(types ...vector.Type) (vector.Type, error) {
	args := make([]function.Arg, len(types))
	for i, t := range types {
		args[i].Type = t
	}
	return function.CommonType(args)
}

// NewCase returns a CASE from when, then, ..., and an optional else.
func NewCase(args []*Expr) (*Expr, error) {
	args = slices.Clone(args)
	if len(args)%2 == 0 {
		args = append(args, Literal(vector.NullType, vector.NullValue))
	}
	last := len(args) - 1
	var results []*Expr
	for i := 0; i < last; i += 2 {
		var err error
		if args[i], err = Condition(args[i]); err != nil {
			return nil, err
		}
		results = append(results, args[i+1])
	}
	t, err := function.CommonType(asArgs(append(results, args[last])))
	if err != nil {
		return nil, err
	}
	params := append(slices.Repeat([]vector.Type{vector.BoolType, t}, len(results)), t)
	return node(Case, t, args, params...)
}

// NewCoalesce returns the first of args that is not NULL.
func NewCoalesce(args []*Expr) (*Expr, error) {
	switch len(args) {
	case 0:
		return nil, wrongTypes("coalesce needs at least one argument")
	case 1:
		return args[0], nil
	}
	t, err := function.CommonType(asArgs(args))
	if err != nil {
		return nil, err
	}
	return node(Coalesce, t, args, slices.Repeat([]vector.Type{t}, len(args))...)
}

// NewAggregate returns a call of an aggregate. arg is nil for CountRows.
func NewAggregate(f AggregateFunc, arg *Expr, distinct bool) (Aggregate, error) {
	switch f {
	case CountRows:
		return Aggregate{Func: f}, nil
	case Count:
		return Aggregate{Func: f, Arg: arg, Distinct: distinct}, nil
	case Sum:
		t, ok := function.AsNumber(arg.asArg())
		if !ok {
			return Aggregate{}, wrongTypes("cannot add up values of type %s", arg.Type)
		}
		arg, err := NewCast(arg, t, false)
		return Aggregate{Func: f, Arg: arg, Distinct: distinct}, err
	default: // DISTINCT changes nothing
		return Aggregate{Func: f, Arg: arg}, nil
	}
}
