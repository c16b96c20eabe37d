// Package spelling finds the name that a user most likely meant.
package spelling

import (
	"fmt"
	"strings"
)

// Nearest returns the candidate that is closest to word, ignoring case, if one
// is close enough to be a slip of the hand. Ties go to the earlier candidate.
func Nearest(word string, candidates []string) (nearest string, found bool) {
	typed := []rune(strings.ToLower(word))
	best := min((len(typed)+1)/3, 3) + 1
	for _, candidate := range candidates {
		other := []rune(strings.ToLower(candidate))
		if max(len(typed)-len(other), len(other)-len(typed)) >= best {
			continue
		}
		if d := distance(typed, other); d < best {
			nearest, found, best = candidate, true, d
		}
	}
	return nearest, found
}

// Hint returns a question to end an error message with, or "" if no candidate is near.
func Hint(word string, candidates []string) string {
	if nearest, found := Nearest(word, candidates); found {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// distance counts the insertions, deletions, replacements and swaps of neighbors that turn a into b.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
