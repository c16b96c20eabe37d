package group

import (
	"math"
	"strings"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/vector"
)

// collector serves the aggregates that need all of a group's values, in order.
// It sorts every row by group, and reads them once through for the results.
type collector struct {
	agg    expr.Aggregate
	layout *rowLayout
	sorter *order.Sorter
	sizes  counter

	sorted bool
	// batch is of the sorted rows, and row is the next of it.
	batch *vector.Batch
	row   int

	picked  *vector.Builder
	picks   []uint32 // of batch, yet to be copied to picked
	text    []byte
	buffers [2]*vector.Buffer
}

func newCollector(arena *vector.Arena, agg expr.Aggregate, share int64, pause func() error) *collector {
	// A constant second argument is not worth a column.
	layout := newRowLayout(agg, func(at int) bool { return at != 1 || len(agg.More) == 0 || agg.More[0].Op != expr.Constant })
	return &collector{
		agg: agg, layout: layout, sizes: counter{arena: arena}, picked: vector.NewBuilder(arena, agg.Type(), vector.Transient),
		sorter:  order.NewSorter(arena, order.Spec{Types: layout.types, Keys: layout.keys, Limit: order.NoLimit}, share, pause),
		buffers: [2]*vector.Buffer{arena.Buffer(), arena.Buffer()},
	}
}

func (c *collector) resize(groups int) error {
	if groups == 0 {
		c.sorter.Reset()
		c.sorted = false
	}
	return c.sizes.resize(groups)
}

func (c *collector) add(rows *placement, values *vector.Vector) error {
	if err := c.sizes.add(rows, values); err != nil {
		return err
	}
	return c.sorter.Add(c.layout.rowsOf(rows, values, len(c.sizes.counts)))
}

// result is asked for the groups in order, once each.
func (c *collector) result(out *vector.Buffer, start, end int) (vector.Vector, error) {
	if !c.sorted {
		c.sorted, c.batch, c.row = true, &vector.Batch{}, 0
		if err := c.sorter.Finish(); err != nil {
			return vector.Vector{}, err
		}
	}
	c.picked.Reset()
	switch sizes := c.sizes.counts[start:end]; c.agg.Func {
	case expr.StringAgg:
		return c.join(out, sizes)
	case expr.QuantileCont:
		return c.interpolate(out, sizes)
	case expr.QuantileDisc:
		return c.quantiles(sizes)
	default:
		return c.modes(sizes)
	}
}

func (c *collector) values() *vector.Vector { return &c.batch.Cols[c.layout.columns[0]] }

// seek goes so many rows on, to one that exists.
func (c *collector) seek(rows int64) (err error) {
	for c.row += int(rows); err == nil && c.row >= c.batch.Len; {
		if err = c.copyPicks(); err == nil {
			c.row -= c.batch.Len
			c.batch, err = c.sorter.Next()
		}
	}
	return err
}

func (c *collector) copyPicks() error {
	if len(c.picks) == 0 {
		return nil
	}
	picked := c.buffers[0].Select(c.values(), c.picks)
	c.picks = c.picks[:0]
	return c.picked.Append(&picked)
}

func (c *collector) fraction() float64 { return c.agg.More[0].Value.Float }

func (c *collector) interpolate(out *vector.Buffer, sizes []int64) (vector.Vector, error) {
	results := out.Floats(len(sizes))
	for i, size := range sizes {
		if results[i] = 0; size == 0 {
			continue
		}
		whole, part := math.Modf(c.fraction() * float64(size-1))
		if err := c.seek(int64(whole)); err != nil {
			return vector.Vector{}, err
		}
		below, left := c.values().Value(c.row).Float, size-int64(whole)
		if results[i] = below; part > 0 {
			if err := c.seek(1); err != nil {
				return vector.Vector{}, err
			}
			if above := c.values().Value(c.row).Float; above != below {
				results[i] = below*(1-part) + above*part
			}
			left--
		}
		c.row += int(left)
	}
	return vector.OfFloats(results), nil
}

func (c *collector) quantiles(sizes []int64) (vector.Vector, error) {
	const rounding = 1e-9 // so that 0.3 of 10 rows is the third, as written
	for _, size := range sizes {
		if size == 0 {
			if err := c.keep(vector.NullValue); err != nil {
				return vector.Vector{}, err
			}
			continue
		}
		before := max(int64(math.Ceil(c.fraction()*float64(size)-rounding))-1, 0)
		if err := c.seek(before); err != nil {
			return vector.Vector{}, err
		}
		c.picks, c.row = append(c.picks, uint32(c.row)), c.row+int(size-before)
	}
	err := c.copyPicks()
	return c.picked.Vector(), err
}

// keep makes a value the next result.
func (c *collector) keep(value vector.Value) error {
	if err := c.copyPicks(); err != nil {
		return err
	}
	return c.picked.Append(c.buffers[0].Repeat(c.agg.Type(), value, 1))
}

func (c *collector) modes(sizes []int64) (vector.Vector, error) {
	for _, size := range sizes {
		var current vector.Value
		best, most, length := vector.NullValue, 0, 0
		for range size {
			if c.row >= c.batch.Len {
				current.Text, best.Text = strings.Clone(current.Text), strings.Clone(best.Text)
			}
			if err := c.seek(0); err != nil {
				return vector.Vector{}, err
			}
			if value := c.values().Value(c.row); length == 0 || value.Compare(current) != 0 {
				current, length = value, 0
			}
			if c.row, length = c.row+1, length+1; length > most {
				best, most = current, length
			}
		}
		if err := c.keep(best); err != nil {
			return vector.Vector{}, err
		}
	}
	return c.picked.Vector(), nil
}

func (c *collector) join(out *vector.Buffer, sizes []int64) (_ vector.Vector, err error) {
	c.text = c.text[:0]
	ends := out.Ints(len(sizes))
	var pieces, separators []string
	separator := c.agg.More[0].Value.Text
	for i, size := range sizes {
		start := len(c.text)
		for n := range size {
			if c.row >= len(pieces) {
				if err := c.seek(0); err != nil {
					return vector.Vector{}, err
				}
				if pieces = c.buffers[0].ReadStrings(c.values()); c.agg.More[0].Op != expr.Constant {
					separators = c.buffers[1].ReadStrings(&c.batch.Cols[c.layout.columns[1]])
				}
			}
			if separators != nil {
				separator = separators[c.row]
			}
			before, piece, at := separator[:len(separator)*int(min(n, 1))], pieces[c.row], len(c.text)
			if err := function.CheckLength(at + len(before) + len(piece) - start); err != nil {
				return vector.Vector{}, err
			}
			if c.text, err = vector.Resize(c.sizes.arena, c.text, at+len(before)+len(piece)); err != nil {
				return vector.Vector{}, err
			}
			copy(c.text[at+copy(c.text[at:], before):], piece)
			c.row++
		}
		ends[i] = int64(len(c.text))
	}
	texts, start := out.Strings(len(sizes)), int64(0)
	for i, end := range ends {
		texts[i], start = vector.View(c.text[start:end]), end
	}
	return vector.OfStrings(texts), nil
}
