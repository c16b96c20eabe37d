package expr_test

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

var (
	quantity = expr.Column{ID: 1, Type: vector.IntType, Name: "quantity"}.Ref()
	price    = expr.Column{ID: 2, Type: vector.DecimalType(15, 2), Name: "price"}.Ref()
	shipped  = expr.Column{ID: 3, Type: vector.DateType, Name: "shipped"}.Ref()
	note     = expr.Column{ID: 4, Type: vector.TextType, Name: "note"}.Ref()
	weight   = expr.Column{ID: 5, Type: vector.DoubleType, Name: "weight"}.Ref()
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func literal(t vector.Type, text string) *expr.Expr {
	return expr.Literal(t, must(function.ParseValue(text, t)))
}

func integer(text string) *expr.Expr { return literal(vector.IntType, text) }
func text(text string) *expr.Expr    { return literal(vector.TextType, text) }

func decimal(text string) *expr.Expr {
	_, fraction, _ := strings.Cut(text, ".")
	return literal(vector.DecimalType(len(text), len(fraction)), text)
}

func compare(op expr.Op, a, b *expr.Expr) *expr.Expr { return must(expr.Compare(op, a, b)) }

func TestConstructorsLeaveColumnsBare(t *testing.T) {
	for want, e := range map[string]*expr.Expr{
		"price < 24.00":                           compare(expr.Less, price, integer("24")),
		"price <= 0.05":                           compare(expr.Less, price, decimal("0.051")),
		"quantity >= 3":                           compare(expr.Greater, quantity, decimal("2.6")),
		"3 <= quantity":                           compare(expr.Less, decimal("2.6"), quantity),
		"3 <=> quantity":                          compare(expr.Same, decimal("3.0"), quantity),
		"quantity = 12":                           compare(expr.Equal, quantity, text("12")),
		"weight > 0.1":                            compare(expr.Greater, weight, decimal("0.1")),
		"shipped < '1995-03-15'":                  compare(expr.Less, shipped, text("1995-03-15")),
		"shipped <= '1995-03-15'":                 compare(expr.Less, shipped, text("1995-03-15 12:00")),
		"price IN (1.00, 2.50)":                   must(expr.NewIn(price, []*expr.Expr{integer("1"), decimal("2.5")})),
		"1.00 - price":                            must(expr.Arithmetic(expr.Subtract, integer("1"), price)),
		"add_days(shipped, -90)":                  must(expr.Arithmetic(expr.Subtract, shipped, integer("90"))),
		"'AB'":                                    must(expr.NewCall("ucase", text("ab"))),
		"CAST(quantity AS DECIMAL(11,1)) = 2.6":   compare(expr.Equal, quantity, decimal("2.6")),
		"quantity = 1 OR quantity = length(note)": must(expr.NewIn(quantity, []*expr.Expr{integer("1"), must(expr.NewCall("length", note))})),
	} {
		if e.String() != want {
			t.Errorf("built %s, want %s", e, want)
		}
	}
}

// operand is a number as a column and as a constant.
type operand struct {
	typ   vector.Type
	value vector.Value
	exact *big.Rat
}

func operands() (all []operand) {
	numbers := strings.Fields(`0 1 -1 2 3 -3 2.5 -2.5 2.49 2.501 -2.499 9.99 127 128 -128 255 0.001 -0.001
		9007199254740993 9223372036854775807 -9223372036854775808 18446744073709551615`)
	for _, t := range []vector.Type{
		vector.BoolType, {Kind: vector.TinyInt}, vector.BigIntType, {Kind: vector.UBigInt},
		vector.DecimalType(3, 2), vector.DecimalType(4, 1), vector.DecimalType(24, 3), vector.TextType,
	} {
		for _, number := range numbers {
			exact, _ := new(big.Rat).SetString(number)
			value, err := function.ParseValue(number, t)
			if err == nil && (t == vector.TextType || rational(value, t).Cmp(exact) == 0) {
				all = append(all, operand{t, value, exact})
			}
		}
	}
	return all
}

func rational(v vector.Value, t vector.Type) *big.Rat {
	return new(big.Rat).SetFrac(v.Int.Big(), vector.Pow10(int(t.Scale)).Big())
}

// eachPair visits two operands as two columns, and with either as a constant.
func eachPair(visit func(a, b operand, x, y *expr.Expr, run func(*expr.Expr) (vector.Value, error))) {
	arena, all := vector.NewArena(nil), operands()
	for i, a := range all {
		for j, b := range all {
			batch := &vector.Batch{Len: 1, Cols: []vector.Vector{
				vector.FromValues(a.typ, []vector.Value{a.value}), vector.FromValues(b.typ, []vector.Value{b.value}),
			}}
			run := func(e *expr.Expr) (vector.Value, error) {
				defer arena.Close()
				out, err := must(eval.Compile(arena, []*expr.Expr{e})).Run(batch)
				if err != nil {
					return vector.Value{}, err
				}
				return out.Cols[0].Value(0), nil
			}
			x, y := expr.Column{ID: 0, Type: a.typ, Name: "x"}.Ref(), expr.Column{ID: 1, Type: b.typ, Name: "y"}.Ref()
			visit(a, b, x, expr.Literal(b.typ, b.value), run)
			if (i+j)%2 == 0 {
				x = expr.Literal(a.typ, a.value)
			}
			visit(a, b, x, y, run)
		}
	}
}

func TestComparisonsOfNumbersAreExact(t *testing.T) {
	orders := map[expr.Op][]int{
		expr.Equal: {0}, expr.Same: {0}, expr.NotEqual: {-1, 1},
		expr.Less: {-1}, expr.LessEqual: {-1, 0}, expr.Greater: {1}, expr.GreaterEqual: {0, 1},
	}
	eachPair(func(a, b operand, x, y *expr.Expr, run func(*expr.Expr) (vector.Value, error)) {
		if !a.typ.IsNumeric() && !b.typ.IsNumeric() {
			return
		}
		for op, accepted := range orders {
			e, want := compare(op, x, y), vector.BoolValue(slices.Contains(accepted, a.exact.Cmp(b.exact)))
			if got, err := run(e); got != want || err != nil {
				t.Fatalf("%s for %s %s and %s %s gave %s, %v", e, a.typ, a.exact, b.typ, b.exact, got.Int, err)
			}
		}
	})
}

func TestArithmeticIsExactOrFails(t *testing.T) {
	operations := map[expr.Op]func(z, x, y *big.Rat) *big.Rat{expr.Add: (*big.Rat).Add, expr.Subtract: (*big.Rat).Sub, expr.Multiply: (*big.Rat).Mul}
	eachPair(func(a, b operand, x, y *expr.Expr, run func(*expr.Expr) (vector.Value, error)) {
		if a.typ == vector.TextType || b.typ == vector.TextType {
			return
		}
		for op, operate := range operations {
			e, want := must(expr.Arithmetic(op, x, y)), operate(new(big.Rat), a.exact, b.exact)
			// Only the widest type of a kind may be too small.
			lo, hi := e.Type.Limits()
			overflows := want.Cmp(rational(vector.Value{Int: lo}, e.Type)) < 0 || want.Cmp(rational(vector.Value{Int: hi}, e.Type)) > 0
			overflows = overflows && (e.Type.Kind != vector.Decimal || e.Type.Precision == vector.MaxPrecision)
			if got, err := run(e); sqlerr.Has(err, sqlerr.OutOfRange) != overflows || !overflows && rational(got, e.Type).Cmp(want) != 0 {
				t.Fatalf("%s for %s %s and %s %s gave %s, %v", e, a.typ, a.exact, b.typ, b.exact, e.Type.Format(got), err)
			}
		}
	})
}

func TestAggregates(t *testing.T) {
	for want, aggregate := range map[string]expr.Aggregate{
		"count(*) BIGINT":                  must(expr.NewAggregate(expr.CountRows, nil, false)),
		"count(DISTINCT note) BIGINT":      must(expr.NewAggregate(expr.Count, note, true)),
		"sum(quantity) DECIMAL(38,0)":      must(expr.NewAggregate(expr.Sum, quantity, false)),
		"sum(price) DECIMAL(38,2)":         must(expr.NewAggregate(expr.Sum, price, false)),
		"sum(CAST(note AS DOUBLE)) DOUBLE": must(expr.NewAggregate(expr.Sum, note, false)),
		"max(shipped) DATE":                must(expr.NewAggregate(expr.Max, shipped, true)),
	} {
		if got := aggregate.String() + " " + aggregate.Type().String(); got != want {
			t.Errorf("built %s, want %s", got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	message := func(_ any, err error) string {
		if !sqlerr.Has(err, sqlerr.WrongArguments) {
			return ""
		}
		return err.Error()
	}
	for want, got := range map[string]string{
		"cannot add up values of type DATE":                  message(expr.NewAggregate(expr.Sum, shipped, false)),
		"a condition must be BOOLEAN or a number, not DATE":  message(expr.Logic(expr.And, quantity, shipped)),
		"the ESCAPE of LIKE must be one character, not '!!'": message(expr.NewLike(note, note, "!!")),
		"coalesce needs at least one argument":               message(expr.NewCoalesce(nil)),
		"cannot mix INT and VARCHAR: cast one of them":       message(expr.CommonType(vector.NullType, vector.IntType, vector.TextType)),
		"cannot compare DATE with INT":                       message(expr.NewIn(shipped, []*expr.Expr{integer("1")})),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
