package window

import (
	"math"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// frames has rows starts[i] to ends[i] for each i. An end is never before its start.
type frames struct{ starts, ends []int64 }

func (f frames) slice(from, to int) frames { return frames{f.starts[from:to], f.ends[from:to]} }

func (s *span) frames(c *call) frames {
	f := frames{s.bounds(c, c.Frame.Start, start), s.bounds(c, c.Frame.End, end)}
	if s.err != nil {
		return frames{}
	}
	for i := range f.ends {
		f.ends[i] = max(f.ends[i], f.starts[i])
	}
	return f
}

// bounds returns the first row at a frame's start, or the first after its end.
func (s *span) bounds(c *call, bound expr.FrameBound, side int) []int64 {
	starts, ends := s.extent(s.partitions, start), s.extent(s.partitions, end)
	var peers []int64
	if bound.Kind == expr.CurrentRow && c.Frame.Unit != expr.Rows {
		peers = s.extent(s.peers, side)
	}
	rows, offset := room[int64](s, s.len), min(bound.Offset, s.pages.end)
	if bound.Kind == expr.Preceding {
		offset = -offset
	}
	switch offset += int64(side); {
	case s.err != nil:
	case bound.Kind == expr.UnboundedPreceding:
		copy(rows, starts)
	case bound.Kind == expr.UnboundedFollowing:
		copy(rows, ends)
	case peers != nil:
		copy(rows, peers)
	case c.Frame.Unit == expr.Rows:
		for i := range rows {
			rows[i] = min(max(s.first+int64(i)+offset, starts[i]), ends[i])
		}
	case bound.Edge == nil:
		for i := range rows {
			own := s.peers.upTo(s.first+int64(i)+1) - 1
			rows[i] = s.peers.member(min(max(own+offset, s.peers.upTo(starts[i])), s.peers.upTo(ends[i])))
		}
	default:
		s.findEdges(rows, &c.cursors[side], &s.cols[bound.Edge.Column], side)
	}
	return rows
}

// edgeCursor is where the last edge of a RANGE lay, and the prefixes of the order keys from row first on.
type edgeCursor struct {
	row, first int64
	prefixes   []uint64
}

func (s *span) findEdges(rows []int64, at *edgeCursor, edges *vector.Vector, side int) {
	starts, ends, key := s.extent(s.partitions, start), s.extent(s.partitions, end), s.OrderBy[0]
	edgeSpace, out, scratch := s.work.Buffer(), s.work.Buffer(), s.work.Buffer()
	at.prefixes = s.work.Buffer().Hashes(vector.BatchSize)[:0]
	var edgePrefixes []uint64
	isBefore := func(other int64, i int) bool {
		if uint64(other-at.first) >= uint64(len(at.prefixes)) {
			at.load(s, other, out, scratch)
		}
		if s.err != nil {
			return false
		}
		prefix, edge := at.prefixes[other-at.first], edgePrefixes[i%vector.BatchSize]
		if prefix != edge || prefix != 0 && prefix != math.MaxUint64 {
			return prefix < edge || prefix == edge && side == end
		}
		return s.compareKey(other, edges, i) < side // NULLs and wide numbers share these prefixes
	}
	for i := 0; i < len(rows) && s.err == nil; i++ {
		if i%vector.BatchSize == 0 {
			edgePrefixes = key.Prefixes(new(edges.Slice(i, min(i+vector.BatchSize, s.len), nil)), edgeSpace, scratch)
		}
		// An edge nearly always moves on from the last, but a month from the 31st may fall before one from the 30th.
		row := max(at.row, starts[i])
		for row > starts[i] && !isBefore(row-1, i) && s.err == nil {
			row--
		}
		for row < ends[i] && isBefore(row, i) {
			row++
		}
		rows[i], at.row = row, row
	}
}

// load reads the prefixes of a row and of some on either side of it.
func (at *edgeCursor) load(s *span, row int64, out, scratch *vector.Buffer) {
	const behind = 64
	key := s.OrderBy[0]
	at.first, at.prefixes = max(row-behind, s.pages.list[0].first), at.prefixes[:0]
	s.do(s.pause)
	s.do(func() error {
		return s.pages.each(key.Column, at.first, min(at.first+vector.BatchSize, s.pages.end), func(keys *vector.Vector) error {
			at.prefixes = append(at.prefixes, key.Prefixes(keys, out, scratch)...)
			return nil
		})
	})
}

func (s *span) compareKey(row int64, edges *vector.Vector, i int) (result int) {
	key := s.OrderBy[0]
	s.do(func() error {
		return s.pages.each(key.Column, row, row+1, func(v *vector.Vector) error {
			result = key.Compare(v.Value(0), edges.Value(i))
			return nil
		})
	})
	return result
}
