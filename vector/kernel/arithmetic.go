package kernel

import "unsafe"

// The arithmetic kernels wrap on overflow: callers rule it out from value
// ranges first. dst may be one of the inputs.

// Add sets dst to a+b.
func Add(dst, a, b []int64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := addTwin(dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] + b[i]
	}
}

// Sub sets dst to a-b.
func Sub(dst, a, b []int64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := subTwin(dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] - b[i]
	}
}

// Mul sets dst to a*b.
func Mul(dst, a, b []int64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := mulTwin(dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] * b[i]
	}
}

// And sets dst to a&b.
func And(dst, a, b []int64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := andTwin(dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] & b[i]
	}
}

// Or sets dst to a|b.
func Or(dst, a, b []int64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := orTwin(dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] | b[i]
	}
}

// Xor sets dst to a^b.
func Xor(dst, a, b []int64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := xorTwin(dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] ^ b[i]
	}
}

// MulAdd sets dst to a*factor+b.
func MulAdd(dst, a []int64, factor int64, b []int64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := mulAddTwin(dst, a, b, factor); i < len(dst); i++ {
		dst[i] = a[i]*factor + b[i]
	}
}

// Sum adds values up.
func Sum(values []int64) int64 {
	done, sum := sumTwin(values)
	for _, v := range values[done:] {
		sum += v
	}
	return sum
}

// SumMasked adds up the values whose bits are set in mask.
func SumMasked(values []int64, mask []uint64) int64 {
	w, sum := sumMaskedTwin(within(mask, len(values)), unsafe.SliceData(values), len(values))
	for ; w < len(mask); w++ {
		word := mask[w]
		if word == 0 {
			continue
		}
		for i, v := range block(values, w) {
			sum += v & -int64(word>>(i&63)&1)
		}
	}
	return sum
}

// MinMax returns the least and greatest of values, or zeros if there are none.
func MinMax(values []int64) (lo, hi int64) {
	if len(values) == 0 {
		return 0, 0
	}
	done, lo, hi := minMaxTwin(values)
	if done == 0 {
		lo, hi = values[0], values[0]
	}
	for _, v := range values[done:] {
		lo, hi = min(lo, v), max(hi, v)
	}
	return lo, hi
}
