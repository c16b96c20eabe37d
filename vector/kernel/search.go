package kernel

import "strings"

// longestNeedle is the size of an AVX-512 vector.
const longestNeedle = 64

// Index returns the position of the first needle in text, or -1. It is meant
// both for single values and for the whole buffer of a column.
func Index(text, needle string) int {
	spare := len(text) - len(needle)
	// AVX2 has no masked loads, so it needs a whole vector of positions.
	if !Vectorized() || len(needle) < 2 || len(needle) > longestNeedle || spare < 0 || level == avx2 && spare < 31 {
		return strings.Index(text, needle)
	}
	return indexTwin(text, needle)
}
