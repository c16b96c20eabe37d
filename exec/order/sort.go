package order

import (
	"cmp"

	"github.com/volleysql/volley/vector"
)

// Sort returns the numbers of the first n rows of cols in order, in memory from
// arena. Only the first limit of them are sure to be in their places. pause is
// called now and then, and stops the sort by returning an error.
func Sort(arena *vector.Arena, cols []vector.Vector, n int, keys []Key, limit int, pause func() error) ([]uint32, error) {
	work := vector.NewArena(arena.Budget())
	defer work.Close()
	all, spare, err := newEntries(arena, work, n)
	if err != nil {
		return nil, err
	}
	s := sorting{cols: cols, limit: limit, pause: pause, buf: work.Buffer(), all: all, spare: spare}
	if s.terms, err = termsOf(work, cols, n, keys); err != nil {
		return nil, err
	}
	return all.rows, s.byTerm(0, n, 0)
}

// ByWords returns the positions of some words, from the least word up, in memory from arena.
func ByWords(arena *vector.Arena, words []uint64, pause func() error) ([]uint32, error) {
	work := vector.NewArena(arena.Budget())
	defer work.Close()
	all, spare, err := newEntries(arena, work, len(words))
	if err != nil {
		return nil, err
	}
	copy(all.words, words)
	return all.rows, all.sort(spare, pause)
}

// newEntries numbers n rows in memory from arena, and takes the rest of what a sort needs from work.
func newEntries(arena, work *vector.Arena, n int) (all, spare entries, _ error) {
	var errs [4]error
	all.rows, errs[0] = vector.Make[uint32](arena, n)
	all.words, errs[1] = vector.Make[uint64](work, n)
	spare.rows, errs[2] = vector.Make[uint32](work, n)
	spare.words, errs[3] = vector.Make[uint64](work, n)
	for i := range all.rows {
		all.rows[i] = uint32(i)
	}
	return all, spare, cmp.Or(errs[:]...)
}

// sorting is the state of one call of Sort.
type sorting struct {
	cols       []vector.Vector
	terms      []term
	limit      int
	pause      func() error
	buf        *vector.Buffer
	all, spare entries
}

// byTerm sorts rows start to end, which tie on the terms before this one.
func (s *sorting) byTerm(start, end, term int) error {
	if end-start < 2 || term == len(s.terms) || start >= s.limit {
		return nil
	}
	t := &s.terms[term]
	valid := s.cols[t.Column].Valid
	if valid == nil || t.fields != nil {
		return s.byWord(start, end, term, 0)
	}
	front, back := s.all.rows[start:start], s.spare.rows[start:start]
	for _, row := range s.all.rows[start:end] {
		if valid.Get(int(row)) != t.NullsFirst {
			front = append(front, row)
		} else {
			back = append(back, row)
		}
	}
	middle := start + len(front)
	copy(s.all.rows[middle:], back)
	nulls, values := [2]int{start, middle}, [2]int{middle, end}
	if !t.NullsFirst {
		nulls, values = values, nulls
	}
	if err := s.byTerm(nulls[0], nulls[1], term+1); err != nil || values[1]-values[0] < 2 {
		return err
	}
	return s.byWord(values[0], values[1], term, 0)
}

func (s *sorting) byWord(start, end, term, depth int) error {
	t, part := &s.terms[term], s.all.slice(start, end)
	v := &s.cols[t.Column]
	continues := func(word uint64) bool { return t.fields == nil && t.continues(v, word, depth) }
	for ; ; depth++ { // a loop, since long strings may tie on many words
		if err := s.load(part, t, depth); err != nil {
			return err
		}
		if err := part.sort(s.spare.slice(start, end), s.pause); err != nil {
			return err
		}
		if part.words[0] != part.words[len(part.words)-1] || !continues(part.words[0]) {
			break
		}
	}
	if term == len(s.terms)-1 && (t.fields != nil || v.Form == vector.F64) {
		return nil
	}
	var err error
	var tie int
	for words := s.all.words; start < min(end, s.limit) && err == nil; start = tie {
		for tie = start + 1; tie < end && words[tie] == words[start]; {
			tie++
		}
		switch {
		case tie-start == 1:
		case continues(words[start]):
			err = s.byWord(start, tie, term, depth+1)
		default:
			err = s.byTerm(start, tie, term+1)
		}
	}
	return err
}

// load sets the words of some entries.
func (s *sorting) load(part entries, t *term, depth int) error {
	for at := 0; at < len(part.rows); at += vector.BatchSize {
		if err := s.pause(); err != nil {
			return err
		}
		batch := part.slice(at, min(at+vector.BatchSize, len(part.rows)))
		if t.fields == nil {
			picked := s.cols[t.Column].Pick(batch.rows)
			t.words(batch.words, &picked, depth, s.buf)
			continue
		}
		clear(batch.words)
		for i := range t.fields {
			t.fields[i].appendTo(batch.words, batch.rows, s.buf)
		}
	}
	return nil
}
