package function

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// backtracker finds matches and their groups by trying each alternative in turn, which for
// usual patterns is several times faster than package regexp. It keeps no record of what has
// failed, so it works to a budget, and its caller turns to package regexp if that runs out.
type backtracker struct {
	program *syntax.Prog
	// accepts has, for each instruction that reads a character, the ASCII ones that it takes.
	accepts []*[256]bool
	// begins has the bytes that a match may begin with.
	begins   [256]bool
	prefix   string
	anchored bool

	text   string
	bounds []int // of the groups of the match being tried
	budget int
}

func newBacktracker(program *syntax.Prog) *backtracker {
	b := &backtracker{program: program, accepts: make([]*[256]bool, len(program.Inst))}
	b.prefix, _ = program.Prefix()
	b.anchored = program.StartCond()&syntax.EmptyBeginText != 0
	for pc := range program.Inst {
		if inst := &program.Inst[pc]; inst.Op >= syntax.InstRune {
			b.accepts[pc] = new([256]bool)
			for r := range rune(utf8.RuneSelf) {
				b.accepts[pc][r] = inst.MatchRune(r)
			}
		}
	}
	b.noteBeginnings(uint32(program.Start), make([]bool, len(program.Inst)))
	return b
}

func (b *backtracker) noteBeginnings(pc uint32, seen []bool) {
	if seen[pc] {
		return
	}
	seen[pc] = true
	switch inst := &b.program.Inst[pc]; {
	case inst.Op == syntax.InstFail:
	case inst.Op == syntax.InstMatch || inst.Op >= syntax.InstRune:
		for first := range b.begins {
			b.begins[first] = b.begins[first] || inst.Op == syntax.InstMatch || first >= utf8.RuneSelf || b.accepts[pc][first]
		}
	case inst.Op == syntax.InstAlt || inst.Op == syntax.InstAltMatch:
		b.noteBeginnings(inst.Arg, seen)
		fallthrough
	default:
		b.noteBeginnings(inst.Out, seen)
	}
}

// appendMatches appends width bounds for each of the first count matches, or for all
// if count is negative. It reports false if the budget ran out.
func (b *backtracker) appendMatches(found []int, text string, width, count int) ([]int, bool) {
	const most = 1 << 16 // which bounds the depth of the stack too
	b.text, b.budget = text, min(32*len(text)+256, most)
	for at, lastEnd := 0, -1; at <= len(text) && count != 0 && (at == 0 || !b.anchored); {
		if at = b.nextBeginning(at); at < 0 {
			break
		}
		start := len(found)
		for range width {
			found = append(found, -1)
		}
		b.bounds = found[start:]
		ok := b.try(uint32(b.program.Start), at)
		if b.budget < 0 {
			return found, false
		}
		// An empty match just after another does not count.
		if ok && b.bounds[1] != lastEnd {
			b.bounds[0], lastEnd, count = at, b.bounds[1], count-1
		} else {
			found = found[:start]
		}
		if lastEnd > at {
			at = lastEnd
		} else {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += max(size, 1)
		}
	}
	return found, true
}

// nextBeginning returns the first offset from at on where a match may begin, or -1.
func (b *backtracker) nextBeginning(at int) int {
	if b.prefix != "" {
		skipped := strings.Index(b.text[at:], b.prefix)
		if skipped < 0 {
			return -1
		}
		return at + skipped
	}
	for at < len(b.text) && !b.begins[b.text[at]] {
		at++
	}
	return at
}

// try reports whether the program matches from an instruction and an offset, or else has used up the budget.
func (b *backtracker) try(pc uint32, at int) bool {
	for text := b.text; ; {
		if b.budget--; b.budget < 0 {
			return true
		}
		inst := &b.program.Inst[pc]
		switch pc = inst.Out; inst.Op {
		case syntax.InstMatch:
			b.bounds[1] = at
			return true
		case syntax.InstFail:
			return false
		case syntax.InstNop:
		case syntax.InstAlt, syntax.InstAltMatch:
			if b.tryFirst(inst, at) {
				return true
			}
			pc = inst.Arg
		case syntax.InstCapture:
			before := b.bounds[inst.Arg]
			if b.bounds[inst.Arg] = at; b.try(pc, at) {
				return true
			}
			b.bounds[inst.Arg] = before
			return false
		case syntax.InstEmptyWidth:
			if !inst.MatchEmptyWidth(b.byteAt(at-1), b.byteAt(at)) {
				return false
			}
		default:
			r, size := utf8.DecodeRuneInString(text[at:])
			if size == 0 || !inst.MatchRune(r) {
				return false
			}
			at += size
		}
	}
}

// tryFirst tries the preferred way out of a fork. Where that repeats one class of
// characters, it takes all that it can at once, and then gives them back one by one.
func (b *backtracker) tryFirst(fork *syntax.Inst, start int) bool {
	accepts := b.accepts[fork.Out]
	if accepts == nil || &b.program.Inst[b.program.Inst[fork.Out].Out] != fork {
		return b.try(fork.Out, start)
	}
	text, end := b.text, start
	for end < len(text) && accepts[text[end]] {
		end++
	}
	if b.budget -= (end - start) / 4; end < len(text) && text[end] >= utf8.RuneSelf && b.try(fork.Out, end) {
		return true
	}
	for ; end > start; end-- {
		if b.try(fork.Arg, end) {
			return true
		}
	}
	return false
}

// byteAt stands for the character at an offset, since ^, $ and \b tell only ASCII apart.
func (b *backtracker) byteAt(at int) rune {
	if at < 0 || at >= len(b.text) {
		return endOfText
	}
	return rune(b.text[at])
}
