package window

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// span is the rows of the page that is being computed. After a failure its methods do nothing, and give empty results.
type span struct {
	*Reader
	first int64
	len   int
	err   error
	// extents has the starts and the ends of the rows' partitions and peers, once they have been needed.
	extents map[*runs]*[2][]int64
}

// room returns n elements, or after a failure, none.
func room[T vector.Plain](s *span, n int) (elements []T) {
	if s.err == nil {
		elements, s.err = vector.Make[T](s.work, n)
	}
	return elements
}

func (s *span) do(step func() error) {
	if s.err == nil {
		s.err = step()
	}
}

// The sides of an extent or a frame.
const start, end = 0, 1

// extent returns the start or the end of the run that each row is in.
func (s *span) extent(of *runs, side int) []int64 {
	if s.extents == nil {
		s.extents = map[*runs]*[2][]int64{s.partitions: {}, s.peers: {}}
	}
	rows := &s.extents[of][side]
	if *rows == nil {
		switch *rows = room[int64](s, s.len); {
		case s.err != nil:
		case side == start:
			of.starts(*rows, s.first)
		default:
			of.ends(*rows, s.first)
		}
	}
	return *rows
}

func (s *span) builder(t vector.Type) *vector.Builder {
	return vector.NewBuilder(s.work, t, vector.Transient)
}

// integers returns a BIGINT argument of each row.
func (s *span) integers(arg *expr.Expr) ([]int64, vector.Bitmap) {
	v, values := &s.cols[arg.Column], room[int64](s, s.len)
	if s.err == nil {
		v.CopyInts(values)
	}
	return values, v.Valid
}

func (s *span) compute(c *call) vector.Vector {
	s.do(s.pause)
	switch c.Func {
	case expr.OverFrame:
		return s.aggregate(c)
	case expr.Lag, expr.Lead:
		return s.shift(c)
	case expr.FirstValue, expr.LastValue, expr.NthValue:
		return s.nth(c)
	case expr.PercentRank, expr.CumeDist:
		return s.share(c.Func)
	case expr.Ntile:
		return s.tiles(c)
	default:
		return s.rank(c.Func)
	}
}
