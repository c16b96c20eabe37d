package group

import (
	"math"
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/vector"
)

// picker serves First and Last. It keeps the rows that their first key's prefix
// does not rule out, and whenever those are many, sorts them and keeps one a group.
type picker struct {
	arena  *vector.Arena
	agg    expr.Aggregate
	layout *rowLayout
	pause  func() error

	best        []uint64 // the least prefix in each group
	seen        uint64   // rows
	held, spare *vector.ChunkBuilder
	// winners has each group's row of held, once a result has been asked for.
	winners []uint32

	selector          *vector.Selector
	prefixes, scratch *vector.Buffer
}

func newPicker(arena *vector.Arena, agg expr.Aggregate, pause func() error) *picker {
	layout := newRowLayout(agg, func(at int) bool { return at > 0 })
	return &picker{
		arena: arena, agg: agg, layout: layout, pause: pause, selector: vector.NewSelector(arena), prefixes: arena.Buffer(), scratch: arena.Buffer(),
		held: vector.NewChunkBuilder(arena, layout.types, vector.Transient), spare: vector.NewChunkBuilder(arena, layout.types, vector.Transient),
	}
}

func (p *picker) resize(groups int) (err error) {
	if groups == 0 {
		p.held.Reset()
		p.winners = p.winners[:0]
	}
	p.best, err = extend(p.arena, p.best, groups, math.MaxUint64)
	return err
}

func (p *picker) add(rows *placement, values *vector.Vector) error {
	batch := p.layout.rowsOf(rows, values, len(p.best))
	best, prefixes := p.best, p.prefixesOf(batch)[:len(rows.ids)]
	contenders := p.scratch.Rows(batch.Len)[:0]
	for row, id := range rows.ids {
		if prefixes[row] <= best[id] {
			best[id], contenders = prefixes[row], append(contenders, uint32(row))
		}
	}
	contenders = slices.DeleteFunc(contenders, func(row uint32) bool { return prefixes[row] != best[rows.ids[row]] })
	if len(contenders) == 0 {
		return nil
	}
	if err := p.held.Append(p.selector.Select(batch, contenders)); err != nil || p.held.Len() < 2*len(best)+4*vector.BatchSize {
		return err
	}
	return p.dropLosers()
}

// prefixesOf returns a word for each row that is least in the one to pick.
func (p *picker) prefixesOf(batch *vector.Batch) []uint64 {
	if len(p.layout.keys) > 1 {
		key := p.layout.keys[1]
		if p.agg.Func == expr.Last {
			key = key.Reversed()
		}
		return key.Prefixes(&batch.Cols[key.Column], p.prefixes, p.scratch)
	}
	prefixes := p.prefixes.Hashes(batch.Len)
	for i := range prefixes {
		if prefixes[i], p.seen = p.seen, p.seen+1; p.agg.Func == expr.Last {
			prefixes[i] = ^prefixes[i]
		}
	}
	return prefixes
}

// eachWinner visits the row to pick of each group that has one, in the groups' order.
func (p *picker) eachWinner(cols []vector.Vector, visit func(group int64, row uint32) error) error {
	sorted, err := order.Sort(p.arena, cols, p.held.Len(), p.layout.keys, p.held.Len(), p.pause)
	defer vector.Free(p.arena, sorted)
	groups, neighbor := vector.Values[int64](&cols[0]), -1
	if p.agg.Func == expr.Last {
		neighbor = 1
	}
	for i := 0; i < len(sorted) && err == nil; i++ {
		if next := i + neighbor; next < 0 || next == len(sorted) || groups[sorted[next]] != groups[sorted[i]] {
			err = visit(groups[sorted[i]], sorted[i])
		}
	}
	return err
}

func (p *picker) dropLosers() error {
	held, rows := &vector.Batch{Cols: p.held.Vectors()}, p.scratch.Rows(vector.BatchSize)[:0]
	flush := func() (err error) {
		if len(rows) > 0 {
			err, rows = p.spare.Append(p.selector.Select(held, rows)), rows[:0]
		}
		return err
	}
	err := p.eachWinner(held.Cols, func(_ int64, row uint32) error {
		if rows = append(rows, row); len(rows) < vector.BatchSize {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	p.held, p.spare = p.spare, p.held
	p.spare.Reset()
	return err
}

func (p *picker) result(out *vector.Buffer, start, end int) (_ vector.Vector, err error) {
	if p.held.Len() == 0 {
		return *out.Repeat(p.agg.Type(), vector.NullValue, end-start), nil
	}
	cols := p.held.Vectors()
	if len(p.winners) == 0 {
		if p.winners, err = extend(p.arena, p.winners, len(p.best), 0); err != nil {
			return vector.Vector{}, err
		}
		err = p.eachWinner(cols, func(group int64, row uint32) error {
			p.winners[group] = row
			return nil
		})
	}
	picked := cols[p.layout.columns[1]].Pick(p.winners[start:end])
	return *out.Flatten(&picked), err
}
