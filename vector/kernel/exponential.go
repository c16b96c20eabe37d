package kernel

import (
	"math"
	"math/big"
	"sync"
)

// These logarithms and powers look up the leading bits of their argument in a table, and
// sum a short series for the rest (Tang's method). That is faster than package math, and
// as close: within a unit of the last place, or a few for a large power.
const (
	tableBits = 7
	tableSize = 1 << tableBits

	// ln2High has few enough bits that its product with any exponent is exact.
	ln2High = 0x1.62e42fefp-1
	ln2Low  = math.Ln2 - ln2High

	// A logarithm's argument is brought to between this number, 0.6875, and twice it.
	leastReducedBits = 0x3fe6 << 48
	largestExponent  = 700 // of e, for which nothing overflows
	// Adding rounder to a number leaves the nearest integer in the low bits.
	rounder = 0x1.8p52
)

type exponentials struct {
	// For each range of a logarithm's arguments: about their inverse, and minus its logarithm in two parts.
	inverses, highs, lows [tableSize]float64
	// These are 2^(i/tableSize), and the share of it that rounding dropped.
	powers, tails [tableSize]float64
}

var exponentialTables = sync.OnceValue(func() *exponentials {
	var t exponentials
	root, power := precise(2), precise(1)
	for range tableBits {
		root.Sqrt(root)
	}
	for i := range uint64(tableSize) {
		from := math.Float64frombits(leastReducedBits + i<<(52-tableBits))
		to := math.Float64frombits(leastReducedBits + (i+1)<<(52-tableBits))
		inverse := math.Round(512/(from+to)) / 256
		if from == 1 || to == 1 { // so that nothing cancels near 1
			inverse = 1
		}
		log := preciseLog(inverse)
		high := math.Round(remainder(log, 0)*0x1p40) / 0x1p40
		t.inverses[i], t.highs[i], t.lows[i] = inverse, -high, -remainder(log, high)

		rounded := remainder(power, 0)
		t.powers[i], t.tails[i] = rounded, remainder(power, rounded)/rounded
		power.Mul(power, root)
	}
	return &t
})

func precise(x float64) *big.Float { return big.NewFloat(x).SetPrec(128) }

// remainder returns the float64 nearest to x - part.
func remainder(x *big.Float, part float64) float64 {
	rest, _ := precise(0).Sub(x, precise(part)).Float64()
	return rest
}

// preciseLog sums the series of 2 atanh((x-1)/(x+1)), for an x near 1 that has few bits.
func preciseLog(x float64) *big.Float {
	term, sum := precise(0).Quo(precise(x-1), precise(x+1)), precise(0)
	square := precise(0).Mul(term, term)
	for odd := 1.0; odd < 40; odd += 2 {
		sum.Add(sum, precise(0).Quo(term, precise(odd/2)))
		term.Mul(term, square)
	}
	return sum
}

// isOrdinary reports whether x is positive, finite and not subnormal.
func isOrdinary(x float64) bool { return x >= 0x1p-1022 && x <= math.MaxFloat64 }

// logParts returns two numbers whose sum is the logarithm of an ordinary x.
func (t *exponentials) logParts(x float64) (high, low float64) {
	offset := math.Float64bits(x) - leastReducedBits
	entry, exponent := offset>>(52-tableBits)%tableSize, float64(int64(offset)>>52)
	r := math.FMA(math.Float64frombits(math.Float64bits(x)-offset&(0xfff<<52)), t.inverses[entry], -1)
	coarse, fine := math.FMA(exponent, ln2High, t.highs[entry]), math.FMA(exponent, ln2Low, t.lows[entry])
	series := math.FMA(math.FMA(math.FMA(-1./8, r, 1./7), r, -1./6), r, 1./5)
	series = math.FMA(math.FMA(math.FMA(series, r, -1./4), r, 1./3), r, -1./2)
	high = coarse + r
	return high, coarse - high + r + math.FMA(r*r, series, fine)
}

// expOfParts returns e^(high+low), where high is within largestExponent and low is small.
func (t *exponentials) expOfParts(high, low float64) float64 {
	rounded := math.FMA(high, tableSize/math.Ln2, rounder)
	steps, bits := rounded-rounder, math.Float64bits(rounded)
	r := math.FMA(steps, -ln2Low/tableSize, math.FMA(steps, -ln2High/tableSize, high)) + low
	scale := math.Float64frombits(math.Float64bits(t.powers[bits%tableSize]) + bits>>tableBits<<52)
	series := math.FMA(math.FMA(math.FMA(1./120, r, 1./24), r, 1./6), r, 1./2)
	return math.FMA(scale, math.FMA(r*r, series, t.tails[bits%tableSize]+r), scale)
}

func (t *exponentials) power(x, y float64) float64 {
	high, low := t.logParts(x)
	log := high + low
	product := float64(y * log)
	return t.expOfParts(product, math.FMA(y, high-log+low, math.FMA(y, log, -product)))
}

// Log sets dst to the natural logarithms of x. Here and below, dst is none of the inputs.
func Log(dst, x []float64) {
	x, t := x[:len(dst)], exponentialTables()
	done := logTwin(dst, x, nil, &t.inverses[0])
	for i, value := range x {
		if !isOrdinary(value) {
			dst[i] = LogOf(value)
		} else if i >= done {
			high, low := t.logParts(value)
			dst[i] = high + low
		}
	}
}

// lift is a power of two that takes any subnormal number to an ordinary one.
const lift = 54

// LogOf is math.Log, but right for subnormal numbers, which that misreads on amd64.
func LogOf(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return math.Log(x*(1<<lift)) - lift*math.Ln2
	}
	return math.Log(x)
}

// Exp sets dst to e^x.
func Exp(dst, x []float64) {
	x, t := x[:len(dst)], exponentialTables()
	done := expTwin(dst, x, nil, &t.inverses[0])
	for i, value := range x {
		if inRange := math.Abs(value) <= largestExponent; !inRange {
			root := math.Exp(value / 2) // on amd64, math.Exp overflows early
			dst[i] = root * root
		} else if i >= done {
			dst[i] = t.expOfParts(value, 0)
		}
	}
}

// suitsTables reports whether the tables serve for x^y. A larger y would magnify
// the logarithm's error, and package math multiplies out whole ones.
func suitsTables(x, y float64) bool {
	return x > 1e-37 && x < 1e37 && y > -8 && y < 8 && y != float64(int64(y))
}

// Pow sets dst to x^y.
func Pow(dst, x, y []float64) {
	x, y, t, done := x[:len(dst)], y[:len(dst)], exponentialTables(), 0
	if len(y) > 0 && suitsTables(1, y[0]) {
		done = powTwin(dst, x, y, &t.inverses[0])
	}
	for i, value := range x {
		switch {
		case suitsTables(value, y[i]):
			if i >= done {
				dst[i] = t.power(value, y[i])
			}
		case y[i] == 2:
			dst[i] = value * value
		default:
			dst[i] = t.unusualPower(value, y[i])
		}
	}
}

// unusualPower leaves to package math what that does well. Its error grows with y, since it squares repeatedly.
func (t *exponentials) unusualPower(x, y float64) float64 {
	const manySquarings = 64 // beyond which only a power of two gives an exact result
	size, rough := math.Abs(x), math.Pow(x, y)
	switch fraction, _ := math.Frexp(size); {
	case !isOrdinary(size) && x > 0 && x < 1 && math.Abs(y) < 1:
		return t.unusualPower(x*(1<<lift), y) * t.power(1<<lift, -y)
	case (math.Abs(y) > manySquarings || y != math.Trunc(y)) && fraction != 0.5 && isOrdinary(size) && math.Abs(rough) > 1e-300 && math.Abs(rough) < 1e300:
		return math.Copysign(t.power(size, y), rough)
	}
	return rough
}
