package kernel

import "strings"

// longestNeedle is the size of an AVX-512 vector.
const longestNeedle = 64

// Index returns the position of the first needle in text, or -1. It is meant
// both for single values and for the whole buffer of a column.
func Index(text, needle string) int {
	if !Vectorized() || len(needle) < 2 || len(needle) > min(longestNeedle, len(text)) {
		return strings.Index(text, needle)
	}
	switch skipped, found := indexTwin(text, needle); {
	case found != 0:
		return skipped
	case skipped == 0:
		return strings.Index(text, needle)
	}
	return -1
}
