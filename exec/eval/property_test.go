package eval_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

var seeds = flag.Int("seeds", 500, "how many random cases each property test runs")

const batchesPerSeed = 3

func newArena(tb testing.TB) *vector.Arena {
	arena := vector.NewArena(vector.NewBudget(1 << 30))
	tb.Cleanup(arena.Close)
	return arena
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eachSeed(t *testing.T, check func(t *testing.T, g *generator)) {
	for seed := range *seeds {
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { check(t, newGenerator(seed)) }) {
			return
		}
	}
}

func wantUserError(t *testing.T, err error, exprs []*expr.Expr, row []vector.Value) {
	t.Helper()
	if _, ok := errors.AsType[*sqlerr.Error](err); !ok {
		t.Fatalf("%s\nmust fail for %s, and gave %v", expr.List(exprs), spell(row), err)
	}
}

func spell(row []vector.Value) (spelled string) {
	for c, v := range row {
		spelled += fmt.Sprintf("c%d=%q ", c, schema[c].Format(v))
	}
	return spelled
}

// withOne returns rows with one of them replaced.
func (g *generator) withOne(rows []int, row int) []int {
	rows[g.IntN(len(rows))] = row
	return rows
}

func TestProgramMatchesReference(t *testing.T) {
	eachSeed(t, func(t *testing.T, g *generator) {
		var exprs []*expr.Expr
		for range 1 + g.IntN(2) {
			exprs = append(exprs, g.tree(g.anyFamily(), 1+g.IntN(4)))
		}
		compile, flat := eval.Compile, g.oneIn(2)
		if flat {
			compile = eval.CompileFlat
		}
		program := must(compile(newArena(t), exprs))
		for range batchesPerSeed {
			checkProgram(t, g, program, exprs, flat)
		}
	})
}

func checkProgram(t *testing.T, g *generator, program *eval.Program, exprs []*expr.Expr, flat bool) {
	data := g.table()
	want := make([][]outcome, len(data))
	var safe, failing []int
	for r, row := range data {
		for _, e := range exprs {
			want[r] = append(want[r], reference(e, row))
		}
		switch {
		case slices.ContainsFunc(want[r], func(o outcome) bool { return o.mustFail }):
			failing = append(failing, r)
		case !slices.ContainsFunc(want[r], func(o outcome) bool { return o.mayFail }):
			safe = append(safe, r)
		}
	}
	if len(failing) > 0 {
		bad := pick(g, failing...)
		_, err := program.Run(g.batch(data, g.withOne(g.draw(append(slices.Clone(safe), bad)), bad)))
		wantUserError(t, err, exprs, data[bad])
	}
	if len(safe) == 0 {
		return
	}
	rows := g.draw(safe)
	out, err := program.Run(g.batch(data, rows))
	if err != nil {
		t.Fatalf("%s\nmust not fail: %v", expr.List(exprs), err)
	}
	for c, e := range exprs {
		v := &out.Cols[c]
		if problem := malformed(v, e.Type, len(rows), flat); problem != "" {
			t.Fatalf("%s\n%s", e, problem)
		}
		for i, r := range rows {
			if got, want := v.Value(i), want[r][c].value; got != want && (got.Null != want.Null || order(got, want) != 0) {
				t.Fatalf("%s\nfor %s\ngave %q, want %q", e, spell(data[r]), e.Type.Format(got), e.Type.Format(want))
			}
		}
	}
}

// malformed says how a result breaks the promises that operators rely on.
func malformed(v *vector.Vector, t vector.Type, n int, flat bool) string {
	switch {
	case v.Len != n || v.Lane() != t.Lane():
		return fmt.Sprintf("has %d rows in lane %d", v.Len, v.Lane())
	case v.Form == vector.I128 && !t.MayBeWide():
		return "is needlessly wide"
	case flat && (v.Rows != nil || v.Dict != nil || v.Form < vector.I64 || v.Form == vector.Packed):
		return "is not flat"
	case v.Form <= vector.I64:
		if ints := new(vector.Buffer).ReadInts(v); slices.Min(ints) < v.Min || slices.Max(ints) > v.Max {
			return fmt.Sprintf("stores %d to %d, and claims %d to %d", slices.Min(ints), slices.Max(ints), v.Min, v.Max)
		}
	}
	return ""
}

// verdict is what a conjunction does with each row of a table.
type verdict struct {
	passes        []bool
	safe, failing []int
}

func judge(terms []*expr.Expr, data table) (v verdict) {
	for r, row := range data {
		whole, mayFail := connective(terms, row, 0), false
		for _, term := range terms { // a filter drops a row at its first NULL too
			o := reference(term, row)
			if mayFail = o.mayFail; mayFail || !o.is(1) {
				break
			}
		}
		v.passes = append(v.passes, whole.is(1))
		switch {
		case !mayFail:
			v.safe = append(v.safe, r)
		case !whole.is(1) && !whole.isNot(1):
			v.failing = append(v.failing, r)
		}
	}
	return v
}

func (g *generator) conjunction() []*expr.Expr {
	terms := make([]*expr.Expr, pick(g, 1, 1, 2, 3))
	for i := range terms {
		if terms[i] = g.tree(booleans, 1+g.IntN(3)); len(terms) > 1 && g.oneIn(2) {
			terms[i] = g.bound()
		}
	}
	return terms
}

func TestPredicateMatchesReference(t *testing.T) {
	eachSeed(t, func(t *testing.T, g *generator) {
		terms := g.conjunction()
		checkSteps(t, g, terms, []eval.Step{must(eval.CompilePredicate(newArena(t), expr.AllOf(terms))).Keep})
	})
}

func TestStepsMatchReference(t *testing.T) {
	eachSeed(t, func(t *testing.T, g *generator) {
		terms := append(g.conjunction(), g.bound())
		checkSteps(t, g, terms, must(eval.CompileSteps(newArena(t), terms)))
	})
}

// checkSteps leaves the rows that would fail in the batch, and out of the mask.
func checkSteps(t *testing.T, g *generator, terms []*expr.Expr, steps []eval.Step) {
	for range batchesPerSeed {
		data := g.table()
		want, rows, dropped := judge(terms, data), g.draw(g.Perm(len(data))), pick(g, 0, 0, 10, 95)
		batch, before := g.batch(data, rows), new(vector.Mask).Empty(len(rows))
		for i, r := range rows {
			if slices.Contains(want.safe, r) && g.IntN(100) >= dropped {
				before.Set(i)
			}
		}
		mask, wantMask := slices.Clone(before), slices.Clone(before)
		if err := runSteps(steps, batch, mask); err != nil {
			t.Fatalf("%s\nmust not fail: %v", expr.List(terms), err)
		}
		for i, r := range rows {
			if !want.passes[r] {
				wantMask.Clear(i)
			}
			if mask.Get(i) != wantMask.Get(i) {
				t.Fatalf("%s\nfor %s\ngave %t", expr.List(terms), spell(data[r]), mask.Get(i))
			}
		}
		if !slices.Equal(mask, wantMask) {
			t.Fatalf("%s\nset bits past the last row", expr.List(terms))
		}
		if bad := slices.IndexFunc(rows, func(r int) bool { return slices.Contains(want.failing, r) }); bad >= 0 {
			before.Set(bad)
			wantUserError(t, runSteps(steps, batch, before), terms, data[rows[bad]])
		}
	}
}

func runSteps(steps []eval.Step, batch *vector.Batch, mask vector.Bitmap) error {
	for _, step := range steps {
		if err := step(batch, mask); err != nil {
			return err
		}
	}
	return nil
}

func TestFilterMatchesReference(t *testing.T) {
	eachSeed(t, func(t *testing.T, g *generator) {
		terms := append([]*expr.Expr{g.bound()}, g.conjunction()...)
		filter := must(eval.CompileFilter(newArena(t), terms))
		for range batchesPerSeed {
			checkFilter(t, g, filter, terms)
		}
	})
}

func checkFilter(t *testing.T, g *generator, filter *eval.Filter, terms []*expr.Expr) {
	data := g.table()
	want := judge(terms, data)
	if len(want.failing) > 0 {
		bad := pick(g, want.failing...)
		_, err := filter.Apply(g.batch(data, g.withOne(g.draw(append(slices.Clone(want.safe), bad)), bad)))
		wantUserError(t, err, terms, data[bad])
	}
	if len(want.safe) == 0 {
		return
	}
	rows := g.draw(want.safe)
	out, err := filter.Apply(g.batch(data, rows))
	if err != nil {
		t.Fatalf("%s\nmust not fail: %v", expr.List(terms), err)
	}
	rows = slices.DeleteFunc(rows, func(r int) bool { return !want.passes[r] })
	if (out == nil) != (len(rows) == 0) || out != nil && out.Len != len(rows) {
		t.Fatalf("%s\nkept %v, want %d rows", expr.List(terms), out, len(rows))
	}
	for i, r := range rows {
		for c, want := range data[r] {
			if got := out.Cols[c].Value(i); got != want && (got.Null != want.Null || order(got, want) != 0) {
				t.Fatalf("%s\nrow %d has %v in column %d, want %v", expr.List(terms), i, got, c, want)
			}
		}
	}
}
