package function

import (
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/volleysql/volley/exec/function/jsontext"
	"github.com/volleysql/volley/vector"
)

var regexpFunctions = []*Function{
	{
		Name: "regexp_like", Aliases: []string{"regexp_matches"}, Usage: "text, pattern[, flags]",
		Doc: "The operators `REGEXP` and `RLIKE`. Whether an RE2 pattern matches somewhere in text. " +
			"The flag `i` ignores case, `m` lets `^` and `$` match at each line, and `s` or `n` lets `.` match a line break.",
		Example: Example{`regexp_like('order 66', '\d+$')`, "true"},
		takes:   []parameter{textParam, textParam, textParam}, optional: 1,
		plan: func(args []Arg) (*Overload, error) {
			return planMatching(args, 2, vector.BoolType, total, matchKernel(func(p *pattern, s string, _ []*vector.Vector, _ int) (int64, error) {
				return boolInt(p.matches(s)), nil
			}))
		},
	},
	{
		Name: "regexp_full_match", Usage: "text, pattern[, flags]",
		Doc:     "Whether pattern matches all of text.",
		Example: Example{`regexp_full_match('order 66', '\d+')`, "false"},
		takes:   []parameter{textParam, textParam, textParam}, optional: 1,
		plan: func(args []Arg) (*Overload, error) {
			return planMatching(args, 2, vector.BoolType, total, matchKernel(func(p *pattern, s string, _ []*vector.Vector, _ int) (int64, error) {
				if !p.mayMatch(s) {
					return 0, nil
				}
				p.Longest()
				bounds := p.FindStringIndex(s)
				return boolInt(bounds != nil && bounds[1]-bounds[0] == len(s)), nil
			}))
		},
	},
	{
		Name: "regexp_extract", Usage: "text, pattern[, group[, flags]]",
		Doc: "A group of the first match, or empty text if there is none. Group 0 is the whole match. " +
			"A pattern that has groups needs the number, since dialects differ on its default.",
		Example: Example{`regexp_extract('2024-06', '(\d+)-(\d+)', 2)`, "06"},
		takes:   []parameter{textParam, textParam, integerParam, textParam}, optional: 2,
		plan: func(args []Arg) (*Overload, error) {
			traits, err := groupTraits(args)
			if err != nil {
				return nil, err
			}
			return planMatching(args, 3, vector.TextType, traits, matchKernel(func(p *pattern, s string, args []*vector.Vector, i int) (string, error) {
				group, err := p.group(optionalAt(args, 2, i, int64(0)), len(args) > 2)
				if found := p.find(s, 1); err == nil && len(found) > 0 {
					return groupText(s, found[0], group), nil
				}
				return "", err
			}))
		},
	},
	{
		Name: "regexp_extract_all", Usage: "text, pattern[, group[, flags]]",
		Doc:     "Like `regexp_extract`, as a list with an element for each match.",
		Example: Example{`regexp_extract_all('1 of 20', '\d+')`, `["1","20"]`},
		takes:   []parameter{textParam, textParam, integerParam, textParam}, optional: 2,
		plan: func(args []Arg) (*Overload, error) {
			if _, err := groupTraits(args); err != nil {
				return nil, err
			}
			return planMatching(args, 3, textList, fallible, matchWriterKernel(extractAll))
		},
	},
	{
		Name: "regexp_substr", Usage: "text, pattern[, position[, occurrence[, flags]]]",
		Doc:     "The first match from position on, or the one with the given number. NULL if there is none.",
		Example: Example{`regexp_substr('ab cd ef', '[a-z]+', 1, 2)`, "cd"},
		takes:   []parameter{textParam, textParam, integerParam, integerParam, textParam}, optional: 3,
		plan: func(args []Arg) (*Overload, error) {
			return planMatching(args, 4, vector.TextType, partial, matchKernel(func(p *pattern, s string, args []*vector.Vector, i int) (string, error) {
				start, end, err := p.occurrence(s, optionalAt(args, 2, i, int64(1)), optionalAt(args, 3, i, int64(1)))
				if err == nil && start < 0 {
					return "", errNull
				}
				return s[max(start, 0):max(end, 0)], err
			}))
		},
	},
	{
		Name: "regexp_instr", Usage: "text, pattern[, position[, occurrence[, after[, flags]]]]",
		Doc:     "The position of the match that `regexp_substr` gives, or the one after it if after is 1. 0 if there is none.",
		Example: Example{`regexp_instr('ab cd ef', '[a-z]+', 1, 2)`, "4"},
		takes:   []parameter{textParam, textParam, integerParam, integerParam, integerParam, textParam}, optional: 4,
		plan: func(args []Arg) (*Overload, error) {
			return planMatching(args, 5, vector.BigIntType, fallible, matchKernel(matchPosition))
		},
	},
	{
		Name: "regexp_count", Usage: "text, pattern",
		Doc:     "The number of matches.",
		Example: Example{`regexp_count('1 of 20', '\d')`, "3"},
		takes:   []parameter{textParam, textParam},
		plan: func(args []Arg) (*Overload, error) {
			return planMatching(args, 2, vector.BigIntType, total, matchKernel(func(p *pattern, s string, _ []*vector.Vector, _ int) (int64, error) {
				return int64(len(p.find(s, -1))), nil
			}))
		},
	},
	{
		Name: "regexp_replace", Usage: "text, pattern, replacement[, position[, occurrence]][, flags]",
		Doc: "Replaces every match from position on, or only the one with the given number. " +
			"In replacement, `$1` is the first group, `\\$` a dollar sign and `\\\\` a backslash.",
		Example: Example{`regexp_replace('Lovelace, Ada', '(\w+), (\w+)', '$2 $1')`, "Ada Lovelace"},
		takes:   []parameter{textParam, textParam, textParam, positionOrFlagsParam, integerParam, textParam}, optional: 3,
		plan: planRegexpReplace,
	},
	{
		Name: "regexp_split_to_array", Aliases: []string{"string_split_regex", "str_split_regex"}, Usage: "text, pattern",
		Doc:     "The list of the parts between matches.",
		Example: Example{`regexp_split_to_array('a, b;c', '[,;] *')`, `["a","b","c"]`},
		takes:   []parameter{textParam, textParam},
		plan: func(args []Arg) (*Overload, error) {
			return planMatching(args, 2, textList, fallible, matchWriterKernel(func(dst []byte, p *pattern, s string, _ []*vector.Vector, _ int) ([]byte, error) {
				if s == "" {
					return append(dst, `[""]`...), nil
				}
				return appendTextList(dst, slices.Values(p.Split(s, -1))), nil
			}))
		},
	},
	{
		Name: "regexp_escape", Usage: "text",
		Doc:     "A pattern that matches just this text.",
		Example: Example{"regexp_escape('1.5+')", `1\.5\+`},
		takes:   []parameter{textParam},
		plan:    always(vector.TextType, total, totalUnary(regexp.QuoteMeta)),
	},
}

var textList = vector.ListOf(vector.TextType)

func appendTextList(dst []byte, elements iter.Seq[string]) []byte {
	dst = append(dst, '[')
	for element := range elements {
		dst = append(jsontext.AppendQuoted(dst, element), ',')
	}
	return jsontext.Close(dst, ']')
}

// groupTraits checks the group of regexp_extract, if it and the pattern are constants.
func groupTraits(args []Arg) (Traits, error) {
	text, ok := args[1].literalText()
	p, err := compilePattern(text)
	switch {
	case !ok || err != nil || len(args) > 2 && args[2].Constant == nil:
		return fallible, nil //nolint:nilerr // planMatching reports a bad pattern, with its flags
	case len(args) == 2:
		_, err = p.group(0, false)
	default:
		_, err = p.group(args[2].Constant.Int.Int64(), true)
	}
	return total, err
}

func (p *pattern) group(number int64, given bool) (int, error) {
	switch {
	case !given && p.NumSubexp() > 0:
		return 0, badArgument("dialects differ on which group of %s is extracted by default: add 1 for the first group, or 0 for the whole match", quoted(p.String()))
	case number < 0 || number > int64(p.NumSubexp()):
		return 0, badArgument("the pattern %s has no group %d", quoted(p.String()), number)
	}
	return int(number), nil
}

func groupText(s string, bounds []int, group int) string {
	if bounds[2*group] < 0 {
		return ""
	}
	return s[bounds[2*group]:bounds[2*group+1]]
}

func extractAll(dst []byte, p *pattern, s string, args []*vector.Vector, i int) ([]byte, error) {
	group, err := p.group(optionalAt(args, 2, i, int64(0)), len(args) > 2)
	dst = append(dst, '[')
	for _, bounds := range p.find(s, -1) {
		dst = append(jsontext.AppendQuoted(dst, groupText(s, bounds, group)), ',')
	}
	return jsontext.Close(dst, ']'), err
}

// searchStart returns the offset of the character at a position from 1.
func searchStart(s string, position int64) (int, error) {
	if position < 1 || position > 1 && position > charCount(s)+1 {
		return 0, badArgument("cannot search from position %d of %s", position, quoted(s))
	}
	return charOffset(s, position-1), nil
}

// occurrence returns the offsets of a match, counting from 1, or -1 if there is none.
func (p *pattern) occurrence(s string, position, number int64) (start, end int, err error) {
	from, err := searchStart(s, position)
	count := int(min(max(number, 1), math.MaxInt32))
	if found := p.find(s[from:], count); len(found) == count {
		return from + found[count-1][0], from + found[count-1][1], err
	}
	return -1, -1, err
}

func matchPosition(p *pattern, s string, args []*vector.Vector, i int) (int64, error) {
	start, end, err := p.occurrence(s, optionalAt(args, 2, i, int64(1)), optionalAt(args, 3, i, int64(1)))
	switch after := optionalAt(args, 4, i, int64(0)); {
	case after != 0 && after != 1:
		return 0, badArgument("the fifth argument of regexp_instr must be 0 or 1, not %d", after)
	case start < 0:
		return 0, err
	case after == 1:
		start = end
	}
	return charCount(s[:start]) + 1, err
}

// positionOrFlagsParam tells MySQL's position from DuckDB's flags by its type.
var positionOrFlagsParam = parameter{"an integer", func(a Arg) (vector.Type, bool) {
	return keepOr(a.Type, a.Type.Kind == vector.Text, vector.BigIntType)
}}

// piece is part of a replacement: some text, and then a group unless that is negative.
type piece struct {
	text  string
	group int
	digit string // after the group's own, if there is one
}

func compileReplacement(text string) (pieces []piece, err error) {
	for rest := text; rest != ""; {
		at := strings.IndexAny(rest, `\$`)
		if at < 0 || at == len(rest)-1 {
			return append(pieces, piece{rest, -1, ""}), nil
		}
		switch next := rest[at+1]; {
		case rest[at] == '\\' && next-'0' <= 9, strings.HasPrefix(rest[at:], `\\`) && at+2 < len(rest) && rest[at+2]-'0' <= 9:
			return nil, badArgument(`the replacement %s refers to a group with a backslash: write $1 for the first group`, quoted(text))
		case rest[at] == '\\':
			pieces, rest = append(pieces, piece{rest[:at] + rest[at+1:at+2], -1, ""}), rest[at+2:]
		case next-'0' <= 9:
			digit, _ := cutDigits(rest[at+2 : min(at+3, len(rest))])
			pieces, rest = append(pieces, piece{rest[:at], int(next - '0'), digit}), rest[at+2+len(digit):]
		case next == '{':
			return nil, badArgument(`the replacement %s names a group: write $1 for the first group, or \$ for a dollar sign`, quoted(text))
		default:
			pieces, rest = append(pieces, piece{rest[:at+1], -1, ""}), rest[at+1:]
		}
	}
	return pieces, nil
}

func planRegexpReplace(args []Arg) (*Overload, error) {
	flagsAt := 5
	if len(args) > 3 && args[3].Type.Kind == vector.Text {
		if flagsAt = 3; len(args) > 4 {
			return nil, badArgument("the flags of regexp_replace come last")
		}
	}
	if text, ok := args[2].literalText(); ok {
		if _, err := compileReplacement(text); err != nil {
			return nil, err
		}
	}
	return planMatching(args, flagsAt, vector.TextType, fallible, func(patterns *memo[pattern]) Kernel {
		replacements := memo[[]piece]{compile: compileReplacement}
		return matchWriterKernel(func(dst []byte, p *pattern, s string, args []*vector.Vector, i int) ([]byte, error) {
			pieces, err := replacements.get(texts(args[2])[i])
			if err != nil {
				return nil, err
			}
			args = args[:min(len(args), flagsAt)]
			from, err := searchStart(s, optionalAt(args, 3, i, int64(1)))
			if err != nil {
				return nil, err
			}
			return p.replace(append(dst, s[:from]...), s[from:], *pieces, optionalAt(args, 4, i, int64(0)))
		})(patterns)
	})
}

// replace replaces the match with a number from 1, or every match if that is 0.
func (p *pattern) replace(dst []byte, s string, pieces []piece, number int64) ([]byte, error) {
	start, done := len(dst), 0
	for count, bounds := range p.find(s, -1) {
		if number != 0 && int64(count+1) != max(number, 1) {
			continue
		}
		dst, done = append(dst, s[done:bounds[0]]...), bounds[1]
		for _, piece := range pieces {
			dst = append(dst, piece.text...)
			if err := checkRoom(int64(len(dst)-start), 1); err != nil {
				return nil, err
			}
			if piece.group < 0 {
				continue
			}
			// A second digit belongs to the number only if there is such a group.
			group, digit := piece.group, piece.digit
			if digit != "" && group > 0 && group*10+int(digit[0]-'0') <= p.NumSubexp() {
				group, digit = group*10+int(digit[0]-'0'), ""
			}
			if _, err := p.group(int64(group), true); err != nil {
				return nil, err
			}
			dst = append(append(dst, groupText(s, bounds, group)...), digit...)
		}
	}
	return append(dst, s[done:]...), nil
}
