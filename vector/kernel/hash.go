package kernel

import "unsafe"

const (
	multiplierA = 0x9E3779B97F4A7C15
	multiplierB = 0xD6E8FEB86659FD93
)

// mix is a bijection in which every input bit reaches every output bit.
func mix(x uint64) uint64 {
	x = (x ^ x>>32) * multiplierA
	x = (x ^ x>>32) * multiplierB
	return x ^ x>>32
}

// Hash writes a hash of each key.
func Hash(dst []uint64, keys []int64) {
	dst = dst[:len(keys)]
	for i := hashTwin(dst, keys); i < len(keys); i++ {
		dst[i] = mix(uint64(keys[i]))
	}
}

// HashMore folds one more key into each hash.
func HashMore(hashes []uint64, keys []int64) {
	hashes = hashes[:len(keys)]
	for i := hashMoreTwin(hashes, keys); i < len(keys); i++ {
		hashes[i] = mix(hashes[i] + uint64(keys[i]))
	}
}

// cachedSlots is the size below which a table is in cache anyway.
const cachedSlots = 32 << 10

// Prefetch brings table[hash>>shift] into cache for each hash, so that the
// misses of a batch overlap instead of following one another.
func Prefetch(table, hashes []uint64, shift uint) {
	if len(table) > cachedSlots {
		touch(table, hashes[prefetchTwin(unsafe.SliceData(table), hashes, shift):], shift)
	}
}

//go:noinline
func touch(table, hashes []uint64, shift uint) (sum uint64) {
	for _, hash := range hashes {
		sum += table[hash>>(shift&63)]
	}
	return sum
}
