package kernel

import (
	"math"
	"math/bits"
	"testing"
)

func TestRangeMask(t *testing.T) {
	eachWidth(t, rangeTrial[int8], rangeTrial[int16], rangeTrial[int32], rangeTrial[int64])
}

func rangeTrial[T Integer](t *trial) {
	values, a, b := integers[T](t), integer[T](t), integer[T](t)
	lo, hi := min(a, b), max(a, b)
	t.checkFilter(func(mask []uint64) { RangeMask(mask, values, lo, hi) }, func(i int) bool { return lo <= values[i] && values[i] <= hi })
}

func TestComparisons(t *testing.T) {
	eachWidth(t, compareTrial[int8], compareTrial[int16], compareTrial[int32], compareTrial[int64])
}

func compareTrial[T Integer](t *trial) {
	a, b, negate := integers[T](t), integers[T](t), t.IntN(2) == 0
	t.checkFilter(func(mask []uint64) { LessMask(mask, a, b, negate) }, func(i int) bool { return (a[i] < b[i]) != negate })
	t.checkFilter(func(mask []uint64) { EqualMask(mask, a, b, negate) }, func(i int) bool { return (a[i] == b[i]) != negate })
}

func TestMemberMask(t *testing.T) {
	eachWidth(t, memberTrial[int8], memberTrial[int16], memberTrial[int32], memberTrial[int64])
}

func memberTrial[T Integer](t *trial) {
	set := guarded(t, fill(1+t.IntN(1<<t.IntN(10)), func(int) uint64 { return t.Uint64() }))
	size := int64(64 * len(set))
	base := []int64{int64(integer[T](t)), int64(integer[T](t)) - t.Int64N(size), int64(integer[int32](t)), integer[int64](t)}[t.IntN(4)]
	style, step := t.IntN(4), t.Int64N(20)
	values := guarded(t, fill(t.n, func(i int) T {
		switch {
		case style == 0 || style == 1 && t.IntN(20) == 0:
			return integer[T](t)
		case style == 2: // clustered, and running off both ends
			return T(base + int64(i)*step - 30 + t.Int64N(20))
		}
		return T(base + t.Int64N(size+20) - 10)
	}))
	t.checkFilter(func(mask []uint64) { MemberMask(mask, values, set, base) }, func(i int) bool {
		at := int64(values[i]) - base
		return at >= 0 && at < size && has(set, int(at))
	})
}

func bloomShift(filter []uint64) uint { return uint(64 - bits.TrailingZeros(uint(len(filter)))) }

func addToBloom(filter []uint64, key int64) {
	at, pattern := BloomProbe(key, bloomShift(filter))
	filter[at] |= pattern
}

func TestBloomMask(t *testing.T) {
	eachTrial(t, func(t *trial) {
		keys, filter := integers[int64](t), guarded(t, make([]uint64, 2<<t.IntN(8)))
		for _, key := range keys[:t.n/2] {
			addToBloom(filter, key)
		}
		t.checkFilter(func(mask []uint64) { BloomMask(mask, keys, filter) }, func(i int) bool {
			at, pattern := BloomProbe(keys[i], bloomShift(filter))
			return i < t.n/2 || filter[at]&pattern == pattern
		})
	})
}

// With 16 bits a key and three bits set in one word, random hashes let about 1% through.
func TestBloomFilterRefusesMostOtherKeys(t *testing.T) {
	const n = 1 << 15
	for name, key := range map[string]func(i int64) int64{
		"dense":     func(i int64) int64 { return i },
		"millions":  func(i int64) int64 { return i * 1_000_000 },
		"top bits":  func(i int64) int64 { return i << 44 },
		"middle":    func(i int64) int64 { return i << 24 },
		"two words": func(i int64) int64 { return i>>8<<32 | i&255 },
		"floats":    func(i int64) int64 { return int64(math.Float64bits(float64(i))) },
	} {
		filter, mask := make([]uint64, n/4), fill(n/64, func(int) uint64 { return math.MaxUint64 })
		for i := range int64(n) {
			addToBloom(filter, key(2*i))
		}
		BloomMask(mask, fill(n, func(i int) int64 { return key(2*int64(i) + 1) }), filter)
		if passed := Select(make([]uint32, n), mask, 0); passed > n/25 {
			t.Errorf("%s: %d of %d absent keys passed", name, passed, n)
		}
	}
}

func TestStrayBitsReadNothing(t *testing.T) {
	eachTrial(t, func(t *trial) {
		values, mask := integers[int64](t), fill((t.n+63)/64, func(int) uint64 { return math.MaxUint64 })
		checkEqual(t, []int64{SumMasked(values, mask)}, []int64{Sum(values)})
		RangeMask(mask, values, math.MinInt64, math.MaxInt64)
		checkEqual(t, []int{Select(make([]uint32, t.n), mask, 0)}, []int{t.n})
	})
}

func TestSelect(t *testing.T) {
	eachTrial(t, func(t *trial) {
		mask, base := t.mask(), t.Uint32()>>t.IntN(33)
		var want []uint32
		for i := range t.n {
			if has(mask, i) {
				want = append(want, base+uint32(i))
			}
		}
		dst := guarded(t, make([]uint32, len(want)+t.IntN(2)*t.IntN(70)))
		checkEqual(t, dst[:Select(dst, mask, base)], want)
	})
}
