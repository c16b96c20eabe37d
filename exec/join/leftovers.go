package join

import "github.com/volleysql/volley/vector"

// Leftovers returns the build rows that a join keeps, once every probe row has been seen.
type Leftovers struct {
	out   *output
	rows  *vector.SpanReader
	marks vector.Bitmap
	row   int // the bit in marks of the next row
	space vector.Mask
}

// NewLeftovers goes through some build rows, of which the first has the given bit in marks.
func NewLeftovers(arena *vector.Arena, spec *Spec, rows *vector.SpanReader, marks vector.Bitmap, first int) *Leftovers {
	return &Leftovers{out: newOutput(arena, spec), rows: rows, marks: marks, row: first}
}

// Next returns a batch, or nil after the last.
func (l *Leftovers) Next() (*vector.Batch, error) {
	for {
		batch, err := l.rows.Next()
		if batch == nil || err != nil {
			return nil, err
		}
		matched := l.space.Empty(batch.Len)
		matched.CopyRange(l.marks, l.row)
		l.row += batch.Len
		spec := l.out.spec
		if batch := l.out.alone(batch, len(spec.Probe.Types), spec.Build.Keep, matched); batch != nil {
			return batch, nil
		}
	}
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
