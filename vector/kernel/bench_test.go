package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"
)

const (
	batch = 2048
	// Batches take turns, so that the branch predictor cannot learn one by heart.
	turns = 16
)

// measure times a kernel over one batch at each level. turn counts the calls.
func measure(b *testing.B, name string, kernel func(turn int)) {
	b.Run(name, func(b *testing.B) {
		atEachLevel(b, func(b *testing.B) {
			for turn := 0; b.Loop(); turn++ {
				kernel(turn)
			}
		})
	})
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(3, 4)) }

func below[T Integer](n int, limit int64) []T {
	random := seeded()
	return fill(n, func(int) T { return T(random.Int64N(limit)) })
}

// nth returns one batch of values, going round them.
func nth[T any](values []T, turn int) []T { return values[turn*batch&(len(values)-1):][:batch] }

// masks returns a source of fresh masks with a share of their bits set.
func masks(percent int) func(turn int) []uint64 {
	const turns = 16 * turns // masks are small
	random, all, mask := seeded(), make([]uint64, turns*batch/64), make([]uint64, batch/64)
	for i := range turns * batch {
		all[i/64] |= bit(random.IntN(100) < percent) << (i % 64)
	}
	return func(turn int) []uint64 { return mask[:copy(mask, all[turn%turns*len(mask):])] }
}

func BenchmarkArithmetic(b *testing.B) {
	x, y, dst, hashes, some := below[int64](batch, 1e9), below[int64](batch, 100), make([]int64, batch), make([]uint64, batch), masks(25)
	measure(b, "Add", func(int) { Add(dst, x, y) })
	measure(b, "Mul", func(int) { Mul(dst, x, y) })
	measure(b, "MulAdd", func(int) { MulAdd(dst, x, 7, y) })
	measure(b, "Sum", func(int) { dst[0] = Sum(x) })
	measure(b, "SumMasked", func(turn int) { dst[0] = SumMasked(x, some(turn)) })
	measure(b, "MinMax", func(int) { dst[0], dst[1] = MinMax(x) })
	measure(b, "Hash", func(int) { Hash(hashes, x) })
	measure(b, "HashMore", func(int) { HashMore(hashes, x) })
}

func BenchmarkWidths(b *testing.B) {
	b.Run("int8", benchmarkWidth[int8])
	b.Run("int16", benchmarkWidth[int16])
	b.Run("int32", benchmarkWidth[int32])
	b.Run("int64", benchmarkWidth[int64])
}

func benchmarkWidth[T Integer](b *testing.B) {
	values, wide, narrow, full := below[T](2*batch, 100), make([]int64, batch), make([]T, batch), masks(100)
	x, y, set := values[:batch], values[batch:], []uint64{0x1234_5678_9ABC, 0x4321}
	measure(b, "RangeMask", func(turn int) { RangeMask(full(turn), x, 20, 60) })
	measure(b, "LessMask", func(turn int) { LessMask(full(turn), x, y, false) })
	measure(b, "MemberMask", func(turn int) { MemberMask(full(turn), x, set, 0) })
	measure(b, "Widen", func(int) { Widen(wide, x) })
	measure(b, "Narrow", func(int) { Narrow(narrow, wide) })
	for _, percent := range []int{2, 15, 50, 98} {
		rows := selections(percent)
		measure(b, fmt.Sprintf("Gather%d%%", percent), func(turn int) { Gather(wide, x, rows[turn%turns]) })
	}
	scattered := fill(batch, func(i int) uint32 { return uint32(mix(uint64(i)) % batch) })
	measure(b, "GatherScattered", func(int) { Gather(wide, x, scattered) })
}

func selections(percent int) [][]uint32 {
	mask := masks(percent)
	return fill(turns, func(turn int) []uint32 {
		rows := make([]uint32, batch)
		return rows[:Select(rows, mask(turn), 0)]
	})
}

func BenchmarkRows(b *testing.B) {
	src, dst := make([]uint32, batch), make([]uint32, batch)
	for _, percent := range []int{2, 15, 50, 98} {
		mask, rows := masks(percent), selections(percent)
		measure(b, fmt.Sprintf("Select%d%%", percent), func(turn int) { Select(dst, mask(turn), 0) })
		measure(b, fmt.Sprintf("GatherRows%d%%", percent), func(turn int) { GatherRows(dst, src, rows[turn%turns]) })
	}
}

// BenchmarkKeyFilters tests join keys against sets of 32 KiB and 2 MiB.
func BenchmarkKeyFilters(b *testing.B) {
	for _, words := range []int{4 << 10, 256 << 10} {
		set := fill(words, func(i int) uint64 { return mix(uint64(i)) })
		keys, wide := below[int32](turns*batch, int64(64*words)), below[int64](turns*batch, math.MaxInt64)
		clustered := fill(turns*batch, func(i int) int32 { return int32(i) })
		for _, percent := range []int{10, 50, 100} {
			mask, name := masks(percent), fmt.Sprintf("%dKiB/%d%%/", words>>7, percent)
			measure(b, name+"MemberMask", func(turn int) { MemberMask(mask(turn), nth(keys, turn), set, 0) })
			measure(b, name+"MemberMaskClustered", func(turn int) { MemberMask(mask(turn), nth(clustered, turn), set, 0) })
			measure(b, name+"BloomMask", func(turn int) { BloomMask(mask(turn), nth(wide, turn), set) })
		}
	}
}

// BenchmarkFromMemory reads a column that is too large for any cache.
func BenchmarkFromMemory(b *testing.B) {
	column, wide, full, next := below[int32](64<<20, 1<<18), make([]int64, batch), masks(100), 0
	set, rows := make([]uint64, 4<<10), selections(15)
	cold := func() []int32 {
		next++
		return nth(column, next)
	}
	measure(b, "RangeMask", func(turn int) { RangeMask(full(turn), cold(), 20, 6000) })
	measure(b, "MemberMask", func(turn int) { MemberMask(full(turn), cold(), set, 0) })
	measure(b, "Widen", func(int) { Widen(wide, cold()) })
	measure(b, "Index", func(int) { wide[0] = int64(Index(unsafe.String(start(cold()), 4*batch), "special")) })
	measure(b, "Gather15%", func(turn int) { Gather(wide, cold(), rows[turn%turns]) })
}

// BenchmarkPrefetch includes the probes that follow, in a table of 64 MiB.
func BenchmarkPrefetch(b *testing.B) {
	const shift = 64 - 23
	table, keys, hashes := fill(1<<23, func(i int) uint64 { return mix(uint64(i)) }), below[int64](batch, 1e18), make([]uint64, batch)
	measure(b, "64MiB", func(int) {
		HashMore(hashes, keys)
		Prefetch(table, hashes, shift)
		for i, hash := range hashes {
			if table[hash>>shift]&1 != 0 {
				keys[i]++
			}
		}
	})
}

func BenchmarkIndex(b *testing.B) {
	random, words := seeded(), strings.Fields("slyly regular deposits sleep above the pending accounts express packages requests final ideas")
	text, sum := strings.Join(fill(16<<10, func(int) string { return words[random.IntN(len(words))] }), " "), 0
	for _, size := range []int{16, 48, 100, 48 * batch} {
		measure(b, fmt.Sprintf("%dBytesAtATime", size), func(int) {
			for at := 0; at < 48*batch; at += size {
				sum += Index(text[at:at+size], "special")
			}
		})
	}
}
