package order

import (
	"strings"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// Threshold is the first key of the last row that a limit keeps so far.
type Threshold struct {
	// Interval holds the first key of every row that may yet be kept, as [vector.Buffer.ReadKeys] gives it, unless that is NULL.
	Interval expr.Interval

	key   Key
	known bool
	// One of these stands in for Interval where the key is text, or wide, or the threshold is NULL.
	text   *string
	prefix *uint64

	values, rows *vector.Buffer
}

func newThreshold(arena *vector.Arena, key Key) *Threshold {
	return &Threshold{Interval: expr.Everything, key: key, values: arena.Buffer(), rows: arena.Buffer()}
}

func (t *Threshold) tighten(last vector.Vector) {
	t.known, t.text, t.prefix = true, nil, nil
	switch value := last.Value(0); {
	case value.Null || last.Form == vector.I128:
		t.prefix = new(t.key.Prefixes(&last, t.values, t.rows)[0])
	case last.Lane() == vector.TextLane:
		t.text = new(strings.Clone(value.Text))
	case t.key.Descending:
		t.Interval.Lo = t.values.ReadKeys(&last)[0]
	default:
		t.Interval.Hi = t.values.ReadKeys(&last)[0]
	}
}

// contenders returns the rows whose first key does not rule them out.
func (t *Threshold) contenders(batch *vector.Batch) []uint32 {
	first := &batch.Cols[t.key.Column]
	var space vector.Mask
	mask := space.Full(batch.Len)
	switch {
	case t.text != nil:
		for row, s := range t.values.ReadStrings(first) {
			if order := strings.Compare(s, *t.text); order != 0 && order > 0 != t.key.Descending {
				mask.Clear(row)
			}
		}
	case t.prefix != nil:
		for row, prefix := range t.key.Prefixes(first, t.values, t.rows) {
			if prefix > *t.prefix {
				mask.Clear(row)
			}
		}
		return mask.Rows(t.rows.Rows(vector.BatchSize))
	case first.Form != vector.I128:
		kernel.RangeMask(mask, t.values.ReadKeys(first), t.Interval.Lo, t.Interval.Hi)
	}
	if valid := t.values.Validity(first); valid != nil {
		if mask.And(valid); t.key.NullsFirst {
			nulls := t.rows.Mask.Full(batch.Len)
			nulls.AndNot(valid)
			mask.Or(nulls)
		}
	}
	return mask.Rows(t.rows.Rows(vector.BatchSize))
}
