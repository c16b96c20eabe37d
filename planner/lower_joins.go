package planner

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// joinLowerer lowers one graph of joins.
type joinLowerer struct {
	*lowerer
	g *graph
	// wanted is the demand from above, under the graph's IDs.
	wanted demand
}

// lowerJoins orders the joins, runs one build side, puts what it measured in
// that side's place, and starts again, until what is left is one pipeline.
func (l *lowerer) lowerJoins(n plan.Node, d demand) flow {
	if !l.Tuning.Skip.has(PushFilters) {
		if settled, ok := l.runScalars(n); ok {
			return l.lower(l.pushFilters(settled, nil), d)
		}
	}
	g := newGraph(n, l.estimator)
	cols := d.cols.pick(n.Columns())
	renamed := refs(mapSlice(cols, g.renameColumn))
	j := &joinLowerer{lowerer: l, g: g, wanted: d.through(cols, renamed)}
	j.expectFilters()
	for {
		g.settleDomains()
		tree := g.order(j.width, l.Tuning.Build)
		next := g.nextToStage(tree)
		if next == nil {
			joined, _ := j.pipeline(tree, j.wanted.groupBy)
			return l.project(joined, cols, renamed, d.groupBy)
		}
		j.stageBuild(next)
	}
}

// expectFilters takes the filters from above into the estimates.
func (j *joinLowerer) expectFilters() {
	for _, filter := range j.wanted.filters {
		for _, r := range j.g.relations {
			if r.kind == plan.Inner && r.colSet.has(filter.column) {
				r.rows, r.kept = max(r.rows*filter.keeps, 1), r.kept*filter.keeps
			}
		}
		if c := j.g.classOf[filter.column]; c != nil {
			c.domain, c.coverage = max(c.domain*filter.keeps, 1), nil
		}
	}
}

// needs returns the columns that are still of use once some relations have been joined.
func (j *joinLowerer) needs(rels relSet) colSet {
	needed := slices.Clone(j.wanted.cols)
	for _, c := range j.g.classes {
		if !c.rels.within(rels) {
			needed.add(c.id)
		}
	}
	for _, p := range j.g.predicates {
		if !p.rels.within(rels) {
			needed.addReads(p.cond)
		}
	}
	for i, r := range j.g.relations {
		if rels>>i&1 == 0 || rels.len() == 1 {
			for _, term := range r.cond {
				needed.addReads(term)
			}
		}
	}
	return needed
}

// width returns the cost of storing what one row of a relation carries.
func (j *joinLowerer) width(r *relation) float64 {
	const surelyDictionary, ofNumber, ofText = 1000, 1.0, 4.0
	width := ofNumber
	for _, col := range r.cols {
		switch {
		case !j.wanted.cols.has(col.ID):
		case col.Type.Lane() == vector.TextLane && j.spreads[col.ID].distinct > surelyDictionary:
			width += ofText
		default:
			width += ofNumber
		}
	}
	return width
}

// offer is a key filter, and the relation that it comes from, if that is in this graph.
type offer struct {
	keyFilter
	from relSet
}

// stageBuild runs the build side of a join, and makes it one relation.
func (j *joinLowerer) stageBuild(t *joinTree) {
	g, rels := j.g, t.build.rels
	in, taken := j.pipeline(t.build, nil)
	in = j.keep(in, j.needs(rels))
	// If this side is the one whose rows are kept, marks will refer to their order.
	for i, r := range g.relations {
		in.indeterminate = in.indeterminate || r.kind != plan.Inner && (rels>>i&1 == 0 || r.kind == plan.Full)
	}
	var keys []expr.Column
	if !j.broadcasts(guessBytes(in.rows, len(in.cols)), t.probe.rows*t.probe.width) {
		keys = j.expectedKeys(t, in.cols)
	}
	s := j.scatter(in, keys)
	result := &relation{distinct: g.fewestDistinct(rels)}
	if rels.len() == 1 {
		*result = *g.relations[rels.first()]
	}
	rows := max(s.rows, 1)
	result.estimate = estimate{rows: rows, kept: min(g.kept(rels)*rows/t.build.rows, 1)}
	result.staged, result.cols, result.colSet = &s, s.cols, setOf(s.cols...)
	// What a filter from another relation has dropped must not be counted again at the join with it.
	for _, o := range taken {
		if o.from != 0 && !o.from.within(rels) && g.relations[o.from.first()].kind == plan.Inner && result.kind == plan.Inner {
			g.corrections = append(g.corrections, correction{a: rels, b: o.from, factor: 1 / o.keeps})
		}
	}
	g.collapse(rels, result)
}

// expectedKeys returns the columns of a build side that its join will equate, if they need no computing.
func (j *joinLowerer) expectedKeys(t *joinTree, build []expr.Column) []expr.Column {
	var probe []expr.Column
	for i := range t.probe.rels.each() {
		probe = append(probe, j.g.relations[i].cols...)
	}
	keys := j.describe(t).split(probe, build).buildKeys
	if !every(keys, (*expr.Expr).IsLeaf) {
		return nil
	}
	return mapSlice(keys, columnOf)
}

// pipeline streams the first relation of a tree past the others, which are
// staged. It also returns the filters that the first one took.
func (j *joinLowerer) pipeline(t *joinTree, groupBy colSet) (flow, []offer) {
	if t.build == nil {
		return j.stream(t.rels, groupBy)
	}
	probe, taken := j.pipeline(t.probe, groupBy)
	step := j.describe(t)
	step.output, step.rows = j.needs(t.rels).union(reads(step.after...)), t.rows
	return j.filter(j.join(probe, *j.g.relations[t.build.rels.first()].staged, step), step.after), taken
}

// describe returns what a join of the tree has to check.
func (j *joinLowerer) describe(t *joinTree) *joinStep {
	step := &joinStep{}
	for _, p := range j.g.predicates {
		if p.rels.within(t.rels) && !p.rels.within(t.probe.rels) && !p.rels.within(t.build.rels) {
			step.conds = append(step.conds, p.cond)
		}
	}
	right := j.g.attached(t.build)
	if right == nil {
		right = j.g.attached(t.probe)
		step.buildsLeft = right != nil
	}
	if right != nil {
		step.kind, step.mark, step.conds, step.after = right.kind, right.mark, right.cond, step.conds
	}
	return step
}

// stream reads one relation.
func (j *joinLowerer) stream(self relSet, groupBy colSet) (flow, []offer) {
	r := j.g.relations[self.first()]
	if r.staged != nil {
		return j.readByMap(*r.staged, j.partitionsFor(r.rows)), nil
	}
	needed, taken := j.needs(self), j.offersFor(r)
	cols, own := needed.pick(r.cols), refs(alongside(needed, r.cols, r.node.Columns()))
	d := demand{groupBy: groupBy, filters: mapSlice(taken, func(o offer) keyFilter { return o.keyFilter })}
	in := j.lower(r.node, d.through(cols, own))
	return j.project(in, cols, own, groupBy), taken
}

// offersFor returns the best filter for each column of a relation. The right
// side of a join that is not inner takes those on the columns it is equated with.
func (j *joinLowerer) offersFor(r *relation) (taken []offer) {
	const worthwhile = 0.7
	if j.Tuning.NoRuntimeFilters || j.g.relations[len(j.g.relations)-1].kind == plan.Full {
		return nil
	}
	take := func(column, equalTo expr.ColumnID, domain float64) {
		best := offer{keyFilter: keyFilter{keeps: worthwhile}}
		for _, o := range j.offers(r, equalTo) {
			if o.from != 0 {
				o.keeps = j.shareKept(o, r, column, domain)
			}
			// A stage much larger than the scan would cost more to make a set of than it could save.
			if o.keeps < best.keeps && o.source.rows <= r.rows/r.kept*2 && j.broadcasts(o.source.bytes/float64(len(o.source.cols)), r.rows) {
				best = o
			}
		}
		if best.column = column; best.source.stage != nil {
			taken = append(taken, best)
		}
	}
	for _, l := range r.links {
		take(l.right, l.left, l.domain)
	}
	for _, col := range r.cols {
		if c := j.g.classOf[col.ID]; c != nil {
			take(col.ID, col.ID, c.domain)
		} else if r.kind == plan.Inner {
			take(col.ID, col.ID, j.spreads[col.ID].distinct)
		}
	}
	return taken
}

// shareKept estimates the share of a relation's rows that an offer from this graph lets through.
func (j *joinLowerer) shareKept(o offer, to *relation, column expr.ColumnID, domain float64) float64 {
	key := o.source.cols[o.key].ID
	values, inClass := j.g.relations[o.from.first()].distinct[key]
	if !inClass {
		values = j.spreads[key].distinct
	} else if own, ok := to.distinct[column]; ok {
		// Two columns that use the same few of a key's values do not filter each other.
		domain = min(domain, max(values, own))
	}
	return min(max(o.source.rows, 0.1), values, o.source.rangeOf(o.key)) / domain
}

// offers lists the stages outside of which no value of a column can reach the result.
func (j *joinLowerer) offers(to *relation, column expr.ColumnID) (found []offer) {
	for _, filter := range j.wanted.filters {
		if filter.column == column {
			found = append(found, offer{keyFilter: filter})
		}
	}
	for i, r := range j.g.relations {
		if r.staged == nil || r == to {
			continue
		}
		key := position(r.cols, column)
		for _, l := range r.links {
			if r.kind == plan.Semi && l.left == column {
				key = position(r.cols, l.right)
			}
		}
		if key >= 0 {
			found = append(found, offer{keyFilter: keyFilter{source: *r.staged, key: key}, from: 1 << i})
		}
	}
	return found
}
