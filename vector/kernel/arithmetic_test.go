package kernel

import (
	"slices"
	"testing"
)

func TestElementwise(t *testing.T) {
	const factor = -0x1234_5678_9ABC
	for name, c := range map[string]struct {
		kernel func(dst, a, b []int64)
		want   func(a, b int64) int64
	}{
		"Add":    {Add, func(a, b int64) int64 { return a + b }},
		"Sub":    {Sub, func(a, b int64) int64 { return a - b }},
		"Mul":    {Mul, func(a, b int64) int64 { return a * b }},
		"And":    {And, func(a, b int64) int64 { return a & b }},
		"Or":     {Or, func(a, b int64) int64 { return a | b }},
		"Xor":    {Xor, func(a, b int64) int64 { return a ^ b }},
		"MulAdd": {func(dst, a, b []int64) { MulAdd(dst, a, factor, b) }, func(a, b int64) int64 { return a*factor + b }},
	} {
		t.Run(name, func(t *testing.T) {
			eachTrial(t, func(t *trial) {
				a, b := integers[int64](t), integers[int64](t)
				want := fill(t.n, func(i int) int64 { return c.want(a[i], b[i]) })
				dst := [][]int64{guarded(t, make([]int64, t.n)), a, b}[t.IntN(3)]
				c.kernel(dst, a, b)
				checkEqual(t, dst, want)
			})
		})
	}
}

func TestSums(t *testing.T) {
	eachTrial(t, func(t *trial) {
		values, mask := integers[int64](t), t.mask()
		var all, masked int64
		for i, v := range values {
			if all += v; has(mask, i) {
				masked += v
			}
		}
		checkEqual(t, []int64{Sum(values), SumMasked(values, mask)}, []int64{all, masked})
	})
}

func TestMinMax(t *testing.T) {
	eachTrial(t, func(t *trial) {
		values, want := integers[int64](t), []int64{0, 0}
		if centre := integer[int64](t); t.IntN(2) == 0 { // so that each bound occurs once, and zero lies outside
			for i := range values {
				values[i] = centre + t.Int64N(1<<40)
			}
		}
		if t.n > 0 {
			want = []int64{slices.Min(values), slices.Max(values)}
		}
		lo, hi := MinMax(values)
		checkEqual(t, []int64{lo, hi}, want)
	})
}

func TestHash(t *testing.T) {
	eachTrial(t, func(t *trial) {
		first, second, hashes := integers[int64](t), integers[int64](t), guarded(t, make([]uint64, t.n))
		Hash(hashes, first)
		checkEqual(t, hashes, fill(t.n, func(i int) uint64 { return mix(uint64(first[i])) }))
		HashMore(hashes, second)
		checkEqual(t, hashes, fill(t.n, func(i int) uint64 { return mix(mix(uint64(first[i])) + uint64(second[i])) }))
	})
}

func TestPrefetchChangesNothing(t *testing.T) {
	table := make([]uint64, 1<<16)
	eachTrial(t, func(t *trial) {
		want := fill(t.n, func(int) uint64 { return t.Uint64() })
		hashes := guarded(t, want)
		Prefetch(table, hashes, 64-16)
		checkEqual(t, hashes, want)
	})
	if slices.Max(table) != 0 {
		t.Error("the table was written")
	}
}
