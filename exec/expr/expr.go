// Package expr is the typed expression tree that the binder builds, the planner
// rewrites and operators evaluate. Trees are plain data and never change, so
// they may share nodes and be shared between goroutines.
package expr

import (
	"slices"

	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/vector"
)

// ColumnID names a column. In a logical plan it is unique within the query; in
// an operator it is a position in the input batch.
type ColumnID int32

// Op is the kind of a node.
type Op uint8

// The operators. Those that the planner reasons about, or that evaluate their
// arguments lazily, are here; every other function is a Call.
const (
	ColumnRef Op = iota
	Constant
	And // two or more BOOLEAN arguments
	Or
	Not
	// Both sides of a comparison are in one lane and at one scale, though their
	// types may differ (INT beside BIGINT).
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	Same   // <=>, which is never NULL
	IsNull // never NULL
	In     // Args[0] against the rest, which are constants or fold to them, typed as for Equal
	Like   // Args[0] against the pattern Args[1]; Name is the escape character, or empty
	Case   // when, then, ..., else: an odd number of arguments, each result of type Type
	Coalesce
	// Arithmetic is all in the float lane or all in the integer lane. There, Add
	// and Subtract take two numbers at the result's scale, and Multiply two whose
	// scales add up to it. A result beyond Type.Limits is an error.
	Add
	Subtract
	Multiply
	Cast    // to Type
	TryCast // to Type, or NULL
	Call    // the function Name
)

// Expr is a node of an expression.
type Expr struct {
	Op   Op
	Type vector.Type
	Args []*Expr
	// Column is set in a ColumnRef.
	Column ColumnID
	// Value is set in a Constant.
	Value vector.Value
	// Name is a Call's function, a Like's escape, or what EXPLAIN calls a ColumnRef.
	Name string
	// Traits are those of a Call, Cast or TryCast itself, apart from its arguments.
	Traits function.Traits
}

// Column is a column that some plan node produces.
type Column struct {
	ID   ColumnID
	Type vector.Type
	// Name is for EXPLAIN only.
	Name string
}

// Ref returns an expression that reads c.
func (c Column) Ref() *Expr { return &Expr{Op: ColumnRef, Type: c.Type, Column: c.ID, Name: c.Name} }

// Literal returns a constant.
func Literal(t vector.Type, v vector.Value) *Expr { return &Expr{Op: Constant, Type: t, Value: v} }

// The BOOLEAN constants.
var (
	True  = Literal(vector.BoolType, vector.BoolValue(true))
	False = Literal(vector.BoolType, vector.BoolValue(false))
)

// Predicate returns a BOOLEAN node over arguments that already have the types that op needs.
func Predicate(op Op, args ...*Expr) *Expr { return &Expr{Op: op, Type: vector.BoolType, Args: args} }

// AllOf returns the conjunction of terms, which is TRUE when there are none.
func AllOf(terms []*Expr) *Expr { return connect(And, True, terms) }

// AnyOf returns the disjunction of terms, which is FALSE when there are none.
func AnyOf(terms []*Expr) *Expr { return connect(Or, False, terms) }

func connect(op Op, empty *Expr, terms []*Expr) *Expr {
	switch len(terms) {
	case 0:
		return empty
	case 1:
		return terms[0]
	}
	return Predicate(op, terms...)
}

// Terms splits e at every op (And or Or) at its top. A nil e has no terms.
func (e *Expr) Terms(op Op) []*Expr {
	if e == nil {
		return nil
	}
	if e.Op != op {
		return []*Expr{e}
	}
	terms := make([]*Expr, 0, len(e.Args))
	for _, arg := range e.Args {
		if arg.Op == op {
			terms = append(terms, arg.Terms(op)...)
		} else {
			terms = append(terms, arg)
		}
	}
	return terms
}

// Equals reports whether two trees compute the same thing in the same way.
func (e *Expr) Equals(other *Expr) bool {
	if e == other {
		return true
	}
	if e == nil || other == nil || e.Op != other.Op || e.Type != other.Type || e.Column != other.Column || e.Value != other.Value {
		return false
	}
	return (e.Op == ColumnRef || e.Name == other.Name) && slices.EqualFunc(e.Args, other.Args, (*Expr).Equals)
}

// Any reports whether match holds for some node of e.
func (e *Expr) Any(match func(*Expr) bool) bool {
	return match(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Any(match) })
}

// MapArgs returns e with each argument replaced by change's result, or e itself if none differs.
func (e *Expr) MapArgs(change func(*Expr) *Expr) *Expr {
	result := e
	for i, arg := range e.Args {
		if changed := change(arg); changed != arg {
			if result == e {
				clone := *e
				clone.Args = slices.Clone(e.Args)
				result = &clone
			}
			result.Args[i] = changed
		}
	}
	return result
}

// MapColumns returns e with each column reference replaced by change's result.
func (e *Expr) MapColumns(change func(ref *Expr) *Expr) *Expr {
	if e.Op == ColumnRef {
		return change(e)
	}
	return e.MapArgs(func(arg *Expr) *Expr { return arg.MapColumns(change) })
}

// Volatile reports whether evaluating e twice may give two results.
func (e *Expr) Volatile() bool {
	return e.Any(func(n *Expr) bool { return n.Op == Call && !n.Traits.Has(function.Deterministic) })
}
