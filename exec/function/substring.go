package function

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// These functions return views of their argument, and copy nothing.
var substringFunctions = []*Function{
	{
		Name: "substring", Aliases: []string{"substr", "mid"}, Usage: "text, position[, length]",
		Doc:     "The characters from position on, at most length of them. The first is at 1, and the last at -1.",
		Example: Example{"substring('lineage', 2, 3)", "ine"},
		takes:   []parameter{textParam, integerParam, integerParam}, optional: 1,
		plan: func(args []Arg) (*Overload, error) {
			if position := args[1].Constant; position != nil && *position == vector.IntValue(0) {
				return nil, sqlerr.New(sqlerr.WrongArguments, "dialects differ on position 0 in substring: the first character is at 1")
			}
			return overloadOf(vector.TextType, total, substrings), nil
		},
	},
	{
		Name: "left", Usage: "text, count",
		Doc:     "The first count characters.",
		Example: Example{"left('Zürich', 2)", "Zü"},
		takes:   []parameter{textParam, integerParam},
		plan:    always(vector.TextType, total, totalBinary(func(s string, count int64) string { return s[:charOffset(s, count)] })),
	},
	{
		Name: "right", Usage: "text, count",
		Doc:     "The last count characters.",
		Example: Example{"right('Malmö', 2)", "mö"},
		takes:   []parameter{textParam, integerParam},
		plan: always(vector.TextType, total, totalBinary(func(s string, count int64) string {
			return s[charOffset(s, charCount(s)-max(count, 0)):]
		})),
	},
	{
		Name: "trim", Usage: "[unwanted FROM] text",
		Doc:     "Removes spaces, or repeats of the whole string unwanted, from both ends.",
		Example: Example{"trim('ab' FROM 'ababcba')", "cba"},
		takes:   []parameter{textParam, textParam}, optional: 1,
		plan: planTrim(func(s, unwanted string) string { return trimEnd(trimStart(s, unwanted), unwanted) }),
	},
	{
		Name: "trim_leading", Usage: "text, unwanted",
		Doc:     "Like `trim`, at the start only. Also `TRIM(LEADING unwanted FROM text)`.",
		Example: Example{"TRIM(LEADING 'ab' FROM 'abbac')", "bac"},
		takes:   []parameter{textParam, textParam},
		plan:    planTrim(trimStart),
	},
	{
		Name: "trim_trailing", Usage: "text, unwanted",
		Doc:     "Like `trim`, at the end only. Also `TRIM(TRAILING unwanted FROM text)`.",
		Example: Example{"TRIM(TRAILING '.csv' FROM 'docs.csv')", "docs"},
		takes:   []parameter{textParam, textParam},
		plan:    planTrim(trimEnd),
	},
	{
		Name: "ltrim", Usage: "text[, characters]",
		Doc:     "Removes spaces, or any of the given characters in any order, from the start.",
		Example: Example{"ltrim('+00120', '0+')", "120"},
		takes:   []parameter{textParam, textParam}, optional: 1,
		plan: planTrim(strings.TrimLeft),
	},
	{
		Name: "rtrim", Usage: "text[, characters]",
		Doc:     "Like `ltrim`, from the end.",
		Example: Example{"rtrim('12.00', '.0')", "12"},
		takes:   []parameter{textParam, textParam}, optional: 1,
		plan: planTrim(strings.TrimRight),
	},
	{
		Name: "split_part", Usage: "text, separator, number",
		Doc:     "The part with the given number, counting from 1, or from -1 at the end. Empty if there is no such part.",
		Example: Example{"split_part('a,b,c', ',', 2)", "b"},
		takes:   []parameter{textParam, textParam, integerParam},
		plan: always(vector.TextType, total, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			s, separator, number := texts(args[0]), texts(args[1]), ints(args[2])
			return eachRow(out, args, n, func(i int) (string, error) { return splitPart(s[i], separator[i], number[i]), nil })
		}),
	},
	{
		Name: "btrim", Usage: "text[, characters]",
		Doc:     "Like `ltrim`, from both ends.",
		Example: Example{"btrim('[a]', '][')", "a"},
		takes:   []parameter{textParam, textParam}, optional: 1,
		plan: planTrim(strings.Trim),
	},
	{
		Name: "substring_index", Usage: "text, separator, count",
		Doc:     "The text before the separator with the given number, or after it if count is negative and so counts from the end.",
		Example: Example{"substring_index('a.b.c', '.', -2)", "b.c"},
		takes:   []parameter{textParam, textParam, integerParam},
		plan: always(vector.TextType, total, rowKernel(func(args []*vector.Vector, i int) (string, error) {
			return substringIndex(texts(args[0])[i], texts(args[1])[i], ints(args[2])[i]), nil
		})),
	},
}

func isASCII(s string) bool {
	var seen uint64
	if len(s) < 8 {
		for i := range len(s) {
			seen |= uint64(s[i])
		}
		return seen < utf8.RuneSelf
	}
	// The last word may overlap the one before.
	for seen = binary.LittleEndian.Uint64([]byte(s[len(s)-8:])); len(s) > 8; s = s[8:] {
		seen |= binary.LittleEndian.Uint64([]byte(s[:8]))
	}
	return seen&highBits == 0
}

const highBits = 0x8080808080808080

// asciiPrefix returns how many bytes at the start of s are ASCII.
func asciiPrefix(s string) (n int) {
	for ; n+8 <= len(s); n += 8 {
		if high := binary.LittleEndian.Uint64([]byte(s[n:n+8])) & highBits; high != 0 {
			return n + bits.TrailingZeros64(high)/8
		}
	}
	for n < len(s) && s[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// charCount counts the bytes that do not continue a character, as those that begin with the bits 10 do.
func charCount(s string) int64 {
	count, rest := len(s), s
	for ; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64([]byte(rest[:8]))
		count -= int((word &^ (word << 1) & highBits >> 7) * 0x0101010101010101 >> 56)
	}
	for i := range len(rest) {
		count -= int(boolInt(!utf8.RuneStart(rest[i])))
	}
	return int64(count)
}

// charCounts goes through text that lies in one piece all at once, and looks only at the rows that are not ASCII.
func charCounts(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	values, counts := texts(args[0])[:n], out.Ints(n)
	all, adjoins := vector.Adjoining(values)
	plain := asciiPrefix(all) // bytes from the start of the row
	for i, s := range values {
		if !adjoins {
			counts[i] = charCount(s)
		} else if all = all[len(s):]; len(s) <= plain {
			counts[i], plain = int64(len(s)), plain-len(s)
		} else {
			counts[i], plain = int64(plain)+charCount(s[plain:]), asciiPrefix(all)
		}
	}
	return emit(out, vector.OfUnboundedInts(counts), args[0].Valid), nil
}

// charOffset returns how many bytes the first count characters of s take, or all if there are fewer.
func charOffset(s string, count int64) int {
	switch {
	case count <= 0:
		return 0
	case count >= int64(len(s)):
		return len(s)
	case isASCII(s[:count]):
		return int(count)
	}
	for offset := range s {
		if count == 0 {
			return offset
		}
		count--
	}
	return len(s)
}

func substring(s string, position, length int64) string {
	if position < 0 {
		position += charCount(s) + 1
	}
	if position <= 0 {
		return ""
	}
	s = s[charOffset(s, position-1):]
	return s[:charOffset(s, length)]
}

func substrings(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	values, positions, results := texts(args[0])[:n], ints(args[1]), out.Strings(n)
	if len(args) == 3 && isSmallConstant(args[1]) && isSmallConstant(args[2]) {
		fixedSubstrings(results, values, int(args[1].Min-1), int(args[2].Min))
	} else {
		for i, s := range values {
			results[i] = substring(s, positions[i], optionalAt(args, 2, i, int64(math.MaxInt64)))
		}
	}
	return emit(out, vector.OfStrings(results), allValid(out, args, n)), nil
}

// isSmallConstant reports whether v holds one positive number, so small that
// looking at that many bytes one by one beats a call.
func isSmallConstant(v *vector.Vector) bool { return v.Min == v.Max && v.Min >= 1 && v.Min <= 16 }

func fixedSubstrings(results, values []string, start, length int) {
	results, end := results[:len(values)], start+length
	for i, s := range values {
		if len(s) >= end {
			var seen byte
			for j := range end {
				seen |= s[j]
			}
			if seen < utf8.RuneSelf {
				results[i] = s[start:end]
				continue
			}
		}
		results[i] = substring(s, int64(start+1), int64(length))
	}
}

func planTrim(trim func(s, unwanted string) string) planner {
	return func(args []Arg) (*Overload, error) {
		if len(args) == 1 {
			return overloadOf(vector.TextType, total, totalUnary(func(s string) string { return trim(s, " ") })), nil
		}
		return overloadOf(vector.TextType, total, totalBinary(trim)), nil
	}
}

func trimStart(s, unwanted string) string {
	for found := unwanted != ""; found; {
		s, found = strings.CutPrefix(s, unwanted)
	}
	return s
}

func trimEnd(s, unwanted string) string {
	for found := unwanted != ""; found; {
		s, found = strings.CutSuffix(s, unwanted)
	}
	return s
}

func splitPart(s, separator string, number int64) string {
	if separator == "" {
		return substring(s, number, 1)
	}
	if number < 0 {
		number += int64(strings.Count(s, separator)) + 2
	}
	for found := true; found && number > 0; number-- {
		var part string
		if part, s, found = strings.Cut(s, separator); number == 1 {
			return part
		}
	}
	return ""
}

func substringIndex(s, separator string, count int64) string {
	if separator == "" || count == 0 {
		return ""
	}
	if count < 0 {
		// Separators are found from the left either way, which matters where they overlap.
		for before := int64(strings.Count(s, separator)) + count + 1; before > 0; before-- {
			_, s, _ = strings.Cut(s, separator)
		}
		return s
	}
	end := 0
	for ; count > 0; count-- {
		at := strings.Index(s[end:], separator)
		if at < 0 {
			return s
		}
		end += at + len(separator)
	}
	return s[:end-len(separator)]
}
