package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

const maxGroupingSets = 4096

// setsOf returns the grouping sets that a term of GROUP BY stands for, each as positions among the keys.
func (s *scope) setsOf(n ast.ExprNode) (sets [][]int) {
	switch n := n.(type) {
	case *ast.RowExpr:
		return s.product(n.Values)
	case *syntax.GroupingSets:
		if len(n.Terms) == 0 {
			return [][]int{nil}
		}
		if n.Kind == syntax.Cube {
			sets = [][]int{nil}
		}
		for i, term := range n.Terms {
			switch n.Kind {
			case syntax.Rollup:
				sets = append(sets, s.product(n.Terms[:len(n.Terms)-i])...)
			case syntax.Cube:
				sets = s.cross(n, sets, append(s.setsOf(asPosition(term)), nil))
			default:
				sets = append(sets, s.setsOf(asPosition(term))...)
			}
		}
		if n.Kind == syntax.Rollup {
			sets = append(sets, nil)
		}
		return sets
	}
	return [][]int{s.groupKeys(n)}
}

// product returns every way to take one set from each term.
func (s *scope) product(terms []ast.ExprNode) [][]int {
	sets := [][]int{nil}
	for _, term := range terms {
		sets = s.cross(term, sets, s.setsOf(asPosition(term)))
	}
	return sets
}

func (s *scope) cross(at ast.Node, a, b [][]int) (sets [][]int) {
	if len(a)*len(b) > maxGroupingSets {
		s.fail(s.at(at), sqlerr.TooLong, "GROUP BY has more than %d grouping sets", maxGroupingSets)
		return a[:1]
	}
	for _, x := range a {
		for _, y := range b {
			sets = append(sets, slices.Concat(x, y))
		}
	}
	return sets
}

// asPosition reads a whole number as the number of a column, where the parser has not.
func asPosition(n ast.ExprNode) ast.ExprNode {
	if literal, ok := n.(*syntax.Literal); ok {
		if number, ok := literal.Value.(int64); ok {
			return &ast.PositionExpr{N: int(number)}
		}
	}
	return n
}

// groupingOf binds GROUPING(a, b). Its value is settled once the sets are known.
func (s *scope) groupingOf(n *ast.FuncCallExpr) *expr.Expr {
	const mostBits = 63
	if !s.clause.followsGrouping() || len(n.Args) == 0 || len(n.Args) > mostBits {
		return s.fail(s.at(n), sqlerr.MisplacedAgg, "GROUPING takes keys of GROUP BY, and is used after it")
	}
	keys := s.exprs(n.Args)
	same := func(st step) bool { return slices.EqualFunc(st.groupingOf, keys, (*expr.Expr).Equals) }
	if i := slices.IndexFunc(s.steps, same); i >= 0 {
		return s.steps[i].cols[0].Ref()
	}
	column := s.ids.New("grouping", vector.BigIntType)
	s.addStep(step{cols: []expr.Column{column}, groupingOf: keys, value: null, at: n})
	return column.Ref()
}

// groupingBits has a bit for each of some keys, set in the rows of the grouping sets that lack it.
func (s *scope) groupingBits(st *step, setNumber expr.Column) *expr.Expr {
	g := &s.grouping
	bits := make([]int64, len(g.sets))
	for _, key := range st.groupingOf {
		at := slices.IndexFunc(g.keys, key.Equals)
		if at < 0 {
			return s.fail(s.at(st.at), sqlerr.NotGrouped, "GROUPING takes only keys of GROUP BY")
		}
		for i, set := range g.sets {
			if bits[i] <<= 1; !slices.Contains(set, at) {
				bits[i]++
			}
		}
	}
	var args []*expr.Expr
	for i, value := range bits[1:] {
		args = append(args, s.compare(st.at, expr.Equal, setNumber.Ref(), integer(int64(i+1))), integer(value))
	}
	first := s.cast(st.at, integer(bits[0]), vector.BigIntType)
	if args == nil {
		return first
	}
	return s.choose(st.at, append(args, first)...)
}
