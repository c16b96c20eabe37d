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
	BitAnd   // of BIGINTs
	BitOr
	BitXor
	Product // of DOUBLEs
	Moments // of BLOBs that function.ParseMoments reads, as another

	// The rest see a group's rows in the order of OrderBy.
	StringAgg    // with the separator More[0]
	QuantileCont // of DOUBLEs, at the constant fraction More[0]
	QuantileDisc
	Mode
	First // More[0], which may be NULL, in the first row where Arg is not
	Last
)

// Merges reports whether the results for parts of a group give the result for the whole.
func (f AggregateFunc) Merges() bool { return f < StringAgg }

// Picks reports whether the result is a value in one row, so that the same function of each part's pick gives the pick of the whole.
func (f AggregateFunc) Picks() bool { return f == First || f == Last }

var aggregateNames = [...]string{
	"count", "count", "sum", "min", "max", "any_value",
	"bit_and", "bit_or", "bit_xor", "product", "moments", "string_agg", "quantile_cont", "quantile_disc", "mode", "first", "last",
}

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

// Equals reports whether two calls give the same result.
func (a Aggregate) Equals(other Aggregate) bool {
	sameOrder := func(x, y Ordering) bool { return x.Descending == y.Descending && x.NullsFirst == y.NullsFirst }
	return a.Func == other.Func && a.Distinct == other.Distinct && slices.EqualFunc(a.OrderBy, other.OrderBy, sameOrder) &&
		slices.EqualFunc(a.Exprs(), other.Exprs(), func(x, y *Expr) bool { return x.Equals(y) && !x.Volatile() })
}

// Exprs lists the expressions in the call: Arg, More, and those of OrderBy.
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
	case a.Func == First || a.Func == Last:
		return a.More[0].Type
	case a.Func != Sum:
		return a.Arg.Type
	case a.Arg.Type.Lane() == vector.FloatLane:
		return vector.DoubleType
	}
	return vector.DecimalType(vector.MaxPrecision, int(a.Arg.Type.Scale))
}
