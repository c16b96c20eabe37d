package files

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/volleysql/volley/vector"
)

func TestNaturalOrder(t *testing.T) {
	want := []string{"", "0", "00", "1", "2", "10", "99999999999999999999999", "a", "a01", "a1", "a1b2", "a1b10", "a2", "ab"}
	for i, a := range want {
		for j, b := range want {
			if got := naturalOrder(a, b); (got < 0) != (i < j) || (got == 0) != (i == j) {
				t.Errorf("naturalOrder(%q, %q) = %d", a, b, got)
			}
		}
	}
}

func TestDistinctEstimates(t *testing.T) {
	for _, test := range []struct {
		name           string
		step, distinct int64 // between the chunks' ranges; in each chunk of 1,000 rows
		want           float64
	}{
		{"a few values everywhere", 0, 7, 7},
		{"clustered", 5000, 250, 2500},
		{"random draws from 2,000", 0, 787, 2000}, // 2000 * (1 - e^-0.5)
		{"unique", 0, 1000, 10000},
		{"not counted", 0, 0, 0},
	} {
		var sample distinctSample
		for i := range int64(10) {
			lo := i * test.step
			sample.add(&vector.Summary{Rows: 1000, HasRange: true, Min: vector.IntValue(lo), Max: vector.IntValue(lo + 4000)}, test.distinct)
		}
		if got := sample.estimate(); math.Abs(got-test.want) > test.want/100 {
			t.Errorf("%s: %v, want %v", test.name, got, test.want)
		}
	}
}

func TestCacheIsBounded(t *testing.T) {
	var c cache[int]
	var kept []int
	for i := range 10 {
		c.put(fmt.Sprint(i), i, cacheCapacity/3)
	}
	for i := range 10 {
		if value, ok := c.get(fmt.Sprint(i)); ok {
			kept = append(kept, value)
		}
	}
	if len(kept) != 3 || !slices.Contains(kept, 9) {
		t.Errorf("kept %v", kept)
	}
}
