package files

import "math"

// HalfFloat decodes a 16-bit float. Arrow's own code misreads subnormal numbers.
func HalfFloat(bits uint16) (f float64) {
	switch exponent, fraction := int(bits>>10&31), float64(bits&1023); {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent < 31:
		f = math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		f = math.Inf(1)
	default:
		return math.NaN()
	}
	if bits>>15 != 0 {
		return -f
	}
	return f
}
