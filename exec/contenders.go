package exec

import (
	"math"

	"github.com/volleysql/volley/exec/group"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Contenders drops rows that surely are not among the first few of their group, so that they need not be shuffled and sorted.
type Contenders struct {
	Unary
	// Keys, which may be none, are the columns that make the groups.
	Keys  []int
	Types []vector.Type
	// First is the first term of the order, and Wanted how many rows of each group count.
	First  order.Key
	Wanted int
}

// Compute implements RDD.
func (c *Contenders) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	const expectedRows = 1 << 20
	input, err := rdd.Open(task, c.Input, part)
	arena := vector.NewArena(task.Arena().Budget())
	task.Defer(arena.Close)
	return &contenderReader{
		Contenders: c, input: input, arena: arena, groups: group.NewTable(arena, c.Types, min(expectedRows, arena.Budget().TaskShare()/256), false),
		prefixes: arena.Buffer(), rows: arena.Buffer(), selector: vector.NewSelector(arena),
	}, err
}

type contenderReader struct {
	*Contenders
	input  rdd.BatchReader
	arena  *vector.Arena
	groups *group.Table // nil once it has stopped paying
	// best has the least prefixes so far of each group, in order.
	best       []uint64
	seen, kept int

	keys           vector.Batch
	prefixes, rows *vector.Buffer
	selector       *vector.Selector
}

func (r *contenderReader) Next() (*vector.Batch, error) {
	const trial = 1 << 20
	if r.arena.Used() > r.arena.Budget().TaskShare()/4 || r.seen > trial && r.kept > r.seen/10*9 {
		r.groups = nil
		r.arena.Close()
	}
	for {
		batch, err := r.input.Next()
		if batch == nil || err != nil || r.groups == nil {
			return batch, err
		}
		ids, err := r.groupsOf(batch)
		if err != nil {
			return nil, err
		}
		rows := r.contenders(ids, r.First.Prefixes(&batch.Cols[r.First.Column], r.prefixes, r.rows))
		if r.seen, r.kept = r.seen+batch.Len, r.kept+len(rows); len(rows) > 0 {
			return r.selector.Select(batch, rows), nil
		}
	}
}

func (r *contenderReader) groupsOf(batch *vector.Batch) (ids []uint32, err error) {
	if ids = vector.ZeroRows(batch.Len); len(r.Keys) > 0 {
		if ids, _, err = r.groups.Assign(pickColumns(&r.keys, batch, r.Keys).Cols); err != nil {
			return nil, err
		}
	}
	before := len(r.best)
	r.best, err = vector.Resize(r.arena, r.best, max(r.groups.Len(), 1)*r.Wanted)
	vector.Fill(r.best[before:], math.MaxUint64)
	return ids, err
}

func (r *contenderReader) contenders(ids []uint32, prefixes []uint64) []uint32 {
	rows, n, all, wanted := r.rows.Rows(len(ids)), 0, r.best, r.Wanted
	// This first pass has no branch, so that its cache misses overlap.
	for row, id := range ids {
		var contends int
		if prefixes[row] <= all[(int(id)+1)*wanted-1] {
			contends = 1
		}
		rows[n], n = uint32(row), n+contends
	}
	for _, row := range rows[:n] {
		best, prefix := all[int(ids[row])*wanted:][:wanted], prefixes[row]
		for i, other := range best {
			best[i], prefix = min(other, prefix), max(other, prefix)
		}
	}
	return rows[:n]
}
