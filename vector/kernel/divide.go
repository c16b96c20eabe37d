package kernel

import "math/bits"

// Divisor divides by a number with a multiplication, which is several times
// faster (Granlund and Montgomery, "Division by invariant integers", 1994).
type Divisor struct {
	// Value is the number, which is positive.
	Value         int64
	multiplier    uint64
	first, second uint8 // shifts
}

// NewDivisor returns the Divisor for a positive number.
func NewDivisor(value int64) Divisor {
	log := uint8(bits.Len64(uint64(value - 1)))
	multiplier, _ := bits.Div64(1<<log-uint64(value), 0, uint64(value))
	return Divisor{Value: value, multiplier: multiplier + 1, first: min(log, 1), second: max(log, 1) - 1}
}

// Into returns x divided by d.
func (d Divisor) Into(x uint64) uint64 {
	high, _ := bits.Mul64(d.multiplier, x)
	return (high + (x-high)>>(d.first&63)) >> (d.second & 63)
}

// Floor sets dst, which may be x, to x divided by d and rounded down.
func (d Divisor) Floor(dst, x []int64) {
	for i, value := range x[:len(dst)] {
		sign := value >> 63
		dst[i] = int64(d.Into(uint64(value^sign))) ^ sign
	}
}

// Modulo sets dst, which may be x, to what Floor leaves over. That is never negative.
func (d Divisor) Modulo(dst, x []int64) {
	for i, value := range x[:len(dst)] {
		sign := value >> 63
		dst[i] = value - (int64(d.Into(uint64(value^sign)))^sign)*d.Value
	}
}
