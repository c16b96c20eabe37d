package vector

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// asBig reads the two's complement bytes, apart from the code under test.
func asBig(a Int128) *big.Int {
	n := new(big.Int).SetUint64(uint64(a.Hi))
	n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(a.Lo))
	if a.Hi < 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 128))
	}
	return n
}

func sampleInt128s() []Int128 {
	var samples []Int128
	for _, hi := range []int64{0, 1, -1, -2, math.MaxInt64, math.MinInt64} {
		for _, lo := range []uint64{0, 1, 2, 1<<63 - 1, 1 << 63, math.MaxUint64} {
			samples = append(samples, Int128{lo, hi})
		}
	}
	random := rand.New(rand.NewPCG(7, 8))
	for shift := range 64 {
		samples = append(samples, Wide(int64(random.Uint64())>>shift), Int128{random.Uint64(), int64(random.Uint64()) >> shift})
	}
	return samples
}

func TestInt128Arithmetic(t *testing.T) {
	least, greatest := asBig(Int128{0, math.MinInt64}), asBig(Int128{math.MaxUint64, math.MaxInt64})
	samples := sampleInt128s()
	for _, a := range samples {
		for _, b := range samples {
			x, y := asBig(a), asBig(b)
			check := func(op string, got Int128, fits bool, want *big.Int) {
				wantFits := want.CmpAbs(greatest) <= 0 || op != "*" && want.Cmp(least) == 0
				if fits != wantFits || fits && asBig(got).Cmp(want) != 0 {
					t.Fatalf("%v %s %v = %v (fits: %t), want %v", x, op, y, asBig(got), fits, want)
				}
			}
			sum, fits := a.AddChecked(b)
			check("+", sum, fits, new(big.Int).Add(x, y))
			diff, fits := a.SubChecked(b)
			check("-", diff, fits, new(big.Int).Sub(x, y))
			product, fits := a.MulChecked(b)
			check("*", product, fits, new(big.Int).Mul(x, y))
			check("<=>", Wide(int64(a.Compare(b))), true, big.NewInt(int64(x.Cmp(y))))
			if y.Sign() != 0 && (x.Cmp(least) != 0 || b != Wide(-1)) {
				quo, rem := a.QuoRem(b)
				check("/", quo, true, new(big.Int).Quo(x, y))
				check("%", rem, true, new(big.Int).Rem(x, y))
			}
		}
	}
}

func TestInt128Conversions(t *testing.T) {
	for _, a := range sampleInt128s() {
		x := asBig(a)
		if a.Big().Cmp(x) != 0 || a.String() != x.String() || a.FitsInt64() != x.IsInt64() {
			t.Errorf("%v: Big is %v, String %s and FitsInt64 %t", x, a.Big(), a, a.FitsInt64())
		}
		if want, _ := new(big.Float).SetInt(x).Int64(); a.Clamp() != want {
			t.Errorf("%v clamps to %d, want %d", x, a.Clamp(), want)
		}
		if want, _ := x.Float64(); a.Float64() != want && math.Nextafter(a.Float64(), want) != want {
			t.Errorf("%v is the float %g, want %g", x, a.Float64(), want)
		}
		for _, scale := range []int{0, 1, 2, 18, 19, 20, 38} {
			want := "=" + new(big.Rat).SetFrac(x, asBig(Pow10(scale))).FloatString(scale)
			if got := string(a.AppendDecimal([]byte("="), scale)); got != want {
				t.Errorf("%v at scale %d is %s, want %s", x, scale, got, want)
			}
		}
	}
}

func TestPow10(t *testing.T) {
	for n := range MaxPrecision + 1 {
		if got := asBig(Pow10(n)).String(); got != "1"+strings.Repeat("0", n) {
			t.Errorf("10^%d = %s", n, got)
		}
	}
}
