package function

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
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
		plan:    always(vector.TextType, total, letterCase{'a', unicode.ToUpper}.kernel),
	},
	{
		Name: "lower", Aliases: []string{"lcase"}, Usage: "text",
		Doc:     "The text in lower case.",
		Example: Example{"lower('ÉCOLE')", "école"},
		takes:   []parameter{textParam},
		plan:    always(vector.TextType, total, letterCase{'A', unicode.ToLower}.kernel),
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

// joinColumns sets out.Bytes to the arguments of each row in turn, and returns the rows. It returns nil if they are too long.
func joinColumns(out *vector.Buffer, args []*vector.Vector, n int) []string {
	const mostBytes = 16 << 20
	sizes, starts, total := out.Ints(n), [vector.BatchSize]int32{}, 0
	clear(sizes)
	for _, arg := range args {
		for i, s := range texts(arg)[:len(sizes)] {
			sizes[i] += int64(len(s))
		}
	}
	for i, size := range sizes {
		starts[i] = int32(total)
		total += int(size)
	}
	if total > mostBytes || out.Charge(total) != nil {
		return nil
	}
	out.Bytes = slices.Grow(out.Bytes[:0], total)[:total]
	results, all := out.Strings(n), vector.View(out.Bytes)
	for _, arg := range args {
		kernel.Place(out.Bytes, starts[:], texts(arg)[:n])
	}
	for i, size := range sizes {
		results[i], all = all[:size], all[size:]
	}
	return results
}

func concat(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	if results := joinColumns(out, args, n); results != nil {
		return emit(out, vector.OfStrings(results), allValid(out, args, n)), nil
	}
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

func (c letterCase) kernel(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	results := joinColumns(out, args, n)
	if results == nil {
		values := texts(args[0])
		return eachText(out, args, n, func(dst []byte, i int) ([]byte, error) { return append(dst, strings.Map(c.convert, values[i])...), nil })
	}
	if text := out.Bytes; !kernel.SwapCase(text, c.first) {
		for i, s := range results {
			if own := text[:len(s)]; !c.convertOthers(own) {
				results[i] = strings.Map(c.convert, s)
			}
			text = text[len(s):]
		}
	}
	return emit(out, vector.OfStrings(results), args[0].Valid), nil
}

// convertOthers changes the letters beyond ASCII in place, and gives up at one whose size would change.
func (c letterCase) convertOthers(text []byte) bool {
	for text = text[asciiPrefix(vector.View(text)):]; len(text) > 0; text = text[asciiPrefix(vector.View(text)):] {
		r, size := utf8.DecodeRune(text)
		if r = c.convert(r); utf8.RuneLen(r) != size {
			return false
		}
		text = text[utf8.EncodeRune(text, r):]
	}
	return true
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
