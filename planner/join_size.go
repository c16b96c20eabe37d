package planner

import (
	"github.com/volleysql/volley/sql/plan"
)

// rows estimates the join of some relations, in whatever order.
func (g *graph) rows(rels relSet) float64 {
	if rels.len() == 1 {
		return g.relations[rels.first()].rows
	}
	rows, seen := 1.0, relSet(0)
	for rest := rels; rest != 0; rest &= rest - 1 {
		next := rest & -rest
		rows *= g.growth(g.relations[rest.first()])
		for _, c := range g.classes { // as they come, so that a long product stays finite
			if c.rels&next != 0 && c.rels&seen != 0 {
				rows /= c.domain
			}
		}
		seen |= next
	}
	for _, p := range g.predicates {
		if p.rels.within(rels) {
			rows *= p.selectivity
		}
	}
	for _, c := range g.corrections {
		if (c.a | c.b).within(rels) {
			rows *= c.factor
		}
	}
	if !(rows < 1e30) {
		return 1e30
	}
	return max(rows, 1)
}

// growth returns what joining a relation multiplies the rows by, before classes and predicates.
func (g *graph) growth(r *relation) float64 {
	if r.kind == plan.Inner {
		return r.rows
	}
	domain := 1.0
	for _, l := range r.links {
		domain = max(domain, l.domain)
	}
	matches := r.rows / domain
	if len(r.links) == 0 && len(r.cond) > 0 {
		matches = 1
	}
	switch r.kind {
	case plan.Semi:
		return min(matches, 1)
	case plan.Anti:
		return max(1-matches, 0.2)
	case plan.Left, plan.Full:
		return max(matches, 1)
	default:
		return 1
	}
}

// kept returns the share of the joined rows that the relations' filters leave.
func (g *graph) kept(rels relSet) float64 {
	kept := 1.0
	for i := range rels.each() {
		switch r := g.relations[i]; {
		case r.kind == plan.Inner || rels.len() == 1:
			kept *= r.kept
		case r.kind == plan.Semi || r.kind == plan.Anti:
			kept *= g.growth(r)
		}
	}
	for _, c := range g.classes {
		if c.coverage != nil && rels&c.coverage.narrow != 0 && rels&c.rels&^c.coverage.narrow != 0 {
			kept *= c.coverage.all / c.domain
		}
	}
	return min(kept, 1)
}

// correctCompositeKeys takes two relations that share several classes to be
// joined on one key, with no more values than the smaller table has rows.
func (g *graph) correctCompositeKeys() {
	for i, a := range g.relations {
		for j, b := range g.relations[:i] {
			pair, independent, widest := relSet(1)<<i|1<<j, 1.0, 1.0
			for _, c := range g.classes {
				if pair.within(c.rels) {
					independent, widest = independent*c.domain, max(widest, c.domain)
				}
			}
			if likely := max(widest, min(a.rows/a.kept, b.rows/b.kept)); independent > likely {
				g.corrections = append(g.corrections, correction{a: 1 << i, b: 1 << j, factor: independent / likely})
			}
		}
	}
}
