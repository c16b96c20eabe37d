package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
)

// domain is the distinct values of the left columns that a subquery reads.
// Joining it in at the bottom of the subquery answers it for every value at
// once, whatever its shape (Neumann and Kemper, "Unnesting Arbitrary Queries").
type domain struct {
	*rewriter
	left  plan.Node
	outer []expr.Column
	set   colSet
}

// answered is part of a subquery, computed for every value of the domain.
type answered struct {
	node plan.Node
	// values are the node's copies of the outer columns.
	values []expr.Column
	// order is that of a Sort beneath, which only a Limit above can notice.
	order []plan.SortKey
}

func (r *rewriter) joinByDomain(j *plan.Join) plan.Node {
	j.Left = r.repeatably(j.Left)
	outer, _ := partition(j.Left.Columns(), func(col expr.Column) bool { return setOf(col).readUnder(j.Right) })
	d := &domain{rewriter: r, left: j.Left, outer: outer, set: setOf(outer...)}
	right := d.answer(j.Right)
	j.Right, j.Cond = right.node, both(sameValues(outer, right.values), j.Cond)
	return j
}

// repeatably returns a plan for n's rows whose copies all yield the same ones.
func (r *rewriter) repeatably(n plan.Node) plan.Node {
	if repeatable(n) {
		return n
	}
	return r.once(n)
}

// once returns a plan for n's rows whose copies share one run of n, where n can run by itself.
func (r *rewriter) once(n plan.Node) plan.Node {
	if isCorrelated(n) {
		// It reads an outer row, so it cannot run by itself. Its copies agree unless it draws random numbers.
		if anyNode(n, func(n plan.Node) bool { return slices.ContainsFunc(exprsOf(n), isVolatile) }) {
			r.err = sqlerr.New(sqlerr.NotSupported, "a correlated subquery that calls a random function cannot have this subquery inside it")
		}
		return n
	}
	c := newCloner(r.ids)
	source := c.node(n)
	cols := c.columns(n.Columns())
	return r.optimizeRecording(&plan.Replay{Source: &plan.Recording{Root: source, Cols: cols}, Cols: n.Columns(), Of: cols})
}

func sameValues(a, b []expr.Column) *expr.Expr {
	terms := make([]*expr.Expr, len(a))
	for i := range a {
		terms[i] = expr.Predicate(expr.Same, a[i].Ref(), b[i].Ref())
	}
	return expr.AllOf(terms)
}

// values returns a new copy of the domain.
func (d *domain) values() answered {
	c := newCloner(d.ids)
	left := c.node(d.left)
	values := c.columns(d.outer)
	return answered{node: &plan.Aggregate{Input: left, Keys: values}, values: values}
}

// binder returns the function that makes an expression read a's copies of the outer columns.
func (d *domain) binder(a answered) func(*expr.Expr) *expr.Expr {
	values := refs(a.values)
	return func(e *expr.Expr) *expr.Expr { return substitute(e, d.outer, values) }
}

func (d *domain) answer(n plan.Node) answered {
	if !d.set.readUnder(n) && !endsSorted(n) {
		a := d.values()
		a.node = &plan.Join{Kind: plan.Inner, Left: a.node, Right: n}
		return a
	}
	switch n := n.(type) {
	case *plan.Values:
		return d.answerUnion(&plan.Union{Cols: n.Cols, Inputs: mapSlice(n.Rows, func(row []*expr.Expr) plan.Node {
			return &plan.Project{Input: &plan.Values{Rows: [][]*expr.Expr{nil}}, Cols: newCloner(d.ids).columns(n.Cols), Exprs: row}
		})})
	case *plan.Union:
		return d.answerUnion(n)
	case *plan.Join:
		return d.answerJoin(n)
	case *plan.Recursive:
		d.err = sqlerr.New(sqlerr.NotSupported, "a recursive CTE cannot read the columns of an outer query")
		return d.values()
	}
	a := d.answer(inputs(n)[0])
	switch n := n.(type) {
	case *plan.Filter:
		a.node = &plan.Filter{Input: a.node, Cond: d.binder(a)(n.Cond)}
	case *plan.Project:
		kept := slices.Concat(a.values, missingFrom(n.Cols, sortColumns(a.order)))
		a.node = extend(a.node, kept, n.Cols, mapSlice(n.Exprs, d.binder(a)))
	case *plan.Sort:
		a.order = n.Keys
	case *plan.Limit:
		a.node = &groupLimit{Limit: plan.Limit{Input: a.node, Count: n.Count, Offset: n.Offset}, Keys: a.values, Order: a.order}
	case *groupLimit:
		limit := plan.Limit{Input: a.node, Count: n.Count, Offset: n.Offset}
		a.node, a.order = &groupLimit{Limit: limit, Keys: slices.Concat(a.values, n.Keys), Order: n.Order}, nil
	case *plan.Aggregate:
		return d.answerAggregate(n, a)
	case *plan.Window:
		a.node, a.order = &plan.Window{
			Input: a.node, PartitionBy: slices.Concat(a.values, n.PartitionBy), OrderBy: n.OrderBy,
			Calls: mapCalls(n.Calls, d.binder(a)), Results: n.Results,
		}, nil
	case *plan.Series, *plan.Unnest:
		a.node, a.order = generatorOver(a.node, n, d.binder(a)), nil
	}
	return a
}

// endsSorted reports whether n's rows are in an order that no Limit has used yet.
func endsSorted(n plan.Node) bool {
	switch n.(type) {
	case *plan.Sort:
		return true
	case *plan.Project, *plan.Filter:
		return endsSorted(inputs(n)[0])
	}
	return false
}

func (d *domain) answerAggregate(n *plan.Aggregate, input answered) answered {
	grouped := &plan.Aggregate{
		Input: input.node, Keys: slices.Concat(input.values, n.Keys), Aggs: mapArguments(n.Aggs, d.binder(input)), Results: n.Results,
	}
	if len(n.Keys) > 0 {
		return answered{node: grouped, values: input.values}
	}
	all := d.values()
	all.node = d.leftJoinAggregate(all.node, grouped, sameValues(all.values, input.values))
	return all
}

func (d *domain) answerUnion(n *plan.Union) answered {
	values := newCloner(d.ids).columns(d.outer)
	return answered{values: values, node: &plan.Union{
		Cols: slices.Concat(values, n.Cols),
		Inputs: mapSlice(n.Inputs, func(input plan.Node) plan.Node {
			a := d.answer(input)
			return exactly(a.node, slices.Concat(a.values, input.Columns()))
		}),
	}}
}

func (d *domain) answerJoin(n *plan.Join) answered {
	j := *n
	var a answered
	var same *expr.Expr
	switch {
	case j.Kind != plan.Full && !d.set.readUnder(n.Right):
		a = d.answer(n.Left)
		j.Left = a.node
	case j.Kind == plan.Inner && !d.set.readUnder(n.Left):
		a = d.answer(n.Right)
		j.Right = a.node
	default:
		a = d.answer(n.Left)
		right := d.answer(n.Right)
		j.Left, j.Right, same = a.node, right.node, sameValues(a.values, right.values)
		if j.Kind == plan.Full {
			j.Cond = both(same, d.binder(a)(n.Cond))
			return d.eitherValue(&j, n.Columns(), a.values, right.values)
		}
	}
	j.Cond, j.Test = both(same, d.binder(a)(n.Cond)), d.binder(a)(n.Test)
	return answered{node: &j, values: a.values}
}

// eitherValue takes the domain's value from whichever side of a full join has a row.
func (d *domain) eitherValue(j *plan.Join, cols, left, right []expr.Column) answered {
	values := newCloner(d.ids).columns(d.outer)
	exprs := make([]*expr.Expr, len(values))
	for i, value := range values {
		exprs[i] = &expr.Expr{Op: expr.Coalesce, Type: value.Type, Args: []*expr.Expr{left[i].Ref(), right[i].Ref()}}
	}
	return answered{node: extend(j, cols, values, exprs), values: values}
}
