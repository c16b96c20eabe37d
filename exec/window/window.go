// Package window computes window functions over whole partitions that are
// already in order and in memory. All that it returns lives in the arena that
// it is given, or borrows from the columns.
package window

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/vector"
)

// Rows is some whole partitions, one after another.
type Rows struct {
	Arena *vector.Arena
	Pause func() error
	Len   int
	// Cols have no Rows, and may be longer than Len. Every expression of a call is one of them.
	Cols []vector.Vector
	// Partitions and Peers list the row at which each partition, and each run of equal order keys, starts; and then Len.
	Partitions, Peers []uint32
	OrderBy           []order.Key

	err error
}

// room returns n elements, or after a failure, none.
func room[T vector.Plain](r *Rows, n int) (s []T) {
	if r.err == nil {
		s, r.err = vector.Make[T](r.Arena, n)
	}
	return s
}

func (r *Rows) column(e *expr.Expr) *vector.Vector { return &r.Cols[e.Column] }

// place is where a row lies: its partition, its run of peers, and the numbers of the runs that its partition has.
type place struct {
	start, end         int
	peer               int
	firstPeer, endPeer int
}

func (r *Rows) eachRow(visit func(row int, at *place)) {
	var at place
	for p := 0; p+1 < len(r.Partitions) && r.err == nil; p++ {
		at.start, at.end, at.firstPeer = int(r.Partitions[p]), int(r.Partitions[p+1]), at.endPeer
		for int(r.Peers[at.endPeer]) < at.end {
			at.endPeer++
		}
		for at.peer = at.firstPeer; at.peer < at.endPeer; at.peer++ {
			for row := int(r.Peers[at.peer]); row < int(r.Peers[at.peer+1]) && r.err == nil; row++ {
				if visit(row, &at); row%vector.BatchSize == 0 && r.err == nil {
					r.err = r.Pause()
				}
			}
		}
	}
}

// Compute returns a call's value for each row.
func (r *Rows) Compute(call *expr.WindowCall) (vector.Vector, error) {
	var v vector.Vector
	switch call.Func {
	case expr.OverFrame:
		v = r.aggregate(call.Aggregate, r.frames(call.Frame))
	case expr.Lag, expr.Lead:
		v = r.shift(call)
	case expr.FirstValue, expr.LastValue, expr.NthValue:
		v = r.nth(call, r.frames(call.Frame))
	case expr.PercentRank, expr.CumeDist:
		v = r.share(call.Func)
	default:
		v = r.rank(call)
	}
	return v, r.err
}

func (r *Rows) rank(call *expr.WindowCall) vector.Vector {
	ranks := room[int64](r, r.Len)
	var valid vector.Bitmap
	var buckets []int64
	if call.Func == expr.Ntile {
		valid, buckets = r.column(call.Args[0]).Valid, vector.Values[int64](r.column(call.Args[0]))
	}
	r.eachRow(func(row int, at *place) {
		switch call.Func {
		case expr.RowNumber:
			ranks[row] = int64(row-at.start) + 1
		case expr.Rank:
			ranks[row] = int64(int(r.Peers[at.peer])-at.start) + 1
		case expr.DenseRank:
			ranks[row] = int64(at.peer-at.firstPeer) + 1
		default:
			ranks[row] = tile(int64(row-at.start), int64(at.end-at.start), r.positive("ntile", buckets[row], valid, row))
		}
	})
	v := vector.OfInts(ranks, 1, int64(r.Len))
	v.Valid = valid
	return v
}

// tile gives the first buckets one more row than the rest.
func tile(row, rows, buckets int64) int64 {
	size, larger := rows/buckets, rows%buckets
	if row < larger*(size+1) {
		return row/(size+1) + 1
	}
	return larger + (row-larger*(size+1))/size + 1
}

func (r *Rows) share(f expr.WindowFunc) vector.Vector {
	shares := room[float64](r, r.Len)
	r.eachRow(func(row int, at *place) {
		if f == expr.CumeDist {
			shares[row] = float64(int(r.Peers[at.peer+1])-at.start) / float64(at.end-at.start)
		} else {
			shares[row] = float64(int(r.Peers[at.peer])-at.start) / float64(max(at.end-at.start-1, 1))
		}
	})
	return vector.OfFloats(shares)
}
