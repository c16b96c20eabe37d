package sql

import (
	"slices"
	"strings"
	"sync"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// aggregateFunction is an aggregate or a window function, stated in terms of those that the engine computes.
type aggregateFunction struct {
	function.Function
	fewest, most int
	define       func(aggregateCall) *expr.Expr
	// sortsItsValues is set when WITHIN GROUP (ORDER BY x) gives the first argument.
	sortsItsValues, needsOver, ignoresNulls bool
}

// ExampleRows is the table that the examples of aggregates and window functions read.
const ExampleRows = "(VALUES (1, 'a'), (2, 'b'), (2, 'c'), (7, 'd')) AS t (x, s)"

// define takes the number of arguments from usage, in which brackets mark the optional ones.
func define(names, usage, doc, example, want string, meaning func(aggregateCall) *expr.Expr) *aggregateFunction {
	all := strings.Fields(names)
	f := &aggregateFunction{define: meaning}
	f.Name, f.Aliases, f.Usage, f.Doc, f.Example = all[0], all[1:], usage, doc, function.Example{SQL: example, Want: want}
	required, _, _ := strings.Cut(usage, "[")
	if f.fewest, f.most = len(strings.Fields(required)), len(strings.Fields(usage)); strings.Contains(usage, "...") {
		f.most = unlimited
	}
	return f
}

func ofOrdered(f *aggregateFunction) *aggregateFunction {
	f.sortsItsValues = true
	return f
}

func skippingNulls(f *aggregateFunction) *aggregateFunction {
	f.ignoresNulls = true
	return f
}

func aggregateFunctions() []*aggregateFunction {
	return []*aggregateFunction{
		define("count", "x[, ...]", "The number of values, or with `*`, of rows. With `DISTINCT` it takes several.", "count(DISTINCT x)", "3", aggregateCall.count),
		define("count_if countif", "condition", "The number of rows in which condition is true.", "count_if(x > 1)", "3", aggregateCall.countIf),
		define("approx_count_distinct", "x", "The same as `count(DISTINCT x)`: it is exact.", "approx_count_distinct(x)", "3", aggregateCall.countDistinct),
		define("sum", "x", "The total: a DECIMAL of 38 digits for integers and decimals, and otherwise a DOUBLE.", "sum(x)", "12", plain(expr.Sum)),
		define("avg mean", "x", "The mean, as a DOUBLE.", "avg(x)", "3", aggregateCall.average),
		define("product", "x", "The product, as a DOUBLE.", "product(x)", "28", converted(expr.Product, vector.DoubleType)),
		define("min", "x", "The least value.", "min(s)", "a", plain(expr.Min)),
		define("max", "x", "The greatest value.", "max(s)", "d", plain(expr.Max)),
		define("arg_min min_by argmin", "x, key", "x in the row with the least key, of the rows that have both.", "arg_min(s, x)", "a", byKey(false)),
		define("arg_max max_by argmax", "x, key", "x in the row with the greatest key, of the rows that have both.", "arg_max(s, x)", "d", byKey(true)),
		define("any_value", "x", "The value in some row, which may be NULL.", "any_value(x * 0)", "0", aggregateCall.anyValue),
		skippingNulls(define("first arbitrary", "x", "The value in the first row, which may be NULL.", "first(s ORDER BY x DESC)", "d", atEnd(expr.First))),
		skippingNulls(define("last", "x", "The value in the last row, which may be NULL.", "last(s ORDER BY x DESC)", "a", atEnd(expr.Last))),
		define("bool_and every", "condition", "Whether condition is true in every row.", "bool_and(x > 1)", "false", ofTruth(expr.Min)),
		define("bool_or", "condition", "Whether condition is true in some row.", "bool_or(x > 1)", "true", ofTruth(expr.Max)),
		define("bit_and", "x", "The bits that every value has; -1 for no values.", "bit_and(x)", "0", ofBits(expr.BitAnd, -1)),
		define("bit_or", "x", "The bits that some value has; 0 for no values.", "bit_or(x)", "7", ofBits(expr.BitOr, 0)),
		define("bit_xor", "x", "The bits that an odd number of values have; 0 for no values.", "bit_xor(x)", "6", ofBits(expr.BitXor, 0)),

		define("string_agg listagg", "text[, separator]", "The values joined, by default with commas.", "string_agg(s, '-' ORDER BY s DESC)", "d-c-b-a", aggregateCall.stringAgg),
		define("group_concat", "text[, ...]", "MySQL's form: it joins its arguments for each row, and takes `SEPARATOR`. It is never cut short.",
			"group_concat(s, x ORDER BY s SEPARATOR ' ')", "a1 b2 c2 d7", aggregateCall.groupConcat),
		define("json_arrayagg array_agg list json_group_array", "x", "A JSON array of the values, NULLs included.", "list(x ORDER BY x)", "[1,2,2,7]", listOf(true, false)),
		define("collect_list", "x", "A JSON array of the values.", "collect_list(nullif(x, 2) ORDER BY x)", "[1,7]", listOf(false, false)),
		define("collect_set", "x", "A JSON array of the distinct values.", "collect_set(x ORDER BY x)", "[1,2,7]", listOf(false, true)),
		define("json_objectagg json_group_object", "name, x", "A JSON object with a member for each row whose name is not NULL.",
			"json_objectagg(s, x ORDER BY s)", `{"a":1,"b":2,"c":2,"d":7}`, aggregateCall.object),

		define("median", "x", "The middle number, or the mean of the middle two, as a DOUBLE. Of other types, the lower middle value.", "median(x)", "2", aggregateCall.median),
		ofOrdered(define("quantile_cont percentile_cont percentile", "x, fraction", "The number at a fraction of the way through, interpolated, as a DOUBLE.",
			"quantile_cont(x, 0.75)", "3.25", quantile(expr.QuantileCont))),
		ofOrdered(define("quantile_disc quantile percentile_disc approx_quantile percentile_approx approx_percentile", "x, fraction",
			"The first value with at least that fraction of the values up to it. It is exact.", "quantile_disc(x, 0.8)", "7", quantile(expr.QuantileDisc))),
		ofOrdered(define("mode", "x", "The commonest value; of several, the least.", "mode(x)", "2", aggregateCall.mode)),

		define("var_samp variance", "x", "The variance of a sample.", "round(var_samp(x), 3)", "7.333", statistic("var_samp")),
		define("var_pop", "x", "The variance of a population.", "var_pop(x)", "5.5", statistic("var_pop")),
		define("stddev_samp stddev std", "x", "The standard deviation of a sample.", "round(stddev(x), 3)", "2.708", rootOf("var_samp")),
		define("stddev_pop", "x", "The standard deviation of a population.", "round(stddev_pop(x), 3)", "2.345", rootOf("var_pop")),
		define("covar_samp", "y, x", "The covariance of a sample.", "round(covar_samp(-x, x), 3)", "-7.333", statistic("covar_samp")),
		define("covar_pop", "y, x", "The covariance of a population.", "covar_pop(-x, x)", "-5.5", statistic("covar_pop")),
		define("corr", "y, x", "Pearson's correlation, or NULL if either is constant.", "round(corr(x * x, x), 3)", "0.994", statistic("corr")),
		define("regr_slope", "y, x", "The slope of the least-squares line.", "round(regr_slope(2 * x + 1, x), 6)", "2", statistic("regr_slope")),
		define("regr_intercept", "y, x", "Its intercept.", "round(regr_intercept(2 * x + 1, x), 6)", "1", statistic("regr_intercept")),
		define("regr_r2", "y, x", "Its coefficient of determination.", "round(regr_r2(2 * x + 1, x), 6)", "1", statistic("regr_r2")),
		define("regr_count", "y, x", "The number of rows that have both.", "regr_count(nullif(x, 2), x)", "2", aggregateCall.countComplete),
		define("regr_avgx", "y, x", "The mean of x in those rows.", "regr_avgx(2 * x, x)", "3", statistic("regr_avgx")),
		define("regr_avgy", "y, x", "The mean of y in those rows.", "regr_avgy(2 * x, x)", "6", statistic("regr_avgy")),
		define("regr_sxx", "y, x", "The sum of the squares of x about its mean.", "regr_sxx(2 * x, x)", "22", statistic("regr_sxx")),
		define("regr_syy", "y, x", "The same for y.", "regr_syy(2 * x, x)", "88", statistic("regr_syy")),
		define("regr_sxy", "y, x", "The sum of their products about their means.", "regr_sxy(2 * x, x)", "44", statistic("regr_sxy")),
	}
}

var aggregatesByName func() map[string]*aggregateFunction

// The definitions bind expressions, which may call them in turn, so they cannot initialize a variable.
func init() {
	aggregatesByName = sync.OnceValue(func() map[string]*aggregateFunction {
		index := map[string]*aggregateFunction{}
		for _, f := range slices.Concat(aggregateFunctions(), windowFunctions()) {
			for _, name := range append([]string{f.Name}, f.Aliases...) {
				index[name] = f
			}
		}
		return index
	})
}

// Help describes the aggregates and then the window functions. Their examples read [ExampleRows].
func Help() (aggregates, windows []*function.Function) {
	for _, f := range aggregateFunctions() {
		aggregates = append(aggregates, &f.Function)
	}
	for _, f := range windowFunctions() {
		windows = append(windows, &f.Function)
	}
	return aggregates, windows
}

func text(s string) *expr.Expr { return expr.Literal(vector.TextType, vector.Value{Text: s}) }

func plain(f expr.AggregateFunc) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr {
		if x := c.args[0]; x.Type.Kind == vector.JSON && f != expr.Sum {
			c.args = []*expr.Expr{x, x}
			return byKey(f == expr.Max)(c)
		}
		return c.compute(f, c.args[0])
	}
}

func converted(f expr.AggregateFunc, t vector.Type) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr { return c.compute(f, c.cast(c.node, c.args[0], t)) }
}

func ofTruth(f expr.AggregateFunc) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr { return c.compute(f, c.condition(c.node, c.args[0])) }
}

func ofBits(f expr.AggregateFunc, none int64) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr {
		return c.coalesce(c.node, converted(f, vector.BigIntType)(c), integer(none))
	}
}

// ifComplete returns value in the rows where no argument is NULL, and NULL elsewhere.
func (c aggregateCall) ifComplete(value *expr.Expr) *expr.Expr {
	var missing []*expr.Expr
	for _, arg := range c.args {
		missing = append(missing, expr.Predicate(expr.IsNull, c.again(c.node, arg)))
	}
	return c.choose(c.node, expr.Predicate(expr.Not, expr.AnyOf(missing)), value)
}

func (c aggregateCall) count() *expr.Expr {
	switch arg := c.args[0]; {
	case len(c.args) > 1 && !c.node.Distinct:
		return c.fail(c.at(c.node), sqlerr.WrongArguments, "count takes several arguments only with DISTINCT")
	case len(c.args) > 1:
		return c.compute(expr.Count, c.ifComplete(c.call(c.node, "json_array", c.args...)))
	case arg.Op == expr.Constant && !arg.Value.Null && !c.node.Distinct && c.filter == nil:
		return c.compute(expr.CountRows, nil)
	}
	return c.compute(expr.Count, c.args[0])
}

func (c aggregateCall) countDistinct() *expr.Expr {
	c.node.Distinct = true
	return c.compute(expr.Count, c.args[0])
}

func (c aggregateCall) countIf() *expr.Expr {
	return c.compute(expr.Count, c.choose(c.node, c.args[0], expr.True))
}

func (c aggregateCall) countComplete() *expr.Expr {
	return c.compute(expr.Count, c.ifComplete(c.call(c.node, "point", c.args...)))
}

func (c aggregateCall) average() *expr.Expr {
	sum, err := expr.NewAggregate(expr.Sum, c.args[0], c.node.Distinct)
	if err != nil {
		return c.fail(c.at(c.node), sqlerr.WrongArguments, "cannot average values of type %s", c.args[0].Type)
	}
	arg := c.once(sum.Arg)
	return c.call(c.node, "divide", c.compute(expr.Sum, arg), c.compute(expr.Count, c.again(c.node, arg)))
}

func (c aggregateCall) anyValue() *expr.Expr {
	switch {
	case c.order != nil:
		return atEnd(expr.First)(c)
	case c.filter != nil:
		return c.compute(expr.Min, c.args[0]) // which skips the NULLs that stand for other rows
	}
	return c.compute(expr.AnyValue, c.args[0])
}

func atEnd(f expr.AggregateFunc) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr {
		counts := expr.True
		if c.node.Distinct = false; c.node.IgnoreNulls {
			counts = c.ifComplete(counts)
		}
		return c.compute(f, counts, c.args[0])
	}
}

func byKey(greatest bool) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr {
		c.node.Distinct, c.order = false, slices.Insert(c.order, 0, expr.Ordering{Expr: c.sortable(c.node, c.args[1]), Descending: greatest})
		return c.compute(expr.First, c.ifComplete(expr.True), c.args[0])
	}
}

func (c aggregateCall) join(piece, separator *expr.Expr) *expr.Expr {
	if piece.Type.Kind != vector.Binary {
		piece = c.cast(c.node, piece, vector.TextType)
	}
	return c.compute(expr.StringAgg, piece, c.coalesce(c.node, c.cast(c.node, separator, piece.Type), c.cast(c.node, text(""), piece.Type)))
}

func (c aggregateCall) stringAgg() *expr.Expr { return c.join(c.args[0], append(c.args, text(","))[1]) }

func (c aggregateCall) groupConcat() *expr.Expr {
	switch last := c.args[len(c.args)-1]; {
	case c.node.Separator != nil:
		return c.join(c.call(c.node, "concat", c.args...), c.expr(c.node.Separator))
	case len(c.args) == 2 && last.Op == expr.Constant:
		return c.fail(c.at(c.node), sqlerr.WrongArguments,
			"dialects differ on whether the second argument of group_concat separates rows; write string_agg(x, %s) or group_concat(concat(x, %[1]s))", last)
	}
	return c.join(c.call(c.node, "concat", c.args...), text(","))
}

func (c aggregateCall) jsonText(e *expr.Expr) *expr.Expr {
	return c.cast(c.node, c.call(c.node, "to_json", e), vector.TextType)
}

func (c aggregateCall) enclosed(opening string, piece *expr.Expr, closing string, t vector.Type) *expr.Expr {
	return c.cast(c.node, c.call(c.node, "concat", text(opening), c.join(piece, text(", ")), text(closing)), t)
}

func listOf(withNulls, distinct bool) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr {
		piece := c.jsonText(c.args[0])
		if c.node.Distinct = c.node.Distinct || distinct; withNulls {
			piece = c.coalesce(c.node, piece, text("null"))
		}
		return c.enclosed("[", piece, "]", vector.ListOf(c.args[0].Type))
	}
}

func (c aggregateCall) object() *expr.Expr {
	name, value := c.jsonText(c.cast(c.node, c.args[0], vector.TextType)), c.coalesce(c.node, c.jsonText(c.args[1]), text("null"))
	return c.enclosed("{", c.call(c.node, "concat", name, text(": "), value), "}", vector.MapOf(c.args[1].Type))
}

func (c aggregateCall) median() *expr.Expr {
	f := expr.QuantileDisc
	if c.args[0].Type.IsNumeric() {
		f = expr.QuantileCont
	}
	c.args = append(c.args, expr.Literal(vector.DoubleType, vector.Value{Float: 0.5}))
	return quantile(f)(c)
}

func quantile(f expr.AggregateFunc) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr {
		x, fraction := c.once(c.args[0]), c.cast(c.node, c.args[1], vector.DoubleType)
		if at := fraction.Value.Float; fraction.Op != expr.Constant || fraction.Value.Null || !(at >= 0 && at <= 1) {
			return c.fail(c.at(c.node), sqlerr.WrongArguments, "the fraction of %s must be a constant from 0 to 1", c.node.Name)
		}
		if f == expr.QuantileCont {
			x = c.cast(c.node, x, vector.DoubleType)
		}
		return c.inOrderOf(x).compute(f, x, fraction)
	}
}

func (c aggregateCall) mode() *expr.Expr {
	x := c.once(c.args[0])
	return c.inOrderOf(x).compute(expr.Mode, x)
}

func (c aggregateCall) inOrderOf(x *expr.Expr) aggregateCall {
	c.order = []expr.Ordering{{Expr: c.sortable(c.node, x), Descending: c.node.Within && c.order[0].Descending}}
	return c
}

func statistic(name string) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr {
		y, x := c.args[0], c.once(c.args[len(c.args)-1])
		if len(c.args) == 1 {
			y = c.again(c.node, x)
		}
		return c.call(c.node, "statistic", c.compute(expr.Moments, c.call(c.node, "point", x, y)), text(name))
	}
}

func rootOf(name string) func(aggregateCall) *expr.Expr {
	return func(c aggregateCall) *expr.Expr { return c.call(c.node, "sqrt", statistic(name)(c)) }
}
