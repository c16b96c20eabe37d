package join

import (
	"slices"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/vector"
)

// Prober joins batches with a table, keeping the order of their rows among the pairs.
type Prober struct {
	spec   *Spec
	table  *Table
	tester *Tester // in place of table, where the keys are enough
	ranges *ranges // in place of the table's chains, where inequalities are all that there is to go by
	filter *eval.Filter
	out    *output

	// Marks has a bit for each build row that has had a match, if the spec asks about them.
	Marks vector.Bitmap
	// Earlier is set when the table is one piece of the build side.
	Earlier *Matches

	batch     *vector.Batch
	heads     []uint32 // the next link to try, by probe row
	position  int      // the first probe row with links left
	headsOnly bool     // the next round tries one link of each chain
	matched   vector.Bitmap

	scratch                     *scratch
	selector                    *vector.Selector
	headSpace, probeAt, buildAt *vector.Buffer
	pairs                       vector.Batch
}

// NewProber returns a prober of a built table.
func NewProber(arena *vector.Arena, spec *Spec, table *Table, pause func() error) (_ *Prober, err error) {
	p := &Prober{
		spec: spec, table: table, out: newOutput(arena, spec), scratch: newScratch(arena), selector: vector.NewSelector(arena),
		headSpace: arena.Buffer(), probeAt: arena.Buffer(), buildAt: arena.Buffer(),
	}
	if p.ranges, err = newRanges(arena, spec, table, pause); err != nil {
		return nil, err
	}
	checks := spec.Residual
	if !table.index.exact() {
		checks = slices.Concat(spec.keyChecks(), checks)
	}
	if p.filter, err = eval.CompileFilter(arena, checks); err == nil && spec.Build.Keep != KeepNone {
		p.Marks, err = vector.MakeZeroed[uint64](arena, vector.Words(table.Rows()))
	}
	return p, err
}

// NewKeyProber returns a prober for a spec that MayNeedOnlyKeys, or nil if the set is not enough.
func NewKeyProber(arena *vector.Arena, spec *Spec, set *KeySet) *Prober {
	if !set.exact || spec.Pairs && set.distinct() < set.rows {
		return nil
	}
	if spec.Pairs {
		semi := *spec
		semi.Pairs, semi.Probe.Keep = false, KeepMatched
		spec = &semi
	}
	return &Prober{spec: spec, tester: set.Tester(arena), out: newOutput(arena, spec), headSpace: arena.Buffer()}
}

// Start takes a batch, which has to last until Done.
func (p *Prober) Start(batch *vector.Batch) {
	p.batch, p.position = batch, 0
	if p.tester != nil {
		p.matched, p.position = p.headSpace.Mask.Full(batch.Len), batch.Len
		p.tester.Keep(p.matched, &batch.Cols[p.spec.Probe.Keys[0]])
		return
	}
	p.heads, p.matched = p.headSpace.Rows(batch.Len), p.headSpace.Mask.Empty(batch.Len)
	if p.ranges != nil {
		p.ranges.lookUp(p.heads, batch)
		p.headsOnly = !p.spec.Pairs
		return
	}
	p.table.index.lookUp(p.heads, batch, p.spec.Probe.Keys, p.scratch)
	// Where only existence matters, a chain's first row usually settles it.
	p.headsOnly = p.table.index.unique() || !p.spec.Pairs
	if !p.table.index.exact() {
		p.dropNullKeys()
	}
}

// dropNullKeys spares a NULL from walking the chain of every NULL in the table.
func (p *Prober) dropNullKeys() {
	for k, column := range p.spec.Probe.Keys {
		valid := p.scratch.keys.Validity(&p.batch.Cols[column])
		for i := 0; valid != nil && !p.spec.NullsMatch[k] && i < len(p.heads); i++ {
			if !valid.Get(i) {
				p.heads[i] = 0
			}
		}
	}
}

// Done reports whether the prober is ready for another batch.
func (p *Prober) Done() bool { return p.batch == nil }

// Step does about one batch of work, and returns any rows that came of it.
func (p *Prober) Step() (*vector.Batch, error) {
	if p.position == p.batch.Len {
		batch := p.batch
		p.batch = nil
		if p.Earlier != nil && p.spec.Probe.Keep != KeepNone {
			if err := p.Earlier.merge(p.matched, p.spec.Probe.Single); err != nil || !p.Earlier.Last {
				return nil, err
			}
		}
		return p.out.alone(batch, 0, p.spec.Probe.Keep, p.matched), nil
	}
	firstRound := p.headsOnly
	pairs, err := p.nextPairs()
	if pairs == nil || err != nil {
		return nil, err
	}
	if err := p.note(pairs, firstRound); err != nil || !p.spec.Pairs {
		return nil, err
	}
	return p.out.project(pairs, 0, nil), nil
}

// nextPairs returns some matching pairs. Two more columns, never read, carry
// their row numbers on each side through the filter.
func (p *Prober) nextPairs() (*vector.Batch, error) {
	var probeRows, buildRows []uint32
	switch {
	case p.ranges != nil:
		probeRows, buildRows = p.walkRanges()
	case p.headsOnly:
		probeRows, buildRows = p.takeHeads()
	default:
		probeRows, buildRows = p.walkChains()
	}
	if len(probeRows) == 0 {
		return nil, nil
	}
	probe := p.batch
	if len(probeRows) != probe.Len || !p.table.index.unique() {
		probe = p.selector.Select(probe, probeRows)
	}
	p.pairs.Len, p.pairs.Cols = len(probeRows), append(p.pairs.Cols[:0], probe.Cols...)
	for i := range p.table.cols {
		p.pairs.Cols = append(p.pairs.Cols, p.table.cols[i].Pick(buildRows))
	}
	p.pairs.Cols = append(p.pairs.Cols, vector.Vector{Rows: probeRows}, vector.Vector{Rows: buildRows})
	return p.filter.Apply(&p.pairs)
}

// takeHeads pairs each probe row with the first row of its chain.
func (p *Prober) takeHeads() (probeRows, buildRows []uint32) {
	probeRows, buildRows = p.probeAt.Rows(len(p.heads)), p.buildAt.Rows(len(p.heads))
	n := 0
	for i, link := range p.heads {
		probeRows[n], buildRows[n] = uint32(i), link-1
		n += int((uint64(link) + 1<<32 - 1) >> 32) // one unless link is zero
	}
	p.headsOnly = false
	if p.table.index.unique() {
		p.position = len(p.heads)
	} else {
		for i, row := range buildRows[:n] {
			p.heads[probeRows[i]] = p.table.links[row]
		}
	}
	return probeRows[:n], buildRows[:n]
}

func (p *Prober) walkChains() (probeRows, buildRows []uint32) {
	probeRows, buildRows = p.probeAt.Rows(vector.BatchSize), p.buildAt.Rows(vector.BatchSize)
	links, n := p.table.links, 0
	for i := p.position; i < len(p.heads); i++ {
		for link := p.heads[i]; link != 0; link = links[link-1] {
			if n == len(probeRows) {
				p.heads[i], p.position = link, i
				return probeRows, buildRows
			}
			probeRows[n], buildRows[n] = uint32(i), link-1
			n++
		}
	}
	p.position = len(p.heads)
	return probeRows[:n], buildRows[:n]
}

// note records which rows have matched, and cuts the chains that can tell nothing new.
func (p *Prober) note(pairs *vector.Batch, firstRound bool) error {
	spec := p.spec
	probeRows, buildRows := pairs.Cols[len(pairs.Cols)-2].Rows, pairs.Cols[len(pairs.Cols)-1].Rows
	if spec.Probe.Keep != KeepNone {
		if err := mark(p.matched, probeRows, spec.Probe.Single); err != nil {
			return err
		}
	}
	switch {
	case spec.Pairs || p.table.index.unique():
	case spec.Build.Keep == KeepNone && p.ranges != nil:
		for _, row := range probeRows {
			p.ranges.ends[row] = 0
		}
	case spec.Build.Keep == KeepNone:
		for _, row := range probeRows {
			p.heads[row] = 0
		}
	case firstRound && len(spec.Residual) == 0:
		// Whichever row marked a chain's head marks the rest of it too.
		for i, row := range buildRows {
			if p.Marks.Get(int(row)) {
				p.heads[probeRows[i]] = 0
			}
			p.Marks.Set(int(row))
		}
	}
	if spec.Build.Keep != KeepNone {
		return mark(p.Marks, buildRows, spec.Build.Single)
	}
	return nil
}

func mark(marks vector.Bitmap, rows []uint32, single bool) error {
	var repeated uint64
	for _, row := range rows {
		word, bit := &marks[row>>6], uint64(1)<<(row&63)
		repeated |= *word & bit
		*word |= bit
	}
	if single && repeated != 0 {
		return errSecondMatch
	}
	return nil
}
