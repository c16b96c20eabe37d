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
		if math.Abs(anywhere) >= 0x1p-1022 {
			check("log", anywhere, alone(Log, anywhere), math.Log(anywhere), 1)
		}
		check("log", near, alone(Log, near), math.Log(near), 1)
		check("exp", exponent, alone(Exp, exponent), math.Exp(exponent), 3)
		check("exp", near-1, alone(Exp, near-1), math.Exp(near-1), 3)
		check("a power", near*10, power(near*10, y), math.Pow(near*10, y), 10)
	}
	for root := 1.0; root < 2000; root++ {
		check("the power 1.5", root*root, power(root*root, 1.5), root*root*root, 0)
	}
	// Package math gets these wrong. The answers are those of Python's math.
	check("log", 5e-324, alone(Log, 5e-324), -744.4400719213812, 1)
	check("exp", 709.5, alone(Exp, 709.5), 1.3549863193146328e308, 4)
	check("a power", 1e-310, power(1e-310, 0.3), 1.000000000000007e-93, 8)
	check("a power", 1.0000001, power(1.0000001, 1e9), 2.6881038582144647e43, 4)
	check("a power", -1.01, power(-1.01, 10951), -2.1055438658202488e+47, 8)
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
