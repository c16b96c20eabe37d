package join

import "github.com/volleysql/volley/vector"

// Leftovers returns the build rows that a join keeps, once every probe row has been seen.
type Leftovers struct {
	out    *output
	marks  vector.Bitmap
	runs   []Run
	cols   []vector.Vector
	first  int // the number of the first row in runs
	row    int
	end    int
	slicer vector.Slicer
	space  vector.Mask
}

// NewLeftovers goes through rows start to end of side.
func NewLeftovers(arena *vector.Arena, spec *Spec, side *Side, marks vector.Bitmap, start, end int) *Leftovers {
	return &Leftovers{out: newOutput(arena, spec), marks: marks, runs: side.Runs, row: start, end: end}
}

// Leftovers goes through the prober's whole table, by the marks that it alone has made.
func (p *Prober) Leftovers(arena *vector.Arena) *Leftovers {
	return NewLeftovers(arena, p.spec, p.table.side, p.Marks, 0, p.table.Rows())
}

// Next returns a batch, or nil after the last.
func (l *Leftovers) Next() *vector.Batch {
	for l.row < l.end {
		run := l.runs[0]
		size := run.End - run.Start
		if l.row >= l.first+size {
			l.runs, l.first, l.cols = l.runs[1:], l.first+size, nil
			continue
		}
		if l.cols == nil {
			l.cols = run.Chunk.Vectors()
		}
		start, n := run.Start+l.row-l.first, min(vector.BatchSize, l.first+size-l.row, l.end-l.row)
		matched := l.space.Empty(n)
		matched.CopyRange(l.marks, l.row)
		l.row += n
		spec := l.out.spec
		if batch := l.out.alone(l.slicer.Slice(l.cols, start, start+n), len(spec.Probe.Types), spec.Build.Keep, matched); batch != nil {
			return batch
		}
	}
	return nil
}

// MergeMarks adds the words of one task's marks to those of the others.
func MergeMarks(all vector.Bitmap, words []int64, single bool) error {
	for i, word := range words {
		if single && all[i]&uint64(word) != 0 {
			return errSecondMatch
		}
		all[i] |= uint64(word)
	}
	return nil
}
