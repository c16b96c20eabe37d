package function

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

var textFunctions = []*Function{
	{
		Name: "concat", Usage: "text, ...",
		Doc:     "The operator `||`. Joins its arguments, and gives NULL if any is NULL.",
		Example: Example{"concat('Q', 6)", "Q6"},
		takes:   []parameter{bytesParam}, variadic: true,
		plan: planJoin(fallible, concat),
	},
	{
		Name: "concat_ws", Usage: "separator, text, ...",
		Doc:     "Joins the arguments that are not NULL, with separator between them.",
		Example: Example{"concat_ws('-', 'a', NULL, 'b')", "a-b"},
		takes:   []parameter{bytesParam, bytesParam}, variadic: true,
		plan: planJoin(Deterministic|NeverNull, concatWithSeparator),
	},
	{
		Name: "upper", Aliases: []string{"ucase"}, Usage: "text",
		Doc:     "The text in upper case.",
		Example: Example{"upper('Zürich')", "ZÜRICH"},
		takes:   []parameter{textParam},
		plan:    planRewrite(letterCase{'a', unicode.ToUpper}.append),
	},
	{
		Name: "lower", Aliases: []string{"lcase"}, Usage: "text",
		Doc:     "The text in lower case.",
		Example: Example{"lower('ÉCOLE')", "école"},
		takes:   []parameter{textParam},
		plan:    planRewrite(letterCase{'A', unicode.ToLower}.append),
	},
	{
		Name: "reverse", Usage: "text",
		Doc:     "The characters in reverse order.",
		Example: Example{"reverse('año')", "oña"},
		takes:   []parameter{textParam},
		plan:    planRewrite(appendReversed),
	},
	{
		Name: "replace", Usage: "text, old, new",
		Doc:     "Replaces every old in text with new.",
		Example: Example{"replace('a-b-c', '-', '+')", "a+b+c"},
		takes:   []parameter{textParam, textParam, textParam},
		plan:    always(vector.TextType, fallible, replace),
	},
	{
		Name: "repeat", Usage: "text, count",
		Doc:     "The text count times over.",
		Example: Example{"repeat('ab', 3)", "ababab"},
		takes:   []parameter{textParam, integerParam},
		plan: always(vector.TextType, fallible, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			s, count := texts(args[0]), ints(args[1])
			return eachLongText(out, args, n, func(dst []byte, i int) ([]byte, error) { return appendRepeated(dst, s[i], count[i]) })
		}),
	},
	{
		Name: "lpad", Usage: "text, length[, padding]",
		Doc:     "The text cut to length characters, or filled out on the left with padding (a space by default). NULL if length is negative.",
		Example: Example{"lpad('7', 3, '0')", "007"},
		takes:   []parameter{textParam, integerParam, textParam}, optional: 1,
		plan: always(vector.TextType, partial, padder{left: true}.kernel),
	},
	{
		Name: "rpad", Usage: "text, length[, padding]",
		Doc:     "Like `lpad`, on the right.",
		Example: Example{"rpad('a', 4, 'xy')", "axyx"},
		takes:   []parameter{textParam, integerParam, textParam}, optional: 1,
		plan: always(vector.TextType, partial, padder{}.kernel),
	},
}

// planJoin plans a function whose result is a BLOB if any argument is.
func planJoin(traits Traits, k Kernel) planner {
	return func(args []Arg) (*Overload, error) {
		if slices.ContainsFunc(args, func(a Arg) bool { return a.Type.Kind == vector.Binary }) {
			return overloadOf(vector.BinaryType, traits, k), nil
		}
		return overloadOf(vector.TextType, traits, k), nil
	}
}

func concat(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	return eachLongText(out, args, n, func(dst []byte, i int) ([]byte, error) {
		for _, arg := range args {
			dst = append(dst, texts(arg)[i]...)
		}
		return dst, nil
	})
}

func concatWithSeparator(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	return eachLongText(out, args[:1], n, func(dst []byte, i int) ([]byte, error) {
		separator := ""
		for _, arg := range args[1:] {
			if isValid(arg.Valid, i) {
				dst = append(append(dst, separator...), texts(arg)[i]...)
				separator = texts(args[0])[i]
			}
		}
		return dst, nil
	})
}

func planRewrite(rewrite func(dst []byte, s string) []byte) planner {
	return always(vector.TextType, total, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		s := texts(args[0])
		return eachText(out, args, n, func(dst []byte, i int) ([]byte, error) { return rewrite(dst, s[i]), nil })
	})
}

// letterCase changes the 26 letters that begin at first, and other letters by convert.
type letterCase struct {
	first   byte
	convert func(rune) rune
}

func (c letterCase) append(dst []byte, s string) []byte {
	if !isASCII(s) {
		return append(dst, strings.Map(c.convert, s)...)
	}
	dst = append(dst, s...)
	added := dst[len(dst)-len(s):]
	// Adding sets the high bit of a byte that has reached the first letter, or passed the last.
	const ones = 0x0101010101010101
	reach, pass := uint64(0x80-c.first)*ones, uint64(0x80-c.first-26)*ones
	if len(s) >= 8 {
		for next := 0; next < len(s); next += 8 {
			at := min(next, len(s)-8) // the last word may overlap the one before
			word := binary.LittleEndian.Uint64([]byte(s[at : at+8]))
			binary.LittleEndian.PutUint64(added[at:], word^((word+reach)&^(word+pass)&(0x80*ones))>>2)
		}
		return dst
	}
	for i, b := range added {
		added[i] = b ^ byte(boolInt(b-c.first < 26))*('a'-'A')
	}
	return dst
}

func appendReversed(dst []byte, s string) []byte {
	if isASCII(s) {
		dst = append(dst, s...)
		slices.Reverse(dst[len(dst)-len(s):])
		return dst
	}
	for s != "" {
		_, size := utf8.DecodeLastRuneInString(s)
		dst, s = append(dst, s[len(s)-size:]...), s[:len(s)-size]
	}
	return dst
}

func replace(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	return eachLongText(out, args, n, func(dst []byte, i int) ([]byte, error) {
		s, old, replacement := texts(args[0])[i], texts(args[1])[i], texts(args[2])[i]
		if len(replacement) > len(old) && old != "" && len(s)*len(replacement) > maxValueText {
			if err := checkRoom(int64(strings.Count(s, old)), len(replacement)); err != nil {
				return nil, err
			}
		}
		for {
			before, after, found := strings.Cut(s, old)
			if !found || old == "" {
				return append(dst, s...), nil
			}
			dst, s = append(append(dst, before...), replacement...), after
		}
	})
}

func appendRepeated(dst []byte, s string, count int64) ([]byte, error) {
	if err := checkRoom(count, len(s)); err != nil || s == "" || count <= 0 {
		return dst, err
	}
	start, size := len(dst), int(count)*len(s)
	dst = slices.Grow(dst, size)[:start+size]
	for done := copy(dst[start:], s); done < size; {
		done += copy(dst[start+done:], dst[start:start+done])
	}
	return dst, nil
}

type padder struct{ left bool }

func (p padder) kernel(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	s, length := texts(args[0]), ints(args[1])
	return eachLongText(out, args, n, func(dst []byte, i int) ([]byte, error) {
		return p.append(dst, s[i], length[i], optionalAt(args, 2, i, " "))
	})
}

func (p padder) append(dst []byte, s string, length int64, padding string) ([]byte, error) {
	missing := length - charCount(s)
	switch {
	case length < 0:
		return nil, errNull
	case missing <= 0:
		return append(dst, s[:charOffset(s, length)]...), nil
	case padding == "":
		return nil, sqlerr.New(sqlerr.WrongArguments, "cannot pad %s with empty text", describe(vector.TextType, vector.Value{Text: s}))
	}
	before, after := s, ""
	if p.left {
		before, after = "", s
	}
	whole, part := floorDiv(missing, charCount(padding))
	dst, err := appendRepeated(append(dst, before...), padding, whole)
	return append(append(dst, padding[:charOffset(padding, part)]...), after...), err
}
