package group

import (
	"math"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/vector"
)

// collector serves the aggregates that need all of a group's values, in order.
// It keeps every row, and sorts them by group when the first result is asked for.
type collector struct {
	arena *vector.Arena
	agg   expr.Aggregate
	pause func() error
	keys  []order.Key
	// rows has the group, and then each of the aggregate's expressions.
	rows  *vector.ChunkBuilder
	batch vector.Batch

	cols         []vector.Vector
	sorted, left []uint32 // left is of the groups not yet returned
	text         []byte
	picks        *vector.Buffer
}

const groupColumn, valueColumn, secondColumn = 0, 1, 2

func newCollector(arena *vector.Arena, agg expr.Aggregate, pause func() error) *collector {
	c := &collector{arena: arena, agg: agg, pause: pause, keys: []order.Key{{Column: groupColumn}}, picks: arena.Buffer()}
	types := []vector.Type{vector.BigIntType}
	for _, e := range agg.Exprs() {
		types = append(types, e.Type)
	}
	for i, term := range agg.OrderBy {
		c.keys = append(c.keys, order.Key{Column: secondColumn + len(agg.More) + i, Descending: term.Descending, NullsFirst: term.NullsFirst})
	}
	c.rows = vector.NewChunkBuilder(arena, types, vector.Transient)
	return c
}

func (c *collector) resize(groups int) error {
	if groups == 0 {
		vector.Free(c.arena, c.sorted)
		c.rows.Reset()
		c.cols, c.sorted = nil, nil
	}
	return nil
}

func (c *collector) add(rows *placement, values *vector.Vector) error {
	ids := vector.OfInts(vector.Reinterpret[int32](rows.ids), 0, math.MaxInt32)
	c.batch.Len, c.batch.Cols = values.Len, append(append(c.batch.Cols[:0], ids, *values), rows.others...)
	return c.rows.Append(&c.batch)
}

// result is asked for the groups in order, once each.
func (c *collector) result(out *vector.Buffer, start, end int) (_ vector.Vector, err error) {
	if c.rows.Len() == 0 {
		return *out.Repeat(c.agg.Type(), vector.NullValue, end-start), nil
	}
	if c.cols == nil {
		c.cols = c.rows.Vectors()
		if c.sorted, err = order.Sort(c.arena, c.cols, c.rows.Len(), c.keys, c.rows.Len(), c.pause); err != nil {
			return vector.Vector{}, err
		}
		c.left = c.sorted
	}
	groups, ids := make([][]uint32, end-start), vector.Values[int64](&c.cols[groupColumn])
	for i := range groups {
		n := 0
		for n < len(c.left) && ids[c.left[n]] == int64(start+i) {
			n++
		}
		if groups[i], c.left = c.left[:n], c.left[n:]; n == 0 {
			groups[i] = c.sorted[:1] // its result is NULL anyway
		}
	}
	switch c.agg.Func {
	case expr.StringAgg:
		return c.join(out, groups)
	case expr.QuantileCont:
		return c.interpolate(out, groups), nil
	default:
		return c.pick(out, groups), nil
	}
}

func (c *collector) fraction() float64 { return c.agg.More[0].Value.Float }

func (c *collector) interpolate(out *vector.Buffer, groups [][]uint32) vector.Vector {
	results, values := out.Floats(len(groups)), vector.Values[float64](&c.cols[valueColumn])
	for i, rows := range groups {
		whole, part := math.Modf(c.fraction() * float64(len(rows)-1))
		below := values[rows[int(whole)]]
		if results[i] = below; part > 0 && values[rows[int(whole)+1]] != below {
			results[i] = below*(1-part) + values[rows[int(whole)+1]]*part
		}
	}
	return vector.OfFloats(results)
}

func (c *collector) pick(out *vector.Buffer, groups [][]uint32) vector.Vector {
	picks, column := c.picks.Rows(len(groups)), valueColumn
	for i, rows := range groups {
		switch c.agg.Func {
		case expr.First:
			picks[i], column = rows[0], secondColumn
		case expr.Last:
			picks[i], column = rows[len(rows)-1], secondColumn
		case expr.QuantileDisc:
			const rounding = 1e-9 // so that 0.3 of 10 rows is the third, as written
			picks[i] = rows[max(int(math.Ceil(c.fraction()*float64(len(rows))-rounding))-1, 0)]
		default:
			picks[i] = c.commonest(rows)
		}
	}
	picked := c.cols[column].Pick(picks)
	return *out.Flatten(&picked)
}

func (c *collector) commonest(rows []uint32) (best uint32) {
	values, most := &c.cols[valueColumn], 0
	for start, end := 0, 0; start < len(rows); start = end {
		first := values.Value(int(rows[start]))
		for end < len(rows) && values.Value(int(rows[end])).Compare(first) == 0 {
			end++
		}
		if end-start > most {
			best, most = rows[start], end-start
		}
	}
	return best
}

func (c *collector) join(out *vector.Buffer, groups [][]uint32) (_ vector.Vector, err error) {
	c.text = c.text[:0]
	add := func(column int, row uint32) {
		piece, at := c.cols[column].Value(int(row)).Text, len(c.text)
		if c.text, err = vector.Resize(c.arena, c.text, at+len(piece)); err == nil {
			copy(c.text[at:], piece)
		}
	}
	ends := c.picks.Ints(len(groups))
	for i, rows := range groups {
		for n, row := range rows {
			if n > 0 {
				add(secondColumn, row)
			}
			if add(valueColumn, row); err != nil {
				return vector.Vector{}, err
			}
		}
		ends[i] = int64(len(c.text))
	}
	texts, start := out.Strings(len(groups)), int64(0)
	for i, end := range ends {
		texts[i], start = vector.View(c.text[start:end]), end
	}
	return vector.OfStrings(texts), nil
}
