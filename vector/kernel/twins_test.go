package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// atEachLevel runs a test or benchmark at every level that this CPU has.
func atEachLevel[R interface{ Run(string, func(R)) bool }](r R, body func(R)) {
	defer func(chosen cpuLevel) { level = chosen }(level)
	for level = portable; level <= supportedLevel(); level++ {
		r.Run(levelNames[level], body)
	}
}

// trial makes the inputs of one call. Each lies against memory that faults when
// touched: at its end, which also varies its alignment, or else at its start.
type trial struct {
	*testing.T
	*rand.Rand
	n     int
	atEnd bool
	pens  [][]byte
}

// eachTrial runs body at each level, with every length of tail and with whole batches.
func eachTrial(t *testing.T, body func(*trial)) {
	t.Helper()
	pens := make([][]byte, 5)
	for i := range pens {
		pens[i] = guardedMemory(t, 256<<10)
	}
	lengths := []int{255, 256, 257, 511, 1000, 2047, 2048, 2049, 4100}
	for n := range 200 {
		lengths = append(lengths, n)
	}
	atEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 8 {
			for _, n := range lengths {
				body(&trial{t, random, n, round%4 != 0, pens})
			}
		}
	})
}

type plain interface {
	Integer | uint8 | uint32 | uint64 | float64
}

// guarded returns a copy of values that borders on faulting memory.
func guarded[T plain](t *trial, values []T) []T {
	pen := t.pens[0]
	t.pens = t.pens[1:]
	all := unsafe.Slice((*T)(unsafe.Pointer(&pen[0])), len(pen)/int(unsafe.Sizeof(T(0))))
	if t.atEnd {
		all = all[len(all)-len(values):]
	}
	return all[:copy(all, values):len(values)]
}

func fill[T any](n int, value func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = value(i)
	}
	return values
}

// integer is often extreme, and often small so that values meet.
func integer[T Integer](t *trial) T {
	switch t.IntN(4) {
	case 0:
		return T(t.IntN(5) - 2)
	case 1:
		return T(int64(math.MinInt64)>>(64-8*sizeOf[T]())) + T(t.IntN(4)-2)
	}
	return T(int64(t.Uint64()) >> t.IntN(64))
}

func integers[T Integer](t *trial) []T {
	return guarded(t, fill(t.n, func(int) T { return integer[T](t) }))
}

// mask returns a bit per value, in words that are empty, sparse, mixed or full.
func (t *trial) mask() []uint64 {
	mask, style := make([]uint64, (t.n+63)/64), t.IntN(6)
	for w := range mask {
		some := t.Uint64()
		styles := []uint64{0, some & t.Uint64() & t.Uint64() & t.Uint64(), some & t.Uint64(), some, math.MaxUint64, 0}
		styles[0], styles[5] = styles[t.IntN(5)], styles[t.IntN(5)]
		mask[w] = styles[style]
	}
	if t.n%64 != 0 {
		mask[t.n/64] &= 1<<(t.n%64) - 1
	}
	return guarded(t, mask)
}

func has(mask []uint64, i int) bool { return mask[i/64]>>(i%64)&1 != 0 }

// checkFilter checks that filter clears just the bits of the rows that keeps refuses.
func (t *trial) checkFilter(filter func(mask []uint64), keeps func(i int) bool) {
	t.Helper()
	mask := t.mask()
	want := slices.Clone(mask)
	for i := range t.n {
		if !keeps(i) {
			want[i/64] &^= 1 << (i % 64)
		}
	}
	filter(mask)
	checkEqual(t, mask, want)
}

func checkEqual[T comparable](t *trial, got, want []T) {
	if len(got) != len(want) {
		t.Fatalf("with %d values: got %d results, want %d", t.n, len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("with %d values: result %d is %#v, want %#v", t.n, i, got[i], want[i])
		}
	}
}

// eachWidth runs the four instances of a generic test.
func eachWidth(t *testing.T, bodies ...func(*trial)) {
	for i, name := range []string{"int8", "int16", "int32", "int64"} {
		t.Run(name, func(t *testing.T) { eachTrial(t, bodies[i]) })
	}
}

func TestLowerLevel(t *testing.T) {
	for _, c := range []struct {
		supported cpuLevel
		name      string
		want      cpuLevel
		refused   bool
	}{
		{avx512, "", avx512, false},
		{avx512, "AVX2", avx2, false},
		{avx512, "portable", portable, false},
		{avx2, "avx512", avx2, false},
		{portable, "avx2", portable, false},
		{avx2, "sse", avx2, true},
	} {
		if got, err := lowerLevel(c.supported, c.name); got != c.want || (err != nil) != c.refused {
			t.Errorf("%+v: got level %d and error %v", c, got, err)
		}
	}
}

func TestVectorizedTellsWhetherTwinsWork(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		if done, _ := sumTwin(make([]int64, 64)); (done > 0) != Vectorized() {
			t.Errorf("the twin did %d values, and Vectorized is %t", done, Vectorized())
		}
	})
}
