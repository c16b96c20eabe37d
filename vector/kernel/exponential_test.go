package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestExponentialsAgreeWithPackageMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	check := func(name string, x, got, want, places float64) {
		if math.Abs(got-want) > places*0x1p-52*math.Abs(want) || math.IsNaN(got) != math.IsNaN(want) {
			t.Fatalf("%s of %v gave %v, want %v", name, x, got, want)
		}
	}
	for range 100_000 {
		anywhere, near := math.Float64frombits(random.Uint64()), 1+math.Ldexp(random.Float64()-0.5, -random.IntN(50))
		exponent, y := random.Float64()*1400-700, random.Float64()*16-8
		check("log", anywhere, alone(Log, anywhere), math.Log(anywhere), 1)
		check("log", near, alone(Log, near), math.Log(near), 1)
		check("exp", exponent, alone(Exp, exponent), math.Exp(exponent), 3)
		check("exp", near-1, alone(Exp, near-1), math.Exp(near-1), 3)
		check("a power", near*10, power(near*10, y), math.Pow(near*10, y), 10)
	}
	for root := 1.0; root < 2000; root++ {
		check("the power 1.5", root*root, power(root*root, 1.5), root*root*root, 0)
	}
	check("exp", 1, alone(Exp, 1), math.E, 0)
	check("log", math.E, alone(Log, math.E), 1, 0)
	check("log", 10, alone(Log, 10), math.Ln10, 0)
}

func alone(kernel func(dst, x []float64), x float64) float64 {
	var dst [1]float64
	kernel(dst[:], []float64{x})
	return dst[0]
}

func power(x, y float64) float64 {
	return alone(func(dst, x []float64) { Pow(dst, x, []float64{y}) }, x)
}

func TestExponentialsAreTheSameAtEveryLevel(t *testing.T) {
	eachTrial(t, func(t *trial) {
		x, dst, chosen := t.floats(), guarded(t, make([]float64, t.n)), level
		y := guarded(t, fill(t.n, func(int) float64 { return float64(t.IntN(200)-100) / 10 }))
		for _, kernel := range []func(dst, x []float64){Log, Exp, func(dst, x []float64) { Pow(dst, x, y) }} {
			want := make([]float64, t.n)
			level = portable
			kernel(want, x)
			level = chosen
			kernel(dst, x)
			t.checkBits(dst, func(i int) float64 { return want[i] })
		}
	})
}
