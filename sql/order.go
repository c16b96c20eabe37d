package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// sortTerm is a term of ORDER BY.
type sortTerm struct {
	value                  *expr.Expr
	descending, nullsFirst bool
	at                     ast.Node
}

func (s *scope) orderBy(n *ast.OrderByClause) (terms []sortTerm) {
	if n == nil {
		return nil
	}
	s.clause = inOrderBy
	for _, item := range n.Items {
		key, nullsFirst := item.Expr, !item.Desc
		if order, ok := key.(*syntax.NullsOrder); ok {
			key, nullsFirst = order.ExprNode, order.First
		}
		if _, all := key.(*syntax.All); !all {
			terms = append(terms, sortTerm{s.sortValue(key), item.Desc, nullsFirst, key})
			continue
		}
		for _, o := range s.outputs {
			terms = append(terms, sortTerm{s.again(key, o.value), item.Desc, nullsFirst, key})
		}
	}
	return terms
}

func (s *scope) sortValue(n ast.ExprNode) *expr.Expr {
	switch n := withoutParentheses(n).(type) {
	case *ast.PositionExpr:
		return s.numbered(n).value
	case *ast.ColumnNameExpr:
		if value := s.alias(n); value != nil {
			return value
		}
	case *syntax.Literal, *syntax.Param:
		// Whoever writes ORDER BY 'name' or ORDER BY ? expects some order.
		if s.expr(n).Type != vector.NullType {
			return s.fail(s.at(n), sqlerr.WrongArguments, "ordering by a constant has no effect; write a column's name or number")
		}
	}
	return s.expr(n)
}

// sortable returns something whose order is that of e's values. JSON's is not that of its text.
func (b *binder) sortable(at ast.Node, e *expr.Expr) *expr.Expr {
	if e.Type.Kind == vector.JSON {
		return b.call(at, "json_sort_key", e)
	}
	return e
}

// sort returns a node whose first columns are values, in the order of terms.
func (s *scope) sort(input plan.Node, values []*expr.Expr, names []string, terms []sortTerm) plan.Node {
	var keys []plan.SortKey
	var indexes []int
	for _, term := range terms {
		if term.value.Op == expr.Constant {
			continue
		}
		term.value = s.sortable(term.at, term.value)
		i := slices.IndexFunc(values, term.value.Equals)
		if i < 0 {
			i, values = len(values), append(values, term.value)
		}
		if !slices.Contains(indexes, i) {
			indexes = append(indexes, i)
			keys = append(keys, plan.SortKey{Descending: term.descending, NullsFirst: term.nullsFirst})
		}
	}
	node := s.project(input, values, names)
	if keys == nil {
		return node
	}
	cols := node.Columns()
	for k, i := range indexes {
		keys[k].Column = cols[i]
	}
	return &plan.Sort{Input: node, Keys: keys}
}
