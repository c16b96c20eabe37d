package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// recursion binds a CTE of WITH RECURSIVE, if it reads itself.
func (b *binder) recursion(where place, c *cte) (r relation, ok bool) {
	name := c.definition.Name.O
	union, _ := c.definition.Query.Query.(*ast.SetOprStmt)
	if union == nil {
		return r, false
	}
	first := slices.IndexFunc(union.SelectList.Selects, func(n ast.Node) bool { return b.tree.Reads(b.at(firstField(n))(), name) })
	if first < 0 {
		return r, false
	}
	if first == 0 || union.OrderBy != nil || slices.ContainsFunc(union.SelectList.Selects[first:], func(n ast.Node) bool {
		return operatorBefore(n) != ast.Union && operatorBefore(n) != ast.UnionAll
	}) {
		b.fail(where, sqlerr.NotSupported, "%q reads itself, so it must be a query that does not, then UNION [ALL] and those that do, with no ORDER BY", name)
		return b.standIn(), true
	}
	env, steps := b.with(union.With, c.env), union.SelectList.Selects[first:]
	anchor := b.renamed(where, b.setOperations(union.SelectList.Selects[:first], env), name, spellings(c.definition.ColNameList))
	types := anchor.schema().Types()
	step, previous := b.recursiveStep(where, c, env, steps, anchor.names, types)
	if wider := b.typesForRecursion(where, types, step); !slices.Equal(wider, types) {
		types = wider
		step, previous = b.recursiveStep(where, c, env, steps, anchor.names, types)
	}
	if b.err != nil {
		return b.standIn(), true
	}
	n := &plan.Recursive{
		Anchor: b.convert(where, anchor, types).node, Step: b.convert(where, step, types).node, Previous: previous,
		Distinct: operatorBefore(steps[len(steps)-1]) == ast.Union, Cols: b.newColumns(anchor.names, types),
	}
	if union.Limit != nil {
		b.fail(where, sqlerr.NotSupported, "LIMIT in the recursive CTE %q is not supported; end it with a condition in WHERE", name)
	}
	return relation{n, anchor.names}, true
}

func (b *binder) newColumns(names []string, types []vector.Type) []expr.Column {
	cols := make([]expr.Column, len(types))
	for i, t := range types {
		cols[i] = b.ids.New(names[i], t)
	}
	return cols
}

func (b *binder) recursiveStep(where place, c *cte, env environment, steps []ast.Node, names []string, types []vector.Type) (relation, *plan.Recording) {
	previous := &plan.Recording{Cols: b.newColumns(names, types)}
	env.ctes = &cte{definition: c.definition, env: env, recording: previous, columns: names}
	var operands []setOperand
	for _, n := range steps {
		operands = append(operands, setOperand{relation: b.query(n, env), at: firstField(n)})
		if width := len(operands[len(operands)-1].names); width != len(names) {
			b.fail(where, sqlerr.OperandColumns, "the recursive part has %s, but the first has %d", plural(width, "column"), len(names))
			return b.standIn(), previous
		}
	}
	if len(operands) == 1 {
		return operands[0].relation, previous
	}
	return b.union(operands), previous
}

// typesForRecursion widens the first part's types to hold the step's. A DECIMAL
// keeps its scale, which multiplying would otherwise raise at every round.
func (b *binder) typesForRecursion(where place, anchor []vector.Type, step relation) []vector.Type {
	types := slices.Clone(anchor)
	for i, t := range step.schema().Types() {
		if b.err != nil {
			break
		}
		common, err := expr.CommonType(anchor[i], t)
		if b.report(where, err); common != anchor[i] && anchor[i].Kind == vector.Decimal && common.Kind == vector.Decimal {
			common = vector.DecimalType(vector.MaxPrecision, int(anchor[i].Scale))
		}
		types[i] = common
	}
	return types
}

func (b *binder) replay(c *cte) relation {
	types := make([]vector.Type, len(c.columns))
	for i, col := range c.recording.Cols {
		types[i] = col.Type
	}
	return relation{&plan.Replay{Source: c.recording, Cols: b.newColumns(c.columns, types), Of: c.recording.Cols}, c.columns}
}
