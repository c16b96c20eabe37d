package window

import (
	"math/bits"
	"sort"
	"strings"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// rowSet has a bit for each row so far, and can count them and find one by its number.
type rowSet struct {
	arena         *vector.Arena
	rows, members int64
	// words begin at word number base, and go on to the one that the next row will be in.
	base   int64
	words  []uint64
	before []int64 // by word: the members in earlier ones
	hint   int     // the word in which the last member was found
}

// add takes the bits of n more rows, which are all set if mask is nil.
func (s *rowSet) add(mask vector.Bitmap, n int) (err error) {
	first, old := int(s.rows/64-s.base), len(s.words)
	size := int((s.rows+int64(n))/64-s.base) + 1
	if s.words, err = vector.Resize(s.arena, s.words, size); err != nil {
		return err
	}
	if s.before, err = vector.Resize(s.arena, s.before, size); err != nil {
		return err
	}
	if clear(s.words[old:]); old == 0 {
		s.before[0] = 0
	}
	vector.Bitmap(s.words[first:]).Put(int(s.rows%64), mask, n)
	s.rows += int64(n)
	s.words[size-1] &= 1<<(s.rows%64) - 1
	for w := first + 1; w < size; w++ {
		s.before[w] = s.before[w-1] + int64(bits.OnesCount64(s.words[w-1]))
	}
	s.members = s.upTo(s.rows)
	return nil
}

// forget may drop the bits before a row.
func (s *rowSet) forget(row int64) {
	if stale := int(row/64 - s.base); stale > len(s.words)/2 {
		s.words, s.before = s.words[:copy(s.words, s.words[stale:])], s.before[:copy(s.before, s.before[stale:])]
		s.base, s.hint = s.base+int64(stale), 0
	}
}

func (s *rowSet) hasAll() bool { return s.members == s.rows }

// bit is 1 if a row is a member.
func (s *rowSet) bit(row int64) int64 { return int64(s.words[row>>6-s.base] >> (row & 63) & 1) }

// upTo counts the members before a row.
func (s *rowSet) upTo(row int64) int64 {
	w := row>>6 - s.base
	return s.before[w] + int64(bits.OnesCount64(s.words[w]&(1<<(row&63)-1)))
}

// member returns the member that has so many before it, or the number of rows if there is none.
func (s *rowSet) member(number int64) int64 {
	if number >= s.members {
		return s.rows
	}
	if w := s.hint; s.before[w] > number || w+1 < len(s.before) && s.before[w+1] <= number {
		s.hint = sort.Search(len(s.before), func(w int) bool { return s.before[w] > number }) - 1
	}
	word, skip, at := s.words[s.hint], int(number-s.before[s.hint]), 0
	for half := 32; half > 0; half /= 2 {
		if low := bits.OnesCount64(word & (1<<half - 1)); low <= skip {
			word, skip, at = word>>half, skip-low, at+half
		}
	}
	return (s.base+int64(s.hint))*64 + int64(at)
}

// runs is the set of rows that differ in some columns from the row before.
type runs struct {
	rowSet
	columns []int
	differs *eval.Predicate
	last    []vector.Value // nil before the first row
	pairs   vector.Batch
	spaces  []vector.Mask
}

func newRuns(arena *vector.Arena, types []vector.Type, columns []int) (_ *runs, err error) {
	var same []*expr.Expr
	for i, column := range columns {
		this, before := expr.Column{ID: expr.ColumnID(2 * i), Type: types[column]}, expr.Column{ID: expr.ColumnID(2*i + 1), Type: types[column]}
		same = append(same, expr.Predicate(expr.Same, this.Ref(), before.Ref()))
	}
	r := &runs{rowSet: rowSet{arena: arena}, columns: columns, spaces: make([]vector.Mask, 2*len(columns))}
	r.pairs.Cols = make([]vector.Vector, 2*len(columns))
	r.differs, err = eval.CompilePredicate(arena, expr.Predicate(expr.Not, expr.AllOf(same)))
	return r, err
}

// note takes n more rows.
func (r *runs) note(cols []vector.Vector, n int) error {
	var space vector.Mask
	starts, last := space.Empty(1), make([]vector.Value, len(r.columns))
	for i, column := range r.columns {
		last[i] = cols[column].Value(n - 1)
		if last[i].Text = strings.Clone(last[i].Text); r.last != nil && cols[column].Value(0).Compare(r.last[i]) != 0 {
			starts.Set(0)
		}
	}
	if r.last == nil {
		starts.Set(0)
	}
	r.last = last
	err := r.add(starts, 1)
	for start := 1; start < n && err == nil; start += vector.BatchSize {
		end := min(start+vector.BatchSize, n)
		for i := range r.pairs.Cols {
			r.pairs.Cols[i] = cols[r.columns[i/2]].Slice(start-i%2, end-i%2, &r.spaces[i])
		}
		r.pairs.Len, starts = end-start, space.Full(end-start)
		if err = r.differs.Keep(&r.pairs, starts); err == nil {
			err = r.add(starts, end-start)
		}
	}
	return err
}

func (r *runs) startOf(row int64) int64 { return r.member(r.upTo(row+1) - 1) }

func (r *runs) endOf(row int64) int64 { return r.member(r.upTo(row + 1)) }

func (r *runs) lastStart() int64 { return r.member(r.members - 1) }

// starts writes the first row of the run that each row from first on is in.
func (r *runs) starts(dst []int64, first int64) {
	start := r.startOf(first)
	for i := range dst {
		row := first + int64(i)
		start += (row - start) & -r.bit(row)
		dst[i] = start
	}
}

// ends writes the row after the run that each row from first on is in.
func (r *runs) ends(dst []int64, first int64) {
	end := r.endOf(first + int64(len(dst)) - 1)
	for i := len(dst) - 1; i >= 0; i-- {
		row := first + int64(i)
		dst[i] = end
		end += (row - end) & -r.bit(row)
	}
}
