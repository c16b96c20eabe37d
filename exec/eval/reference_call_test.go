package eval_test

import (
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

var numeral = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

func civilDate(v vector.Value) time.Time { return time.Unix(v.Int.Int64()*86400, 0).UTC() }

func convert(v vector.Value, from, to vector.Type) outcome {
	var x *big.Rat
	switch {
	case from.Kind == vector.Date:
		return text(civilDate(v).Format(time.DateOnly))
	case to.Kind == vector.Date:
		day, err := time.Parse(time.DateOnly, v.Text)
		if err != nil {
			return failure
		}
		return integer(int(day.Unix() / 86400))
	case from.Kind == vector.Text:
		written := strings.TrimSpace(v.Text)
		f, err := strconv.ParseFloat(written, 64)
		if err != nil || !numeral.MatchString(written) {
			return failure
		}
		if x = new(big.Rat); f != 0 {
			x.SetString(written)
		}
	case from.Kind != vector.Double:
		x = rational(v, from)
	case to.Kind == vector.Bool:
		return truth(v.Float != 0)
	case math.IsNaN(v.Float) || math.IsInf(v.Float, 0):
		return failure
	case to.Scale == 0 && v.Float >= math.MinInt64 && v.Float < math.MaxInt64:
		x = new(big.Rat).SetFloat64(v.Float)
	default:
		x, _ = new(big.Rat).SetString(strconv.FormatFloat(v.Float, 'e', -1, 64))
	}
	switch {
	case to.Kind == vector.Bool:
		return truth(x.Sign() != 0)
	case to.Kind == vector.Double:
		f, _ := x.Float64()
		return double(f)
	case to.Kind == vector.Text && from.Kind == vector.Bool:
		return text(strconv.FormatBool(x.Sign() != 0))
	case to.Kind == vector.Text:
		return text(x.FloatString(int(from.Scale)))
	}
	return exact(x, to)
}

func call(e *expr.Expr, args []vector.Value) outcome {
	first, last := args[0], args[len(args)-1]
	switch e.Name {
	case "greatest", "least":
		if args = slices.DeleteFunc(args, func(v vector.Value) bool { return v.Null }); len(args) == 0 {
			return null
		}
		if e.Name == "least" {
			return outcome{value: slices.MinFunc(args, order)}
		}
		return outcome{value: slices.MaxFunc(args, order)}
	case "divide":
		if last.Float == 0 {
			return null
		}
		return finite(first.Float/last.Float, first.Float, last.Float)
	case "upper":
		return text(strings.ToUpper(first.Text))
	case "concat":
		return text(first.Text + last.Text)
	case "length":
		return integer(len([]rune(first.Text)))
	case "starts_with":
		return truth(strings.HasPrefix(first.Text, last.Text))
	case "substring":
		return text(runesFrom([]rune(first.Text), args[1].Int.Int64(), last.Int.Int64()))
	case "year":
		return integer(civilDate(first).Year())
	case "month":
		return integer(int(civilDate(first).Month()))
	}
	return exactCall(e, rational(first, e.Args[0].Type), rational(last, e.Args[len(args)-1].Type))
}

func runesFrom(runes []rune, position, length int64) string {
	n := int64(len(runes))
	if position < 0 {
		position += n + 1
	}
	if position < 1 || position > n || length < 1 {
		return ""
	}
	return string(runes[position-1:][:min(length, n-position+1)])
}

func wholePart(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Quo(x.Num(), x.Denom())) }

func exactCall(e *expr.Expr, x, y *big.Rat) outcome {
	switch e.Name {
	case "abs":
		x.Abs(x)
	case "negate":
		x.Neg(x)
	case "add_days":
		x.Add(x, y)
	case "datediff":
		x.Sub(x, y)
	case "floor":
		x.SetInt(new(big.Int).Div(x.Num(), x.Denom()))
	case "round":
		unit, _ := new(big.Rat).SetString("1e" + y.Neg(y).RatString())
		x.SetString(x.Quo(x, unit).FloatString(0))
		x.Mul(x, unit)
	case "div", "mod":
		if y.Sign() == 0 {
			return null
		}
		quotient := wholePart(new(big.Rat).Quo(x, y))
		if e.Name == "div" {
			return exact(quotient, e.Type)
		}
		x.Sub(x, quotient.Mul(quotient, y))
	default:
		panic("the reference lacks " + e.Name)
	}
	return exact(x, e.Type)
}
