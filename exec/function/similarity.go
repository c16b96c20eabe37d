package function

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/volleysql/volley/vector"
)

var similarityFunctions = []*Function{
	{
		Name: "levenshtein", Aliases: []string{"editdist3"}, Usage: "text, other",
		Doc:     "The fewest characters to insert, delete or replace to turn text into other.",
		Example: Example{"levenshtein('kitten', 'sitting')", "3"},
		takes:   []parameter{textParam, textParam},
		plan:    planSimilarity(vector.BigIntType, (*textPair).levenshtein),
	},
	{
		Name: "hamming", Aliases: []string{"mismatches"}, Usage: "text, other",
		Doc:     "The number of positions at which two texts of one length differ.",
		Example: Example{"hamming('duck', 'luck')", "1"},
		takes:   []parameter{textParam, textParam},
		plan:    planSimilarity(vector.BigIntType, (*textPair).hamming),
	},
	{
		Name: "jaro_similarity", Usage: "text, other",
		Doc:     "Jaro's similarity, from 0 to 1.",
		Example: Example{"round(jaro_similarity('martha', 'marhta'), 3)", "0.944"},
		takes:   []parameter{textParam, textParam},
		plan:    planSimilarity(vector.DoubleType, (*textPair).jaro),
	},
	{
		Name: "jaro_winkler_similarity", Usage: "text, other",
		Doc:     "Jaro's similarity, raised for a common prefix.",
		Example: Example{"round(jaro_winkler_similarity('martha', 'marhta'), 3)", "0.961"},
		takes:   []parameter{textParam, textParam},
		plan:    planSimilarity(vector.DoubleType, (*textPair).jaroWinkler),
	},
	{
		Name: "soundex", Usage: "text",
		Doc:     "A code that is the same for English words that sound alike. It is MySQL's, which may be longer than four characters.",
		Example: Example{"soundex('Robert')", "R163"},
		takes:   []parameter{textParam},
		plan:    planRewrite(appendSoundex),
	},
}

// textPair has the characters of two texts, and scratch space for comparing them.
type textPair struct {
	a, b    []rune
	scratch []int32
}

func planSimilarity[R scalar](result vector.Type, measure func(*textPair) (R, error)) planner {
	return func([]Arg) (*Overload, error) {
		return &Overload{Result: result, Traits: fallible, NewKernel: func() Kernel {
			var pair textPair
			return binaryKernel(func(a, b string) (R, error) {
				pair.a, pair.b = appendRunes(pair.a[:0], a), appendRunes(pair.b[:0], b)
				return measure(&pair)
			})
		}}, nil
	}
}

func appendRunes(dst []rune, s string) []rune {
	for _, r := range s {
		dst = append(dst, r)
	}
	return dst
}

// prepare returns zeroed scratch space, unless comparing each character with each would take many seconds.
func (p *textPair) prepare(size int) ([]int32, error) {
	const mostPairs = 1 << 30
	if int64(len(p.a))*int64(len(p.b)) > mostPairs {
		return nil, badArgument("texts of %d and %d characters are too long to compare", len(p.a), len(p.b))
	}
	p.scratch = append(p.scratch[:0], make([]int32, size)...)
	return p.scratch, nil
}

func (p *textPair) levenshtein() (int64, error) {
	costs, err := p.prepare(len(p.b))
	if err != nil || len(costs) == 0 {
		return int64(len(p.a)), err
	}
	for j := range costs {
		costs[j] = int32(j + 1)
	}
	for i, x := range p.a {
		diagonal, left := int32(i), int32(i+1)
		for j, y := range p.b {
			left = min(left+1, costs[j]+1, diagonal+int32(boolInt(x != y)))
			diagonal, costs[j] = costs[j], left
		}
	}
	return int64(costs[len(costs)-1]), nil
}

func (p *textPair) hamming() (count int64, err error) {
	if len(p.a) != len(p.b) {
		return 0, badArgument("hamming needs texts of one length, not %d and %d", len(p.a), len(p.b))
	}
	for i, x := range p.a {
		count += boolInt(x != p.b[i])
	}
	return count, nil
}

func (p *textPair) jaro() (float64, error) {
	scratch, err := p.prepare(len(p.b))
	if err != nil {
		return 0, err
	}
	// The matched characters of a go after the marks for b, in their order.
	taken, reach := scratch[:len(p.b)], max(max(len(p.a), len(p.b))/2-1, 0)
	// In a short b, free has the positions at which each ASCII character is still unmatched.
	var free [utf8.RuneSelf]uint64
	for j, y := range p.b[:min(len(p.b), 64)] {
		if y < utf8.RuneSelf {
			free[y] |= 1 << j
		}
	}
	for i, x := range p.a {
		if x < utf8.RuneSelf && len(p.b) <= 64 {
			if j := bits.TrailingZeros64(free[x] &^ (1<<max(i-reach, 0) - 1)); j < len(p.b) && j <= i+reach {
				free[x], taken[j], p.scratch = free[x]&^(1<<j), 1, append(p.scratch, x)
			}
			continue
		}
		for j := max(i-reach, 0); j < min(i+reach+1, len(p.b)); j++ {
			if taken[j] == 0 && p.b[j] == x {
				taken[j], p.scratch = 1, append(p.scratch, x)
				break
			}
		}
	}
	matched, misplaced := p.scratch[len(p.b):], int64(0)
	count := float64(len(matched))
	if count == 0 {
		return 0, nil
	}
	for j, y := range p.b {
		if taken[j] != 0 {
			misplaced, matched = misplaced+boolInt(matched[0] != y), matched[1:]
		}
	}
	return (count/float64(len(p.a)) + count/float64(len(p.b)) + (count-float64(misplaced/2))/count) / 3, nil
}

func (p *textPair) jaroWinkler() (float64, error) {
	similarity, err := p.jaro()
	prefix := 0
	for prefix < min(4, len(p.a), len(p.b)) && p.a[prefix] == p.b[prefix] {
		prefix++
	}
	if similarity > 0.7 {
		similarity += float64(prefix) * 0.1 * (1 - similarity)
	}
	return similarity, err
}

func appendSoundex(dst []byte, s string) []byte {
	const digits = "01230120022455012623010202" // of A to Z
	count, last := 0, byte('0')
	for _, r := range s {
		digit := byte('0')
		if letter := r &^ ('a' - 'A'); letter >= 'A' && letter <= 'Z' {
			r, digit = letter, digits[letter-'A']
		} else if !unicode.IsLetter(r) && r < 0xC0 {
			continue
		}
		if count == 0 {
			dst, count, last = append(dst, string(r)...), 1, digit
		} else if digit != '0' && digit != last {
			dst, count, last = append(dst, digit), count+1, digit
		}
	}
	if count == 0 {
		return dst
	}
	return append(dst, strings.Repeat("0", max(4-count, 0))...)
}
