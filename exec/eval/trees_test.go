package eval_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// family is a set of types that can stand in for one another.
type family int

const (
	booleans family = iota
	exacts
	doubles
	texts
	dates
	families
)

var typesOf = [families][]vector.Type{
	booleans: {vector.BoolType},
	exacts: {
		{Kind: vector.TinyInt}, vector.IntType, vector.IntType, vector.BigIntType, {Kind: vector.UInt}, {Kind: vector.UBigInt},
		vector.DecimalType(4, 2), vector.DecimalType(18, 2), vector.DecimalType(38, 0), vector.DecimalType(38, 10),
	},
	doubles: {vector.DoubleType, vector.DoubleType},
	texts:   {vector.TextType, vector.TextType},
	dates:   {vector.DateType, vector.DateType},
}

// schema has a column for each entry of typesOf, and columnsOf lists them by family.
var schema, columnsOf = func() (schema []vector.Type, columns [families][]*expr.Expr) {
	for f, types := range typesOf {
		for _, t := range types {
			columns[f] = append(columns[f], column(len(schema), t))
			schema = append(schema, t)
		}
	}
	return schema, columns
}()

func column(position int, t vector.Type) *expr.Expr {
	return expr.Column{ID: expr.ColumnID(position), Type: t, Name: fmt.Sprintf("c%d:%s", position, t)}.Ref()
}

var (
	vocabulary = []string{
		"", "a", "A", "ab", "ba", "aba", "abab", "b", "a\x00", "\x00a", "a%b", "a_b", "%", "_b%", "añb", "ñ", "日本語ab", "a\nb",
		"abcdefg", "abcdefgh", "xx ab yy ba zz and a good deal more than one vector register holds, ab",
		"0", "1", "12", " -7 ", "2.5", "300", "1e3", "12abc", "99999999999999999999", "1995-03-15", "2023-02-29",
	}
	patternParts = []string{"%", "%", "%", "_", "a", "b", "ab", "ba", "ñ", "!", "!%", "!_", "1"}
	oddDoubles   = []float64{
		math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), math.MaxFloat64, -math.MaxFloat64, 5e-324,
		1 << 63, -1 << 63, 1 << 53, 1e19, 1e30, 0.1, 1.005,
	}
)

// generator draws values, well-typed trees and batches.
type generator struct {
	*rand.Rand
	made [families][]*expr.Expr // so that trees can share nodes
}

func newGenerator(seed int) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// value returns a value of type t that is small, or else may lie at the edge of some width.
func (g *generator) value(t vector.Type, extreme bool) vector.Value {
	switch {
	case t.Kind == vector.Text:
		return vector.Value{Text: pick(g, vocabulary...)}
	case t.Kind == vector.Double && extreme:
		return vector.Value{Float: pick(g, oddDoubles...)}
	case t.Kind == vector.Double:
		return vector.Value{Float: float64(g.IntN(25)-12) / 4}
	}
	lo, hi := limits(t)
	n := big.NewInt(int64(g.IntN(9)-4) * pick[int64](g, 1, 1, 25))
	if extreme {
		n = pick(g, lo, hi, power(2, pick(g, 7, 15, 31, 32, 53, 62, 63, 64, 100)), power(10, g.IntN(38)))
		n = new(big.Int).Mul(n, big.NewInt(pick[int64](g, 1, -1)))
		n.Add(n, big.NewInt(int64(g.IntN(3)-1)))
	}
	switch {
	case n.Cmp(lo) < 0:
		n = lo
	case n.Cmp(hi) > 0:
		n = hi
	}
	return bigValue(n)
}

func (g *generator) constant(f family) *expr.Expr {
	t := pick(g, typesOf[f]...)
	if g.oneIn(12) {
		return expr.Literal(t, vector.NullValue)
	}
	return expr.Literal(t, g.value(t, g.oneIn(5)))
}

func (g *generator) anyFamily() family {
	return pick(g, booleans, exacts, exacts, doubles, texts, texts, dates)
}

// tree returns an expression of a type in f. The constructors refuse some draws, such as a scale above 38.
func (g *generator) tree(f family, depth int) *expr.Expr {
	switch {
	case depth > 0 && len(g.made[f]) > 0 && g.oneIn(12):
		return pick(g, g.made[f]...)
	case depth > 0 && !g.oneIn(5):
		if e, err := g.operator(f, depth-1); err == nil {
			g.made[f] = append(g.made[f], e)
			return e
		}
	case g.oneIn(4):
		return g.constant(f)
	}
	return pick(g, columnsOf[f]...)
}

func (g *generator) trees(f family, depth, count int) []*expr.Expr {
	trees := make([]*expr.Expr, count)
	for i := range trees {
		trees[i] = g.tree(f, depth)
	}
	return trees
}

func (g *generator) operator(f family, depth int) (*expr.Expr, error) {
	switch g.IntN(14) {
	case 0, 1:
		var args []*expr.Expr
		for range 1 + g.IntN(2) {
			args = append(args, g.tree(booleans, depth), g.tree(f, depth))
		}
		return expr.NewCase(append(args, g.trees(f, depth, g.IntN(2))...))
	case 2:
		return expr.NewCoalesce(g.trees(f, depth, 2+g.IntN(2)))
	case 3:
		return expr.NewCall(pick(g, "greatest", "least"), g.trees(f, depth, 2)...)
	case 4, 5:
		sources := [...][]family{
			booleans: {exacts, doubles}, exacts: {booleans, exacts, exacts, doubles, texts},
			doubles: {exacts, texts}, texts: {booleans, exacts, dates}, dates: {texts},
		}
		return expr.NewCast(g.tree(pick(g, sources[f]...), depth), pick(g, typesOf[f]...), g.oneIn(3))
	}
	switch f {
	case booleans:
		return g.condition(depth)
	case exacts:
		return g.exactOperator(depth)
	case doubles:
		if g.oneIn(4) {
			return expr.NewCall("divide", g.trees(pick(g, exacts, doubles), depth, 2)...)
		}
		return expr.Arithmetic(pick(g, expr.Add, expr.Subtract, expr.Multiply), g.tree(doubles, depth), g.tree(pick(g, exacts, doubles), depth))
	case texts:
		return g.textOperator(depth)
	}
	return expr.NewCall("add_days", g.tree(dates, depth), g.tree(exacts, depth))
}

func (g *generator) condition(depth int) (*expr.Expr, error) {
	f := g.anyFamily()
	switch g.IntN(12) {
	case 0, 1, 2:
		return expr.Logic(pick(g, expr.And, expr.Or), g.trees(booleans, depth, 2+g.IntN(2))...)
	case 3:
		return expr.Logic(expr.Not, g.tree(booleans, depth))
	case 4:
		return expr.Predicate(expr.IsNull, g.tree(f, depth)), nil
	case 5, 6:
		list := make([]*expr.Expr, pick(g, 1, 2, 3, 5, 20))
		for i := range list {
			list[i] = g.constant(f)
		}
		return expr.NewIn(g.tree(f, depth), list)
	case 7, 8:
		if g.oneIn(8) {
			return expr.NewCall("starts_with", g.trees(texts, depth, 2)...)
		}
		return expr.NewLike(g.tree(texts, depth), g.pattern(depth), pick(g, "", "!", "ñ"))
	}
	other := f
	if f == exacts && g.oneIn(6) {
		other = doubles
	}
	return expr.Compare(expr.Equal+expr.Op(g.IntN(7)), g.tree(f, depth), g.tree(other, depth))
}

func (g *generator) pattern(depth int) *expr.Expr {
	if g.oneIn(5) {
		return g.tree(texts, depth)
	}
	var pattern strings.Builder
	for range g.IntN(6) {
		pattern.WriteString(pick(g, patternParts...))
	}
	return textLiteral(pattern.String())
}

func (g *generator) exactOperator(depth int) (*expr.Expr, error) {
	switch g.IntN(12) {
	case 0:
		return expr.NewCall(pick(g, "abs", "negate", "floor"), g.tree(exacts, depth))
	case 1, 2:
		return expr.NewCall(pick(g, "div", "mod"), g.trees(exacts, depth, 2)...)
	case 3:
		return expr.NewCall("round", g.tree(exacts, depth), intLiteral(pick(g, -40, -38, -19, -2, -1, 0, 1, 5)))
	case 4:
		return expr.NewCall("length", g.tree(texts, depth))
	case 5:
		return expr.NewCall(pick(g, "year", "month"), g.tree(dates, depth))
	case 6:
		return expr.NewCall("datediff", g.trees(dates, depth, 2)...)
	}
	return expr.Arithmetic(pick(g, expr.Add, expr.Subtract, expr.Multiply), g.tree(exacts, depth), g.tree(exacts, depth))
}

func (g *generator) textOperator(depth int) (*expr.Expr, error) {
	switch g.IntN(5) {
	case 0:
		return expr.NewCall("upper", g.tree(texts, depth))
	case 1:
		return expr.NewCall("concat", g.trees(texts, depth, 2)...)
	case 2:
		return expr.NewCall("substring", g.tree(texts, depth), columnsOf[exacts][g.IntN(4)], g.tree(exacts, depth))
	}
	return expr.NewCall("substring", g.tree(texts, depth), intLiteral(pick(g, -2, 1, 1, 2, 3)), intLiteral(pick(g, 0, 1, 2, 7, 8, 30)))
}

// bound returns a comparison of a column with a constant, as steps merge them.
func (g *generator) bound() *expr.Expr {
	ref := pick(g, columnsOf[exacts][1], columnsOf[exacts][3], columnsOf[dates][0])
	return expr.Predicate(expr.Equal+expr.Op(g.IntN(6)), ref, expr.Literal(ref.Type, g.value(ref.Type, g.oneIn(4))))
}

func intLiteral(n int) *expr.Expr { return expr.Literal(vector.IntType, vector.IntValue(int64(n))) }

func textLiteral(s string) *expr.Expr { return expr.Literal(vector.TextType, vector.Value{Text: s}) }
