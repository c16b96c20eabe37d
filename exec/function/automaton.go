package function

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// automaton tells whether a regular expression matches, with one table look-up for each
// byte. Package regexp has no such matcher. States are made as texts come to need them.
type automaton struct {
	program *syntax.Prog
	// anchored is set if a match can begin only where the text does.
	anchored bool
	states   []automatonState
	byKey    map[string]stateID
	// onASCII has a row of utf8.RuneSelf moves for each state, and onOther has the other moves.
	onASCII []stateID
	onOther map[move]stateID
}

// stateID is an index in automaton.states, or one of the constants.
type stateID int32

const (
	startState stateID = 0 // no move leads here, so in a table it stands for a move not yet worked out
	matched    stateID = -1
	unmatched  stateID = -2
	overflowed stateID = -3

	mostStates = 512
	endOfText  = -1
)

type move struct {
	from stateID
	on   rune
}

type automatonState struct {
	// waiting are the instructions that the text so far has led to.
	waiting []uint32
	// last stands for the character before, as far as ^, $ and \b can tell.
	last  rune
	atEnd stateID
}

func newAutomaton(program *syntax.Prog) *automaton {
	return &automaton{
		program: program, anchored: program.StartCond()&syntax.EmptyBeginText != 0,
		states: []automatonState{{waiting: []uint32{uint32(program.Start)}, last: endOfText}},
		byKey:  map[string]stateID{}, onASCII: make([]stateID, utf8.RuneSelf), onOther: map[move]stateID{},
	}
}

// run returns matched or unmatched, or overflowed if the text needs more states than there is room for.
func (a *automaton) run(s string) stateID {
	state := startState
	for at := 0; at < len(s); {
		next := startState
		if s[at] < utf8.RuneSelf {
			next = a.onASCII[int(state)*utf8.RuneSelf+int(s[at])]
		}
		if next > startState {
			state, at = next, at+1
			continue
		}
		r, size := utf8.DecodeRuneInString(s[at:])
		if next == startState {
			next = a.remembered(state, r)
		}
		if next < startState {
			return next
		}
		state, at = next, at+size
	}
	if a.states[state].atEnd == startState {
		a.states[state].atEnd = a.step(state, endOfText)
	}
	return a.states[state].atEnd
}

func (a *automaton) remembered(from stateID, r rune) stateID {
	if r < utf8.RuneSelf {
		next := a.step(from, r)
		a.onASCII[int(from)*utf8.RuneSelf+int(r)] = next
		return next
	}
	next, ok := a.onOther[move{from, r}]
	if !ok {
		if len(a.onOther) == 32*mostStates {
			return overflowed
		}
		next = a.step(from, r)
		a.onOther[move{from, r}] = next
	}
	return next
}

func (a *automaton) step(from stateID, r rune) stateID {
	context := syntax.EmptyOpContext(a.states[from].last, r)
	seen := make([]bool, len(a.program.Inst))
	var waiting []uint32
	for pending := slices.Clone(a.states[from].waiting); len(pending) > 0; {
		pc := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				pending = append(pending, inst.Out)
			}
		default:
			if r != endOfText && inst.MatchRune(r) {
				waiting = append(waiting, inst.Out)
			}
		}
	}
	if !a.anchored {
		waiting = append(waiting, uint32(a.program.Start))
	}
	switch {
	case r == endOfText || waiting == nil:
		return unmatched
	case syntax.IsWordChar(r):
		r = 'a'
	case r != '\n':
		r = ' '
	}
	slices.Sort(waiting)
	return a.stateFor(slices.Compact(waiting), r)
}

func (a *automaton) stateFor(waiting []uint32, last rune) stateID {
	key := []byte{byte(last)}
	for _, pc := range waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	if id, ok := a.byKey[string(key)]; ok {
		return id
	}
	if len(a.states) == mostStates {
		return overflowed
	}
	id := stateID(len(a.states))
	a.byKey[string(key)] = id
	a.states = append(a.states, automatonState{waiting: waiting, last: last})
	a.onASCII = append(a.onASCII, make([]stateID, utf8.RuneSelf)...)
	return id
}
