package tpch

// The reference generator's streams are Park and Miller's minimal standard generator.
const (
	modulus    = 1<<31 - 1
	multiplier = 16807
)

// stream is the random numbers of one column. Every row owns the same count of
// them, used or not, so a stream can start at any row.
type stream struct {
	state   uint64
	nextRow uint64 // the state at which the next row starts
	stride  uint64 // multiplies the state from one row's start to the next
}

// streams keeps the streams of a table in step.
type streams struct {
	firstRow int64
	all      []*stream
}

// open returns the stream with the given seed, of which each row owns perRow numbers.
func (s *streams) open(seed uint64, perRow int64) *stream {
	stride := power(multiplier, perRow)
	opened := &stream{nextRow: seed * power(stride, s.firstRow) % modulus, stride: stride}
	s.all = append(s.all, opened)
	return opened
}

// startRow must be called before each row, the first included.
func (s *streams) startRow() {
	for _, r := range s.all {
		r.state, r.nextRow = r.nextRow, r.nextRow*r.stride%modulus
	}
}

func power(base uint64, exponent int64) uint64 {
	result := uint64(1)
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			result = result * base % modulus
		}
		base = base * base % modulus
	}
	return result
}

// between returns a number from lo to hi, inclusive.
func (r *stream) between(lo, hi int64) int64 {
	r.state = r.state * multiplier % modulus
	return lo + int64(float64(int64(r.state))/modulus*float64(hi-lo+1))
}

// index returns a position in words.
func (r *stream) index(words []string) int64 { return r.between(0, int64(len(words)-1)) }
