package sql

import (
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/vector"
)

var summaryNames = strings.Fields("column_name column_type min max distinct avg std q25 q50 q75 count nulls")

// summarize profiles each column of a query in a row. Each reads the query apart, and so only its own column.
func (b *binder) summarize(query ast.Node, first relation) relation {
	var rows []setOperand
	for i, name := range first.names {
		r := b.query(query, environment{})
		if b.err != nil {
			return first
		}
		rows = append(rows, setOperand{relation: b.profile(r.node, r.node.Columns()[i], name)})
	}
	return b.union(rows)
}

func (b *binder) profile(input plan.Node, column expr.Column, name string) relation {
	s := &scope{binder: b, clause: inSelect}
	at := &syntax.Call{ExprNode: &syntax.Literal{}}
	of := func(function string, args ...*expr.Expr) *expr.Expr {
		return aggregatesByName()[function].define(aggregateCall{scope: s, node: new(*at), args: args})
	}
	ofNumber := func(function string, more ...*expr.Expr) *expr.Expr {
		if !column.Type.IsNumeric() {
			return b.cast(at, null, vector.DoubleType)
		}
		return of(function, append([]*expr.Expr{column.Ref()}, more...)...)
	}
	quartile := func(n float64) *expr.Expr {
		return ofNumber("quantile_cont", expr.Literal(vector.DoubleType, vector.Value{Float: n / 4}))
	}
	x, rows := column.Ref(), of("count", integer(1))
	asText := func(e *expr.Expr) *expr.Expr {
		e, err := expr.NewCast(e, vector.TextType, true)
		return b.built(at, e, err)
	}
	values := []*expr.Expr{
		text(name), text(column.Type.String()), asText(of("min", x)), asText(of("max", x)), of("approx_count_distinct", x),
		ofNumber("avg"), ofNumber("stddev"), quartile(1), quartile(2), quartile(3), rows, b.arithmetic(at, expr.Subtract, rows, of("count", x)),
	}
	return relation{b.project(s.aggregate(input), values, summaryNames), summaryNames}
}
