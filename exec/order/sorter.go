package order

import (
	"math"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// NoLimit keeps every row.
const NoLimit = math.MaxInt64

// Spec describes a sort.
type Spec struct {
	Types []vector.Type
	Keys  []Key
	// Limit is how many of the first rows are wanted.
	Limit int64
}

// Sorter takes any number of rows, and then returns them in order. All that it holds belongs to its arena.
type Sorter struct {
	Spec
	// Threshold rules rows out, once Limit of them are known.
	Threshold *Threshold

	arena *vector.Arena
	share int64
	pause func() error

	held, spare *vector.ChunkBuilder
	runs        *runs // nil while the rows fit in memory

	cols        vector.Batch
	order, rows []uint32 // all that were last sorted, and those yet to be returned
	selector    *vector.Selector
}

// NewSorter returns a sorter that keeps to about share bytes of memory. pause is as for [Sort].
func NewSorter(arena *vector.Arena, spec Spec, share int64, pause func() error) *Sorter {
	s := &Sorter{
		Spec: spec, arena: arena, share: share, pause: pause,
		held: vector.NewChunkBuilder(arena, spec.Types, vector.Transient), selector: vector.NewSelector(arena),
	}
	if spec.Limit != NoLimit {
		s.Threshold = newThreshold(arena, spec.Keys[0])
	}
	arena.Defer(s.Reset)
	return s
}

// Reset forgets every row.
func (s *Sorter) Reset() {
	if s.runs != nil {
		s.runs.close()
	}
	s.held.Reset()
	s.runs, s.rows = nil, nil
}

// Add copies the rows of a batch.
func (s *Sorter) Add(batch *vector.Batch) error {
	if s.Threshold != nil && s.Threshold.known {
		rows := s.Threshold.contenders(batch)
		if len(rows) == 0 {
			return nil
		}
		batch = s.selector.Select(batch, rows)
	}
	switch err := s.held.Append(batch); {
	case err != nil:
		return err
	case int64(s.held.Len()-vector.BatchSize/2)/2 > s.Limit:
		return s.dropLosers()
	case s.isFull():
		return s.endRun()
	}
	return nil
}

// Bytes returns how much memory sorting some rows takes, if a builder holds them in so many bytes.
func Bytes(rows, bytes float64) float64 {
	const perRow, growth = 24, 4 // a builder doubles, and merging needs a second one
	return growth*bytes + perRow*rows
}

func (s *Sorter) isFull() bool {
	const mostBytes = 1 << 30 // so that no step of a sort is long, or outgrows a vector
	return s.held.Len() > vector.BatchSize && Bytes(float64(s.held.Len()), float64(s.held.Bytes())) > float64(min(s.share, mostBytes))
}

// Finish ends the input.
func (s *Sorter) Finish() error {
	if s.runs == nil {
		return s.sortHeld()
	}
	if err := s.endRun(); err != nil {
		return err
	}
	return s.runs.startMerging(s)
}

// Next returns the next rows in order, or nil after the last. The batch lasts until the next call.
func (s *Sorter) Next() (batch *vector.Batch, err error) {
	if s.runs != nil {
		batch, err = s.runs.next()
	} else {
		batch, err = s.nextHeld()
	}
	if batch == nil { // further operators of the task may need the memory
		s.Reset()
		s.free()
	}
	return batch, err
}

func (s *Sorter) free() {
	if s.held.Free(); s.spare != nil {
		s.spare.Free()
	}
	vector.Free(s.arena, s.order)
	s.order = nil
}

func (s *Sorter) sortHeld() (err error) {
	n := s.held.Len()
	keep := int(min(int64(n), s.Limit))
	s.cols.Cols = s.held.Vectors()
	vector.Free(s.arena, s.order)
	if s.order, err = Sort(s.arena, s.cols.Cols, n, s.Keys, keep, s.pause); err == nil {
		s.rows = s.order[:keep]
	}
	return err
}

func (s *Sorter) nextHeld() (*vector.Batch, error) {
	if err := s.pause(); err != nil || len(s.rows) == 0 {
		return nil, err
	}
	rows := s.rows[:min(len(s.rows), vector.BatchSize)]
	s.rows = s.rows[len(rows):]
	return s.selector.Select(&s.cols, rows), nil
}

func (s *Sorter) dropLosers() error {
	if err := s.sortHeld(); err != nil {
		return err
	}
	if len(s.rows) > 0 {
		s.Threshold.tighten(s.cols.Cols[s.Keys[0].Column].Pick(s.rows[len(s.rows)-1:]))
	}
	return s.holdOnly(s.rows)
}

// holdOnly drops all but some of the rows that were last sorted.
func (s *Sorter) holdOnly(rows []uint32) error {
	if s.spare == nil {
		s.spare = vector.NewChunkBuilder(s.arena, s.Types, vector.Transient)
	}
	s.rows = rows
	err := rdd.Drain(rdd.ReaderFunc(s.nextHeld), s.spare.Append)
	s.held, s.spare = s.spare, s.held
	s.spare.Reset()
	return err
}
