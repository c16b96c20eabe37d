package planner

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
)

// relSet is a set of a graph's relations, by their position.
type relSet uint64

const mostRelations = 64

func (s relSet) len() int               { return bits.OnesCount64(uint64(s)) }
func (s relSet) first() int             { return bits.TrailingZeros64(uint64(s)) }
func (s relSet) within(all relSet) bool { return s&^all == 0 }

func (s relSet) each() iter.Seq[int] {
	return func(yield func(int) bool) {
		for s != 0 && yield(s.first()) {
			s &= s - 1
		}
	}
}

// graph is a tree of joins with its order taken out.
//
// Columns that inner joins equate form a class, and inside the graph all go by
// the ID of one of them. So a join's keys are the classes on both of its sides.
type graph struct {
	*estimator
	relations   []*relation
	classes     []*class
	predicates  []*predicate
	corrections []correction
	classOf     map[expr.ColumnID]*class
}

// relation is an input of the joins.
type relation struct {
	estimate
	// Its rows come from node until they are staged.
	node   plan.Node
	staged *staged
	cols   []expr.Column // under their classes' IDs
	colSet colSet
	// distinct has the values that it draws from in each of its classes, before any filter.
	distinct map[expr.ColumnID]float64

	// The rest is for the right side of any join but an inner one. Such a
	// relation can only be joined, whole, to a plan that has all that it requires.
	kind     plan.JoinKind
	cond     []*expr.Expr
	mark     expr.Column
	requires relSet
	links    []link
}

// link is an equality of two columns in the condition of a join that is not inner.
type link struct {
	left, right expr.ColumnID
	domain      float64
}

type class struct {
	id       expr.ColumnID
	rels     relSet
	members  []expr.ColumnID
	domain   float64
	coverage *coverage // nil for most
}

// predicate is any other condition. It applies at the first join that has all of rels, which are at least two.
type predicate struct {
	cond        *expr.Expr
	rels        relSet
	selectivity float64
	isKey       bool
}

// correction scales the estimate of any join that has both a and b.
type correction struct {
	a, b   relSet
	factor float64
}

// startsGraph reports whether n is a join, perhaps under a filter.
func startsGraph(n plan.Node) bool {
	if filter, ok := n.(*plan.Filter); ok {
		return startsGraph(filter.Input)
	}
	_, ok := n.(*plan.Join)
	return ok
}

func newGraph(root plan.Node, e *estimator) *graph {
	g := &graph{estimator: e, classOf: map[expr.ColumnID]*class{}}
	g.flatten(root, mostRelations, true)
	written := g.predicates
	g.predicates = nil
	for _, p := range written {
		if !g.equate(p.cond) {
			g.addPredicate(p)
		}
	}
	for _, c := range g.classes {
		g.measureClass(c)
	}
	g.settleDomains()
	for i, r := range g.relations {
		g.findLinks(r, relSet(1)<<i)
	}
	for _, r := range g.relations {
		r.cols, r.cond = mapSlice(r.cols, g.renameColumn), mapSlice(r.cond, g.rename)
		r.colSet = setOf(r.cols...)
	}
	for _, p := range g.predicates {
		p.cond = g.rename(p.cond)
	}
	g.correctCompositeKeys()
	return g
}

func (g *graph) all() relSet { return 1<<len(g.relations) - 1 }

// flatten adds n as at most room relations, and returns them. Each condition
// is noted with all the relations beneath it.
func (g *graph) flatten(n plan.Node, room int, isRoot bool) (rels relSet) {
	if room < 2 || !startsGraph(n) {
		return g.addRelation(n)
	}
	var cond *expr.Expr
	switch n := n.(type) {
	case *plan.Filter:
		if rels, cond = g.flatten(n.Input, room, isRoot), n.Cond; rels.len() == 1 {
			g.relations = g.relations[:rels.first()]
			return g.addRelation(n)
		}
	case *plan.Join:
		switch {
		case n.Kind == plan.Inner:
			rels = g.flatten(n.Left, room-1, false)
			rels, cond = rels|g.flatten(n.Right, room-rels.len(), false), n.Cond
		case n.Kind != plan.Full:
			rels = g.attach(n, g.flatten(n.Left, room-1, false))
		case isRoot:
			rels = g.attach(n, g.addRelation(n.Left))
		default:
			return g.addRelation(n)
		}
	}
	for _, term := range cond.Terms(expr.And) {
		g.predicates = append(g.predicates, &predicate{cond: term, rels: rels})
	}
	return rels
}

func (g *graph) addRelation(n plan.Node) relSet {
	cols := n.Columns()
	g.relations = append(g.relations, &relation{estimate: g.of(n), node: n, cols: cols, colSet: setOf(cols...), distinct: map[expr.ColumnID]float64{}})
	return 1 << (len(g.relations) - 1)
}

func (g *graph) attach(j *plan.Join, left relSet) relSet {
	right := g.addRelation(j.Right)
	r := g.relations[right.first()]
	r.kind, r.cond, r.mark, r.requires = j.Kind, j.Cond.Terms(expr.And), j.Mark, g.readBy(j.Cond)&^right
	if j.Kind == plan.Mark {
		r.colSet.add(j.Mark.ID)
		g.computed([]expr.Column{j.Mark}, 2)
	}
	// What can raise an error waits for every join that was written before it.
	if r.requires == 0 || j.Kind == plan.Single || j.Cond.Rejects() || j.Cond.Volatile() {
		r.requires = left
	}
	return left | right
}

// readBy returns the relations that e reads, and those that they require.
func (g *graph) readBy(e *expr.Expr) (rels relSet) {
	cols := reads(e)
	for i, r := range g.relations {
		if r.colSet.intersects(cols) {
			rels |= 1<<i | r.requires
		}
	}
	return rels
}

// equate puts two columns in one class, if cond says that they are equal and no relation would be in it twice.
func (g *graph) equate(cond *expr.Expr) bool {
	a, b, ok := equatedColumns(cond)
	if !ok {
		return false
	}
	into, from := g.classFor(a), g.classFor(b)
	if into == nil || from == nil || into != from && into.rels&from.rels != 0 {
		return false
	}
	if into != from {
		g.classes = append(slices.DeleteFunc(g.classes, func(c *class) bool { return c == from || c == into }), into)
		into.rels, into.members = into.rels|from.rels, append(into.members, from.members...)
		for _, id := range into.members {
			g.classOf[id] = into
		}
	}
	return true
}

func (g *graph) classFor(col expr.Column) *class {
	if c := g.classOf[col.ID]; c != nil {
		return c
	}
	if rels := g.readBy(col.Ref()); rels.len() == 1 {
		return &class{id: col.ID, rels: rels, members: []expr.ColumnID{col.ID}}
	}
	return nil
}

func (g *graph) addPredicate(p *predicate) {
	read := g.readBy(p.cond)
	if p.cond.Op == expr.Equal || p.cond.Op == expr.Same {
		a, b := g.readBy(p.cond.Args[0]), g.readBy(p.cond.Args[1])
		p.isKey = a != 0 && b != 0 && a&b == 0
	}
	if read.len() >= 2 && !p.cond.Volatile() && (p.isKey || !p.cond.Rejects()) {
		p.rels = read
	}
	p.selectivity = g.selectivity(p.cond)
	if p.cond.Op == expr.Or && !p.cond.Volatile() {
		for i := range read.each() {
			p.selectivity = min(p.selectivity/g.filterByBranches(g.relations[i], p.cond), 1)
		}
	}
	g.predicates = append(g.predicates, p)
}

// filterByBranches gives a relation what an OR across tables implies for it
// alone, and returns the share of its rows that pass.
func (g *graph) filterByBranches(r *relation, or *expr.Expr) float64 {
	implied := make([]*expr.Expr, len(or.Args))
	for i, branch := range or.Args {
		own, _ := partition(branch.Terms(expr.And), func(term *expr.Expr) bool { return r.colSet.supplies(term) && !term.CanFail() })
		if len(own) == 0 || r.kind != plan.Inner || g.relations[len(g.relations)-1].kind == plan.Full {
			return 1
		}
		implied[i] = expr.AllOf(own)
	}
	before := r.rows
	r.node = g.pushFilters(r.node, conjuncts(expr.AnyOf(implied)))
	r.estimate = g.of(r.node)
	return r.rows / before
}

func (g *graph) findLinks(r *relation, self relSet) {
	for _, term := range r.cond {
		left, right, ok := equatedColumns(term)
		if r.colSet.has(left.ID) {
			left, right = right, left
		}
		if ok && g.readBy(left.Ref())&self == 0 && r.colSet.has(right.ID) {
			r.links = append(r.links, link{left: g.idOf(left.ID), right: right.ID, domain: commonDomain(g.spreads[left.ID], g.spreads[right.ID])})
		}
	}
}

// idOf returns the ID that a column goes by in the graph.
func (g *graph) idOf(id expr.ColumnID) expr.ColumnID {
	if c := g.classOf[id]; c != nil {
		return c.id
	}
	return id
}

func (g *graph) renameColumn(col expr.Column) expr.Column {
	col.ID = g.idOf(col.ID)
	return col
}

func (g *graph) rename(e *expr.Expr) *expr.Expr {
	return e.MapColumns(func(ref *expr.Expr) *expr.Expr { return g.renameColumn(columnOf(ref)).Ref() })
}

// collapse replaces some relations, which have been joined, with one.
func (g *graph) collapse(joined relSet, result *relation) {
	first := joined.first()
	places := make([]int, len(g.relations))
	var kept []*relation
	for i, r := range g.relations {
		switch places[i] = len(kept); {
		case i == first:
			kept = append(kept, result)
		case joined>>i&1 != 0:
			places[i] = first
		default:
			kept = append(kept, r)
		}
	}
	move := func(rels *relSet) {
		var moved relSet
		for i := range rels.each() {
			moved |= 1 << places[i]
		}
		*rels = moved
	}
	g.relations = kept
	for _, r := range kept {
		move(&r.requires)
	}
	g.classes = slices.DeleteFunc(g.classes, func(c *class) bool { move(&c.rels); return c.rels.len() < 2 })
	g.predicates = slices.DeleteFunc(g.predicates, func(p *predicate) bool { move(&p.rels); return p.rels.len() < 2 })
	for _, c := range g.classes {
		if c.coverage != nil {
			move(&c.coverage.narrow)
		}
	}
	for i := range g.corrections {
		move(&g.corrections[i].a)
		move(&g.corrections[i].b)
	}
	g.corrections = slices.DeleteFunc(g.corrections, func(c correction) bool { return c.a == c.b })
}
