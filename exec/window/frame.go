package window

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/vector"
)

// frames has rows starts[i] to ends[i] for row i. An end is never before its start.
type frames struct {
	starts, ends []uint32
	// whole is set when each frame is its row's partition.
	whole bool
}

func (r *Rows) frames(frame expr.Frame) frames {
	f := frames{starts: r.bounds(frame.Unit, frame.Start, 0), ends: r.bounds(frame.Unit, frame.End, 1)}
	f.whole = frame.Start.Kind == expr.UnboundedPreceding && frame.End.Kind == expr.UnboundedFollowing
	for row := range f.ends {
		f.ends[row] = max(f.ends[row], f.starts[row])
	}
	return f
}

// bounds returns the first row at a bound, or with past set to 1, the first row after it.
func (r *Rows) bounds(unit expr.FrameUnit, bound expr.FrameBound, past int) []uint32 {
	rows := room[uint32](r, r.Len)
	offset := int(min(bound.Offset, int64(r.Len)))
	if bound.Kind == expr.Preceding {
		offset = -offset
	}
	var isBefore func(other, row int) bool
	if bound.Edge != nil {
		key := r.OrderBy[0]
		keys, values, edges := []order.Key{{Descending: key.Descending, NullsFirst: key.NullsFirst}}, r.Cols[key.Column:], []vector.Vector{*r.column(bound.Edge)}
		isBefore = func(other, row int) bool { return order.Compare(keys, values, other, edges, row) < past }
	}
	found := 0
	r.eachRow(func(row int, at *place) {
		switch {
		case bound.Kind == expr.UnboundedPreceding:
			found = at.start
		case bound.Kind == expr.UnboundedFollowing:
			found = at.end
		case unit == expr.Rows:
			found = min(max(row+offset+past, at.start), at.end)
		case bound.Edge == nil:
			found = int(r.Peers[min(max(at.peer+offset+past, at.firstPeer), at.endPeer)])
		default:
			// An edge nearly always moves on from the last, but a month from the 31st may fall before one from the 30th.
			for found = max(found, at.start); found > at.start && !isBefore(found-1, row); {
				found--
			}
			for found < at.end && isBefore(found, row) {
				found++
			}
		}
		rows[row] = uint32(found)
	})
	return rows
}
