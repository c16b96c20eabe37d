package group

import (
	"math"
	"math/bits"
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// newExtreme returns the accumulator for MIN or MAX.
func newExtreme(arena *vector.Arena, agg expr.Aggregate) accumulator {
	greatest := agg.Func == expr.Max
	switch t := agg.Type(); {
	case t.Lane() == vector.TextLane:
		return &textExtreme{arena: arena, greatest: greatest}
	case t.MayBeWide():
		return &wideExtreme{arena: arena, typ: t, greatest: greatest, scratch: arena.Buffer()}
	default:
		return &keyExtreme{arena: arena, typ: t, greatest: greatest, scratch: arena.Buffer()}
	}
}

// keyExtreme serves integers, and floats through their keys.
type keyExtreme struct {
	arena    *vector.Arena
	typ      vector.Type
	greatest bool
	best     []int64
	scratch  *vector.Buffer
}

func (e *keyExtreme) resize(groups int) (err error) {
	worst := int64(math.MaxInt64)
	if e.greatest {
		worst = math.MinInt64
	}
	e.best, err = extend(e.arena, e.best, groups, worst)
	return err
}

func (e *keyExtreme) add(rows *placement, values *vector.Vector) error {
	best, ids, keys := e.best, rows.ids, e.scratch.ReadKeys(values)
	if len(best) == 1 {
		lo, hi := kernel.MinMax(keys)
		ids, keys = vector.ZeroRows(2), []int64{lo, hi}
	}
	keys = keys[:len(ids)]
	if e.greatest {
		for i, id := range ids {
			best[id] = max(best[id], keys[i])
		}
	} else {
		for i, id := range ids {
			best[id] = min(best[id], keys[i])
		}
	}
	return nil
}

func (e *keyExtreme) result(out *vector.Buffer, start, end int) (vector.Vector, error) {
	if e.typ.Lane() == vector.FloatLane {
		return floatsFromKeys(out, e.best[start:end]), nil
	}
	return vector.OfUnboundedInts(e.best[start:end]), nil
}

type wideExtreme struct {
	arena    *vector.Arena
	typ      vector.Type
	greatest bool
	best     []vector.Int128
	scratch  *vector.Buffer
}

func (e *wideExtreme) resize(groups int) (err error) {
	lo, worst := e.typ.Limits()
	if e.greatest {
		worst = lo
	}
	e.best, err = extend(e.arena, e.best, groups, worst)
	return err
}

func (e *wideExtreme) add(rows *placement, values *vector.Vector) error {
	ids := rows.ids
	if len(e.best) == 1 && values.Form == vector.I64 {
		lo, hi := kernel.MinMax(vector.Values[int64](values))
		ids, values = vector.ZeroRows(2), new(vector.OfUnboundedInts([]int64{lo, hi}))
	}
	for i, value := range e.scratch.ReadWide(values) {
		if best := &e.best[ids[i]]; best.Less(value) == e.greatest {
			*best = value
		}
	}
	return nil
}

func (e *wideExtreme) result(out *vector.Buffer, start, end int) (vector.Vector, error) {
	if narrow, fits := out.Narrow(e.best[start:end]); fits {
		return narrow, nil
	}
	return vector.OfWide(e.best[start:end]), nil
}

// textExtreme keeps each group's text in a slot of a power of two bytes, and
// moves it to a new slot only when it has outgrown that.
type textExtreme struct {
	arena    *vector.Arena
	greatest bool
	starts   []int64 // -1 before a group's first value
	lengths  []int32
	rooms    []uint8 // log2 of the slot's size
	heap     []byte
}

func (e *textExtreme) resize(groups int) (err error) {
	if groups == 0 {
		e.heap = e.heap[:0]
	}
	if e.starts, err = extend(e.arena, e.starts, groups, -1); err != nil {
		return err
	}
	if e.lengths, err = extend(e.arena, e.lengths, groups, 0); err != nil {
		return err
	}
	e.rooms, err = extend(e.arena, e.rooms, groups, 0)
	return err
}

func (e *textExtreme) text(id int) string {
	return vector.View(e.heap[max(e.starts[id], 0):][:e.lengths[id]])
}

func (e *textExtreme) add(rows *placement, values *vector.Vector) (err error) {
	texts := vector.Values[string](values)
	switch {
	case len(e.starts) > 1:
	case e.greatest:
		texts = []string{slices.Max(texts)}
	default:
		texts = []string{slices.Min(texts)}
	}
	for i, s := range texts {
		id := int(rows.ids[i])
		if e.starts[id] >= 0 && s > e.text(id) != e.greatest {
			continue
		}
		if e.starts[id] < 0 || len(s) > 1<<e.rooms[id] {
			e.starts[id], e.rooms[id] = int64(len(e.heap)), uint8(bits.Len(uint(len(s))))
			if e.heap, err = vector.Resize(e.arena, e.heap, len(e.heap)+1<<e.rooms[id]); err != nil {
				return err
			}
		}
		e.lengths[id] = int32(copy(e.heap[e.starts[id]:], s))
	}
	return nil
}

func (e *textExtreme) result(out *vector.Buffer, start, end int) (vector.Vector, error) {
	texts := out.Strings(end - start)
	for i := range texts {
		texts[i] = e.text(start + i)
	}
	return vector.OfStrings(texts), nil
}
