package join

import (
	"math"
	"math/bits"
	"sync"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// KeySet holds the values of one build column: exactly, as a bitmap, if they
// are dense integers, and otherwise as a Bloom filter. Once filled it may be shared.
type KeySet struct {
	arena  *vector.Arena
	bounds expr.Interval
	exact  bool
	words  vector.Bitmap
	// rows is how many go in. distinct may be asked only of an exact set that is filled.
	rows     int
	distinct func() int

	side        vector.Spans
	releaseSide func()
	column      int
	filling     phase
	adding      sync.Mutex
}

// NewKeySet returns a set for a column's values, to be tested against about probeRows rows.
// narrow promises that neither side's type is text, a float, or wide.
func NewKeySet(budget *vector.Budget, side vector.Spans, column int, narrow bool, probeRows int64) (_ *KeySet, err error) {
	s := &KeySet{arena: vector.NewArena(budget), bounds: expr.Everything, rows: side.Rows(), side: side, column: column}
	size := 1 << bits.Len(uint(s.rows/5+1)) // words: 13 to 26 bits a key
	if narrow {
		s.bounds = boundsOf(side, column)
		// A bitmap has to repay the time to clear it, and be no slower to probe than a hash table.
		span, rows := uint64(s.bounds.Hi-s.bounds.Lo), uint64(s.rows)
		if s.exact = span < min(1<<16+64*rows+16*uint64(probeRows), max(1<<27, 64*rows), 1<<31-64); s.exact {
			size = int(span/64 + 1)
		}
	}
	if s.words, err = vector.MakeZeroed[uint64](s.arena, size); err != nil {
		return nil, err
	}
	side.Retain()
	s.distinct, s.releaseSide = sync.OnceValue(s.words.Count), sync.OnceFunc(side.Release)
	return s, nil
}

// Fill shares the work of adding the values with whoever else calls it, and returns when it is done.
func (s *KeySet) Fill(yield func() error) error {
	err := s.filling.run(vector.Pieces(s.rows), yield, s.addPiece)
	if err == nil {
		s.releaseSide()
	}
	return err
}

func (s *KeySet) addPiece(piece int) error {
	work := vector.NewArena(s.arena.Budget())
	defer work.Close()
	keys, err := vector.Make[int64](work, min(s.rows, vector.PieceRows))
	if err != nil {
		return err
	}
	values, picks, n := work.Buffer(), work.Buffer(), 0
	err = s.side.Piece(piece).EachPage(work.Budget(), func(page *vector.Chunk, start, end int) error {
		for ; start < end; start += vector.BatchSize {
			part := page.Cols[s.column].Slice(start, min(start+vector.BatchSize, end), &picks.Mask)
			if part.Valid != nil {
				present := values.Mask.Full(part.Len)
				present.And(part.Valid)
				part = part.Pick(present.Rows(picks.Rows(vector.BatchSize)))
				part.Valid = nil
			}
			n += copy(keys[n:], vector.HashKeys(&part, values))
		}
		return nil
	})
	s.adding.Lock()
	defer s.adding.Unlock()
	s.add(keys[:n])
	return err
}

// WorthTestingBelow returns the share of rows above which so many pass that testing them is a waste.
func (s *KeySet) WorthTestingBelow() float64 {
	if s.exact {
		return 0.9
	}
	return 0.7
}

// boundsOf returns an interval, never empty, that holds the values of an integer column.
func boundsOf(side vector.Spans, column int) expr.Interval {
	bounds := expr.Interval{Lo: math.MaxInt64, Hi: math.MinInt64}
	for _, span := range side {
		if s := span.Segment.Summaries()[column]; s.HasRange {
			bounds = expr.Interval{Lo: min(bounds.Lo, s.Min.Int.Int64()), Hi: max(bounds.Hi, s.Max.Int.Int64())}
		}
	}
	if bounds.Lo > bounds.Hi {
		return expr.Interval{}
	}
	return bounds
}

func (s *KeySet) add(keys []int64) {
	words, lo := s.words, s.bounds.Lo
	if !s.exact {
		shift := uint(bits.LeadingZeros64(uint64(len(words))) + 1)
		for _, key := range keys {
			at, pattern := kernel.BloomProbe(key, shift)
			words[at] |= pattern
		}
		return
	}
	for _, key := range keys {
		words.Set(int(key - lo))
	}
}

// Close frees the set.
func (s *KeySet) Close() {
	s.releaseSide()
	s.arena.Close()
}

// Tester tests vectors against a KeySet, for one goroutine.
type Tester struct {
	set          *KeySet
	values, rows *vector.Buffer
}

// Tester returns a tester whose scratch space comes from arena.
func (s *KeySet) Tester(arena *vector.Arena) *Tester {
	return &Tester{set: s, values: arena.Buffer(), rows: arena.Buffer()}
}

// Keep clears the bits of mask for the rows of v that are NULL or surely not in the set.
func (t *Tester) Keep(mask vector.Bitmap, v *vector.Vector) {
	s := t.set
	if v.Rows != nil && v.Lane() != vector.TextLane {
		v = t.values.Flatten(v)
	}
	mask.And(t.rows.Validity(v))
	switch {
	case s.bounds != expr.Everything && (v.Max < s.bounds.Lo || v.Min > s.bounds.Hi):
		clear(mask)
	case s.exact:
		eval.KeepMembers(mask, v, s.words, s.bounds.Lo)
	case v.Form != vector.I64 && v.Rows == nil && mask.Count() < v.Len/4:
		t.keepFew(mask, v)
	default:
		kernel.BloomMask(mask, vector.HashKeys(v, t.values), s.words)
	}
}

// keepFew hashes only the rows that are left.
func (t *Tester) keepFew(mask vector.Bitmap, v *vector.Vector) {
	rows := mask.Rows(t.rows.Rows(vector.BatchSize))
	if len(rows) == 0 {
		return
	}
	picked, passed := v.Pick(rows), t.rows.Mask.Full(len(rows))
	kernel.BloomMask(passed, vector.HashKeys(&picked, t.values), t.set.words)
	mask.Scatter(passed, rows)
}
