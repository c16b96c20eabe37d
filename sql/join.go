package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
)

func joinKind(t ast.JoinType) plan.JoinKind {
	switch t {
	case ast.LeftJoin, ast.RightJoin:
		return plan.Left
	case syntax.FullJoin:
		return plan.Full
	case syntax.SemiJoin:
		return plan.Semi
	case syntax.AntiJoin:
		return plan.Anti
	default:
		return plan.Inner
	}
}

func (b *binder) join(n *ast.Join, env environment, lateral *scope) source {
	left := b.from(n.Left, env, lateral)
	// A right side whose unmatched rows are returned has no left row to read.
	if n.Tp != ast.RightJoin && n.Tp != syntax.FullJoin {
		lateral = &scope{binder: b, environment: environment{outer: lateral}, columns: left.columns, clause: inFrom}
	}
	right := b.from(n.Right, env, lateral)
	for _, name := range right.tables {
		if indexOfName(left.tables, name) >= 0 {
			b.fail(b.word("FROM", name, name), sqlerr.DuplicateAlias, "two tables are named %q; give one an alias", name)
		}
	}
	if b.err != nil {
		return left
	}

	join := &plan.Join{Kind: joinKind(n.Tp), Left: left.node, Right: right.node}
	if n.Tp == ast.RightJoin {
		join.Left, join.Right = join.Right, join.Left
	}
	result := source{node: join, tables: append(left.tables, right.tables...)}
	switch {
	case n.Tp == ast.RightJoin && (n.NaturalJoin || n.Using != nil):
		result.node, result.columns = b.using(n, join, right.columns, left.columns)
	case n.NaturalJoin || n.Using != nil:
		result.node, result.columns = b.using(n, join, left.columns, right.columns)
	default:
		result.columns = left.columns
		result.columns = append(result.columns, right.columns...)
		if n.On != nil {
			result.node = (&scope{binder: b, environment: env, columns: result.columns, clause: inOn}).on(join, n.On.Expr)
		}
	}
	if join.Kind == plan.Semi || join.Kind == plan.Anti {
		result.columns, result.tables = left.columns, left.tables
	}
	return result
}

// on gives join its condition, and finds a place for the subqueries in that.
func (s *scope) on(join *plan.Join, n ast.ExprNode) plan.Node {
	cond := s.predicate(n)
	var reads columnSet
	perPair := false
	for _, st := range s.steps {
		st.addReadsTo(&reads)
		perPair = perPair || st.subquery == nil
	}
	switch {
	case s.steps == nil:
		join.Cond = cond
	case join.Kind == plan.Inner:
		return &plan.Filter{Input: s.takeSteps(join), Cond: cond}
	case !perPair && !reads.hasAny(join.Left.Columns()):
		join.Right, join.Cond = s.takeSteps(join.Right), cond
	case !perPair && !reads.hasAny(join.Right.Columns()):
		join.Left, join.Cond = s.takeSteps(join.Left), cond
	case join.Kind == plan.Full:
		s.refuse(s.at(n), "in the ON of a FULL JOIN, a subquery that depends on both sides")
	default:
		join.Right = &plan.Filter{Input: s.takeSteps(join.Right), Cond: cond}
	}
	return join
}

// using joins on columns of the same name, and shows each pair as one column, ahead of the others.
func (b *binder) using(n *ast.Join, join *plan.Join, left, right []visible) (plan.Node, []visible) {
	left, right = slices.Clone(left), slices.Clone(right)
	pairs := b.commonColumns(n, left, right)
	var terms, coalesced []*expr.Expr
	var shared []visible
	var added []expr.Column
	for _, pair := range pairs {
		l, r := &left[pair[0]], &right[pair[1]]
		l.merged, r.merged = true, true
		equal, err := expr.Compare(expr.Equal, l.column.Ref(), r.column.Ref())
		column := l.column
		if err == nil && join.Kind == plan.Full {
			var either *expr.Expr
			if either, err = expr.NewCoalesce(refs([]expr.Column{l.column, r.column})); err == nil {
				column = b.ids.New(l.name, either.Type)
				added, coalesced = append(added, column), append(coalesced, either)
			}
		}
		b.report(b.usingPlace(n, l.name), err)
		terms, shared = append(terms, equal), append(shared, visible{name: l.name, column: column})
	}
	join.Cond = expr.AllOf(terms)
	if added != nil {
		return extend(join, added, coalesced), slices.Concat(shared, left, right)
	}
	return join, slices.Concat(shared, left, right)
}

func (b *binder) usingPlace(n *ast.Join, name string) place {
	if n.NaturalJoin {
		return b.word("NATURAL")
	}
	return b.word("USING", name)
}

// commonColumns returns the indexes of the columns that USING or NATURAL pairs, in the left side's order.
func (b *binder) commonColumns(n *ast.Join, left, right []visible) (pairs [][2]int) {
	var names []string
	for _, column := range n.Using {
		names = append(names, column.Name.O)
	}
	for _, c := range left {
		if n.NaturalJoin && !c.merged && b.findColumn(b.usingPlace(n, c.name), right, "", c.name) >= 0 {
			names = append(names, c.name)
		}
	}
	if names == nil {
		b.fail(b.usingPlace(n, ""), sqlerr.UnknownColumn, "the sides of this NATURAL JOIN share no column; write CROSS JOIN to pair all rows")
	}
	for i, name := range names {
		var pair [2]int
		for side, columns := range [...][]visible{left, right} {
			if pair[side] = b.findColumn(b.usingPlace(n, name), columns, "", name); pair[side] < 0 {
				var others []string
				for _, c := range columns {
					others = append(others, c.name)
				}
				b.fail(b.usingPlace(n, name), sqlerr.UnknownColumn, "column %q is not on both sides of the join%s", name, spelling.Hint(name, others))
				return nil
			}
		}
		if indexOfName(names, name) == i {
			pairs = append(pairs, pair)
		}
	}
	slices.SortFunc(pairs, func(x, y [2]int) int { return x[0] - y[0] })
	return pairs
}
