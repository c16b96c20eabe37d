package function

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// pattern is a compiled regular expression. It belongs to one goroutine.
type pattern struct {
	*regexp.Regexp
	// needed are pieces of text that every match holds. Looking for them is far cheaper than matching.
	needed []string
	// plain is set if holding needed[0] is all that the expression asks.
	plain       bool
	automaton   *automaton
	backtracker *backtracker
	// bounds and found are room for the result of find.
	bounds []int
	found  [][]int
}

func compilePattern(text string) (p pattern, err error) {
	for i := 0; i+2 < len(text); i++ {
		if text[i] != '\\' {
			continue
		}
		if i++; text[i] == '\\' && strings.IndexByte("dDwWsSbB", text[i+1]) >= 0 {
			return p, badArgument(`the pattern %s has a doubled backslash: write \%c, since a backslash in a string is an ordinary character, `+
				`or [\\]%[2]c to match a backslash and a letter`, quoted(text), text[i+1])
		}
	}
	return compileRE2(text)
}

func compileRE2(text string) (p pattern, err error) {
	if p.Regexp, err = regexp.Compile(text); err != nil {
		if cause, ok := errors.AsType[*syntax.Error](err); ok {
			return p, badArgument("the pattern %s is not an RE2 regular expression: %s at %s", quoted(text), cause.Code, quoted(cause.Expr))
		}
		return p, err
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return p, err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return p, err
	}
	p.needed, p.automaton = neededText(tree), newAutomaton(program)
	p.plain = tree.Op == syntax.OpLiteral && len(p.needed) == 1
	return p, nil
}

func neededText(tree *syntax.Regexp) (needed []string) {
	switch {
	case tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0:
		return []string{string(tree.Rune)}
	case tree.Op == syntax.OpConcat, tree.Op == syntax.OpCapture, tree.Op == syntax.OpPlus, tree.Op == syntax.OpRepeat && tree.Min > 0:
		for _, part := range tree.Sub {
			needed = append(needed, neededText(part)...)
		}
	}
	return needed
}

// screen returns matched or unmatched where it can tell cheaply, and otherwise overflowed.
func (p *pattern) screen(s string) stateID {
	rest := s
	for _, piece := range p.needed {
		at := kernel.Index(rest, piece)
		if at < 0 {
			return unmatched
		}
		rest = rest[at+len(piece):]
	}
	if p.plain {
		return matched
	}
	return p.automaton.run(s)
}

func (p *pattern) mayMatch(s string) bool { return p.screen(s) != unmatched }

func (p *pattern) matches(s string) bool {
	outcome := p.screen(s)
	return outcome == matched || outcome == overflowed && p.MatchString(s)
}

// find returns the bounds of each group in the first count matches, or in all if count is negative.
// They last until the next call.
func (p *pattern) find(s string, count int) [][]int {
	const longestProgram = 1000 // the backtracker has a table for each instruction
	if p.backtracker == nil && len(p.automaton.program.Inst) <= longestProgram {
		p.backtracker = newBacktracker(p.automaton.program)
	}
	width, ok := 2*p.NumSubexp()+2, false
	if p.backtracker != nil {
		p.bounds, ok = p.backtracker.appendMatches(p.bounds[:0], s, width, count)
	}
	switch {
	case ok:
		p.found = p.found[:0]
		for at := 0; at < len(p.bounds); at += width {
			p.found = append(p.found, p.bounds[at:at+width])
		}
		return p.found
	case p.mayMatch(s):
		return p.FindAllStringSubmatchIndex(s, count)
	}
	return nil
}

// flagPrefix turns MySQL's match type into RE2's flags.
func flagPrefix(letters string) (string, error) {
	var fold, others string
	for _, letter := range letters {
		switch letter {
		case 'c':
			fold = ""
		case 'i':
			fold = "i"
		case 'm':
			others += "m"
		case 'n', 's':
			others += "s"
		case 'u', 'g': // lines end at \n, and every match is replaced, as it is
		default:
			return "", badArgument("%s has an unknown flag: use i to ignore case, m to match at each line, or s to let . match a line break", quoted(letters))
		}
	}
	if fold+others == "" {
		return "", nil
	}
	return "(?" + fold + others + ")", nil
}

// planMatching plans a function whose second argument is a pattern. Its flags, if it has that many arguments, are at flagsAt.
func planMatching(args []Arg, flagsAt int, result vector.Type, traits Traits, build func(*memo[pattern]) Kernel) (*Overload, error) {
	var prefix string
	if flagsAt < len(args) {
		if args[flagsAt].Constant == nil {
			return nil, badArgument("the flags of a regular expression must be a constant, such as 'i'")
		}
		var err error
		if prefix, err = flagPrefix(args[flagsAt].Constant.Text); err != nil {
			return nil, err
		}
	}
	return planCompiled(args, 1, func(text string) (pattern, error) { return compilePattern(prefix + text) }, result, traits, build)
}

// matchKernel adapts a function of a row's text and pattern.
func matchKernel[R scalar](f func(p *pattern, s string, args []*vector.Vector, i int) (R, error)) func(*memo[pattern]) Kernel {
	return func(patterns *memo[pattern]) Kernel {
		return rowKernel(func(args []*vector.Vector, i int) (result R, err error) {
			p, err := patterns.get(texts(args[1])[i])
			if err != nil {
				return result, err
			}
			return f(p, texts(args[0])[i], args, i)
		})
	}
}

// matchWriterKernel is matchKernel for a function that appends its result to dst.
func matchWriterKernel(f func(dst []byte, p *pattern, s string, args []*vector.Vector, i int) ([]byte, error)) func(*memo[pattern]) Kernel {
	return func(patterns *memo[pattern]) Kernel {
		return rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
			p, err := patterns.get(texts(args[1])[i])
			if err != nil {
				return nil, err
			}
			return f(dst, p, texts(args[0])[i], args, i)
		})
	}
}
