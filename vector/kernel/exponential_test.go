package function

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestExponentialsAgreeWithPackageMath(t *testing.T) {
	tables, random := exponentialTables(), rand.New(rand.NewPCG(1, 1))
	check := func(name string, x, got, want, places float64) {
		if math.Abs(got-want) > places*0x1p-52*math.Abs(want) || math.IsNaN(got) != math.IsNaN(want) {
			t.Fatalf("%s of %v gave %v, want %v", name, x, got, want)
		}
	}
	for range 100_000 {
		anywhere, near := math.Float64frombits(random.Uint64()), 1+math.Ldexp(random.Float64()-0.5, -random.IntN(50))
		exponent, y := random.Float64()*1400-700, random.Float64()*16-8
		check("log", anywhere, tables.log(anywhere), math.Log(anywhere), 1)
		check("log", near, tables.log(near), math.Log(near), 1)
		check("exp", exponent, tables.exp(exponent), math.Exp(exponent), 3)
		check("exp", near-1, tables.exp(near-1), math.Exp(near-1), 3)
		check("a power", near*10, tables.power(near*10, y), math.Pow(near*10, y), 10)
	}
	for root := 1.0; root < 2000; root++ {
		check("the power 1.5", root*root, tables.power(root*root, 1.5), root*root*root, 0)
	}
	check("exp", 1, tables.exp(1), math.E, 0)
	check("log", math.E, tables.log(math.E), 1, 0)
	check("log", 10, tables.log(10), math.Ln10, 0)
}
