//go:build invariants

package vector

func poison(memory []byte) {
	for i := range memory {
		memory[i] = 0xDB
	}
}

// wobble returns a number below n that follows from seed alone. Stored columns
// use it to pick needlessly wide forms, so that tests meet every pairing.
func wobble(seed int64, n int) int { return int(uint64(seed+1) * 0x9E3779B97F4A7C15 >> 40 % uint64(n)) }
