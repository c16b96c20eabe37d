package exec

import (
	"slices"
	"strings"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/window"
	"github.com/volleysql/volley/vector"
)

// Reach says how a partition too long to hold can be computed a piece at a time.
// Each call then looks only so many rows away, or runs from the partition's
// start and can go on from its last value.
type Reach struct {
	Rows int
	// Peers is set when a piece has to begin and end between rows that differ in order.
	Peers bool
}

// ReachOf returns nil if one of the calls needs its whole partition.
func ReachOf(calls []expr.WindowCall) *Reach {
	const farthest = 1 << 20
	var reach Reach
	for _, call := range calls {
		frame, rows := call.Frame, int64(0)
		switch {
		case runsOn(&call):
			reach.Peers = reach.Peers || call.Func != expr.RowNumber && (call.Func != expr.OverFrame || frame.Unit != expr.Rows)
		case call.Func == expr.Lag || call.Func == expr.Lead:
			if call.IgnoreNulls || call.Args[1].Op != expr.Constant {
				return nil
			}
			rows = max(call.Args[1].Value.Int.Clamp(), -max(call.Args[1].Value.Int.Clamp(), -farthest))
		case (call.Func == expr.OverFrame || call.Func >= expr.FirstValue) && frame.Unit == expr.Rows &&
			frame.Start.Kind != expr.UnboundedPreceding && frame.End.Kind != expr.UnboundedFollowing:
			rows = max(frame.Start.Offset, frame.End.Offset)
		default:
			return nil
		}
		if rows >= farthest {
			return nil
		}
		reach.Rows = max(reach.Rows, int(rows))
	}
	return &reach
}

// runsOn reports whether a call's value follows from its value at an earlier row and from the rows since.
func runsOn(call *expr.WindowCall) bool {
	if call.Func != expr.OverFrame {
		return call.Func <= expr.DenseRank
	}
	return call.Aggregate.Func <= expr.Max && !call.Aggregate.Distinct &&
		call.Frame.Start.Kind == expr.UnboundedPreceding && call.Frame.End.Kind == expr.CurrentRow
}

// longPartition is what is remembered of the rows that a partition has let go.
type longPartition struct {
	dropped int64
	// last has each call's value in the last of them.
	last []vector.Value
}

// cutPiece narrows rows, the start of one partition, to those that can be computed now.
// It sets how many of them are final, and how many no later row needs.
func (r *windowReader) cutPiece(rows *window.Rows) {
	boundary := func(row int) int {
		if row = max(row, 0); !r.Reach.Peers {
			return row
		}
		after, _ := slices.BinarySearch(rows.Peers, uint32(row)+1)
		return int(rows.Peers[after-1])
	}
	end := boundary(rows.Len - 1)
	if r.needless = boundary(end - 2*r.Reach.Rows); r.needless == 0 || end-r.Reach.Rows <= r.row {
		r.needless, rows.Len = 0, 0
		return
	}
	peers, _ := slices.BinarySearch(rows.Peers, uint32(end))
	rows.Len, rows.Partitions, rows.Peers = end, []uint32{0, uint32(end)}, append(rows.Peers[:peers], uint32(end))
	r.ready = end - r.Reach.Rows
}

// continuation returns the program that turns results for a piece into those for its partition.
func (r *windowReader) continuation(p *longPartition) (*eval.Program, error) {
	var exprs []*expr.Expr
	for i, t := range r.Types {
		exprs = append(exprs, expr.Column{ID: expr.ColumnID(i), Type: t}.Ref())
	}
	for i := range r.Calls {
		call := &r.Calls[i]
		own, before := expr.Column{ID: expr.ColumnID(len(exprs)), Type: call.Type()}.Ref(), p.last[i]
		if call.Func == expr.Rank {
			before = vector.IntValue(p.dropped)
		}
		var err error
		if runsOn(call) && !before.Null {
			if own, err = goOn(call, own, expr.Literal(own.Type, before)); err != nil {
				return nil, err
			}
		}
		exprs = append(exprs, own)
	}
	return eval.Compile(r.work, exprs)
}

func goOn(call *expr.WindowCall, own, before *expr.Expr) (both *expr.Expr, err error) {
	switch f := call.Aggregate.Func; {
	case call.Func == expr.OverFrame && f == expr.Min:
		both, err = expr.NewCall("least", own, before)
	case call.Func == expr.OverFrame && f == expr.Max:
		both, err = expr.NewCall("greatest", own, before)
	default:
		if both, err = expr.Arithmetic(expr.Add, own, before); err == nil {
			both, err = expr.NewCoalesce([]*expr.Expr{both, before})
		}
	}
	if err != nil {
		return nil, err
	}
	return expr.NewCast(both, own.Type, false)
}

// remember notes where the calls stand after the rows that are about to be dropped.
func (r *windowReader) remember() error {
	last, err := r.results(r.needless-1, r.needless)
	if err != nil {
		return err
	}
	p := &longPartition{dropped: int64(r.needless)}
	if r.long != nil {
		p.dropped += r.long.dropped
	}
	for i := range r.Calls {
		value := last.Cols[len(r.Types)+i].Value(0)
		value.Text = strings.Clone(value.Text)
		p.last = append(p.last, value)
	}
	r.long = p
	return nil
}
