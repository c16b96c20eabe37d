package planner

import (
	"math"
	"slices"

	"github.com/volleysql/volley/sql/plan"
)

// joinTree is one way to join some relations. A leaf has no build.
type joinTree struct {
	rels         relSet
	probe, build *joinTree
	rows, cost   float64
	// width is the cost of storing one row, and near and keyed are the relations that share a condition, or a key, with it.
	width       float64
	near, keyed relSet
}

// Costs are in units of about one row passing through one join.
const (
	probeCost = 0.3 // most rows that will find no match never leave the scan
	indexCost = 2
	stageCost = 2000
	// mostForSearch is the most relations for which every order is tried.
	mostForSearch = 10
)

// joinOrder finds the cheapest tree for a graph.
type joinOrder struct {
	*graph
	side BuildSide
}

// order returns the cheapest tree, given what one row of each relation costs to store.
func (g *graph) order(width func(*relation) float64, side BuildSide) *joinTree {
	o := joinOrder{graph: g, side: side}
	leaves := o.leaves(width)
	if len(leaves) <= mostForSearch {
		if best := o.search(leaves); best != nil {
			return best
		}
	}
	return o.greedily(leaves)
}

func (o joinOrder) leaves(width func(*relation) float64) []joinTree {
	leaves := make([]joinTree, len(o.relations))
	for i, r := range o.relations {
		leaves[i] = joinTree{rels: 1 << i, rows: r.rows, width: width(r)}
	}
	connect := func(rels relSet, byKey bool) {
		for i := range rels.each() {
			if leaves[i].near |= rels; byKey {
				leaves[i].keyed |= rels
			}
		}
	}
	for _, c := range o.classes {
		connect(c.rels, true)
	}
	for _, p := range o.predicates {
		connect(p.rels, p.isKey)
	}
	for i, r := range o.relations {
		if r.kind != plan.Inner {
			connect(r.requires|1<<i, len(r.links) > 0)
		}
	}
	for i := range leaves {
		if leaves[i].near == 0 {
			for j := range leaves {
				connect(1<<i|1<<j, false)
			}
		}
	}
	return leaves
}

// search is dynamic programming over the connected sets of relations. It returns nil if the graph is not connected.
func (o joinOrder) search(leaves []joinTree) *joinTree {
	best := make([]*joinTree, 1<<len(leaves))
	for i := range leaves {
		best[1<<i] = &leaves[i]
	}
	for rels := relSet(3); rels <= o.all(); rels++ {
		var winner joinTree
		rest := rels & (rels - 1)
		for right := rest; right != 0; right = (right - 1) & rest {
			a, b := best[rels&^right], best[right]
			if a == nil || b == nil || a.near&right == 0 || !o.canJoin(a, b) {
				continue
			}
			if winner.rels == 0 {
				winner.rows, winner.cost = o.rows(rels), math.Inf(1)
			}
			if tree := o.join(a, b, winner.rows); tree.cost < winner.cost {
				winner = tree
			}
		}
		if winner.rels != 0 {
			best[rels] = new(winner)
		}
	}
	return best[o.all()]
}

// greedily makes the join with the fewest rows until one tree is left, and cross products only when it must.
func (o joinOrder) greedily(leaves []joinTree) *joinTree {
	trees := make([]*joinTree, len(leaves))
	for i := range leaves {
		trees[i] = &leaves[i]
	}
	for len(trees) > 1 {
		o.check()
		winner := o.smallestJoin(trees, true)
		if winner.rels == 0 {
			winner = o.smallestJoin(trees, false)
		}
		trees = slices.DeleteFunc(trees, func(t *joinTree) bool { return t.rels.within(winner.rels) })
		trees = append(trees, &winner)
	}
	return trees[0]
}

func (o joinOrder) smallestJoin(trees []*joinTree, connected bool) (winner joinTree) {
	for i, b := range trees {
		for _, a := range trees[:i] {
			if connected && a.near&b.rels == 0 || !o.canJoin(a, b) {
				continue
			}
			if rows := o.rows(a.rels | b.rels); winner.rels == 0 || rows < winner.rows {
				winner = o.join(a, b, rows)
			}
		}
	}
	return winner
}

// attached returns t's relation if it is the right side of a join that is not inner.
func (g *graph) attached(t *joinTree) *relation {
	if r := g.relations[t.rels.first()]; t.build == nil && r.kind != plan.Inner {
		return r
	}
	return nil
}

func (o joinOrder) canJoin(a, b *joinTree) bool {
	switch first, second := o.attached(a), o.attached(b); {
	case first != nil:
		return second == nil && first.requires.within(b.rels)
	case second != nil:
		return second.requires.within(a.rels)
	}
	return true
}

// join returns the cheaper way round to join two trees.
func (o joinOrder) join(left, right *joinTree, rows float64) joinTree {
	if o.attached(left) != nil {
		left, right = right, left
	}
	buildRight, buildLeft := o.stepCost(left, right), o.stepCost(right, left)
	t := joinTree{
		rels: left.rels | right.rels, probe: left, build: right, rows: rows, cost: left.cost + right.cost + rows,
		width: left.width + right.width, near: left.near | right.near, keyed: left.keyed | right.keyed,
	}
	if o.attached(right) != nil {
		buildLeft += left.rows + stageCost // the rows that it keeps come out of one more stage
	}
	if left.keyed&right.rels == 0 {
		t.cost += left.rows * right.rows
	}
	if o.side == BuildLeft || o.side == BuildAuto && buildLeft < buildRight {
		t.probe, t.build, t.cost = right, left, t.cost+buildLeft
	} else {
		t.cost += buildRight
	}
	return t
}

func (o joinOrder) stepCost(probe, build *joinTree) float64 {
	perRow := float64(indexCost)
	if !o.isStaged(build) {
		perRow += build.width
	}
	return probe.rows*probeCost + build.rows*perRow
}

func (g *graph) isStaged(t *joinTree) bool {
	return t.build == nil && g.relations[t.rels.first()].staged != nil
}

// nextToStage returns the join whose build side should run next, or nil if the
// whole tree can stream. Sides that filters have thinned go first, cheapest
// first, since their keys may thin the others.
func (g *graph) nextToStage(root *joinTree) (next *joinTree) {
	const thinned = 0.7
	lowest := math.Inf(1)
	var visit func(t *joinTree) (streams bool)
	visit = func(t *joinTree) bool {
		if t.build == nil {
			return true
		}
		streams := visit(t.probe)
		if g.isStaged(t.build) {
			return streams
		}
		if visit(t.build) {
			work := t.build.cost
			for i := range t.build.rels.each() {
				if r := g.relations[i]; r.staged == nil {
					work += r.rows / r.kept
				}
			}
			rank := math.Log1p(work)
			if g.kept(t.build.rels) > thinned {
				rank += 1000
			}
			if next == nil || rank < lowest {
				next, lowest = t, rank
			}
		}
		return false
	}
	visit(root)
	return next
}
