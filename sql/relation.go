package sql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// relation is a bound query or table. Its node produces exactly the named columns, each with its own ID.
type relation struct {
	node  plan.Node
	names []string
}

// standIn returns a relation in the place of one that could not be bound.
func (b *binder) standIn() relation {
	return relation{&plan.Values{Cols: []expr.Column{b.ids.New("", vector.NullType)}}, []string{""}}
}

// oneRow is what a SELECT with no FROM reads.
func oneRow() plan.Node { return &plan.Values{Rows: [][]*expr.Expr{{}}} }

// project returns a node that produces exprs. A column of the input keeps its ID
// the first time that it appears, and a new one is called by its entry in names, if any.
func (b *binder) project(input plan.Node, exprs []*expr.Expr, names []string) plan.Node {
	available := input.Columns()
	if slices.EqualFunc(available, exprs, func(c expr.Column, e *expr.Expr) bool { return isColumn(e, c.ID) }) {
		return input
	}
	unused := setOf(available)
	cols := make([]expr.Column, len(exprs))
	for i, e := range exprs {
		switch {
		case e.Op == expr.ColumnRef && unused.has(e.Column):
			unused.remove(e.Column)
			cols[i] = columnOf(e)
		case i < len(names) && names[i] != "":
			cols[i] = b.ids.New(names[i], e.Type)
		default:
			cols[i] = b.ids.New(label(e), e.Type)
		}
	}
	return &plan.Project{Input: input, Cols: cols, Exprs: exprs}
}

// label names a computed column for EXPLAIN. It is cut short, since labels quote one another.
func label(computed fmt.Stringer) string {
	const most = 100
	text := computed.String()
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}

// extend returns input with more columns, computed as exprs.
func extend(input plan.Node, cols []expr.Column, exprs []*expr.Expr) plan.Node {
	kept := input.Columns()
	return &plan.Project{Input: input, Cols: slices.Concat(kept, cols), Exprs: append(refs(kept), exprs...)}
}

// convert returns r with its columns cast to types.
func (b *binder) convert(where place, r relation, types []vector.Type) relation {
	exprs := refs(r.node.Columns())
	for i, e := range exprs {
		cast, err := expr.NewCast(e, types[i], false)
		if b.report(where, err); err == nil {
			exprs[i] = cast
		}
	}
	return relation{b.project(r.node, exprs, r.names), r.names}
}

func distinct(input plan.Node) plan.Node { return &plan.Aggregate{Input: input, Keys: input.Columns()} }

func refs(cols []expr.Column) []*expr.Expr {
	exprs := make([]*expr.Expr, len(cols))
	for i, c := range cols {
		exprs[i] = c.Ref()
	}
	return exprs
}

func columnOf(ref *expr.Expr) expr.Column {
	return expr.Column{ID: ref.Column, Type: ref.Type, Name: ref.Name}
}

func isColumn(e *expr.Expr, id expr.ColumnID) bool { return e.Op == expr.ColumnRef && e.Column == id }

func readsColumns(e *expr.Expr) bool {
	return e.Any(func(n *expr.Expr) bool { return n.Op == expr.ColumnRef })
}

// columnSet has a bit for each column ID.
type columnSet []uint64

func setOf(cols []expr.Column) (set columnSet) {
	for _, c := range cols {
		set.add(c.ID)
	}
	return set
}

func (s *columnSet) add(id expr.ColumnID) {
	if missing := int(id)/64 + 1 - len(*s); missing > 0 {
		*s = append(*s, make(columnSet, missing)...)
	}
	(*s)[id/64] |= 1 << (id % 64)
}

// addReads adds the columns that e, which may be nil, reads.
func (s *columnSet) addReads(e *expr.Expr) {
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

func (s columnSet) remove(id expr.ColumnID) { s[id/64] &^= 1 << (id % 64) }

func (s columnSet) has(id expr.ColumnID) bool { return int(id)/64 < len(s) && s[id/64]>>(id%64)&1 != 0 }

func (s columnSet) hasAny(cols []expr.Column) bool {
	return slices.ContainsFunc(cols, func(c expr.Column) bool { return s.has(c.ID) })
}

// readBy reports whether e reads a column of the set.
func (s columnSet) readBy(e *expr.Expr) bool {
	return len(s) > 0 && e.Any(func(n *expr.Expr) bool { return n.Op == expr.ColumnRef && s.has(n.Column) })
}
