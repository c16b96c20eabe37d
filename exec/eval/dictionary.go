package eval

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// dictionaryColumn returns the text column that e is a function of, if e may be
// run once for each entry of its dictionary. Entries that no row uses must not
// raise errors, so e has to be one that cannot fail.
func (s *scope) dictionaryColumn(e *expr.Expr) *expr.Expr {
	if s.overEntries || e.IsLeaf() || e.Op == expr.IsNull {
		return nil
	}
	column := e.OnlyColumn()
	if column == nil || column.Type.Lane() != vector.TextLane || e.CanFail() || e.Volatile() {
		return nil
	}
	return column
}

// entryRunner runs a scope over the entries of the dictionary that a column has at present.
type entryRunner struct {
	scope   *scope
	column  expr.ColumnID
	batch   vector.Batch
	current *vector.Dictionary
	rows    int // seen with the current dictionary
	ready   bool
}

func (s *scope) entryRunner(column *expr.Expr) *entryRunner {
	inner := s.nested()
	inner.overEntries = true
	return &entryRunner{scope: inner, column: column.Column, batch: vector.Batch{Cols: make([]vector.Vector, column.Column+1)}}
}

// pays reports whether v should be answered from its dictionary's entries, and
// whether those have yet to be run. A large dictionary must first be seen to stay.
func (r *entryRunner) pays(v *vector.Vector) (pays, fresh bool) {
	const small = 32
	if v.Dict == nil {
		return false, false
	}
	if v.Dict != r.current {
		r.current, r.rows, r.ready = v.Dict, 0, false
	}
	r.rows += v.Len
	fresh = !r.ready && r.rows+small >= v.Dict.Entries.Len
	r.ready = r.ready || fresh
	return r.ready, fresh
}

// run starts the scope on each batch of entries in turn, and last on one NULL.
func (r *entryRunner) run(each func(first int) error) error {
	entries := &r.current.Entries
	for first := 0; first < entries.Len; first += vector.BatchSize {
		r.start(entries.Slice(first, min(first+vector.BatchSize, entries.Len), nil))
		if err := each(first); err != nil {
			return err
		}
	}
	r.start(nullText)
	return each(entries.Len)
}

var nullText = vector.FromValues(vector.TextType, []vector.Value{vector.NullValue})

func (r *entryRunner) start(v vector.Vector) {
	r.batch.Len, r.batch.Cols[r.column] = v.Len, v
	r.scope.start(&r.batch)
}

// testPerEntry turns a test of text into a test of its dictionary codes.
func (s *scope) testPerEntry(e *expr.Expr, want bool, column *expr.Expr) test {
	runner, raw, dense := s.entryRunner(column), s.value(column), s.dense(column)
	check := runner.scope.testRows(e, want)
	var passing vector.Bitmap
	var nullPasses bool
	var space vector.Mask
	record := func(first int) error {
		passed := space.Full(runner.batch.Len)
		err := check(passed)
		if first == runner.current.Entries.Len {
			nullPasses = passed.Any()
		} else {
			passing = append(passing[:first/64], passed...)
		}
		return err
	}
	return func(mask vector.Bitmap) error {
		v, _ := raw.get() // reading a column cannot fail
		pays, fresh := runner.pays(v)
		if !pays {
			runner.scope.start(s.batch)
			return check(mask)
		}
		if fresh {
			if err := runner.run(record); err != nil {
				return err
			}
		}
		codes, _ := dense.get()
		nulls := space.CopyOf(mask)
		KeepMembers(mask, codes, passing, 0)
		mask.And(codes.Valid)
		if nullPasses && codes.Valid != nil {
			nulls.AndNot(codes.Valid)
			mask.Or(nulls)
		}
		return nil
	}
}

// valuePerEntry computes a function of text for each entry, and has rows pick from the results.
func (s *scope) valuePerEntry(e, column *expr.Expr, perRow compute) compute {
	runner, input := s.entryRunner(column), s.value(column)
	var value *node
	var results *vector.Builder
	var table, out vector.Vector
	codeSpace, rowSpace := s.arena.Buffer(), s.arena.Buffer()
	record := func(int) error {
		v, err := value.get()
		if err != nil {
			return err
		}
		return results.Append(v)
	}
	return func() (*vector.Vector, error) {
		v, _ := input.get() // reading a column cannot fail
		pays, fresh := runner.pays(v)
		if !pays {
			return perRow()
		}
		if fresh {
			if results == nil { // compiled late, since nested functions each come here
				value, results = runner.scope.value(e), vector.NewBuilder(s.arena, e.Type, vector.Lasting)
			}
			results.Reset()
			if err := runner.run(record); err != nil {
				return nil, err
			}
			table = results.Vector()
		}
		rows, valid := rowSpace.Rows(v.Len), codeSpace.Validity(v)
		for i, code := range codeSpace.ReadInts(v) {
			if rows[i] = uint32(code); valid != nil && !valid.Get(i) {
				rows[i] = uint32(table.Len - 1)
			}
		}
		out = table.Pick(rows)
		if valid == nil && table.Valid != nil && onlyLastIsNull(&table) {
			out.Valid = nil
		}
		return &out, nil
	}
}

func onlyLastIsNull(v *vector.Vector) bool {
	last := v.Len - 1
	below := uint64(1)<<(last%64) - 1
	return v.Valid[:last/64].Count() == last/64*64 && v.Valid[last/64]&below == below
}
