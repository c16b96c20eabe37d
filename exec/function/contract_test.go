package function_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/vector"
)

// These tests hold every function and cast to what its Overload promises, since the planner acts on that.

var spelledValues = []string{
	"0", "1", "-1", "2", "3", "-2.5", "0.05", "99.99", "127", "-128", "255", "1e-30", "1e19", "1e308", "NaN", "-inf",
	"-9223372036854775808", "9223372036854775807", "18446744073709551615", "-9999999999999999999999999999.9999999999",
	"99999999999999999999999999999999999999", "0001-01-01", "1677-09-22", "1969-12-31 23:59:59.999999", "2024-02-29",
	"9999-12-31 23:59:59", "23:59:59", "", " a ", "añb", "month", "hour",
	`[1, "a", null, [2.5]]`, `{"a": {"b": [1]}, "c": null}`, "[3,1,2]", "$.a", "$[0]", "%Y-%m-%d %H", "%s", "UTC", "3 days", "one",
}

// samples has, for each type, every spelled value that it holds.
var sampleTypes, samples = func() (types []vector.Type, samples map[vector.Type][]vector.Value) {
	types = []vector.Type{vector.NullType, vector.DecimalType(4, 2), vector.DecimalType(18, 0), vector.DecimalType(38, 0), vector.DecimalType(38, 10), vector.DecimalType(38, 38),
		vector.JSONType, vector.ListOf(vector.IntType), vector.StructOf(vector.Schema{{Name: "a", Type: vector.JSONType}}),
		vector.TimestampType.InZone(must(vector.LoadZone("America/New_York"))),
	}
	for _, t := range typeNames {
		types = append(types, t)
	}
	slices.SortStableFunc(types, func(a, b vector.Type) int { return int(a.Kind)*64 + int(a.Scale) - int(b.Kind)*64 - int(b.Scale) })
	samples = map[vector.Type][]vector.Value{vector.NullType: {{}}}
	for _, t := range types {
		for _, text := range spelledValues {
			if value, err := function.ParseValue(text, t); err == nil {
				samples[t] = append(samples[t], value)
			}
		}
	}
	return types, samples
}()

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func TestFunctionsKeepTheirContracts(t *testing.T) {
	for _, f := range function.All() {
		random, resolved := rand.New(rand.NewPCG(1, 1)), 0
		for try := 0; try < 20000 && resolved < 150; try++ {
			args := make([]function.Arg, random.IntN(4+try%4))
			for i := range args {
				if args[i].Type = pick(random, sampleTypes); random.IntN(4) == 0 {
					args[i].Type = vector.TextType
				}
				if args[i].Type != vector.NullType && random.IntN(3) == 0 {
					args[i].Constant = new(pick(random, samples[args[i].Type]))
				}
			}
			if overload, err := function.Resolve(f.Name, args); err == nil {
				resolved++
				checkContract(t, random, overload, resolveAgain(t, overload, args))
			}
		}
		if resolved == 0 {
			t.Errorf("no arguments suited %s", f.Name)
		}
	}
}

// resolveAgain resolves as an executor does, from the cast arguments, which it returns.
func resolveAgain(t *testing.T, overload *function.Overload, args []function.Arg) []function.Arg {
	cast := make([]function.Arg, len(args))
	for i, arg := range args {
		if cast[i].Type = overload.Params[i]; arg.Constant != nil {
			if value, err := function.CastValue(*arg.Constant, arg.Type, cast[i].Type); err == nil {
				cast[i].Constant = &value
			}
		}
	}
	again, err := function.Resolve(overload.Name, cast)
	if err != nil || again.Result != overload.Result || again.Traits != overload.Traits || !slices.Equal(again.Params, overload.Params) {
		t.Fatalf("%+v resolved again as %+v, %v", overload, again, err)
	}
	return cast
}

func TestCastsKeepTheirContracts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, from := range sampleTypes {
		for _, to := range sampleTypes {
			for try := 0; try < 6 && function.CanCast(from, to); try++ {
				checkContract(t, random, must(function.ResolveCast(from, to, try%2 == 0)), []function.Arg{{Type: from}})
			}
		}
	}
}

// drawColumn returns a flat vector with ordinary values under its NULLs.
func drawColumn(random *rand.Rand, arg function.Arg, n int) *vector.Vector {
	choices := samples[arg.Type]
	if choices == nil {
		choices = []vector.Value{{}, vector.IntValue(-7), vector.IntValue(9)}
	}
	if arg.Constant != nil {
		choices = []vector.Value{*arg.Constant}
	}
	choices = choices[:1+random.IntN(len(choices))] // the early ones are small enough for fast paths
	values, valid := make([]vector.Value, n), make(vector.Bitmap, vector.Words(n))
	for i := range values {
		if values[i] = pick(random, choices); arg.Type != vector.NullType && (arg.Constant != nil || random.IntN(4) > 0) {
			valid.Set(i)
		}
	}
	v := vector.FromValues(arg.Type, values)
	if v.Form == vector.I128 {
		if narrow, fits := new(vector.Buffer).Narrow(vector.Values[vector.Int128](&v)); fits {
			v = narrow
		}
	}
	if valid.Count() < n {
		v.Valid = valid
	}
	return &v
}

var resultSpace vector.Buffer

// checkContract compares a batch with its rows taken one at a time.
func checkContract(t *testing.T, random *rand.Rand, o *function.Overload, args []function.Arg) {
	n := 1 + random.IntN(8)
	cols := make([]*vector.Vector, len(args))
	for i, arg := range args {
		cols[i] = drawColumn(random, arg, n)
	}
	batch, batchErr := o.NewKernel()(&resultSpace, cols, n)
	rowFailed := false
	for i := range n {
		row := make([]vector.Value, len(cols))
		for c, col := range cols {
			row[c] = col.Value(i)
		}
		value, err := o.Apply(row...)
		rowFailed = rowFailed || err != nil
		problem := brokenPromise(o, row, value, err)
		if problem == "" && batchErr == nil && o.Traits.Has(function.Deterministic) && batch.Value(i).Compare(value) != 0 {
			problem = "gave " + o.Result.Format(batch.Value(i)) + " in a batch"
		}
		if problem != "" {
			t.Fatalf("%s%v of %v to %s gave %s, %v: %s", o.Name, o.Params, row, o.Result, o.Result.Format(value), err, problem)
		}
	}
	if rowFailed != (batchErr != nil) {
		t.Fatalf("%s%v to %s: a batch gave error %v, unlike its rows", o.Name, o.Params, o.Result, batchErr)
	}
	if batchErr == nil && !wellFormed(batch, o.Result, n) {
		t.Fatalf("%s%v to %s gave the malformed %+v", o.Name, o.Params, o.Result, batch)
	}
}

func brokenPromise(o *function.Overload, row []vector.Value, value vector.Value, err error) string {
	hasNull := slices.Contains(row, vector.NullValue)
	lo, hi := o.Result.Limits()
	switch {
	case err != nil && o.Traits.Has(function.NeverFails):
		return "it claims never to fail"
	case hasNull && o.Traits.Has(function.Strict) && !value.Null:
		return "it claims to be strict"
	case !hasNull && o.Traits.Has(function.NeverNull) && value.Null:
		return "it claims never to be NULL"
	case value.Int.Compare(lo) < 0 || value.Int.Compare(hi) > 0:
		return fmt.Sprintf("its type holds %s to %s", lo, hi)
	}
	return ""
}

func wellFormed(v *vector.Vector, t vector.Type, n int) bool {
	if v.Len != n || v.Lane() != t.Lane() || v.Rows != nil || v.Dict != nil {
		return false
	}
	if v.Form == vector.I64 {
		ints := vector.Values[int64](v)
		return v.Min <= slices.Min(ints) && slices.Max(ints) <= v.Max
	}
	return v.Form == vector.F64 || v.Form == vector.Views || v.Form == vector.I128 && t.MayBeWide()
}
