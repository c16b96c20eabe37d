package tpch

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

const poolSize = 8 << 20

// textPool returns the sentences from which comments are cut.
var textPool = sync.OnceValue(func() string {
	random := rand.New(rand.NewPCG(933588178, 0))
	sentence := compile("<sentence>")
	pool := make([]byte, 0, poolSize+1024)
	for len(pool) < poolSize {
		pool = sentence.expand(pool, random)
	}
	return string(pool[:poolSize])
})

// symbol is a word, or else a choice among runs of symbols.
type symbol struct {
	word    string // with the space before it
	choices [][]*symbol
}

func compile(token string) *symbol {
	choices, ok := grammar[token]
	switch {
	case !ok && unicode.IsPunct(rune(token[0])):
		return &symbol{word: token}
	case !ok:
		return &symbol{word: " " + token}
	}
	s := &symbol{choices: make([][]*symbol, len(choices))}
	for i, choice := range choices {
		if i > 0 && choice == choices[i-1] {
			s.choices[i] = s.choices[i-1]
			continue
		}
		for token := range strings.FieldsSeq(choice) {
			s.choices[i] = append(s.choices[i], compile(token))
		}
	}
	return s
}

func (s *symbol) expand(dst []byte, random *rand.Rand) []byte {
	if s.choices == nil {
		return append(dst, s.word...)
	}
	for _, child := range s.choices[random.IntN(len(s.choices))] {
		dst = child.expand(dst, random)
	}
	return dst
}

// comment draws two numbers, and returns a piece of pool.
func (r *stream) comment(pool string, shortest, longest int64) string {
	start := r.between(0, poolSize-longest)
	return pool[start : start+r.between(shortest, longest)]
}

const addressAlphabet = "0123456789abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ,"

// appendAddress draws up to nine numbers: the length, and one for every five characters.
func (r *stream) appendAddress(dst []byte) []byte {
	var bits int64
	for i := range r.between(10, 40) {
		if i%5 == 0 {
			// In the reference generator this range overflows, which negates the number.
			bits = -r.between(0, math.MaxInt32)
		}
		dst = append(dst, addressAlphabet[bits&63])
		bits >>= 6
	}
	return dst
}

const firstCountryCode = 10

// appendPhone draws three numbers.
func (r *stream) appendPhone(dst []byte, nation int64) []byte {
	dst = strconv.AppendInt(dst, firstCountryCode+nation, 10)
	for _, lo := range [...]int64{100, 100, 1000} {
		dst = strconv.AppendInt(append(dst, '-'), r.between(lo, 10*lo-1), 10)
	}
	return dst
}

// appendPartName draws five numbers, for five different colors.
func (r *stream) appendPartName(dst []byte, deck []string) []byte {
	copy(deck, colors)
	for i := range int64(5) {
		j := r.between(i, int64(len(deck)-1))
		deck[i], deck[j] = deck[j], deck[i]
		dst = append(append(dst, deck[i]...), ' ')
	}
	return dst[:len(dst)-1]
}

// appendName appends prefix, then n in at least nine digits.
func appendName(dst []byte, prefix string, n int64) []byte {
	dst = append(dst, prefix...)
	for limit := int64(1e8); limit > n; limit /= 10 {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, n, 10)
}

// reviews writes what customers say into the comments of one supplier in a thousand.
type reviews struct{ chosen, verdict, gap, start *stream }

func (r reviews) apply(comment string) string {
	if r.chosen.between(1, 10000) > 10 {
		return comment
	}
	const subject = "Customer "
	verdict := "Recommends"
	if r.verdict.between(0, 100) < 50 {
		verdict = "Complaints"
	}
	spare := int64(len(comment) - len(subject) - len(verdict))
	gap := r.gap.between(0, spare)
	start := r.start.between(0, spare-gap)
	edited := []byte(comment)
	copy(edited[start:], subject)
	copy(edited[start+int64(len(subject))+gap:], verdict)
	return string(edited)
}
