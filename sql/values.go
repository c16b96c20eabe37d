package sql

import (
	"slices"
	"strconv"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// valuesRow is a row of VALUES, with the steps that its expressions need.
type valuesRow struct {
	nodes  []ast.ExprNode
	values []*expr.Expr
	steps  []step
}

// valuesQuery binds VALUES as a query. Its columns are named as in MySQL.
func (b *binder) valuesQuery(lists []*ast.RowExpr, env environment) relation {
	width := len(lists[0].Values)
	if width == 0 {
		b.fail(b.word("VALUES"), sqlerr.ValueCount, "a row of VALUES cannot be empty")
	}
	rows := make([]valuesRow, len(lists))
	for i, list := range lists {
		rows[i] = b.valuesRow(list.Values, width, env)
	}
	if b.err != nil {
		return b.standIn()
	}
	schema := make(vector.Schema, width)
	args := make([]function.Arg, len(rows))
	for column := range schema {
		for i, row := range rows {
			e := row.values[column]
			if args[i] = (function.Arg{Type: e.Type}); e.Op == expr.Constant {
				args[i].Constant = &e.Value
			}
		}
		t, err := function.CommonType(args)
		b.report(b.at(rows[0].nodes[column]), err)
		schema[column] = vector.Field{Name: "column_" + strconv.Itoa(column), Type: t}
	}
	return b.values(rows, schema)
}

func (b *binder) valuesRow(nodes []ast.ExprNode, width int, env environment) valuesRow {
	if len(nodes) != width {
		where := b.word("VALUES")
		if len(nodes) > 0 {
			where = b.at(nodes[0])
		}
		b.fail(where, sqlerr.ValueCount, "this row has %s, but needs %d", plural(len(nodes), "value"), width)
	}
	s := &scope{binder: b, environment: env, clause: inValues}
	return valuesRow{nodes, s.exprs(nodes), s.steps}
}

// values returns rows in the types of schema. A row that reads columns, which plan.Values cannot, is a query of its own.
func (b *binder) values(rows []valuesRow, schema vector.Schema) relation {
	names := make([]string, len(schema))
	for i, field := range schema {
		names[i] = field.Name
	}
	columns := func() []expr.Column {
		cols := make([]expr.Column, len(schema))
		for i, field := range schema {
			cols[i] = b.ids.New(field.Name, field.Type)
		}
		return cols
	}
	var parts []plan.Node
	var run *plan.Values
	for _, row := range rows {
		for i, value := range row.values {
			row.values[i] = b.cast(row.nodes[i], value, schema[i].Type)
			// A constant that stays a cast does not convert. Here the error can still point at it.
			if value.Op == expr.Constant && row.values[i].Op == expr.Cast {
				_, err := function.CastValue(value.Value, value.Type, schema[i].Type)
				b.report(b.at(row.nodes[i]), err)
			}
		}
		if slices.ContainsFunc(row.values, readsColumns) {
			parts, run = append(parts, b.project(applySteps(oneRow(), row.steps), row.values, names)), nil
			continue
		}
		if run == nil {
			run = &plan.Values{Cols: columns()}
			parts = append(parts, run)
		}
		run.Rows = append(run.Rows, row.values)
	}
	if len(parts) == 1 {
		return relation{parts[0], names}
	}
	return relation{&plan.Union{Inputs: parts, Cols: columns()}, names}
}
