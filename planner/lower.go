package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// lowerer turns a rewritten plan into RDDs, running each shuffle as it gets there.
type lowerer struct {
	Env
	*estimator
	ids        *plan.IDs
	runShuffle RunShuffle

	stages     []*stage
	recordings map[*plan.Recording]staged
	// frontiers has the RDD through which to read a recording, if one task may run several rounds of it.
	frontiers map[*plan.Recording]*exec.Frontier
	// sharedBytes is the memory that the join tables so far take on each executor.
	sharedBytes float64
	// delivered is the query's LIMIT, if it is left to whoever reads the result.
	delivered int64
}

// demand is what the operators above ask of a node.
type demand struct {
	cols colSet
	// filters may be applied, or not.
	filters []keyFilter
	// groupBy is set when an aggregate will make many groups of these keys.
	groupBy colSet
	// ordered is set when the order of the rows will be noticed, and final when they go straight into the result.
	ordered, final bool
}

// flow is an RDD, and what is known of its rows. It has the columns that were demanded, and perhaps others.
type flow struct {
	rdd  rdd.RDD
	cols []expr.Column
	rows float64
	// together, if set, lists columns such that rows equal in all of them lie in one partition.
	together []expr.ColumnID
	// ascending is set when together is one integer column that never descends within a partition.
	ascending bool
	// sortedBy is the order within each partition, where a window has left one.
	sortedBy []plan.SortKey
	// tooLarge is set when a task may have no room for a whole partition.
	tooLarge bool
	// indeterminate is set when computing a partition again may give other rows.
	indeterminate bool
}

func (f flow) partitions() int { return f.rdd.NumPartitions() }

func typesOf(cols []expr.Column) []vector.Type {
	return mapSlice(cols, func(col expr.Column) vector.Type { return col.Type })
}

func positions(in, of []expr.Column) []int {
	find := finder(in)
	return mapSlice(of, func(col expr.Column) int { return found(find(col.ID), col) })
}

func mustFind(in []expr.Column, col expr.Column) int { return found(position(in, col.ID), col) }

func found(at int, col expr.Column) int {
	if at < 0 {
		panic(fmt.Sprintf("planner: column %s (%d) is not in its operator's input", col.Name, col.ID))
	}
	return at
}

// bind returns expressions that read cols by position.
func bind(exprs []*expr.Expr, cols []expr.Column) []*expr.Expr {
	return mapSlice(exprs, binder(cols))
}

func binder(cols []expr.Column) func(*expr.Expr) *expr.Expr {
	find := finder(cols)
	return func(e *expr.Expr) *expr.Expr {
		return e.MapColumns(func(ref *expr.Expr) *expr.Expr {
			bound := *ref
			bound.Column = expr.ColumnID(found(find(ref.Column), columnOf(ref)))
			return &bound
		})
	}
}

// result lowers the whole query.
func (l *lowerer) result(root plan.Node, cols []expr.Column) (_ flow, limit int64) {
	l.delivered = plan.NoLimit
	f := l.arrange(l.lower(root, demand{cols: setOf(cols...), ordered: true, final: true}), cols)
	return f, l.delivered
}

func (l *lowerer) lower(n plan.Node, d demand) flow {
	const bytesPerGroup = 24
	l.of(n)
	f := l.lowerNode(n, d)
	f.tooLarge = l.Cautious || l.partitionsToFit(f.rows*bytesPerGroup+guessBytes(f.rows, len(f.cols))) > f.partitions()
	return f
}

func (l *lowerer) lowerNode(n plan.Node, d demand) flow {
	if startsGraph(n) {
		return l.lowerJoins(n, d)
	}
	switch n := n.(type) {
	case *plan.Scan:
		return l.lowerScan(n, nil, d)
	case *plan.Filter:
		if scan, ok := n.Input.(*plan.Scan); ok {
			return l.lowerScan(scan, n.Cond.Terms(expr.And), d)
		}
		d.cols, d.final = d.cols.union(reads(n.Cond)), false
		if window, ok := n.Input.(*plan.Window); ok {
			return l.filter(l.lowerWindow(window, d, ranksWanted(window, n.Cond)), n.Cond.Terms(expr.And))
		}
		return l.filter(l.lower(n.Input, d), n.Cond.Terms(expr.And))
	case *plan.Values:
		return l.lowerValues(n)
	case *plan.Project:
		return l.lowerProject(n, d)
	case *plan.Aggregate:
		return l.lowerAggregate(n, d)
	case *plan.Sort:
		if d.final = false; !d.ordered {
			return l.lower(n.Input, d)
		}
		return l.lowerSort(n, d, exec.NoLimit)
	case *plan.Limit:
		return l.lowerLimit(n, d)
	case *groupLimit:
		return l.lowerGroupLimit(n, d)
	case *plan.Union:
		return l.lowerUnion(n, d)
	case *plan.Window:
		return l.lowerWindow(n, d, exec.NoLimit)
	case *plan.Series, *plan.Unnest:
		return l.lowerGenerator(n, d)
	case *plan.Replay:
		return l.lowerReplay(n)
	case *plan.Recursive:
		return l.lowerRecursive(n)
	}
	panic(fmt.Sprintf("planner: cannot lower %T", n))
}

func (l *lowerer) lowerValues(n *plan.Values) flow {
	cells := slices.Concat(n.Rows...)
	values := &exec.Values{Base: rdd.NewBase(), Types: typesOf(n.Cols), Len: len(n.Rows), Cells: cells}
	l.label(values, func() string { return "Values " + counted(int64(len(n.Rows)), "row") })
	return flow{rdd: values, cols: n.Cols, rows: float64(len(n.Rows)), indeterminate: slices.ContainsFunc(cells, isVolatile)}
}

func (l *lowerer) filter(in flow, terms []*expr.Expr) flow {
	if len(terms) == 0 {
		return in
	}
	safe, risky := l.orderConditions(terms)
	in.rdd = &exec.Filter{Unary: exec.Over(in.rdd), Conds: bind(append(safe, risky...), in.cols)}
	l.label(in.rdd, func() string { return "Filter " + expr.AllOf(terms).String() })
	in.rows *= l.selectivityOfAll(terms)
	in.indeterminate = in.indeterminate || slices.ContainsFunc(terms, isVolatile)
	return in
}

func (l *lowerer) lowerProject(n *plan.Project, d demand) flow {
	cols, exprs := d.cols.pick(n.Cols), alongside(d.cols, n.Cols, n.Exprs)
	return l.project(l.lower(n.Input, d.through(cols, exprs)), cols, exprs, d.groupBy)
}

// through returns what d asks of the input from which exprs compute cols.
func (d demand) through(cols []expr.Column, exprs []*expr.Expr) demand {
	below := demand{cols: reads(exprs...), ordered: d.ordered, final: d.final}
	for i, e := range exprs {
		if d.groupBy.has(cols[i].ID) {
			below.groupBy.addReads(e)
		}
		for _, filter := range d.filters {
			if filter.column == cols[i].ID && e.Op == expr.ColumnRef {
				filter.column = e.Column
				below.filters = append(below.filters, filter)
			}
		}
	}
	return below
}

// project computes cols. Where it copies a column that keeps rows together, the copy in groupBy is the one noted.
func (l *lowerer) project(in flow, cols []expr.Column, exprs []*expr.Expr, groupBy colSet) flow {
	out := in
	out.cols, out.together = cols, nil
	for _, id := range in.together {
		var copies []expr.Column
		for i, e := range exprs {
			if e.Op == expr.ColumnRef && e.Column == id {
				copies = append(copies, cols[i])
			}
		}
		if len(copies) == 0 {
			out.together, out.ascending = nil, false
			break
		}
		out.together = append(out.together, append(groupBy.pick(copies), copies[0])[0].ID)
	}
	if slices.EqualFunc(in.cols, exprs, passesThrough) {
		return out
	}
	out.rdd = &exec.Project{Unary: exec.Over(in.rdd), Exprs: bind(exprs, in.cols)}
	if _, computed := partition(exprs, func(e *expr.Expr) bool { return e.Op == expr.ColumnRef }); len(computed) > 0 {
		l.label(out.rdd, func() string { return "Project " + expr.List(computed) })
		out.indeterminate = out.indeterminate || slices.ContainsFunc(computed, isVolatile)
	}
	return out
}

// arrange returns just these columns, in this order.
func (l *lowerer) arrange(in flow, cols []expr.Column) flow {
	return l.project(in, cols, refs(cols), nil)
}

// keep drops the columns that are not in the set.
func (l *lowerer) keep(in flow, set colSet) flow { return l.arrange(in, set.pick(in.cols)) }

func (l *lowerer) lowerUnion(n *plan.Union, d demand) flow {
	d.ordered, d.final = false, false
	out := flow{cols: d.cols.pick(n.Cols)}
	out.rdd = rdd.NewUnion(mapSlice(n.Inputs, func(input plan.Node) rdd.RDD {
		cols := alongside(d.cols, n.Cols, input.Columns())
		in := l.arrange(l.lower(input, d.through(out.cols, refs(cols))), cols)
		out.rows, out.indeterminate = out.rows+in.rows, out.indeterminate || in.indeterminate
		return in.rdd
	})...)
	l.label(out.rdd, func() string { return "Union" })
	return out
}

func names(cols []expr.Column) string {
	return strings.Join(mapSlice(cols, func(col expr.Column) string { return col.Name }), ", ")
}
