package expr

import "github.com/volleysql/volley/vector"

// WindowFunc is a function of a row's place in its window partition.
type WindowFunc uint8

// The window functions.
const (
	OverFrame WindowFunc = iota // an aggregate of the frame's rows
	RowNumber
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile // (buckets)
	Lag   // (value, offset, default), with the default in the value's type
	Lead
	FirstValue
	LastValue
	NthValue // (value, n)
)

// WindowCall is a call of a window function.
type WindowCall struct {
	Func WindowFunc
	Args []*Expr
	// Aggregate is set for OverFrame.
	Aggregate   Aggregate
	IgnoreNulls bool
	Frame       Frame
}

// Type returns the type of the result.
func (c WindowCall) Type() vector.Type {
	switch {
	case c.Func == OverFrame:
		return c.Aggregate.Type()
	case c.Func == PercentRank || c.Func == CumeDist:
		return vector.DoubleType
	case c.Func >= Lag:
		return c.Args[0].Type
	}
	return vector.BigIntType
}

// Frame says which rows round the current one a function sees. The binder fills in SQL's default.
type Frame struct {
	Unit       FrameUnit
	Start, End FrameBound
}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The units.
const (
	Rows FrameUnit = iota
	Range
	Groups
)

// BoundKind is where one end of a frame lies.
type BoundKind uint8

// The kinds of bound, in order.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// FrameBound is one end of a frame.
type FrameBound struct {
	Kind BoundKind
	// Offset is the distance of a Preceding or Following bound in Rows or Groups. It is not negative.
	Offset int64
	// Edge replaces it in a Range: the value of the one ORDER BY key at which the
	// frame ends for the current row, in that key's lane and scale.
	Edge *Expr
}

// MapExprs returns the call with each expression in it replaced by change's result.
func (c WindowCall) MapExprs(change func(*Expr) *Expr) WindowCall {
	c.Args, c.Aggregate = mapExprs(c.Args, change), c.Aggregate.MapExprs(change)
	for _, bound := range [...]*FrameBound{&c.Frame.Start, &c.Frame.End} {
		if bound.Edge != nil {
			bound.Edge = change(bound.Edge)
		}
	}
	return c
}

// Exprs lists the expressions in the call.
func (c WindowCall) Exprs() (exprs []*Expr) {
	c.MapExprs(collectInto(&exprs))
	return exprs
}
