package function

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func drawText(random *rand.Rand, pieces []string, most int) (text string) {
	for range random.IntN(most + 1) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

func TestMatchingAgreesWithPackageRegexp(t *testing.T) {
	pieces := strings.Fields(`a b ab é K . \w \W \s [a-c] [^a] \pL ^ $ \b \B \A \z * + ? *? {2} {0,2} | ( ) (a|b) (a*) (|b) (.+) (\w*?) [^b]* (?i) (?m) (?s) \n a[ab]{12}$`)
	letters := []string{"a", "a", "b", "b", "c", "A", "é", "É", "k", "\u212a", " ", "\n", "日"}
	random, overflows := rand.New(rand.NewPCG(1, 1)), 0
	check := func(p *pattern, text string) {
		if got, want := p.matches(text), p.MatchString(text); got != want {
			t.Fatalf("matching %q with %q gave %v", text, p.String(), got)
		}
		for _, count := range []int{-1, 2} {
			if got, want := p.find(text, count), p.FindAllStringSubmatchIndex(text, count); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("finding %q in %q gave %v, want %v", p.String(), text, got, want)
			}
		}
	}
	for range 4000 {
		p, err := compilePattern(drawText(random, pieces, 6))
		for try := 0; err == nil && try < 20; try++ {
			check(&p, drawText(random, letters, 8))
		}
	}
	explosive, _ := compilePattern("(a+)+b")
	check(&explosive, strings.Repeat("a", 60)+" b")
	p, _ := compilePattern("a[ab]{12}$")
	for range 300 {
		text := drawText(random, []string{"a", "b"}, 40)
		check(&p, text)
		overflows += int(boolInt(p.automaton.run(text) == overflowed))
	}
	if overflows == 0 {
		t.Error("no text needed more states than there is room for")
	}
}
