package vector

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// Int128 is a two's complement integer, laid out as Arrow's decimal128.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Wide extends v to 128 bits.
func Wide(v int64) Int128 { return Int128{Lo: uint64(v), Hi: v >> 63} }

var powersOfTen = func() (powers [MaxPrecision + 1]Int128) {
	powers[0] = Wide(1)
	for i := 1; i < len(powers); i++ {
		powers[i], _ = powers[i-1].MulChecked(Wide(10))
	}
	return powers
}()

// Pow10 returns 10^n, for n up to MaxPrecision.
func Pow10(n int) Int128 { return powersOfTen[n] }

// FitsInt64 reports whether Int64 is exact.
func (a Int128) FitsInt64() bool { return a.Hi == int64(a.Lo)>>63 }

// Int64 returns the low 64 bits.
func (a Int128) Int64() int64 { return int64(a.Lo) }

// Clamp returns the int64 nearest to a.
func (a Int128) Clamp() int64 {
	switch {
	case a.FitsInt64():
		return a.Int64()
	case a.Hi < 0:
		return math.MinInt64
	}
	return math.MaxInt64
}

// Add returns a+b, which the caller knows to fit.
func (a Int128) Add(b Int128) Int128 {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	return Int128{Lo: lo, Hi: a.Hi + b.Hi + int64(carry)}
}

// Sub returns a-b, which the caller knows to fit.
func (a Int128) Sub(b Int128) Int128 {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	return Int128{Lo: lo, Hi: a.Hi - b.Hi - int64(borrow)}
}

// Mul returns a*b, which the caller knows to fit.
func (a Int128) Mul(b Int128) Int128 {
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	return Int128{Lo: lo, Hi: int64(hi) + a.Hi*int64(b.Lo) + b.Hi*int64(a.Lo)}
}

// Neg returns -a.
func (a Int128) Neg() Int128 { return Int128{}.Sub(a) }

// Abs returns the magnitude of a.
func (a Int128) Abs() Int128 {
	if a.Hi < 0 {
		return a.Neg()
	}
	return a
}

// AddChecked returns a+b, and whether it fits.
func (a Int128) AddChecked(b Int128) (Int128, bool) {
	sum := a.Add(b)
	return sum, (a.Hi^sum.Hi)&(b.Hi^sum.Hi) >= 0
}

// SubChecked returns a-b, and whether it fits.
func (a Int128) SubChecked(b Int128) (Int128, bool) {
	diff := a.Sub(b)
	return diff, (a.Hi^b.Hi)&(a.Hi^diff.Hi) >= 0
}

// MulChecked returns a*b, and whether its magnitude is below 2^127.
func (a Int128) MulChecked(b Int128) (Int128, bool) {
	x, y := a.Abs(), b.Abs()
	if y.Hi != 0 {
		x, y = y, x
	}
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	spill, cross := bits.Mul64(uint64(x.Hi), y.Lo)
	hi, carry := bits.Add64(hi, cross, 0)
	product := Int128{Lo: lo, Hi: int64(hi)}
	fits := y.Hi == 0 && spill == 0 && carry == 0 && product.Hi >= 0
	if a.Hi^b.Hi < 0 {
		product = product.Neg()
	}
	return product, fits
}

// QuoRem divides toward zero, as Go's / and % do. b is not zero.
func (a Int128) QuoRem(b Int128) (quo, rem Int128) {
	x, y := a.Abs(), b.Abs()
	if y.Hi != 0 {
		q, r := new(big.Int).QuoRem(a.Big(), b.Big(), new(big.Int))
		return fromBig(q), fromBig(r)
	}
	quo.Hi = int64(uint64(x.Hi) / y.Lo)
	quo.Lo, rem.Lo = bits.Div64(uint64(x.Hi)%y.Lo, x.Lo, y.Lo)
	if a.Hi^b.Hi < 0 {
		quo = quo.Neg()
	}
	if a.Hi < 0 {
		rem = rem.Neg()
	}
	return quo, rem
}

// Compare returns -1, 0 or 1 as a is below, equal to or above b.
func (a Int128) Compare(b Int128) int {
	if a.Hi != b.Hi {
		return cmp.Compare(a.Hi, b.Hi)
	}
	return cmp.Compare(a.Lo, b.Lo)
}

// Less reports whether a is below b, without a branch.
func (a Int128) Less(b Int128) bool {
	_, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	_, borrow = bits.Sub64(uint64(a.Hi)^1<<63, uint64(b.Hi)^1<<63, borrow)
	return borrow != 0
}

// Float64 returns the nearest float64, to within a unit in the last place.
func (a Int128) Float64() float64 {
	if a.FitsInt64() {
		return float64(a.Int64())
	}
	x := a.Abs()
	return math.Copysign(float64(uint64(x.Hi))*(1<<64)+float64(x.Lo), float64(a.Hi))
}

// Big returns a as a big.Int.
func (a Int128) Big() *big.Int {
	n := big.NewInt(a.Hi)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(a.Lo))
}

func fromBig(n *big.Int) Int128 {
	low := new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64))
	return Int128{Lo: low.Uint64(), Hi: new(big.Int).Rsh(n, 64).Int64()}
}

// AppendDecimal appends a/10^scale with exactly scale fractional digits.
func (a Int128) AppendDecimal(dst []byte, scale int) []byte {
	if a.Hi < 0 {
		dst = append(dst, '-')
	}
	var space [40]byte
	var digits []byte
	if x := a.Abs(); x.Hi == 0 {
		digits = strconv.AppendUint(space[:0], x.Lo, 10)
	} else {
		const unit = 1e19
		high, low := bits.Div64(uint64(x.Hi), x.Lo, unit) // a magnitude is at most 2^127, so the quotient fits
		digits = strconv.AppendUint(space[:0], high, 10)
		digits = append(digits, "0000000000000000000"...)
		for at := len(digits) - 1; low > 0; at, low = at-1, low/10 {
			digits[at] += byte(low % 10)
		}
	}
	whole := max(len(digits)-scale, 0)
	if whole == 0 {
		dst = append(dst, '0')
	}
	dst = append(dst, digits[:whole]...)
	if scale > 0 {
		dst = append(dst, '.')
		for range scale - len(digits) {
			dst = append(dst, '0')
		}
	}
	return append(dst, digits[whole:]...)
}

func (a Int128) String() string { return string(a.AppendDecimal(nil, 0)) }
