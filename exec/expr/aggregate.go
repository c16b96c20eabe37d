package expr

import (
	"slices"

	"github.com/volleysql/volley/vector"
)

// AggregateFunc is an aggregate that the engine computes directly. Others, such
// as AVG, are expressions over these.
type AggregateFunc uint8

// The aggregates. All but CountRows and AnyValue skip NULLs.
const (
	CountRows AggregateFunc = iota // COUNT(*), with no argument
	Count
	Sum // of numbers or booleans
	Min
	Max
	AnyValue // the value in some row of the group, which may be NULL
)

var aggregateNames = [...]string{"count", "count", "sum", "min", "max", "any_value"}

func (f AggregateFunc) String() string { return aggregateNames[f] }

// Aggregate is a call of an aggregate function.
type Aggregate struct {
	Func     AggregateFunc
	Arg      *Expr
	Distinct bool
	// More are the arguments after the first, such as a separator or a fraction.
	More []*Expr
	// OrderBy is the order in which the function sees a group's rows.
	OrderBy []Ordering
}

// Ordering is one term of an ORDER BY inside a call.
type Ordering struct {
	Expr       *Expr
	Descending bool
	NullsFirst bool
}

// MapExprs returns the call with each expression in it replaced by change's result.
func (a Aggregate) MapExprs(change func(*Expr) *Expr) Aggregate {
	if a.Arg != nil {
		a.Arg = change(a.Arg)
	}
	a.More, a.OrderBy = mapExprs(a.More, change), slices.Clone(a.OrderBy)
	for i := range a.OrderBy {
		a.OrderBy[i].Expr = change(a.OrderBy[i].Expr)
	}
	return a
}

// Exprs lists the expressions in the call.
func (a Aggregate) Exprs() (exprs []*Expr) {
	a.MapExprs(collectInto(&exprs))
	return exprs
}

func mapExprs(exprs []*Expr, change func(*Expr) *Expr) []*Expr {
	exprs = slices.Clone(exprs)
	for i, e := range exprs {
		exprs[i] = change(e)
	}
	return exprs
}

func collectInto(exprs *[]*Expr) func(*Expr) *Expr {
	return func(e *Expr) *Expr {
		*exprs = append(*exprs, e)
		return e
	}
}

// Type returns the type of the result.
func (a Aggregate) Type() vector.Type {
	switch {
	case a.Func == CountRows || a.Func == Count:
		return vector.BigIntType
	case a.Func != Sum:
		return a.Arg.Type
	case a.Arg.Type.Lane() == vector.FloatLane:
		return vector.DoubleType
	}
	return vector.DecimalType(vector.MaxPrecision, int(a.Arg.Type.Scale))
}
