package jsontext

import (
	"errors"
	"strconv"
	"strings"
	"unsafe"
)

// Path leads from a value to some of its parts.
type Path struct {
	steps []step
	// Many is set if the path has a wildcard or a range, and so may match several parts.
	Many bool
}

type stepKind uint8

const (
	byName stepKind = iota
	everyMember
	byIndex
	everyElement
	anyDepth
)

type step struct {
	kind        stepKind
	name        string
	first, last int64 // negative from the end
}

// ErrPath says that a path is malformed.
var ErrPath = errors.New("malformed JSON path")

// ParsePath reads a path as MySQL writes it, such as $.a[0], $."a b"[last], $[1 to 3], $.* or $**.a.
// Text that does not begin with $ is the name of one member.
func ParsePath(text string) (p Path, err error) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), "$")
	if !ok {
		return Path{steps: []step{{name: text}}}, nil
	}
	for rest = skipSpace(rest); rest != ""; rest = skipSpace(rest) {
		var next step
		switch {
		case strings.HasPrefix(rest, "**"):
			next.kind, rest, p.Many = anyDepth, skipSpace(rest[2:]), true
			ok = rest != "" && rest[0] != '*'
		case strings.HasPrefix(rest, ".*") && !strings.HasPrefix(rest, ".**") || strings.HasPrefix(rest, ".***"):
			next.kind, rest, p.Many = everyMember, rest[2:], true
		case strings.HasPrefix(rest, `."`):
			end := stringEnd(rest, 1)
			_, err := Check(rest[1:end])
			next.name, rest, ok = Unquote(rest[1:end]), rest[end:], err == nil
		case rest[0] == '.':
			end := 1 + strings.IndexAny(rest[1:]+".", ".[* ")
			next.name, rest, ok = rest[1:end], rest[end:], end > 1
		case rest[0] == '[':
			var inside string
			if inside, rest, ok = strings.Cut(rest[1:], "]"); ok {
				next, ok = parseSubscript(strings.TrimSpace(inside))
				p.Many = p.Many || next.kind == everyElement || next.kind == byIndex && strings.Contains(inside, " to ")
			}
		default:
			ok = false
		}
		if !ok {
			return p, ErrPath
		}
		p.steps = append(p.steps, next)
	}
	return p, nil
}

func parseSubscript(text string) (step, bool) {
	if text == "*" {
		return step{kind: everyElement}, true
	}
	if len(text) >= 2 && (text[0] == '\'' || text[0] == '"') && text[len(text)-1] == text[0] {
		return step{name: text[1 : len(text)-1]}, true
	}
	from, to, isRange := strings.Cut(text, " to ")
	if !isRange {
		to = from
	}
	first, firstOK := parseIndex(from)
	last, lastOK := parseIndex(to)
	return step{kind: byIndex, first: first, last: last}, firstOK && lastOK
}

func parseIndex(text string) (int64, bool) {
	text = strings.ReplaceAll(text, " ", "")
	if text == "last" {
		return -1, true
	}
	if back, ok := strings.CutPrefix(text, "last-"); ok {
		index, err := strconv.ParseUint(back, 10, 32)
		return -1 - int64(index), err == nil
	}
	if strings.HasPrefix(text, "#-") {
		text = text[1:]
	}
	index, err := strconv.ParseInt(text, 10, 64)
	return index, err == nil
}

// Find returns the part of value that a path without Many leads to.
func (p *Path) Find(value string) (part string, ok bool) {
	value = skipSpace(value)
	for i := range p.steps {
		switch s := &p.steps[i]; {
		case s.kind == byName:
			value = seekMember(value, s.name)
		case KindOf(value) == Array:
			value = seekElement(value, s.first)
		case s.first != 0 && s.first != -1: // anything else counts as an array of itself
			return "", false
		}
	}
	return firstValue(value)
}

// Each visits the parts of value that the path leads to.
func (p *Path) Each(value string, visit func(part string)) error {
	if p.Many && len(value) > MaxDepth && Depth(value) > MaxDepth+1 {
		return ErrTooDeep
	}
	w := walker{visit: visit}
	w.walk(value, p.steps)
	return nil
}

type walker struct {
	visit func(part string)
	// seen keeps a path with several ** from coming to one part at one step twice.
	seen map[place]bool
}

type place struct {
	start     *byte
	stepsLeft int
}

func (w *walker) walk(value string, steps []step) {
	if w.seen != nil {
		at := place{unsafe.StringData(value), len(steps)}
		if w.seen[at] {
			return
		}
		w.seen[at] = true
	}
	if len(steps) == 0 {
		w.visit(value)
		return
	}
	var children Cursor
	switch s := steps[0]; s.kind {
	case byName:
		if member, ok := Member(value, s.name); ok {
			w.walk(member, steps[1:])
		}
	case byIndex:
		w.walkRange(value, steps)
	case everyMember:
		children = Members(value)
	case everyElement:
		children = Elements(value)
	case anyDepth:
		if w.seen == nil {
			w.seen = map[place]bool{}
		}
		w.walk(value, steps[1:])
		for c := Children(value); c.Next(); {
			w.walk(c.Value, steps)
		}
	}
	for children.Next() {
		w.walk(children.Value, steps[1:])
	}
}

func (w *walker) walkRange(value string, steps []step) {
	c, count, isArray := Elements(value), int64(1), KindOf(value) == Array
	first, last := steps[0].first, steps[0].last
	if isArray && (first < 0 || last < 0) {
		count = c.Count()
	}
	first, last = first+count&(first>>63), last+count&(last>>63)
	if !isArray && first <= 0 && last >= 0 {
		w.walk(value, steps[1:])
	}
	for index := int64(0); index <= last && c.Next(); index++ {
		if index >= first {
			w.walk(c.Value, steps[1:])
		}
	}
}
