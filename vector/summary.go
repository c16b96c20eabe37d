package vector

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
)

// Summary describes the values of one column of one chunk, or of several chunks in order.
type Summary struct {
	Rows int64
	// Nulls counts the NULLs, or is -1 when that is not known.
	Nulls int64
	// HasRange is set when Min and Max bound the values that are not NULL, in
	// the order of [Value.Compare]. They need not be tight.
	HasRange bool
	Min, Max Value
	// Sorted is set when no value was NULL or below the one before it, and
	// Unique when moreover none was equal to it.
	Sorted, Unique bool
	// Sketch counts distinct values. It is nil unless they were observed.
	Sketch *Sketch
}

// Append extends s with the rows that follow it.
func (s *Summary) Append(next *Summary) {
	if next.Rows == 0 {
		return
	}
	if s.Rows == 0 {
		*s = *next
		return
	}
	seam := s.Max.Compare(next.Min)
	s.Sorted = s.Sorted && next.Sorted && seam <= 0
	s.Unique = s.Unique && next.Unique && seam < 0
	switch {
	case s.Nulls == s.Rows:
		s.HasRange, s.Min, s.Max = next.HasRange, next.Min, next.Max
	case next.Nulls != next.Rows:
		s.HasRange = s.HasRange && next.HasRange
		s.include(next.Min)
		s.include(next.Max)
	}
	if s.Nulls < 0 || next.Nulls < 0 {
		s.Nulls = -1
	} else {
		s.Nulls += next.Nulls
	}
	s.Rows += next.Rows
	s.Sketch = s.Sketch.union(next.Sketch)
}

func (s *Summary) include(v Value) {
	if v.Compare(s.Min) < 0 {
		s.Min = v
	}
	if v.Compare(s.Max) > 0 {
		s.Max = v
	}
}

func summarize(v *Vector, nulls int, use Use, scratch *Buffer) Summary {
	s := Summary{Rows: int64(v.Len), Nulls: int64(nulls)}
	narrow := v.Form <= I64 && v.Dict == nil
	if narrow && nulls < v.Len {
		s.HasRange, s.Min, s.Max = true, IntValue(v.Min), IntValue(v.Max)
	}
	if use == Transient {
		return s
	}
	if v.Dict != nil {
		v = &v.Dict.Entries // far fewer, and they cover every value
	}
	s.Sketch = sketchOf(v, scratch)
	switch {
	case narrow && nulls == 0:
		s.Sorted, s.Unique = ascends(v, scratch)
	case !narrow && int64(nulls) < s.Rows:
		s.measureRange(v, scratch)
	}
	return s
}

func ascends(v *Vector, scratch *Buffer) (sorted, strictly bool) {
	var last int64
	strictly = true
	for start := 0; start < v.Len; start += BatchSize {
		part := v.Slice(start, min(start+BatchSize, v.Len), nil)
		for i, value := range scratch.ReadInts(&part) {
			if start+i > 0 && value < last {
				return false, false
			}
			strictly = strictly && (value != last || start+i == 0)
			last = value
		}
	}
	return true, strictly
}

// measureRange finds the bounds of a wide, float or text vector.
func (s *Summary) measureRange(v *Vector, scratch *Buffer) {
	first := 0
	for v.Value(first).Null {
		first++
	}
	s.HasRange, s.Min, s.Max = true, v.Value(first), v.Value(first)
	v.eachBatch(func(_ int, part *Vector) {
		switch part.Form {
		case I128:
			lo, hi := extremes(scratch.ReadWide(part), part.Valid, s.Min.Int, Int128.Less)
			s.include(Value{Int: lo})
			s.include(Value{Int: hi})
		case F64:
			lo, hi := extremes(scratch.ReadKeys(part), part.Valid, FloatKey(s.Min.Float), func(a, b int64) bool { return a < b })
			s.include(Value{Float: FloatFromKey(lo)})
			s.include(Value{Float: FloatFromKey(hi)})
		default:
			s.includeText(scratch.ReadStrings(part), part.Valid)
		}
	})
	const longestBound = 256
	if len(s.Min.Text) > longestBound || len(s.Max.Text) > longestBound {
		s.HasRange, s.Min, s.Max = false, Value{}, Value{}
	}
	s.Min.Text, s.Max.Text = strings.Clone(s.Min.Text), strings.Clone(s.Max.Text)
}

func (s *Summary) includeText(values []string, valid Bitmap) {
	lo, hi := textPrefix(s.Min.Text), textPrefix(s.Max.Text)
	for i, value := range values {
		if prefix := textPrefix(value); prefix > lo && prefix < hi || valid != nil && !valid.Get(i) {
			continue
		}
		if value < s.Min.Text {
			s.Min.Text, lo = value, textPrefix(value)
		} else if value > s.Max.Text {
			s.Max.Text, hi = value, textPrefix(value)
		}
	}
}

// textPrefix orders strings as their first eight bytes do, which settles most comparisons.
func textPrefix(s string) uint64 {
	if len(s) >= 8 {
		return binary.BigEndian.Uint64([]byte(s[:8]))
	}
	var padded [8]byte
	copy(padded[:], s)
	return binary.BigEndian.Uint64(padded[:])
}

func extremes[T Element](values []T, valid Bitmap, seed T, less func(a, b T) bool) (lo, hi T) {
	lo, hi = seed, seed
	for i, value := range values {
		switch {
		case valid != nil && !valid.Get(i):
		case less(value, lo):
			lo = value
		case less(hi, value):
			hi = value
		}
	}
	return lo, hi
}

const sketchBits = 9

// Sketch is a HyperLogLog count of distinct values, good to about 5%. Once in a
// Summary it never changes.
type Sketch [1 << sketchBits]uint8

func sketchOf(v *Vector, scratch *Buffer) *Sketch {
	// A register's least hash has its most leading zeros, and is cheaper to keep.
	var least [len(Sketch{})]uint64
	Fill(least[:], math.MaxUint64)
	var hashes [BatchSize]uint64
	v.eachBatch(func(_ int, part *Vector) {
		Hash(hashes[:part.Len], part, scratch)
		keepLeast(&least, hashes[:part.Len])
	})
	s := new(Sketch)
	for i, hash := range least {
		if hash != math.MaxUint64 {
			s[i] = uint8(bits.LeadingZeros64(hash<<sketchBits|1)) + 1
		}
	}
	return s
}

func keepLeast(least *[len(Sketch{})]uint64, hashes []uint64) {
	for _, hash := range hashes {
		if register := &least[hash>>(64-sketchBits)]; hash < *register {
			*register = hash
		}
	}
}

func (s *Sketch) union(other *Sketch) *Sketch {
	if s == nil || other == nil {
		return nil
	}
	both := *s
	for i, rank := range other {
		both[i] = max(both[i], rank)
	}
	return &both
}

// Count estimates the number of distinct values.
func (s *Sketch) Count() float64 {
	const registers = float64(len(s))
	var sum, empty float64
	for _, rank := range s {
		sum += math.Float64frombits(uint64(1023-int(rank)) << 52) // 2^-rank
		if rank == 0 {
			empty++
		}
	}
	count := 0.72 * registers * registers / sum
	if count < 2.5*registers && empty > 0 {
		return registers * math.Log(registers/empty) // linear counting is better for small sets
	}
	return count
}
