package kernel

import "math"

// AddFloats sets dst to a+b. As with the others here, dst may be one of the inputs.
func AddFloats(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := addFloatsTwin(dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] + b[i]
	}
}

// SubFloats sets dst to a-b.
func SubFloats(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := subFloatsTwin(dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] - b[i]
	}
}

// MulFloats sets dst to a*b.
func MulFloats(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := mulFloatsTwin(dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] * b[i]
	}
}

// DivFloats sets dst to a/b.
func DivFloats(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := divFloatsTwin(dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] / b[i]
	}
}

// Sqrt sets dst to the square roots of x.
func Sqrt(dst, x []float64) {
	x = x[:len(dst)]
	for i := sqrtTwin(dst, x); i < len(dst); i++ {
		dst[i] = math.Sqrt(x[i])
	}
}

// ToFloats sets dst to the floats nearest to x.
func ToFloats(dst []float64, x []int64) {
	x = x[:len(dst)]
	for i := toFloatsTwin(dst, x); i < len(dst); i++ {
		dst[i] = float64(x[i])
	}
}

// Rounding says which whole number stands for one that lies between two.
type Rounding int

// The roundings.
const (
	HalfEven Rounding = iota
	Down
	Up
	TowardZero
	HalfAway
)

// Round sets dst to x, rounded to whole numbers.
func Round(dst, x []float64, mode Rounding) {
	x = x[:len(dst)]
	for i := roundTwin(dst, x, int(mode)); i < len(dst); i++ {
		dst[i] = mode.Of(x[i])
	}
}

// Of rounds one number.
func (r Rounding) Of(x float64) float64 {
	switch r {
	case HalfEven:
		return math.RoundToEven(x)
	case Down:
		return math.Floor(x)
	case Up:
		return math.Ceil(x)
	case TowardZero:
		return math.Trunc(x)
	default:
		return math.Round(x)
	}
}

// FloatKey returns an integer that orders floats as SQL does: -0 equals 0, and NaN is above all and equals itself.
func FloatKey(f float64) int64 {
	const infinity = 0x7ff << 52
	bits := int64(math.Float64bits(f))
	size, negative := bits&math.MaxInt64, bits>>63
	if size > infinity {
		return math.MaxInt64
	}
	return size ^ negative - negative
}

// FloatKeys sets dst to the FloatKey of each of x.
func FloatKeys(dst []int64, x []float64) {
	x = x[:len(dst)]
	for i := floatKeysTwin(dst, x); i < len(dst); i++ {
		dst[i] = FloatKey(x[i])
	}
}

// SumFloats adds values up: a few in their order, and many in an order that depends on the processor.
func SumFloats(values []float64) (sum float64) {
	const few = 64
	if len(values) > few {
		done, bits := sumFloatsTwin(values)
		sum, values = math.Float64frombits(bits), values[done:]
	}
	for _, v := range values {
		sum += v
	}
	return sum
}

// Largest returns the greatest magnitude among values, or NaN if there is one.
func Largest(values []float64) float64 {
	done, bits := largestTwin(values)
	for _, v := range values[done:] {
		bits = max(bits, math.Float64bits(v)&math.MaxInt64)
	}
	return math.Float64frombits(bits)
}

// AllFinite reports whether no value is infinite or NaN.
func AllFinite(values []float64) bool { return Largest(values) <= math.MaxFloat64 }
