package expr_test

import (
	"math"
	"slices"
	"testing"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

func TestStringKeepsPrecedence(t *testing.T) {
	few, missing := compare(expr.Less, quantity, integer("5")), expr.Predicate(expr.IsNull, note)
	doubled := must(expr.Arithmetic(expr.Add, quantity, quantity))
	for want, e := range map[string]*expr.Expr{
		"(quantity + quantity) * price":                   must(expr.Arithmetic(expr.Multiply, doubled, price)),
		"(quantity < 5 OR note IS NULL) AND note IS NULL": must(expr.Logic(expr.And, must(expr.Logic(expr.Or, few, missing)), missing)),
		"NOT (note IS NULL)":                              must(expr.Logic(expr.Not, missing)),
		"(NOT (quantity < 5)) IS NULL":                    expr.Predicate(expr.IsNull, expr.Predicate(expr.Not, few)),
		"note LIKE 'it''s%'":                              must(expr.NewLike(note, text("it's%"), "")),
		"CASE WHEN quantity < 5 THEN price ELSE NULL END": must(expr.NewCase([]*expr.Expr{few, price})),
		"coalesce(TRY_CAST(note AS DATE), '2024-01-01')":  must(expr.NewCoalesce([]*expr.Expr{must(expr.NewCast(note, vector.DateType, true)), text("2024-01-01")})),
	} {
		if e.String() != want {
			t.Errorf("wrote %s, want %s", e, want)
		}
	}
}

func TestComparisonOperatorsAgree(t *testing.T) {
	edges := []int64{math.MinInt64, math.MinInt64 + 1, -1, 0, 1, math.MaxInt64 - 1, math.MaxInt64}
	for op := expr.Equal; op.IsComparison(); op++ {
		for i, x := range edges {
			for j, bound := range edges {
				want := map[expr.Op]bool{
					expr.Equal: x == bound, expr.NotEqual: x != bound, expr.Less: x < bound,
					expr.LessEqual: x <= bound, expr.Greater: x > bound, expr.GreaterEqual: x >= bound,
				}[op]
				if op.Holds(i-j) != want || op.Negated().Holds(i-j) == want || op.Mirrored().Holds(j-i) != want {
					t.Errorf("%d %s %d, its negation or its mirror is wrong", x, op.Symbol(), bound)
				}
				if in := op.Interval(bound); op != expr.NotEqual && (in.Lo <= x && x <= in.Hi) != want {
					t.Errorf("x %s %d became %v", op.Symbol(), bound, in)
				}
			}
		}
	}
}

func TestProperties(t *testing.T) {
	for _, c := range []struct {
		e                          *expr.Expr
		only                       *expr.Expr
		rejects, canFail, volatile bool
	}{
		{e: must(expr.NewCall("upper", note)), only: note},
		{e: must(expr.NewCast(note, vector.IntType, true)), only: note},
		{e: must(expr.NewCast(quantity, vector.BigIntType, false)), only: quantity},
		{e: must(expr.NewCast(note, vector.IntType, false)), only: note, rejects: true, canFail: true},
		{e: must(expr.Arithmetic(expr.Multiply, price, price)), only: price, canFail: true},
		{e: compare(expr.Less, price, quantity)},
		{e: compare(expr.Less, must(expr.NewCall("rand")), decimal("0.5")), volatile: true},
	} {
		if e := c.e; e.OnlyColumn() != c.only || e.Rejects() != c.rejects || e.CanFail() != c.canFail || e.Volatile() != c.volatile {
			t.Errorf("%s: reads only %v, rejects %t, can fail %t, volatile %t", e, e.OnlyColumn(), e.Rejects(), e.CanFail(), e.Volatile())
		}
	}
}

func TestRewritingLeavesTheOriginal(t *testing.T) {
	few, cheap := compare(expr.Less, quantity, integer("5")), compare(expr.Less, price, integer("5"))
	both := expr.AllOf([]*expr.Expr{few, expr.AllOf([]*expr.Expr{cheap, few})})
	moved := both.MapColumns(func(ref *expr.Expr) *expr.Expr {
		if ref == price {
			return expr.Column{ID: 9, Type: ref.Type, Name: "cost"}.Ref()
		}
		return ref
	})
	if got, want := expr.List(moved.Terms(expr.And)), "quantity < 5, cost < 5.00, quantity < 5"; got != want {
		t.Errorf("rewrote to %s, want %s", got, want)
	}
	if !slices.Equal(both.Terms(expr.And), []*expr.Expr{few, cheap, few}) || moved.Args[0] != few {
		t.Error("the original changed, or an untouched term was copied")
	}
	if moved.Equals(both) || !few.Equals(compare(expr.Less, quantity, integer("5"))) {
		t.Error("Equals does not go by structure")
	}
}
