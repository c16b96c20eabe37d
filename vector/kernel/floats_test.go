package kernel

import (
	"cmp"
	"math"
	"testing"
)

func (t *trial) floats() []float64 {
	special := []float64{0, math.Copysign(0, -1), 0.5, -2.5, math.Nextafter(0.5, 0), 0x1p52 + 1, math.Inf(-1), math.NaN(), 5e-324, math.MaxFloat64}
	odds := []int{3, 1 << 20}[t.IntN(2)]
	return guarded(t, fill(t.n, func(int) float64 {
		if t.IntN(odds) == 0 {
			return special[t.IntN(len(special))]
		}
		return t.NormFloat64() * 100
	}))
}

// checkBits takes any NaN for any other.
func (t *trial) checkBits(got []float64, want func(i int) float64) {
	bitsOf := func(f float64) uint64 {
		if math.IsNaN(f) {
			return math.MaxUint64
		}
		return math.Float64bits(f)
	}
	checkEqual(t, fill(t.n, func(i int) uint64 { return bitsOf(got[i]) }), fill(t.n, func(i int) uint64 { return bitsOf(want(i)) }))
}

func TestFloatArithmetic(t *testing.T) {
	eachTrial(t, func(t *trial) {
		a, b, dst := t.floats(), t.floats(), guarded(t, make([]float64, t.n))
		AddFloats(dst, a, b)
		t.checkBits(dst, func(i int) float64 { return a[i] + b[i] })
		SubFloats(dst, a, b)
		t.checkBits(dst, func(i int) float64 { return a[i] - b[i] })
		MulFloats(dst, a, b)
		t.checkBits(dst, func(i int) float64 { return a[i] * b[i] })
		DivFloats(dst, a, b)
		t.checkBits(dst, func(i int) float64 { return a[i] / b[i] })
		Sqrt(dst, a)
		t.checkBits(dst, func(i int) float64 { return math.Sqrt(a[i]) })
		for mode, round := range map[Rounding]func(float64) float64{HalfEven: math.RoundToEven, Down: math.Floor, Up: math.Ceil, TowardZero: math.Trunc, HalfAway: math.Round} {
			Round(dst, a, mode)
			t.checkBits(dst, func(i int) float64 { return round(a[i]) })
		}
		whole := integers[int64](t)
		ToFloats(dst, whole)
		t.checkBits(dst, func(i int) float64 { return float64(whole[i]) })
	})
}

func TestFloatKeysAndTotals(t *testing.T) {
	eachTrial(t, func(t *trial) {
		x, keys, largest := t.floats(), guarded(t, make([]int64, t.n)), 0.0
		FloatKeys(keys, x)
		for i := range x {
			// Package cmp puts NaN first, so the numbers are negated to put it last.
			if other := t.IntN(t.n); cmp.Compare(keys[i], keys[other]) != cmp.Compare(-x[other], -x[i]) || keys[i] != FloatKey(x[i]) {
				t.Fatalf("%v and %v have the keys %d and %d", x[i], x[other], keys[i], keys[other])
			}
			largest = max(largest, math.Abs(x[i]))
		}
		checkEqual(t, []int64{FloatKey(Largest(x))}, []int64{FloatKey(largest)})
		var sum float64
		for i := range x {
			x[i] = float64(t.IntN(1000)) / 8
			sum += x[i]
		}
		checkEqual(t, []float64{SumFloats(x)}, []float64{sum})
	})
}
