//go:build !invariants

package vector

func poison([]byte) {}

func wobble(int64, int) int { return 0 }
