package planner

import (
	"math"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// coverage describes a class whose foreign keys use only a stretch of the
// values: sales cover five years of a calendar that has two hundred. A filter on
// the calendar is then taken to ask about those years, until its keys are measured.
type coverage struct {
	// narrow has the relations that keep to the stretch.
	narrow relSet
	// used and all count the values in the stretch and everywhere, and density is all of them over their range.
	used, all, density float64
}

func rangeOf(s *vector.Summary) float64 { return asFloat(s.Max) - asFloat(s.Min) + 1 }

// measureClass sets the domain of a class, before its members take its ID.
func (g *graph) measureClass(c *class) {
	c.domain = commonDomain(mapSlice(c.members, func(id expr.ColumnID) spread { return g.spreads[id] })...)
	var widest, referred float64
	ranges := map[int]float64{}
	for i := range c.rels.each() {
		r := g.relations[i]
		for _, id := range c.members {
			if !r.colSet.has(id) {
				continue
			}
			s := g.spreads[id]
			r.distinct[c.id] = s.distinct
			if s.stats != nil && s.stats.HasRange && r.cols[position(r.cols, id)].Type.Lane() == vector.IntLane {
				ranges[i] = rangeOf(&s.stats.Summary)
				if widest = max(widest, ranges[i]); s.distinct*2 < float64(s.stats.Rows) { // its values repeat
					referred = max(referred, ranges[i])
				}
			}
		}
	}
	const muchWider = 4
	if len(ranges) < c.rels.len() || referred == 0 || widest < muchWider*referred {
		return
	}
	c.coverage = &coverage{used: max(c.domain*referred/widest, 1), all: c.domain, density: c.domain / widest}
	for i, length := range ranges {
		if length*muchWider <= widest {
			c.coverage.narrow |= 1 << i
		}
	}
}

// fewestDistinct returns the values that the join of some relations draws from, in each class.
func (g *graph) fewestDistinct(rels relSet) map[expr.ColumnID]float64 {
	fewest := map[expr.ColumnID]float64{}
	for i := range rels.each() {
		for id, values := range g.relations[i].distinct {
			if known, ok := fewest[id]; !ok || values < known {
				fewest[id] = values
			}
		}
	}
	return fewest
}

// settleDomains brings the domains up to date with the relations' sizes.
func (g *graph) settleDomains() {
	for _, c := range g.classes {
		if c.coverage == nil {
			continue
		}
		c.domain = c.coverage.used
		for i := range (c.rels &^ c.coverage.narrow).each() {
			r := g.relations[i]
			values := min(r.rows, c.coverage.all*r.kept)
			if r.staged != nil {
				if length := r.staged.rangeOf(position(r.cols, c.id)); !math.IsInf(length, 1) {
					values = length * c.coverage.density
				}
			}
			c.domain = max(c.domain, min(values, c.coverage.all))
		}
	}
}

// rangeOf returns how many integers lie from a column's least value to its greatest, or infinity.
func (s staged) rangeOf(column int) float64 {
	if s.stats == nil || s.rows == 0 || !s.stats.Columns[column].HasRange || s.cols[column].Type.Lane() != vector.IntLane {
		return math.Inf(1)
	}
	return rangeOf(&s.stats.Columns[column])
}
