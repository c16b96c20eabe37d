package function

import (
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/volleysql/volley/vector"
)

// The two ways in which a conversion fails. cast.fail turns them into messages.
var (
	errSyntax = errors.New("malformed")
	errRange  = errors.New("out of range")
)

// numeral is a number as it is written: whole.fraction times 10^exponent.
type numeral struct {
	negative        bool
	whole, fraction string
	exponent        int
}

func cutSign(text string) (negative bool, rest string) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

func cutDigits(text string) (digits, rest string) {
	end := 0
	for end < len(text) && text[end]-'0' <= 9 {
		end++
	}
	return text[:end], text[end:]
}

// plainDigits reads text that is only digits, and too short to overflow.
func plainDigits(text string) (x int64, ok bool) {
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		x = x*10 + int64(digit)
	}
	return x, text != "" && len(text) <= 18
}

func scanNumeral(text string) (n numeral, ok bool) {
	n.negative, text = cutSign(strings.TrimSpace(text))
	n.whole, text = cutDigits(text)
	if rest, found := strings.CutPrefix(text, "."); found {
		n.fraction, text = cutDigits(rest)
	}
	if text != "" && (text[0] == 'e' || text[0] == 'E') {
		// An exponent beyond 32 bits is clamped, which changes no outcome.
		exponent, err := strconv.ParseInt(text[1:], 10, 32)
		if errors.Is(err, strconv.ErrSyntax) {
			return n, false
		}
		n.exponent, text = int(exponent), ""
	}
	return n, text == "" && len(n.whole)+len(n.fraction) > 0
}

// leftover is what cutting digits off a number dropped, as a share of the last digit kept.
type leftover uint8

const (
	nothing leftover = iota
	belowHalf
	halfOrMore
)

// magnitude returns the whole count of 10^-scale in n, without its sign, if that
// has no more than MaxPrecision digits.
func (n *numeral) magnitude(scale int) (count vector.Int128, left leftover, ok bool) {
	keep := len(n.whole) + n.exponent + scale // digits still to take
	for _, digits := range [...]string{n.whole, n.fraction} {
		for i := range len(digits) {
			digit := digits[i] - '0'
			switch {
			case keep > 0:
				if count, ok = appendDigit(count, digit); !ok {
					return count, left, false
				}
			case keep == 0 && digit >= 5:
				return count, halfOrMore, true
			case digit != 0:
				return count, belowHalf, true
			}
			keep--
		}
	}
	for ok = true; ok && keep > 0 && count != (vector.Int128{}); keep-- {
		count, ok = appendDigit(count, 0)
	}
	return count, nothing, ok
}

func appendDigit(x vector.Int128, digit byte) (vector.Int128, bool) {
	if x.Hi == 0 && x.Lo < math.MaxUint64/10 {
		return vector.Int128{Lo: x.Lo*10 + uint64(digit)}, true
	}
	if x.Compare(vector.Pow10(vector.MaxPrecision-1)) >= 0 {
		return x, false
	}
	x, _ = x.MulChecked(vector.Wide(10))
	return x.Add(vector.Wide(int64(digit))), true
}

func withSign(magnitude vector.Int128, negative bool) vector.Int128 {
	if negative {
		return magnitude.Neg()
	}
	return magnitude
}

// parseExact reads text as a count of 10^-scale, rounding half away from zero.
func parseExact(text string, scale int, limits interval) (vector.Int128, error) {
	n, ok := scanNumeral(text)
	if !ok {
		return vector.Int128{}, errSyntax
	}
	count, left, ok := n.magnitude(scale)
	if left == halfOrMore {
		count = count.Add(one)
	}
	if count = withSign(count, n.negative); !ok || !limits.has(count) {
		return count, errRange
	}
	return count, nil
}

func floatWidth(t vector.Type) int {
	if t.Kind == vector.Float {
		return 32
	}
	return 64
}

// plainFloat reads digits with at most a point, if they are so few that one division rounds them rightly.
func plainFloat(text string) (float64, bool) {
	var x int64
	point := -1
	for i := range len(text) {
		if digit := text[i] - '0'; digit <= 9 {
			x = x*10 + int64(digit)
		} else if text[i] != '.' || point >= 0 {
			return 0, false
		} else {
			point = i
		}
	}
	if point < 0 {
		return float64(x), text != "" && len(text) <= 18
	}
	return float64(x) / math.Pow10(len(text)-1-point), len(text) > 1 && len(text) <= 16
}

func parseFloat(text string, width int) (float64, error) {
	if f, ok := plainFloat(text); ok && width == 64 {
		return f, nil
	}
	f, err := strconv.ParseFloat(strings.TrimSpace(text), width)
	switch {
	case errors.Is(err, strconv.ErrSyntax) || strings.ContainsAny(text, "xX_"): // Go's own spellings
		return 0, errSyntax
	case err != nil:
		return 0, errRange
	}
	return f, nil
}

func parseBool(text string) (int64, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "t", "yes", "y", "1":
		return 1, nil
	case "false", "f", "no", "n", "0":
		return 0, nil
	}
	return 0, errSyntax
}

const (
	maxExactInteger = 1 << 53 // a float64 holds every integer up to it
	maxExactPower   = 22      // and every power of ten up to 10^22
)

// clearOf reports whether x, a product or quotient of two floats, lies so far from
// edge that the exact result for the digits of its operands lies on the same side.
func clearOf(x, edge float64) bool { return math.Abs(x-edge) > math.Abs(x)*0x1p-50 }

// floatToExact returns f as a count of 10^-scale. It rounds the digits that f
// prints as, so 1.005 goes up although the nearest float64 is a little less.
func floatToExact(f float64, width, scale int, limits interval) (vector.Int128, error) {
	var count vector.Int128
	x := f * math.Pow10(scale)
	switch {
	case scale == 0 && math.Abs(f) < 1<<63:
		count = vector.Wide(int64(math.Round(f)))
	case scale == 0 && f == -1<<63:
		count = vector.Wide(math.MinInt64)
	case width == 64 && math.Abs(x) < maxExactInteger && clearOf(x, math.Floor(x)+0.5):
		count = vector.Wide(int64(math.Round(x)))
	default:
		var space [32]byte
		return parseExact(vector.View(strconv.AppendFloat(space[:0], f, 'e', -1, width)), scale, limits)
	}
	if !limits.has(count) {
		return count, errRange
	}
	return count, nil
}

// exactToFloat returns the float64 nearest to x/10^scale.
func exactToFloat(x vector.Int128, scale int) float64 {
	magnitude, divisor := x.Abs(), vector.Pow10(scale)
	if magnitude.Hi == 0 && magnitude.Lo <= maxExactInteger && scale <= maxExactPower {
		return float64(x.Int64()) / math.Pow10(scale)
	}
	if divisor.Hi != 0 {
		f, _ := strconv.ParseFloat(string(x.AppendDecimal(nil, scale)), 64)
		return f
	}
	// Move the leading bits of both to the top, so that one division gives 63 or 64
	// bits. Setting the last of them when something is left over makes the
	// conversion round as the endless quotient would.
	hi, lo, shift := uint64(magnitude.Hi), magnitude.Lo, 0
	if hi == 0 {
		hi, lo, shift = lo>>1, lo<<63, 63
	}
	lift, divisorLift := bits.LeadingZeros64(hi)-1, bits.LeadingZeros64(divisor.Lo)
	quo, rem := bits.Div64(hi<<lift|lo>>(64-lift), lo<<lift, divisor.Lo<<divisorLift)
	if rem != 0 {
		quo |= 1
	}
	return math.Copysign(math.Ldexp(float64(quo), divisorLift-lift-shift), float64(x.Hi))
}
