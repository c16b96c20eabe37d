package expr

import (
	"math"

	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/vector"
)

// IsComparison reports whether op is one of = <> < <= > >=.
func (op Op) IsComparison() bool { return op >= Equal && op <= GreaterEqual }

// IsArithmetic reports whether op is one of + - *.
func (op Op) IsArithmetic() bool { return op >= Add && op <= Multiply }

// Negated returns the comparison that is true where op is false.
func (op Op) Negated() Op {
	return [...]Op{Equal: NotEqual, NotEqual: Equal, Less: GreaterEqual, LessEqual: Greater, Greater: LessEqual, GreaterEqual: Less}[op]
}

// Mirrored returns the comparison that gives the same answer with its sides swapped.
func (op Op) Mirrored() Op {
	return [...]Op{Equal: Equal, NotEqual: NotEqual, Less: Greater, LessEqual: GreaterEqual, Greater: Less, GreaterEqual: LessEqual, Same: Same}[op]
}

// Holds reports whether a comparison is true of two values whose Compare gave order.
func (op Op) Holds(order int) bool {
	switch op {
	case Equal:
		return order == 0
	case NotEqual:
		return order != 0
	case Less:
		return order < 0
	case LessEqual:
		return order <= 0
	case Greater:
		return order > 0
	default:
		return order >= 0
	}
}

// Interval is the integers from Lo to Hi. It is empty when Lo > Hi.
type Interval struct {
	Lo, Hi int64
}

// Everything is the interval of all int64 values.
var Everything = Interval{math.MinInt64, math.MaxInt64}

// Intersect returns the integers in both intervals.
func (i Interval) Intersect(other Interval) Interval {
	return Interval{max(i.Lo, other.Lo), min(i.Hi, other.Hi)}
}

// Interval returns the x for which "x op bound" holds. op is a comparison other than NotEqual.
func (op Op) Interval(bound int64) Interval {
	switch {
	case op == Equal:
		return Interval{bound, bound}
	case op == LessEqual:
		return Interval{math.MinInt64, bound}
	case op == GreaterEqual:
		return Interval{bound, math.MaxInt64}
	case op == Less && bound > math.MinInt64:
		return Interval{math.MinInt64, bound - 1}
	case op == Greater && bound < math.MaxInt64:
		return Interval{bound + 1, math.MaxInt64}
	}
	return Interval{1, 0}
}

// AsInterval reads e as "this column lies in this interval", if that is what it says.
func (e *Expr) AsInterval() (column *Expr, interval Interval, ok bool) {
	if !e.Op.IsComparison() || e.Op == NotEqual {
		return nil, Interval{}, false
	}
	column, bound := e.Args[0], e.Args[1]
	if column.Op != ColumnRef || column.Type.Lane() != vector.IntLane || column.Type.MayBeWide() ||
		bound.Op != Constant || bound.Value.Null || !bound.Value.Int.FitsInt64() {
		return nil, Interval{}, false
	}
	return column, e.Op.Interval(bound.Value.Int.Int64()), true
}

// IsLeaf reports whether e is a column or a constant.
func (e *Expr) IsLeaf() bool { return e.Op == ColumnRef || e.Op == Constant }

// Rejects reports whether a function or a cast in e can raise an error for some input.
func (e *Expr) Rejects() bool {
	return e.Any(func(n *Expr) bool { return (n.Op == Call || n.Op == Cast) && !n.Traits.Has(function.NeverFails) })
}

// CanFail reports whether e can raise any error, an overflow included.
func (e *Expr) CanFail() bool {
	return e.Rejects() || e.Any(func(n *Expr) bool { return n.Op.IsArithmetic() })
}

// OnlyColumn returns a reference to the one column that e reads, or nil if it reads none or several.
func (e *Expr) OnlyColumn() (only *Expr) {
	several := e.Any(func(n *Expr) bool {
		if n.Op == ColumnRef && only == nil {
			only = n
		}
		return n.Op == ColumnRef && n.Column != only.Column
	})
	if several {
		return nil
	}
	return only
}
