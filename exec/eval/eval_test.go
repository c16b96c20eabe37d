package eval_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// spellings returns every string of up to most letters.
func spellings(most int, letters ...string) []string {
	all := []string{""}
	for start := 0; most > 0; most-- {
		longest := all[start:]
		start = len(all)
		for _, s := range longest {
			for _, letter := range letters {
				all = append(all, s+letter)
			}
		}
	}
	return all
}

func TestLikeOnEveryShortPattern(t *testing.T) {
	arena, texts := newArena(t), spellings(6, "a", "ñ")
	for _, pattern := range spellings(5, "a", "ñ", "%", "_") {
		want := likeAsRegexp(pattern, "")
		like := must(eval.CompilePredicate(arena, must(expr.NewLike(column(0, vector.TextType), textLiteral(pattern), ""))))
		for _, v := range []vector.Vector{packed(texts), vector.OfStrings(texts)} {
			mask := new(vector.Mask).Full(v.Len)
			if err := like.Keep(&vector.Batch{Len: v.Len, Cols: []vector.Vector{v}}, mask); err != nil {
				t.Fatal(err)
			}
			for i, s := range texts {
				if mask.Get(i) != want.MatchString(s) {
					t.Fatalf("in form %d, '%s' LIKE '%s' gave %t", v.Form, s, pattern, mask.Get(i))
				}
			}
		}
		arena.Close()
	}
}

func run(t *testing.T, e *expr.Expr, col vector.Vector) ([]string, error) {
	out, err := must(eval.Compile(newArena(t), []*expr.Expr{e})).Run(&vector.Batch{Len: col.Len, Cols: []vector.Vector{col}})
	if err != nil {
		return nil, err
	}
	results := make([]string, out.Len)
	for i := range results {
		results[i] = e.Type.Format(out.Cols[0].Value(i))
	}
	return results, nil
}

func TestRowsThatAreRuledOutRaiseNothing(t *testing.T) {
	s := column(0, vector.TextType)
	number := must(expr.NewCast(s, vector.IntType, false))
	isDigits := must(expr.Compare(expr.NotEqual, s, textLiteral("n/a")))
	isLarge := must(expr.Compare(expr.Greater, number, intLiteral(10)))
	always := must(expr.Compare(expr.Less, must(expr.NewCall("rand")), intLiteral(2)))
	badList := must(expr.NewIn(number, []*expr.Expr{textLiteral("many")}))
	dict := &vector.Dictionary{Entries: packed([]string{"7", "n/a", "12"})}
	for _, c := range []struct {
		e     *expr.Expr
		codes []int8
		want  string
	}{
		{number, []int8{0, 2, 0}, "7 12 7"},
		{must(expr.NewCase([]*expr.Expr{isDigits, number})), []int8{0, 1, 2}, "7 NULL 12"},
		{expr.Predicate(expr.And, isDigits, isLarge, always), []int8{0, 1, 2}, "false false true"},
		{must(expr.NewCase([]*expr.Expr{isDigits, badList})), []int8{1}, "NULL"},
	} {
		if got, err := run(t, c.e, vector.OfCodes(c.codes, dict)); err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%s gave %v, %v; want %s", c.e, got, err, c.want)
		}
	}
	if _, err := run(t, badList, packed([]string{"7"})); !sqlerr.Has(err, sqlerr.BadValue) {
		t.Errorf("%s gave error %v", badList, err)
	}
}

func TestVolatileConditionIsDrawnOnceForEachRow(t *testing.T) {
	coin := must(expr.Compare(expr.Less, must(expr.NewCall("rand")), expr.Literal(vector.DoubleType, vector.Value{Float: 0.5})))
	for _, e := range []*expr.Expr{coin, expr.Predicate(expr.Not, coin), expr.Predicate(expr.And, expr.True, coin), expr.Predicate(expr.Or, coin, expr.False)} {
		got := must(run(t, e, vector.OfFloats(make([]float64, vector.BatchSize))))
		if slices.Sort(got); !slices.Equal(slices.Compact(got), []string{"false", "true"}) {
			t.Errorf("%s did not give just true and false", e)
		}
	}
}

func TestDeepConditionsCompile(t *testing.T) {
	e := column(0, vector.BoolType)
	for range 100 {
		e = expr.Predicate(expr.Equal, expr.Predicate(expr.And, expr.True, e), expr.True)
	}
	if got := must(run(t, e, vector.OfInts([]int8{1, 0}, 0, 1))); !slices.Equal(got, []string{"true", "false"}) {
		t.Errorf("gave %v", got)
	}
}

func TestFold(t *testing.T) {
	decimal := func(text string) *expr.Expr {
		return must(expr.NewCast(textLiteral(text), vector.DecimalType(38, 10), false))
	}
	product := must(expr.Arithmetic(expr.Multiply, decimal("5000000000"), decimal("0.5")))
	if got := product.Type.Format(must(eval.Fold(product))); got != "2500000000.00000000000000000000" {
		t.Errorf("%s gave %s", product, got)
	}
	_, err := eval.Fold(must(expr.Arithmetic(expr.Multiply, decimal("5000000000000000000"), decimal("0.5"))))
	const want = "5000000000000000000.0000000000 * 0.5000000000 is out of range for DECIMAL(38,20)"
	if !sqlerr.Has(err, sqlerr.OutOfRange) || err.Error() != want {
		t.Errorf("gave error %v, want %s", err, want)
	}
}

func TestUnknownFunctionDoesNotCompile(t *testing.T) {
	call := &expr.Expr{Op: expr.Call, Type: vector.BoolType, Name: "nonesuch"}
	if _, err := eval.CompileFilter(newArena(t), []*expr.Expr{expr.Predicate(expr.Not, call)}); !sqlerr.Has(err, sqlerr.UnknownFunction) {
		t.Errorf("gave error %v", err)
	}
}
