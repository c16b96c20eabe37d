package kernel

import (
	"math/big"
	"slices"
	"testing"
)

func TestDivisor(t *testing.T) {
	eachTrial(t, func(t *trial) {
		d, x := NewDivisor(max(t.Int64()>>t.IntN(64), 1)), integers[int64](t)[:min(t.n, 20)]
		quotients, rests := slices.Clone(x), slices.Clone(x)
		d.Floor(quotients, quotients)
		d.Modulo(rests, rests)
		for i, value := range x {
			quotient, rest := new(big.Int).DivMod(big.NewInt(value), big.NewInt(d.Value), new(big.Int))
			checkEqual(t, []int64{quotients[i], rests[i], int64(d.Into(uint64(value)))}, []int64{quotient.Int64(), rest.Int64(), int64(uint64(value) / uint64(d.Value))})
		}
	})
}
