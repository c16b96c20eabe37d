package sql

import (
	"cmp"
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// window is a bound OVER clause.
type window struct {
	partitionBy []*expr.Expr
	orderBy     []expr.Ordering
	frame       expr.Frame
}

func windowFunctions() []*aggregateFunction {
	all := []*aggregateFunction{
		define("row_number", "", "The row's number in its partition, from 1.", "row_number() OVER (ORDER BY s)", "1 2 3 4", ranking(expr.RowNumber)),
		define("rank", "", "One more than the rows before it and its peers.", "rank() OVER (ORDER BY x)", "1 2 2 4", ranking(expr.Rank)),
		define("dense_rank", "", "The rank, with no gaps.", "dense_rank() OVER (ORDER BY x)", "1 2 2 3", ranking(expr.DenseRank)),
		define("percent_rank", "", "The rank, scaled from 0 to 1.", "percent_rank() OVER (ORDER BY x > 1)", "0 0.3333333333333333 0.3333333333333333 0.3333333333333333", ranking(expr.PercentRank)),
		define("cume_dist", "", "The share of the rows up to it and its peers.", "cume_dist() OVER (ORDER BY x)", "0.25 0.75 0.75 1", ranking(expr.CumeDist)),
		define("ntile", "n", "Which of n nearly equal runs the row is in.", "ntile(3) OVER (ORDER BY s)", "1 1 2 3", ranking(expr.Ntile)),
		skippingNulls(define("lag", "x[, offset, default]", "x in the row offset before (1 by default), or else default.", "lag(x, 1, 0) OVER (ORDER BY s)", "0 1 2 2", shifting(expr.Lag))),
		skippingNulls(define("lead", "x[, offset, default]", "The same, after.", "lead(x, 2, 0) OVER (ORDER BY s)", "2 7 0 0", shifting(expr.Lead))),
		skippingNulls(define("first_value", "x", "x in the frame's first row.", "first_value(s) OVER (ORDER BY s ROWS 1 PRECEDING)", "a a b c", picking(expr.FirstValue))),
		skippingNulls(define("last_value", "x", "x in the frame's last row.", "last_value(x) OVER (ORDER BY x)", "1 2 2 7", picking(expr.LastValue))),
		skippingNulls(define("nth_value", "x, n", "x in row n of the frame.", "nth_value(s, 2) OVER (ORDER BY s)", "NULL b b b", picking(expr.NthValue))),
	}
	for _, f := range all {
		f.needsOver = true
	}
	return all
}

func (c aggregateCall) overWindow(f expr.WindowFunc, values []*expr.Expr) *expr.Expr {
	return c.addWindowCall(c.node, c.over, expr.WindowCall{Func: f, Args: values, IgnoreNulls: c.node.IgnoreNulls})
}

func (c aggregateCall) counts(args []*expr.Expr) (counts []*expr.Expr) {
	for _, arg := range args {
		counts = append(counts, c.cast(c.node, arg, vector.BigIntType))
	}
	return counts
}

func ranking(f expr.WindowFunc) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr { return c.overWindow(f, c.counts(c.args)) }
}

func picking(f expr.WindowFunc) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr {
		return c.overWindow(f, append(c.args[:1:1], c.counts(c.args[1:])...))
	}
}

func shifting(f expr.WindowFunc) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr {
		args := slices.Concat(c.args, []*expr.Expr{nil, integer(1), null}[len(c.args):])
		t := c.coalesce(c.node, args[0], args[2]).Type
		return c.overWindow(f, []*expr.Expr{c.cast(c.node, args[0], t), c.counts(args[1:2])[0], c.cast(c.node, args[2], t)})
	}
}

// resolve returns a window's definition with what it takes from a named one.
func (s *scope) resolve(at ast.Node, spec ast.WindowSpec, named []ast.WindowSpec) ast.WindowSpec {
	name := spec.Ref.O
	if spec.OnlyAlias || name == "" && len(named) == len(s.windows) {
		name = spec.Name.O
	}
	if name == "" {
		return spec
	}
	i := slices.IndexFunc(named, func(w ast.WindowSpec) bool { return sameName(w.Name.O, name) })
	if i < 0 {
		var names []string
		for _, w := range named {
			names = append(names, w.Name.O)
		}
		s.fail(s.at(at), sqlerr.UnknownColumn, "unknown window %q%s", name, spelling.Hint(name, names))
		return spec
	}
	base := s.resolve(at, named[i], slices.Delete(slices.Clone(named), i, i+1))
	if spec.PartitionBy != nil || spec.OrderBy != nil && base.OrderBy != nil || spec.Frame != nil && base.Frame != nil {
		s.fail(s.at(at), sqlerr.Syntax, "a window that builds on %q can only add what that lacks, and no PARTITION BY", name)
	}
	base.OrderBy, base.Frame = cmp.Or(spec.OrderBy, base.OrderBy), cmp.Or(spec.Frame, base.Frame)
	return base
}

func (s *scope) window(at ast.ExprNode, over *ast.WindowSpec) *window {
	if s.clause != inSelect && s.clause != inOrderBy && s.clause != inQualify {
		s.fail(s.at(at), sqlerr.MisplacedAgg, "a window function cannot be used in %s; filter on it with QUALIFY, or in an outer query", s.clause)
	}
	spec := s.resolve(at, *over, s.windows)
	w := &window{frame: expr.Frame{End: expr.FrameBound{Kind: expr.UnboundedFollowing}}}
	constant := func(item *ast.ByItem) bool {
		_, isNumber := item.Expr.(*ast.PositionExpr)
		return isNumber
	}
	if spec.PartitionBy != nil {
		for _, term := range s.orderings(slices.DeleteFunc(slices.Clone(spec.PartitionBy.Items), constant)) {
			w.partitionBy = append(w.partitionBy, term.Expr)
		}
	}
	var order []*ast.ByItem
	if spec.OrderBy != nil {
		order = slices.DeleteFunc(slices.Clone(spec.OrderBy.Items), constant)
		w.orderBy, w.frame.Unit, w.frame.End.Kind = s.orderings(order), expr.Range, expr.CurrentRow
	}
	if frame := spec.Frame; frame != nil {
		w.frame.Unit = map[ast.FrameType]expr.FrameUnit{ast.Rows: expr.Rows, ast.Ranges: expr.Range, ast.Groups: expr.Groups}[frame.Type]
		w.frame.Start, w.frame.End = s.frameBound(at, w, &frame.Extent.Start, order), s.frameBound(at, w, &frame.Extent.End, order)
		if start, end := w.frame.Start.Kind, w.frame.End.Kind; start > end || start == expr.UnboundedFollowing || end == expr.UnboundedPreceding {
			s.fail(s.at(at), sqlerr.Syntax, "a window's frame cannot start after it ends")
		}
		s.alignEdges(at, w)
	}
	return w
}

func (s *scope) frameBound(at ast.ExprNode, w *window, n *ast.FrameBound, order []*ast.ByItem) expr.FrameBound {
	bound := expr.FrameBound{Kind: expr.Following}
	switch {
	case n.Type == ast.CurrentRow:
		return expr.FrameBound{Kind: expr.CurrentRow}
	case n.UnBounded && n.Type == ast.Preceding:
		return expr.FrameBound{Kind: expr.UnboundedPreceding}
	case n.UnBounded:
		return expr.FrameBound{Kind: expr.UnboundedFollowing}
	case n.Type == ast.Preceding:
		bound.Kind = expr.Preceding
	}
	offset, isInterval := s.expr(n.Expr), n.Unit != ast.TimeUnitInvalid
	size := s.cast(at, offset, vector.DoubleType)
	switch {
	case size.Op != expr.Constant || size.Value.Null || !(size.Value.Float >= 0):
		s.fail(s.at(at), sqlerr.WrongArguments, "the offset of a window's frame must be a constant that is not negative")
	case w.frame.Unit != expr.Range && (isInterval || !isWhole(offset.Type)):
		s.fail(s.at(at), sqlerr.WrongArguments, "ROWS and GROUPS take a whole number; use RANGE for a distance between values")
	case w.frame.Unit != expr.Range:
		bound.Offset = offset.Value.Int.Clamp()
	case len(order) != 1:
		s.fail(s.at(at), sqlerr.WrongArguments, "RANGE with an offset needs exactly one term in the window's ORDER BY")
	case isInterval:
		bound.Edge = s.addInterval(at, withoutNullsOrder(order[0].Expr), n.Expr, n.Unit, (bound.Kind == expr.Preceding) != order[0].Desc)
	case (bound.Kind == expr.Preceding) != order[0].Desc:
		bound.Edge = s.arithmetic(at, expr.Subtract, s.signed(at, w.orderBy[0].Expr), offset)
	default:
		bound.Edge = s.arithmetic(at, expr.Add, s.signed(at, w.orderBy[0].Expr), offset)
	}
	return bound
}

// signed widens a 64-bit key, so that an edge beyond its range is no error.
func (s *scope) signed(at ast.Node, key *expr.Expr) *expr.Expr {
	if key = s.again(at, key); key.Type.Kind == vector.BigInt || key.Type.Kind == vector.UBigInt {
		return s.cast(at, key, vector.DecimalType(20, 0))
	}
	return key
}

// alignEdges brings a RANGE's edges and its key to one lane and scale.
func (s *scope) alignEdges(at ast.Node, w *window) {
	var values []**expr.Expr
	var types []vector.Type
	for _, edge := range []**expr.Expr{&w.frame.Start.Edge, &w.frame.End.Edge} {
		if *edge != nil {
			values, types = append(values, edge), append(types, (*edge).Type)
		}
	}
	if values == nil {
		return
	}
	common, err := expr.CommonType(types...)
	s.report(s.at(at), err)
	for _, value := range append(values, &w.orderBy[0].Expr) {
		if t := (*value).Type; t.Lane() != common.Lane() || t.Scale != common.Scale {
			*value = s.cast(at, *value, common)
		}
	}
}

// windowStep is the calls that share a PARTITION BY and an ORDER BY.
type windowStep struct {
	window
	calls []expr.WindowCall
	ids   *plan.IDs
}

func (w *window) sameKeys(other *window) bool {
	return slices.EqualFunc(w.partitionBy, other.partitionBy, (*expr.Expr).Equals) && slices.EqualFunc(w.orderBy, other.orderBy, func(a, b expr.Ordering) bool {
		return a.Expr.Equals(b.Expr) && a.Descending == b.Descending && a.NullsFirst == b.NullsFirst
	})
}

// addWindowCall joins an earlier step with the same keys, if no step that the call might read has come since.
func (s *scope) addWindowCall(at ast.ExprNode, w *window, call expr.WindowCall) *expr.Expr {
	call.Frame = w.frame
	added := &windowStep{window: *w, calls: []expr.WindowCall{call}, ids: s.ids}
	added.mapExprs(func(e *expr.Expr) *expr.Expr {
		if s.windowResults.readBy(e) {
			s.fail(s.at(at), sqlerr.MisplacedAgg, "a window function cannot hold another window function")
		}
		return e
	})
	result := s.ids.New(s.tree.TextAt(s.tree.Start(at)), call.Type())
	s.windowResults.add(result.ID)
	for i := len(s.steps) - 1; i >= 0 && s.steps[i].window != nil; i-- {
		if st := &s.steps[i]; st.window.sameKeys(w) {
			st.window.calls, st.cols = append(st.window.calls, call), append(st.cols, result)
			return result.Ref()
		}
	}
	s.addStep(step{cols: []expr.Column{result}, window: added, at: at})
	return result.Ref()
}

func (w *windowStep) mapExprs(change func(*expr.Expr) *expr.Expr) {
	w.partitionBy, w.orderBy = slices.Clone(w.partitionBy), slices.Clone(w.orderBy)
	for i, key := range w.partitionBy {
		w.partitionBy[i] = change(key)
	}
	for i, term := range w.orderBy {
		w.orderBy[i].Expr = change(term.Expr)
	}
	for i, call := range w.calls {
		w.calls[i] = call.MapExprs(change)
	}
}

func (w *windowStep) apply(input plan.Node, results []expr.Column) plan.Node {
	n := &plan.Window{Input: input, Calls: w.calls, Results: results}
	available := setOf(input.Columns())
	column := func(e *expr.Expr) expr.Column {
		if e.Op == expr.ColumnRef && available.has(e.Column) {
			return columnOf(e)
		}
		computed := w.ids.New(label(e), e.Type)
		n.Input = extend(n.Input, []expr.Column{computed}, []*expr.Expr{e})
		return computed
	}
	for _, key := range w.partitionBy {
		if col := column(key); !slices.ContainsFunc(n.PartitionBy, func(other expr.Column) bool { return other.ID == col.ID }) {
			n.PartitionBy = append(n.PartitionBy, col)
		}
	}
	for _, term := range w.orderBy {
		n.OrderBy = append(n.OrderBy, plan.SortKey{Column: column(term.Expr), Descending: term.Descending, NullsFirst: term.NullsFirst})
	}
	return n
}

// firstOfEach returns the condition of DISTINCT ON: that a row is the first with its keys, in the query's order.
func (s *scope) firstOfEach(at ast.ExprNode, keys []ast.ExprNode, terms []sortTerm) *expr.Expr {
	w := &windowStep{calls: []expr.WindowCall{{Func: expr.RowNumber}}, ids: s.ids}
	s.clause = inOrderBy
	for _, key := range keys {
		w.partitionBy = append(w.partitionBy, s.sortValue(asPosition(key)))
	}
	for _, term := range terms {
		w.orderBy = append(w.orderBy, expr.Ordering{Expr: s.sortable(at, s.again(at, term.value)), Descending: term.descending, NullsFirst: term.nullsFirst})
	}
	number := s.ids.New("row_number", vector.BigIntType)
	s.addStep(step{cols: []expr.Column{number}, window: w, at: at})
	return s.compare(at, expr.Equal, number.Ref(), integer(1))
}
