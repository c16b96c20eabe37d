package join

import (
	"math"
	"slices"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/vector"
)

// ranges narrows a join that has no equal keys by up to two of its inequalities.
// The build rows are sorted by the first. Those that can pass it are then the
// first so many, and a running maximum of the second tells how many of those to
// skip. So BETWEEN, bands and overlapping intervals cost about their matches.
//
// Values are compared by their sort prefixes, which can tie where the values
// differ. The join's filter still checks every pair.
type ranges struct {
	bounds []bound
	probe  *eval.Program

	rows         []uint32 // of the build side, in order
	limits       [2][]uint64
	ends         []uint32 // by probe row
	out, scratch *vector.Buffer
}

// bound is a condition that build does not come after probe in the order of key.
type bound struct {
	build, probe *expr.Expr
	key          order.Key
}

// boundsOf returns a bound from above and one from below, or whichever of them the join has.
func (s *Spec) boundsOf() (bounds []bound) {
	reads := func(e *expr.Expr, build bool) bool {
		return e.Any(func(n *expr.Expr) bool { return n.Op == expr.ColumnRef && int(n.Column) >= len(s.Probe.Types) == build })
	}
	for _, term := range s.Residual {
		if term.Op < expr.Less || term.Op > expr.GreaterEqual || term.Volatile() {
			continue
		}
		b := bound{build: term.Args[0], probe: term.Args[1], key: order.Key{Descending: term.Op >= expr.Greater}}
		if !reads(b.build, true) {
			b.build, b.probe, b.key.Descending = b.probe, b.build, !b.key.Descending
		}
		separate := reads(b.build, true) && !reads(b.build, false) && !reads(b.probe, true)
		if separate && len(bounds) < 2 && (bounds == nil || bounds[0].key != b.key) {
			bounds = append(bounds, b)
		}
	}
	return bounds
}

// newRanges returns nil if the join has no inequality to go by.
func newRanges(arena *vector.Arena, spec *Spec, table *Table, pause func() error) (_ *ranges, err error) {
	r := &ranges{bounds: spec.boundsOf(), out: arena.Buffer(), scratch: arena.Buffer()}
	if len(spec.NullsMatch) > 0 || r.bounds == nil || table.rows < 2 {
		return nil, nil
	}
	var builds, probes []*expr.Expr
	for _, b := range r.bounds {
		builds, probes = append(builds, b.build), append(probes, b.probe)
	}
	build, err := eval.CompileFlat(arena, builds)
	if err != nil {
		return nil, err
	}
	if r.probe, err = eval.CompileFlat(arena, probes); err != nil {
		return nil, err
	}
	var prefixes [2][]uint64
	for i := range r.bounds {
		if prefixes[i], err = vector.Make[uint64](arena, table.rows); err != nil {
			return nil, err
		}
		defer vector.Free(arena, prefixes[i])
	}
	if !r.evaluate(prefixes, build, table, len(spec.Probe.Types)) {
		return nil, nil
	}
	if r.ends, err = vector.Make[uint32](arena, vector.BatchSize); err != nil {
		return nil, err
	}
	return r, r.sort(arena, prefixes, pause)
}

// evaluate reports false if a row gives an error. Whether that matters is for
// the filter to say, since another condition may drop the row first.
func (r *ranges) evaluate(prefixes [2][]uint64, program *eval.Program, table *Table, firstColumn int) bool {
	var slicer vector.Slicer
	batch := vector.Batch{Cols: make([]vector.Vector, firstColumn)}
	for start := 0; start < table.rows; start += vector.BatchSize {
		part := slicer.Slice(table.cols, start, min(start+vector.BatchSize, table.rows))
		batch.Len, batch.Cols = part.Len, append(batch.Cols[:firstColumn], part.Cols...)
		values, err := program.Run(&batch)
		if err != nil {
			return false
		}
		for i, b := range r.bounds {
			copy(prefixes[i][start:], b.key.Prefixes(&values.Cols[i], r.out, r.scratch))
		}
	}
	return true
}

func (r *ranges) sort(arena *vector.Arena, prefixes [2][]uint64, pause func() error) (err error) {
	if r.rows, err = order.ByWords(arena, prefixes[0], pause); err != nil {
		return err
	}
	for i := range r.bounds {
		if r.limits[i], err = vector.Make[uint64](arena, len(r.rows)); err != nil {
			return err
		}
		// Inverting the second makes "not after" read "at least", which a running maximum can answer.
		flip, most := uint64(i)*math.MaxUint64, uint64(0)
		for at, row := range r.rows {
			most = max(most, prefixes[i][row]^flip)
			r.limits[i][at] = most
		}
	}
	return nil
}

// lookUp finds the rows to try for each probe row: from starts[i] to r.ends[i].
func (r *ranges) lookUp(starts []uint32, batch *vector.Batch) {
	clear(starts)
	vector.Fill(r.ends[:len(starts)], uint32(len(r.rows)))
	values, err := r.probe.Run(batch)
	for b := 0; b < len(r.bounds) && err == nil; b++ {
		key := r.bounds[b].key
		key.NullsFirst = true // so that a NULL has next to no candidates
		for i, prefix := range key.Prefixes(&values.Cols[b], r.out, r.scratch) {
			if b == 1 {
				at, _ := slices.BinarySearch(r.limits[1], ^prefix)
				starts[i] = uint32(at)
			} else if prefix != math.MaxUint64 {
				at, _ := slices.BinarySearch(r.limits[0], prefix+1)
				r.ends[i] = uint32(at)
			}
		}
	}
}

// walkRanges is walkChains for a join with ranges, where heads are positions in their order.
func (p *Prober) walkRanges() (probeRows, buildRows []uint32) {
	probeRows, buildRows = p.probeAt.Rows(vector.BatchSize), p.buildAt.Rows(vector.BatchSize)
	n := 0
	if p.headsOnly {
		for i, at := range p.heads {
			if at < p.ranges.ends[i] {
				probeRows[n], buildRows[n], p.heads[i] = uint32(i), p.ranges.rows[at], at+1
				n++
			}
		}
		p.headsOnly = false
		return probeRows[:n], buildRows[:n]
	}
	for ; p.position < len(p.heads); p.position++ {
		i, end := p.position, p.ranges.ends[p.position]
		taken := copy(buildRows[n:], p.ranges.rows[min(p.heads[i], end):end])
		vector.Fill(probeRows[n:n+taken], uint32(i))
		if n, p.heads[i] = n+taken, p.heads[i]+uint32(taken); p.heads[i] < end {
			break
		}
	}
	return probeRows[:n], buildRows[:n]
}
