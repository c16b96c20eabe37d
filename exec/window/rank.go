package window

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

func (s *span) rank(f expr.WindowFunc) vector.Vector {
	starts := s.extent(s.partitions, start)
	switch f {
	case expr.RowNumber:
		return s.counts(func(ranks []int64) {
			for i := range ranks {
				ranks[i] = s.first + int64(i) - starts[i] + 1
			}
		})
	case expr.Rank:
		peers := s.extent(s.peers, start)
		return s.counts(func(ranks []int64) {
			for i := range ranks {
				ranks[i] = peers[i] - starts[i] + 1
			}
		})
	default:
		return s.counts(func(ranks []int64) {
			for i := range ranks {
				ranks[i] = s.peers.upTo(s.first+int64(i)+1) - s.peers.upTo(starts[i])
			}
		})
	}
}

// counts returns the number that fill gives each row.
func (s *span) counts(fill func([]int64)) vector.Vector {
	counts := room[int64](s, s.len)
	fill(counts)
	return vector.OfUnboundedInts(counts)
}

func (s *span) tiles(c *call) vector.Vector {
	starts, ends := s.extent(s.partitions, start), s.extent(s.partitions, end)
	buckets, valid := s.integers(c.Args[0])
	v := s.counts(func(tiles []int64) {
		for i := range tiles {
			tiles[i] = tile(s.first+int64(i)-starts[i], ends[i]-starts[i], s.positive("ntile", buckets[i], valid, i))
		}
	})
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

func (s *span) share(f expr.WindowFunc) vector.Vector {
	side, others := end, int64(0)
	if f == expr.PercentRank {
		side, others = start, 1
	}
	starts, ends, peers := s.extent(s.partitions, start), s.extent(s.partitions, end), s.extent(s.peers, side)
	shares := room[float64](s, s.len)
	for i := range shares {
		shares[i] = float64(peers[i]-starts[i]) / float64(max(ends[i]-starts[i]-others, 1))
	}
	return vector.OfFloats(shares)
}
