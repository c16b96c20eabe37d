package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// colSet is a set of columns. Only add changes one, and only while it is being made.
type colSet []uint64

func (s colSet) has(id expr.ColumnID) bool {
	return int(id>>6) < len(s) && s[id>>6]>>(id&63)&1 != 0
}

func (s *colSet) add(id expr.ColumnID) {
	if missing := int(id>>6) + 1 - len(*s); missing > 0 {
		*s = append(*s, make(colSet, missing)...)
	}
	(*s)[id>>6] |= 1 << (id & 63)
}

func (s colSet) union(other colSet) colSet {
	if len(s) < len(other) {
		s, other = other, s
	}
	both := slices.Clone(s)
	for i, word := range other {
		both[i] |= word
	}
	return both
}

func (s colSet) intersects(other colSet) bool {
	for i := range min(len(s), len(other)) {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// pick returns those of cols that are in the set.
func (s colSet) pick(cols []expr.Column) []expr.Column {
	picked := make([]expr.Column, 0, len(cols))
	for _, col := range cols {
		if s.has(col.ID) {
			picked = append(picked, col)
		}
	}
	return picked
}

func setOf(cols ...expr.Column) (s colSet) {
	for _, col := range cols {
		s.add(col.ID)
	}
	return s
}

// reads returns the columns that some expressions read. Any of them may be nil.
func reads(exprs ...*expr.Expr) (s colSet) {
	for _, e := range exprs {
		s.addReads(e)
	}
	return s
}

func (s *colSet) addReads(e *expr.Expr) {
	if e == nil {
		return
	}
	if e.Op == expr.ColumnRef {
		s.add(e.Column)
	}
	for _, arg := range e.Args {
		s.addReads(arg)
	}
}

// readBy reports whether e reads any column of the set.
func (s colSet) readBy(e *expr.Expr) bool {
	return e != nil && e.Any(func(n *expr.Expr) bool { return n.Op == expr.ColumnRef && s.has(n.Column) })
}

// covers reports whether e reads no column outside the set.
func (s colSet) covers(e *expr.Expr) bool {
	return !e.Any(func(n *expr.Expr) bool { return n.Op == expr.ColumnRef && !s.has(n.Column) })
}

// supplies reports whether e reads some columns of the set, and no others.
func (s colSet) supplies(e *expr.Expr) bool { return s.readBy(e) && s.covers(e) }

// outputs is setOf(n.Columns()), without listing the columns of every join on the way.
func outputs(n plan.Node) (s colSet) {
	s.addOutputs(n)
	return s
}

func (s *colSet) addOutputs(n plan.Node) {
	j, ok := n.(*plan.Join)
	if !ok {
		for _, col := range n.Columns() {
			s.add(col.ID)
		}
		return
	}
	switch s.addOutputs(j.Left); j.Kind {
	case plan.Semi, plan.Anti:
	case plan.Mark:
		s.add(j.Mark.ID)
	default:
		s.addOutputs(j.Right)
	}
}

func position(cols []expr.Column, id expr.ColumnID) int {
	return slices.IndexFunc(cols, func(col expr.Column) bool { return col.ID == id })
}

// finder is position for many IDs.
func finder(cols []expr.Column) func(expr.ColumnID) int {
	const mostSearched = 64
	if len(cols) <= mostSearched {
		return func(id expr.ColumnID) int { return position(cols, id) }
	}
	after := make(map[expr.ColumnID]int, len(cols))
	for i, col := range slices.Backward(cols) {
		after[col.ID] = i + 1
	}
	return func(id expr.ColumnID) int { return after[id] - 1 }
}

func refs(cols []expr.Column) []*expr.Expr { return mapSlice(cols, expr.Column.Ref) }

func columnOf(ref *expr.Expr) expr.Column {
	return expr.Column{ID: ref.Column, Type: ref.Type, Name: ref.Name}
}

// substitute replaces each column of cols in e by the matching one of exprs.
func substitute(e *expr.Expr, cols []expr.Column, exprs []*expr.Expr) *expr.Expr {
	return replacer(cols, exprs)(e)
}

// replacer is substitute for many expressions.
func replacer(cols []expr.Column, exprs []*expr.Expr) func(*expr.Expr) *expr.Expr {
	find := finder(cols)
	return func(e *expr.Expr) *expr.Expr {
		if e == nil {
			return nil
		}
		return e.MapColumns(func(ref *expr.Expr) *expr.Expr {
			if at := find(ref.Column); at >= 0 {
				return exprs[at]
			}
			return ref
		})
	}
}

func mapSlice[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = convert(item)
	}
	return to
}

// partition splits items by a test, keeping their order.
func partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}
