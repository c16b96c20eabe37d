package group

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// accumulator is the state of one aggregate for every group.
type accumulator interface {
	// resize sets the number of groups, which only grows, or falls to zero.
	resize(groups int) error
	// add takes in values. But for AnyValue, they are flat and none is NULL.
	add(rows *placement, values *vector.Vector) error
	// result may give anything well formed for a group that has had no value.
	result(out *vector.Buffer, start, end int) (vector.Vector, error)
}

// aggregateColumn spares an accumulator from NULLs and DISTINCT.
type aggregateColumn struct {
	arena *vector.Arena
	agg   expr.Aggregate
	state accumulator
	lazy  bool
	arg   int // position among the flat or the lazy arguments
	// Its further expressions are these lazy ones.
	firstOther, endOther int

	distinct *Table
	groups   int
	// filled marks the groups that have had a value. It is kept only once a NULL has come.
	filled   vector.Bitmap
	sawNulls bool

	out             *vector.Buffer
	present, unseen *subset
}

func newAggregateColumn(arena *vector.Arena, agg expr.Aggregate, spec Spec, pause func() error) *aggregateColumn {
	c := &aggregateColumn{arena: arena, agg: agg, out: arena.Buffer(), present: newSubset(arena)}
	switch lane := agg.Type().Lane(); {
	case c.counts() && !spec.Merge:
		c.state = &counter{arena: arena}
	case agg.Func == expr.AnyValue:
		c.state = &firstValue{values: vector.NewBuilder(arena, agg.Type(), vector.Transient), picks: arena.Buffer()}
	case agg.Func == expr.Min || agg.Func == expr.Max:
		c.state = newExtreme(arena, agg)
	case agg.Func.Picks():
		c.state = newPicker(arena, agg, pause)
	case !agg.Func.Merges():
		c.state = newCollector(arena, agg, arena.Budget().TaskShare()/int64(len(spec.Aggs)+1), pause)
	case agg.Func == expr.Moments:
		c.state = &moments{arena: arena}
	case agg.Func == expr.Product:
		c.state = &fold[float64]{arena: arena, combine: Multiply, neutral: 1, vectorOf: vector.OfFloats}
	case agg.Func != expr.Sum && !c.counts():
		c.state = newBitFold(arena, agg.Func)
	case lane == vector.FloatLane:
		c.state = &floatSum{arena: arena}
	default:
		c.state = &intSum{arena: arena, typ: agg.Type(), scratch: arena.Buffer()}
	}
	if agg.Distinct && agg.Func != expr.AnyValue {
		c.distinct = NewTable(arena, []vector.Type{vector.BigIntType, agg.Arg.Type}, spec.Rows, false)
		c.unseen = newSubset(arena)
	}
	return c
}

func (c *aggregateColumn) counts() bool {
	return c.agg.Func == expr.Count || c.agg.Func == expr.CountRows
}

func (c *aggregateColumn) reset() {
	_ = c.state.resize(0) // shrinking allocates nothing
	c.groups, c.filled, c.sawNulls = 0, c.filled[:0], false
	if c.distinct != nil {
		c.distinct.Reset()
	}
}

func (c *aggregateColumn) add(rows *placement, groups int, values *vector.Vector) error {
	if err := c.state.resize(groups); err != nil {
		return err
	}
	if values == nil || c.agg.Func == expr.AnyValue {
		return c.state.add(rows, values)
	}
	if values.Valid != nil {
		mask := c.out.Mask.Full(values.Len)
		mask.And(c.present.flat.Validity(values))
		if mask.Count() < values.Len {
			rows, values = c.present.of(rows, values, mask.Rows(c.out.Rows(vector.BatchSize)), c.lazy)
			c.sawNulls = true
		}
	}
	if c.sawNulls && !c.counts() {
		if err := c.noteFilled(rows.ids, groups); err != nil {
			return err
		}
	}
	c.groups = groups
	if c.distinct != nil && values.Len > 0 {
		ids := vector.OfInts(vector.Reinterpret[int32](rows.ids), 0, int64(groups-1))
		_, fresh, err := c.distinct.Assign([]vector.Vector{ids, *values})
		if err != nil {
			return err
		}
		rows, values = c.unseen.of(rows, values, fresh, c.lazy)
	}
	if values.Len == 0 {
		return nil
	}
	return c.state.add(rows, values)
}

// subset narrows a placement and its values to some rows.
type subset struct {
	ids, picks, flat *vector.Buffer
	rows             placement
	values           vector.Vector
	selector         *vector.Selector
}

func newSubset(arena *vector.Arena) *subset {
	return &subset{ids: arena.Buffer(), picks: arena.Buffer(), flat: arena.Buffer(), selector: vector.NewSelector(arena)}
}

func (s *subset) of(rows *placement, values *vector.Vector, keep []uint32, lazy bool) (*placement, *vector.Vector) {
	s.rows.ids = s.ids.Rows(len(keep))
	kernel.GatherRows(s.rows.ids, rows.ids, keep)
	if len(keep) > 0 {
		s.rows.others = s.selector.Select(&vector.Batch{Cols: rows.others}, keep).Cols
	}
	s.values = s.picks.Select(values, keep)
	if s.values.Valid = nil; lazy {
		return &s.rows, &s.values
	}
	return &s.rows, s.flat.Flatten(&s.values)
}

func (c *aggregateColumn) noteFilled(ids []uint32, groups int) (err error) {
	first := len(c.filled) == 0
	if c.filled, err = extend(c.arena, c.filled, vector.Words(groups), 0); err != nil {
		return err
	}
	for id := 0; first && id < c.groups; id++ {
		c.filled.Set(id) // no NULL had come yet
	}
	for _, id := range ids {
		if !c.filled.Get(int(id)) {
			c.filled.Set(int(id))
		}
	}
	return nil
}

func (c *aggregateColumn) result(start, end int) (vector.Vector, error) {
	v, err := c.state.result(c.out, start, end)
	if len(c.filled) > 0 {
		filled := c.present.ids.Mask.Empty(end - start)
		filled.CopyRange(c.filled, start)
		filled.And(v.Valid)
		v.Valid = filled
	}
	return v, err
}

// extend returns s with length n, any added elements set to initial.
func extend[T vector.Plain](arena *vector.Arena, s []T, n int, initial T) ([]T, error) {
	before := len(s)
	s, err := vector.Resize(arena, s, n)
	if len(s) > before {
		vector.Fill(s[before:], initial)
	}
	return s, err
}

type counter struct {
	arena  *vector.Arena
	counts []int64
}

func (c *counter) resize(groups int) (err error) {
	c.counts, err = extend(c.arena, c.counts, groups, 0)
	return err
}

func (c *counter) add(rows *placement, _ *vector.Vector) error {
	counts := c.counts
	for id, mask := range rows.masks {
		counts[id] += int64(mask.Count())
	}
	if len(rows.masks) == 0 {
		for _, id := range rows.ids {
			counts[id]++
		}
	}
	return nil
}

func (c *counter) result(_ *vector.Buffer, start, end int) (vector.Vector, error) {
	return vector.OfUnboundedInts(c.counts[start:end]), nil
}

// firstValue keeps the value in each group's first row, and reads no other.
type firstValue struct {
	values *vector.Builder
	picks  *vector.Buffer
}

func (f *firstValue) resize(groups int) error {
	if groups == 0 {
		f.values.Reset()
	}
	return nil
}

func (f *firstValue) add(rows *placement, values *vector.Vector) error {
	picked := f.picks.Select(values, rows.fresh)
	return f.values.Append(&picked)
}

func (f *firstValue) result(out *vector.Buffer, start, end int) (vector.Vector, error) {
	all := f.values.Vector()
	return all.Slice(start, end, &out.Mask), nil
}
