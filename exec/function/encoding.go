package function

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

var encodingFunctions = []*Function{
	{
		Name: "ascii", Usage: "text",
		Doc:     "The first byte, or 0 for empty text.",
		Example: Example{"ascii('A')", "65"},
		takes:   []parameter{bytesParam},
		plan:    always(vector.IntType, total, totalUnary(func(s string) int64 { return bigEndian(s[:min(len(s), 1)]) })),
	},
	{
		Name: "ord", Usage: "text",
		Doc:     "The bytes of the first character in UTF-8, as one number, or 0 for empty text.",
		Example: Example{"ord('é')", "50089"},
		takes:   []parameter{textParam},
		plan:    always(vector.BigIntType, total, totalUnary(func(s string) int64 { return bigEndian(s[:charOffset(s, 1)]) })),
	},
	{
		Name: "unicode", Usage: "text",
		Doc:     "The code point of the first character, or -1 for empty text.",
		Example: Example{"unicode('é')", "233"},
		takes:   []parameter{textParam},
		plan: always(vector.IntType, total, totalUnary(func(s string) int64 {
			for _, r := range s {
				return int64(r)
			}
			return -1
		})),
	},
	{
		Name: "chr", Usage: "code",
		Doc:     "The character with a code point.",
		Example: Example{"chr(233)", "é"},
		takes:   []parameter{integerParam},
		plan: always(vector.TextType, fallible, writerKernel(func(dst []byte, code int64) ([]byte, error) {
			if int64(rune(code)) != code || !utf8.ValidRune(rune(code)) {
				return nil, badArgument("%d is not a Unicode code point", code)
			}
			return utf8.AppendRune(dst, rune(code)), nil
		})),
	},
	{
		Name: "char", Usage: "code, ...",
		Doc:     "The text whose UTF-8 is the bytes of the codes, skipping NULLs. It undoes `ord`.",
		Example: Example{"char(72, 105)", "Hi"},
		takes:   []parameter{integerParam}, variadic: true,
		plan: always(vector.TextType, Deterministic|NeverNull, charsOfCodes),
	},
	{
		Name: "hex", Aliases: []string{"to_hex"}, Usage: "x",
		Doc:     "The bytes of text, or the 64 bits of an integer, in hexadecimal.",
		Example: Example{"hex(255)", "FF"},
		takes:   []parameter{bytesOrBitsParam},
		plan: func(args []Arg) (*Overload, error) {
			if args[0].Type.IsInteger() {
				return planDigits(16)(args)
			}
			return overloadOf(vector.TextType, fallible, writerKernel(func(dst []byte, s string) ([]byte, error) {
				const digits = "0123456789ABCDEF"
				for i := range len(s) {
					dst = append(dst, digits[s[i]>>4], digits[s[i]&15])
				}
				return dst, nil
			})), nil
		},
	},
	{
		Name: "unhex", Aliases: []string{"from_hex"}, Usage: "text",
		Doc:     "The BLOB that hexadecimal digits spell.",
		Example: Example{"unhex('4869')", "Hi"},
		takes:   []parameter{textParam},
		plan: planDecode(vector.BinaryType, "hexadecimal", func(dst []byte, s string) ([]byte, error) {
			return hex.AppendDecode(dst, []byte("0"[:len(s)%2]+s))
		}),
	},
	{
		Name: "bin", Usage: "x",
		Doc:     "The 64 bits of an integer in binary, without leading zeros.",
		Example: Example{"bin(12)", "1100"},
		takes:   []parameter{bitsParam},
		plan:    planDigits(2),
	},
	{
		Name: "oct", Usage: "x",
		Doc:     "Like `bin`, in octal.",
		Example: Example{"oct(12)", "14"},
		takes:   []parameter{bitsParam},
		plan:    planDigits(8),
	},
	{
		Name: "conv", Usage: "digits, from, to",
		Doc:     "A 64-bit number, from one base to another. The result is unsigned unless to is negative, and NULL for a base outside 2 to 36.",
		Example: Example{"conv('ff', 16, 2)", "11111111"},
		takes:   []parameter{textParam, integerParam, integerParam},
		plan:    always(vector.TextType, partial, rowWriterKernel(convertBase)),
	},
	{
		Name: "base64", Usage: "bytes",
		Doc:     "The bytes in base64.",
		Example: Example{"base64('Hi')", "SGk="},
		takes:   []parameter{bytesParam},
		plan: always(vector.TextType, fallible, writerKernel(func(dst []byte, s string) ([]byte, error) {
			return base64.StdEncoding.AppendEncode(dst, bytesOf(s)), nil
		})),
	},
	{
		Name: "to_base64", Usage: "bytes",
		Doc:     "Like `base64`, in lines of 76 characters, as in MySQL.",
		Example: Example{"to_base64('Hi')", "SGk="},
		takes:   []parameter{bytesParam},
		plan: always(vector.TextType, fallible, writerKernel(func(dst []byte, s string) ([]byte, error) {
			const perLine = 76 / 4 * 3
			for ; len(s) > perLine; s = s[perLine:] {
				dst = append(base64.StdEncoding.AppendEncode(dst, bytesOf(s[:perLine])), '\n')
			}
			return base64.StdEncoding.AppendEncode(dst, bytesOf(s)), nil
		})),
	},
	{
		Name: "from_base64", Aliases: []string{"unbase64"}, Usage: "text",
		Doc:     "The BLOB that base64 spells.",
		Example: Example{"from_base64('SGk=')", "Hi"},
		takes:   []parameter{textParam},
		plan: planDecode(vector.BinaryType, "base64", func(dst []byte, s string) ([]byte, error) {
			return base64.StdEncoding.AppendDecode(dst, bytesOf(strings.ReplaceAll(s, " ", "")))
		}),
	},
	{
		Name: "url_encode", Usage: "text",
		Doc:     "The text with `%` escapes for all but letters, digits and `-_.~`.",
		Example: Example{"url_encode('a b&c')", "a%20b%26c"},
		takes:   []parameter{textParam},
		plan: always(vector.TextType, fallible, writerKernel(func(dst []byte, s string) ([]byte, error) {
			return append(dst, strings.ReplaceAll(url.QueryEscape(s), "+", "%20")...), nil
		})),
	},
	{
		Name: "url_decode", Usage: "text",
		Doc:     "Undoes `url_encode`. A plus sign stays, as in DuckDB.",
		Example: Example{"url_decode('a%20b%26c')", "a b&c"},
		takes:   []parameter{textParam},
		plan: planDecode(vector.TextType, "URL-encoded UTF-8", func(dst []byte, s string) ([]byte, error) {
			text, err := url.PathUnescape(s)
			if !utf8.ValidString(text) {
				return nil, errSyntax
			}
			return append(dst, text...), err
		}),
	},
	{
		Name: "encode", Usage: "text",
		Doc:     "The BLOB of the text's UTF-8.",
		Example: Example{"length(encode('é'))", "2"},
		takes:   []parameter{castTo("text", vector.BinaryType)},
		plan:    always(vector.BinaryType, total, identity),
	},
}

// bytesOrBitsParam takes text, a BLOB or an integer, and rounds other numbers.
var bytesOrBitsParam = parameter{"text or an integer", func(a Arg) (vector.Type, bool) {
	if a.Type.IsNumeric() || a.Type.Kind == vector.Bool {
		return bitsParam.accept(a)
	}
	return bytesParam.accept(a)
}}

// bytesOf returns the bytes of s, which must not be changed.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func bigEndian(s string) (x int64) {
	for i := range len(s) {
		x = x<<8 | int64(s[i])
	}
	return x
}

func charsOfCodes(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	return eachText(out, nil, n, func(dst []byte, i int) ([]byte, error) {
		start := len(dst)
		for _, arg := range args {
			code := uint32(ints(arg)[i])
			for shift := 24; shift >= 0 && isValid(arg.Valid, i); shift -= 8 {
				if code>>shift != 0 || shift == 0 {
					dst = append(dst, byte(code>>shift))
				}
			}
		}
		if !utf8.Valid(dst[start:]) {
			return nil, badArgument("char gives %s, which is not UTF-8: use chr for a code point", quoted(string(dst[start:])))
		}
		return dst, nil
	})
}

// planDecode plans a function that reads text in the named notation.
func planDecode(result vector.Type, notation string, decode func(dst []byte, s string) ([]byte, error)) planner {
	return always(result, fallible, writerKernel(func(dst []byte, s string) ([]byte, error) {
		dst, err := decode(dst, s)
		if err != nil {
			return nil, notIn(notation, s)
		}
		return dst, nil
	}))
}

func notIn(notation, text string) error {
	return sqlerr.New(sqlerr.BadValue, "%s is not %s", quoted(text), notation)
}

func planDigits(base int) planner {
	return always(vector.TextType, total, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		return eachText(out, args, n, func(dst []byte, i int) ([]byte, error) { return appendDigits(dst, wideAt(args[0], i).Lo, base), nil })
	})
}

func appendDigits(dst []byte, x uint64, base int) []byte {
	var space [64]byte
	for _, digit := range strconv.AppendUint(space[:0], x, base) {
		dst = append(dst, digit-byte(boolInt(digit >= 'a'))*('a'-'A'))
	}
	return dst
}

func convertBase(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	text, from, to := texts(args[0])[i], ints(args[1])[i], ints(args[2])[i]
	fromBase, toBase := max(from, -from), max(to, -to)
	if min(fromBase, toBase) < 2 || max(fromBase, toBase) > 36 || text == "" {
		return nil, errNull
	}
	negative, digits := cutSign(strings.TrimSpace(text))
	x, err := strconv.ParseUint(digits, int(fromBase), 64)
	if err != nil || from < 0 && x > 1<<63-1+uint64(boolInt(negative)) {
		return nil, notIn("a 64-bit number in base "+strconv.FormatInt(fromBase, 10), text)
	}
	if negative {
		x = -x
	}
	if to < 0 && int64(x) < 0 {
		dst, x = append(dst, '-'), -x
	}
	return appendDigits(dst, x, int(toBase)), nil
}
