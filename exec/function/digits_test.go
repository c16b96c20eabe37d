package function

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/volleysql/volley/vector"
)

func TestDigitsAgreeWithAppendDecimal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := []int64{math.MinInt64, math.MaxInt64, 1e8, 1e16, 1e16 + 1}
	for x := range int64(10_000) {
		values = append(values, x*10_001, int64(random.Uint64())>>random.IntN(64))
	}
	for _, x := range values {
		for _, scale := range []int{0, 2, 18} {
			if got, want := appendScaled(nil, x, scale), vector.Wide(x).AppendDecimal(nil, scale); string(got) != string(want) {
				t.Fatalf("%d at scale %d gave %s, want %s", x, scale, got, want)
			}
		}
	}
}
