package kernel

import "strings"

// Index returns the position of the first needle in text, or -1. It is meant
// both for single values and for the whole buffer of a column.
func Index(text, needle string) int { return strings.Index(text, needle) }
