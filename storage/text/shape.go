package text

import "github.com/volleysql/volley/vector"

// Past these, objects are more likely maps than records, and their column is plain JSON.
const (
	maxMembers    = 256
	maxShapeNodes = 16384
)

type member struct {
	name string
	evidence
}

func (e *evidence) member(name string) *member {
	m := e.byName[name]
	if m == nil {
		if e.byName == nil {
			e.byName = map[string]*member{}
		}
		m = &member{name: name}
		e.members, e.byName[name] = append(e.members, m), m
	}
	return m
}

func (e *evidence) giveUpShape() { e.saw, e.members, e.byName = e.saw|sawIrregular, nil, nil }

// observeNested notes the valid JSON value at i, and returns its end.
func (o *observer) observeNested(e *evidence, data []byte, i, depth int) int {
	switch data[i] {
	case '{':
		e.saw |= sawObject
	case '[':
		e.saw |= sawArray
	case '"':
		e.saw |= sawText
		return skipString(data, i)
	case 'n':
		return i + len("null")
	default:
		end := skipValue(data, i, depth)
		if e.saw&sawNumber == 0 || len(o.observeNumbers(e, data[:len(data)-padding], []span{{uint32(i), uint32(end)}})) > 0 {
			e.observeText(data[i:end], o.dialect)
		}
		return end
	}
	return eachItem(data, i, func(key []byte, at int) int {
		if inner := o.inner(e, key); inner != nil {
			return o.observeNested(inner, data, at, depth+1)
		}
		return skipValue(data, at, depth+1)
	})
}

// inner returns the evidence for a key of an object or, with nil, for the elements of an array. It is nil if none is kept.
func (o *observer) inner(e *evidence, key []byte) *evidence {
	switch {
	case e.saw&sawIrregular != 0:
		return nil
	case key == nil && e.element != nil:
		return e.element
	case key != nil:
		o.room = appendUnescaped(o.room[:0], key[1:len(key)-1])
		if m := e.byName[string(o.room)]; m != nil {
			return &m.evidence
		}
	}
	switch o.nodes++; {
	case o.nodes > maxShapeNodes || len(e.members) == maxMembers:
		e.giveUpShape()
		return nil
	case key == nil:
		e.element = new(evidence)
		return e.element
	}
	return &e.member(string(o.room)).evidence
}

func (e *evidence) mergeShape(other *evidence) {
	for _, m := range other.members {
		e.member(m.name).merge(&m.evidence)
	}
	if len(e.members) > maxMembers || e.saw&sawIrregular != 0 {
		e.giveUpShape()
	}
	if other.element != nil {
		if e.element == nil {
			e.element = new(evidence)
		}
		e.element.merge(other.element)
	}
}

func (e *evidence) nestedType() vector.Type {
	switch saw := e.saw & (sawValue | sawMissing | sawIrregular); {
	case saw == sawArray && e.element != nil:
		return vector.ListOf(e.element.innerType())
	case saw == sawObject && len(e.members) > 0:
		members := make(vector.Schema, len(e.members))
		for i, m := range e.members {
			members[i] = vector.Field{Name: m.name, Type: m.innerType()}
		}
		return vector.StructOf(members)
	}
	return vector.JSONType
}

// innerType is text only for strings, since the values inside a column stay as they were written.
func (e *evidence) innerType() vector.Type {
	t := e.typeOf()
	if t == vector.NullType || t == vector.TextType && e.saw&sawValue != sawText {
		return vector.JSONType
	}
	return t
}
