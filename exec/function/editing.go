package function

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/volleysql/volley/vector"
)

var editingFunctions = []*Function{
	{
		Name: "space", Usage: "count",
		Doc:     "That many spaces.",
		Example: Example{"concat('a', space(1), 'b')", "a b"},
		takes:   []parameter{integerParam},
		plan:    always(vector.TextType, fallible, writerKernel(func(dst []byte, count int64) ([]byte, error) { return appendRepeated(dst, " ", count) })),
	},
	{
		Name: "insert", Usage: "text, position, length, new",
		Doc:     "Puts new in the place of length characters from position on. A position outside text changes nothing.",
		Example: Example{"insert('lineage', 2, 3, 'uGG')", "luGGage"},
		takes:   []parameter{textParam, integerParam, integerParam, textParam},
		plan: always(vector.TextType, fallible, rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
			s, position, length := texts(args[0])[i], ints(args[1])[i], ints(args[2])[i]
			if position < 1 || position > charCount(s) {
				return append(dst, s...), nil
			}
			if length < 0 {
				length = int64(len(s))
			}
			return appendSpliced(dst, s, position, length, texts(args[3])[i]), nil
		})),
	},
	{
		Name: "overlay", Usage: "text, new, position[, length]",
		Doc:     "Like `insert`, over as many characters as new has by default. Also `OVERLAY(text PLACING new FROM position FOR length)`.",
		Example: Example{"overlay('lineage', 'ugg', 2)", "luggage"},
		takes:   []parameter{textParam, textParam, integerParam, integerParam}, optional: 1,
		plan: always(vector.TextType, fallible, rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
			replacement, position, length := texts(args[1])[i], ints(args[2])[i], optionalAt(args, 3, i, int64(-1))
			if position < 1 {
				return nil, badArgument("overlay has no position %d: the first character is at 1", position)
			}
			if length < 0 {
				length = charCount(replacement)
			}
			return appendSpliced(dst, texts(args[0])[i], position, length, replacement), nil
		})),
	},
	{
		Name: "translate", Usage: "text, from, to",
		Doc:     "Replaces each character of from with the one at its position in to, or drops it if to is shorter.",
		Example: Example{"translate('1.234,5', ',.', '.')", "1234.5"},
		takes:   []parameter{textParam, textParam, textParam},
		plan:    always(vector.TextType, fallible, rowWriterKernel(appendTranslated)),
	},
	{
		Name: "initcap", Usage: "text",
		Doc:     "The first letter of each word in upper case, and the rest in lower case. Words end at spaces, as in Spark.",
		Example: Example{"initcap('éCOLE normale')", "École Normale"},
		takes:   []parameter{textParam},
		plan: planRewrite(func(dst []byte, s string) []byte {
			before := ' '
			for _, r := range s {
				if before == ' ' {
					dst = utf8.AppendRune(dst, unicode.ToTitle(r))
				} else {
					dst = utf8.AppendRune(dst, unicode.ToLower(r))
				}
				before = r
			}
			return dst
		}),
	},
	{
		Name: "strip_accents", Usage: "text",
		Doc:     "The text without its accents.",
		Example: Example{"strip_accents('Mühlhäuser')", "Muhlhauser"},
		takes:   []parameter{textParam},
		plan: planRewrite(func(dst []byte, s string) []byte {
			if isASCII(s) {
				return append(dst, s...)
			}
			return append(dst, norm.NFC.String(strings.Map(func(r rune) rune {
				if unicode.IsMark(r) {
					return -1
				}
				return r
			}, norm.NFD.String(s)))...)
		}),
	},
	{
		Name: "nfc_normalize", Usage: "text",
		Doc:     "The text in Unicode's composed form, in which letters that look alike are equal.",
		Example: Example{"length(nfc_normalize(concat('e', chr(769))))", "1"},
		takes:   []parameter{textParam},
		plan:    always(vector.TextType, total, totalUnary(norm.NFC.String)),
	},
	{
		Name: "quote", Usage: "text",
		Doc:     "The text as a MySQL string literal, with backslash escapes. NULL gives the word NULL.",
		Example: Example{"quote('it''s')", `'it\'s'`},
		takes:   []parameter{textParam},
		plan: always(vector.TextType, Deterministic|NeverNull, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			return eachLongText(out, nil, n, func(dst []byte, i int) ([]byte, error) {
				if !isValid(args[0].Valid, i) {
					return append(dst, "NULL"...), nil
				}
				return append(append(append(dst, '\''), mysqlEscapes.Replace(texts(args[0])[i])...), '\''), nil
			})
		}),
	},
	{
		Name: "elt", Usage: "number, text, ...",
		Doc:     "The text with the given number, counting from 1, or NULL if there is none.",
		Example: Example{"elt(2, 'a', 'b', NULL)", "b"},
		takes:   []parameter{integerParam, textParam}, variadic: true,
		plan: always(vector.TextType, Deterministic|NeverFails, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			return eachRow(out, args[:1], n, func(i int) (string, error) {
				number := ints(args[0])[i]
				if number < 1 || number >= int64(len(args)) {
					return "", errNull
				}
				return orNull(texts(args[number])[i], isValid(args[number].Valid, i))
			})
		}),
	},
	{
		Name: "make_set", Usage: "bits, text, ...",
		Doc:     "The texts whose bits are set, from the lowest, with commas between them. NULL texts are skipped.",
		Example: Example{"make_set(5, 'a', 'b', 'c')", "a,c"},
		takes:   []parameter{bitsParam, textParam}, variadic: true,
		plan: always(vector.TextType, Deterministic|NeverNull, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			return eachLongText(out, args[:1], n, func(dst []byte, i int) ([]byte, error) {
				separator := ""
				for bit, arg := range args[1:] {
					if wideAt(args[0], i).Lo>>bit&1 != 0 && isValid(arg.Valid, i) {
						dst, separator = append(append(dst, separator...), texts(arg)[i]...), ","
					}
				}
				return dst, nil
			})
		}),
	},
	{
		Name: "export_set", Usage: "bits, on, off[, separator[, count]]",
		Doc:     "on or off for each of count bits (64 by default), from the lowest, with separator (a comma) between them.",
		Example: Example{"export_set(5, 'Y', 'N', '', 4)", "YNYN"},
		takes:   []parameter{bitsParam, textParam, textParam, textParam, integerParam}, optional: 2,
		plan: always(vector.TextType, fallible, rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
			start, separator := len(dst), ""
			for bit := range min(uint64(optionalAt(args, 4, i, int64(64))), 64) {
				dst = append(append(dst, separator...), texts(args[2-wideAt(args[0], i).Lo>>bit&1])[i]...)
				if err := checkRoom(int64(len(dst)-start), 1); err != nil {
					return nil, err
				}
				separator = optionalAt(args, 3, i, ",")
			}
			return dst, nil
		})),
	},
}

var mysqlEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\x00", `\0`, "\x1a", `\Z`)

func appendSpliced(dst []byte, s string, position, length int64, replacement string) []byte {
	start := charOffset(s, position-1)
	end := start + charOffset(s[start:], length)
	return append(append(append(dst, s[:start]...), replacement...), s[end:]...)
}

func appendTranslated(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	from, to := texts(args[1])[i], texts(args[2])[i]
	for _, r := range texts(args[0])[i] {
		if at := strings.IndexRune(from, r); at >= 0 {
			dst = append(dst, substring(to, charCount(from[:at])+1, 1)...)
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst, nil
}
