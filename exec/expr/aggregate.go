package expr

import "github.com/volleysql/volley/vector"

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
