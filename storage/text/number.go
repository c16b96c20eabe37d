package text

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// exactDigits is how many digits any decimal keeps through a float64.
const exactDigits = 15

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// readNumbers reads the cells that are plain numbers, all at once. data has its padding after it.
func readNumbers(into *kernel.Numbers, data []byte, cells []span, point byte) {
	into.Read(data[:len(data)+padding], asWords(cells), point)
}

// number is a number as it was written: digits times ten to the exponent.
type number struct {
	digits   [vector.MaxPrecision]byte // with no zero at either end
	count    int
	exponent int
	// written is the number of digits after the point, with the zeros that end them.
	written int
	// fraction is set if it has a point or an exponent, and code if it starts as codes
	// do: with a needless zero, or like a telephone number. long is set if digits were left out.
	negative, fraction, code, long bool
}

// parseNumber reads a number whose decimal separator is point.
func parseNumber(text []byte, point byte) (n number, ok bool) {
	plus := hasPrefix(text, "+")
	if n.negative = hasPrefix(text, "-"); n.negative || plus {
		text = text[1:]
	}
	whole, rest := leadingDigits(text)
	n.code = len(whole) > 1 && whole[0] == '0' || plus && len(whole) >= 8 && len(rest) == 0
	n.push(whole)
	for size := groupMark(rest, point); size > 0; size = groupMark(rest, point) {
		var three []byte
		if three, rest = leadingDigits(rest[size:]); len(three) != 3 || len(whole) == 0 || len(whole) > 3 || whole[0] == '0' {
			return n, false
		}
		n.push(three)
	}
	if len(rest) > 0 && rest[0] == point {
		var part []byte
		part, rest = leadingDigits(rest[1:])
		n.push(part)
		n.fraction, n.written, n.exponent = true, len(part), n.exponent-len(part)
	}
	if len(whole)+n.written == 0 {
		return n, false
	}
	if len(rest) > 1 && rest[0]|0x20 == 'e' {
		exponent, err := strconv.ParseInt(string(rest[1:]), 10, 16)
		if err != nil {
			return n, false
		}
		n.fraction, n.written, n.exponent, rest = true, n.written-int(exponent), n.exponent+int(exponent), nil
	}
	if n.count == 0 {
		n.exponent = 0
	}
	return n, len(rest) == 0
}

// groupMark returns the length of the thousands separator that text starts with:
// the one of '.' and ',' that is not point, or a no-break space.
func groupMark(text []byte, point byte) int {
	r, size := utf8.DecodeRune(text)
	if r == rune('.'+','-point) || r == '\u00a0' || r == '\u202f' {
		return size
	}
	return 0
}

func leadingDigits(text []byte) (digits, rest []byte) {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

// push appends digits. Zeros wait in the exponent until some other digit follows them.
func (n *number) push(digits []byte) {
	for _, c := range digits {
		switch {
		case c == '0' && n.count == 0:
		case c == '0' || n.long:
			n.exponent++
		case n.count+n.exponent >= len(n.digits):
			n.long = true
			n.exponent++
		default:
			for ; n.exponent > 0; n.exponent, n.count = n.exponent-1, n.count+1 {
				n.digits[n.count] = '0'
			}
			n.digits[n.count] = c
			n.count++
		}
	}
}

// float returns the nearest float64, which is infinite if n is too large.
func (n *number) float() float64 {
	var room [64]byte
	text := append(append(append(room[:0], '0'), n.digits[:n.count]...), 'e')
	f, _ := strconv.ParseFloat(vector.View(strconv.AppendInt(text, int64(n.exponent), 10)), 64)
	if n.negative {
		return -f
	}
	return f
}

// survivesFloat reports whether the nearest float64 prints with n's digits.
func (n *number) survivesFloat() bool {
	if n.count <= exactDigits && n.exponent > -290 && n.exponent < 290 {
		return true
	}
	var room [32]byte
	digits, _, finite := bytes.Cut(strconv.AppendFloat(room[:0], math.Abs(n.float()), 'e', -1, 64), []byte("e"))
	return finite && digits[0] == n.digits[0] && bytes.Equal(digits[min(2, len(digits)):], n.digits[1:n.count])
}

// scaled returns n in units of 10^-scale, if it is a whole number of them with at most 38 digits.
func (n *number) scaled(scale int) (value vector.Int128, ok bool) {
	shift := n.exponent + scale
	if n.long || shift < 0 || n.count+shift > vector.MaxPrecision {
		return value, false
	}
	for _, c := range n.digits[:n.count] {
		value, _ = value.MulChecked(vector.Wide(10))
		value = value.Add(vector.Wide(int64(c - '0')))
	}
	if value, _ = value.MulChecked(vector.Pow10(shift)); n.negative {
		value = value.Neg()
	}
	return value, true
}

func parseNonFinite(text []byte) (float64, bool) {
	switch string(text) {
	case "NaN", "nan", "-nan":
		return math.NaN(), true
	case "Infinity", "+Infinity", "Inf", "+Inf", "inf", "+inf":
		return math.Inf(1), true
	case "-Infinity", "-Inf", "-inf":
		return math.Inf(-1), true
	}
	return 0, false
}

func parseBool(text []byte) (value, ok bool) {
	switch string(text) {
	case "true", "True", "TRUE":
		return true, true
	case "false", "False", "FALSE":
		return false, true
	}
	return false, false
}

// isMissing reports whether trimmed text stands for NULL in a column that is not text.
func isMissing(text []byte) bool {
	switch string(text) {
	case "", "NA", "na", "N/A", "n/a", "N/a", "#N/A", "#n/a", "#NA", "<NA>", "n.a.", "N.A.", "NaT",
		"NULL", "null", "Null", "None", `\N`, "-", "--":
		return true
	}
	return false
}
