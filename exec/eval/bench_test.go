package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// The benchmarks run over one chunk, stored as a table would store it.
const chunkRows = 64 * vector.BatchSize

var money = vector.DecimalType(15, 2)

func stored(b *testing.B, t vector.Type, value func(g *generator) vector.Value) vector.Vector {
	g, values := newGenerator(0), make([]vector.Value, chunkRows)
	for i := range values {
		values[i] = value(g)
	}
	builder := vector.NewBuilder(newArena(b), t, vector.Lasting)
	if err := builder.Append(new(vector.FromValues(t, values))); err != nil {
		b.Fatal(err)
	}
	col := must(builder.Finish(nil))
	b.Cleanup(col.Release)
	return col.Vector
}

func storedInts(b *testing.B, lo, hi int64) vector.Vector {
	return stored(b, vector.BigIntType, func(g *generator) vector.Value { return vector.IntValue(lo + g.Int64N(hi-lo+1)) })
}

func storedText(b *testing.B, value func(g *generator) string) vector.Vector {
	return stored(b, vector.TextType, func(g *generator) vector.Value { return vector.Value{Text: value(g)} })
}

func eachBatch(b *testing.B, cols []vector.Vector, run func(*vector.Batch) error) {
	var slicer vector.Slicer
	b.ReportAllocs()
	for b.Loop() {
		for start := 0; start < chunkRows; start += vector.BatchSize {
			if err := run(slicer.Slice(cols, start, start+vector.BatchSize)); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/chunkRows, "ns/row")
}

func benchmarkValue(b *testing.B, e *expr.Expr, cols ...vector.Vector) {
	program := must(eval.CompileFlat(newArena(b), []*expr.Expr{e}))
	eachBatch(b, cols, func(batch *vector.Batch) error {
		_, err := program.Run(batch)
		return err
	})
}

func benchmarkPredicate(b *testing.B, e *expr.Expr, cols ...vector.Vector) {
	predicate := must(eval.CompilePredicate(newArena(b), e))
	var space vector.Mask
	eachBatch(b, cols, func(batch *vector.Batch) error { return predicate.Keep(batch, space.Full(batch.Len)) })
}

func BenchmarkSubstring(b *testing.B) {
	phones := storedText(b, func(g *generator) string {
		return fmt.Sprintf("%d-%03d-%03d-%04d", 10+g.IntN(25), g.IntN(1000), g.IntN(1000), g.IntN(10000))
	})
	prefix := must(expr.NewCall("substring", column(0, vector.TextType), intLiteral(1), intLiteral(2)))
	var codes []*expr.Expr
	for code := 11; code < 32; code += 3 {
		codes = append(codes, textLiteral(fmt.Sprint(code)))
	}
	b.Run("value", func(b *testing.B) { benchmarkValue(b, prefix, phones) })
	b.Run("in list", func(b *testing.B) { benchmarkPredicate(b, must(expr.NewIn(prefix, codes)), phones) })
}

func BenchmarkLike(b *testing.B) {
	words := strings.Fields(`the a of and over under slow quick late early heavy light parcel crate pallet barrel
		sleeps waits arrives leaves boldly quietly never always near beyond urgent routine damaged sealed signed returned`)
	comments := storedText(b, func(g *generator) (comment string) {
		for len(comment) < 45 {
			comment += pick(g, words...) + " "
		}
		return comment
	})
	for _, pattern := range []string{"%urgent%damaged%", "%missing%parcel%", "%urgent%", "urgent%", "%late "} {
		b.Run(pattern, func(b *testing.B) {
			benchmarkPredicate(b, must(expr.NewLike(column(0, vector.TextType), textLiteral(pattern), "")), comments)
		})
	}
}

func BenchmarkYear(b *testing.B) {
	benchmarkValue(b, must(expr.NewCall("year", column(0, vector.DateType))), storedInts(b, 8000, 10500))
}

func discounted(price, discount *expr.Expr) *expr.Expr {
	return must(expr.Arithmetic(expr.Multiply, price, must(expr.Arithmetic(expr.Subtract, intLiteral(1), discount))))
}

func BenchmarkDecimalProduct(b *testing.B) {
	e, discounts := discounted(column(0, money), column(1, money)), storedInts(b, 0, 10)
	b.Run("64 bits", func(b *testing.B) { benchmarkValue(b, e, storedInts(b, 90_000, 10_000_000), discounts) })
	e = discounted(column(0, vector.DecimalType(18, 2)), column(1, money))
	b.Run("128 bits", func(b *testing.B) { benchmarkValue(b, e, storedInts(b, 1e17, 9e17), discounts) })
}

func BenchmarkCase(b *testing.B) {
	cols := []vector.Vector{
		storedText(b, func(g *generator) string { return pick(g, "gold", "silver", "bronze", "tin", "lead") }),
		storedInts(b, 90_000, 10_000_000), storedInts(b, 0, 10),
	}
	is := func(metal string) *expr.Expr {
		return must(expr.Compare(expr.Equal, column(0, vector.TextType), textLiteral(metal)))
	}
	count := must(expr.NewCase([]*expr.Expr{expr.Predicate(expr.Or, is("gold"), is("silver")), intLiteral(1), intLiteral(0)}))
	b.Run("constants", func(b *testing.B) { benchmarkValue(b, count, cols...) })
	share := must(expr.NewCase([]*expr.Expr{is("gold"), discounted(column(1, money), column(2, money)), intLiteral(0)}))
	b.Run("product or zero", func(b *testing.B) { benchmarkValue(b, share, cols...) })
}
