package function

import (
	"math"
	"math/big"
	"sync"
)

// These logarithms and powers look up the leading bits of their argument in a table, and
// sum a short series for the rest (Tang's method). That is faster than package math, and
// as close: within a unit of the last place.
const (
	tableBits = 7
	tableSize = 1 << tableBits

	// ln2High has few enough bits that its product with any exponent is exact.
	ln2High = 0x1.62e42fefp-1
	ln2Low  = math.Ln2 - ln2High

	// A logarithm's argument is brought to between this number, 0.6875, and twice it.
	leastReducedBits = 0x3fe6 << 48
	largestExponent  = 700 // of e, for which nothing overflows
)

// logEntry has about the inverse of a range of arguments, and minus its logarithm in two parts.
type logEntry struct{ inverse, high, low float64 }

// expEntry has 2^(i/tableSize), and the share of it that rounding dropped.
type expEntry struct{ power, tail float64 }

type exponentials struct {
	logs [tableSize]logEntry
	exps [tableSize]expEntry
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
		t.logs[i] = logEntry{inverse, -high, -remainder(log, high)}

		rounded := remainder(power, 0)
		t.exps[i] = expEntry{rounded, remainder(power, rounded) / rounded}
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
	entry, exponent := &t.logs[offset>>(52-tableBits)%tableSize], float64(int64(offset)>>52)
	r := math.FMA(math.Float64frombits(math.Float64bits(x)-offset&(0xfff<<52)), entry.inverse, -1)
	coarse, square := exponent*ln2High+entry.high, r*r
	series := square * (-1./2 + r*(1./3) + square*(-1./4+r*(1./5)+square*(-1./6+r*(1./7)+square*(-1./8))))
	high = coarse + r
	return high, coarse - high + r + (exponent*ln2Low + entry.low + series)
}

func (t *exponentials) log(x float64) float64 {
	if !isOrdinary(x) {
		return math.Log(x)
	}
	high, low := t.logParts(x)
	return high + low
}

// expOfParts returns e^(high+low), where high is within largestExponent and low is small.
func (t *exponentials) expOfParts(high, low float64) float64 {
	steps := math.RoundToEven(high * (tableSize / math.Ln2))
	r := high - steps*(ln2High/tableSize) - steps*(ln2Low/tableSize) + low
	entry, square := &t.exps[int64(steps)&(tableSize-1)], r*r
	scale := math.Float64frombits(math.Float64bits(entry.power) + uint64(int64(steps)>>tableBits)<<52)
	return scale + scale*(entry.tail+r+square*(1./2+r*(1./6)+square*(1./24+r*(1./120))))
}

func (t *exponentials) exp(x float64) float64 {
	if math.Abs(x) <= largestExponent {
		return t.expOfParts(x, 0)
	}
	return math.Exp(x)
}

func (t *exponentials) power(x, y float64) float64 {
	// A larger y would magnify the logarithm's error. Package math multiplies out whole ones.
	const largestY = 8
	if y == 2 {
		return x * x
	}
	if isOrdinary(x) && math.Abs(y) < largestY && y != math.Trunc(y) {
		high, low := t.logParts(x)
		log := high + low
		if product := float64(y * log); math.Abs(product) <= largestExponent {
			return t.expOfParts(product, math.FMA(y, log, -product)+y*(high-log+low))
		}
	}
	return math.Pow(x, y)
}
