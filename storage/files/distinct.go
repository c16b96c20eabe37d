package files

import (
	"math"

	"github.com/volleysql/volley/vector"
)

// distinctSample estimates a column's distinct values from the counts of some of its chunks.
type distinctSample struct {
	values            float64 // that are not NULL, in all chunks
	distinct, sampled float64 // of the chunk with the most distinct values: those, and all its values
	last              *vector.Summary
	overlaps          bool // some chunk's range is not wholly above the one before
}

func (d *distinctSample) add(s *vector.Summary, distinct int64) {
	values := float64(s.Rows - max(s.Nulls, 0))
	if values == 0 {
		return
	}
	d.values += values
	if float64(distinct) > d.distinct {
		d.distinct, d.sampled = min(float64(distinct), values), values
	}
	if !s.HasRange || d.last != nil && (d.last.Max.Compare(s.Min) > 0 || d.last.Min.Compare(s.Min) == 0) {
		d.overlaps = true
	}
	d.last = s
}

// estimate returns 0 when nothing is known.
func (d *distinctSample) estimate() float64 {
	if d.distinct == 0 || d.sampled == d.values {
		return d.distinct
	}
	lo, hi := d.distinct, d.distinct*d.values/d.sampled
	if !d.overlaps {
		return hi
	}
	// Find the domain from which that many random draws would give that many distinct values.
	for range 40 {
		if domain := (lo + hi) / 2; -domain*math.Expm1(-d.sampled/domain) < d.distinct {
			lo = domain
		} else {
			hi = domain
		}
	}
	return math.Round(hi)
}
