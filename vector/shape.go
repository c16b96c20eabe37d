package vector

import (
	"encoding/binary"
	"strings"
)

// A shape is a string so that types stay comparable. It is one of these tags, then each part's name and type.
const (
	listShape   = 'L'
	mapShape    = 'M'
	structShape = 'S'
)

// ListOf returns the type of JSON arrays whose elements have one type.
func ListOf(element Type) Type { return shaped(listShape, Schema{{Type: element}}) }

// MapOf returns the type of JSON objects whose members, whatever their names, have one type.
func MapOf(value Type) Type { return shaped(mapShape, Schema{{Type: value}}) }

// StructOf returns the type of JSON objects with these members.
func StructOf(members Schema) Type { return shaped(structShape, members) }

func shaped(tag byte, parts Schema) Type {
	shape := []byte{tag}
	for _, part := range parts {
		shape = append(shape, byte(part.Type.Kind), part.Type.Precision, part.Type.Scale)
		shape = append(binary.BigEndian.AppendUint32(shape, uint32(len(part.Name))), part.Name...)
		shape = append(binary.BigEndian.AppendUint32(shape, uint32(len(part.Type.Shape))), part.Type.Shape...)
	}
	return Type{Kind: JSON, Shape: string(shape)}
}

func (t Type) parts(tag byte) (parts Schema) {
	rest, ok := strings.CutPrefix(t.Shape, string(tag))
	ok = ok && t.Kind == JSON
	take := func() (text string) {
		end := 4 + binary.BigEndian.Uint32([]byte(rest[:4]))
		text, rest = rest[4:end], rest[end:]
		return text
	}
	for ok && rest != "" {
		part := Field{Type: Type{Kind: Kind(rest[0]), Precision: rest[1], Scale: rest[2]}}
		rest = rest[3:]
		part.Name = take()
		part.Type.Shape = take()
		parts = append(parts, part)
	}
	return parts
}

// Element returns the type of a list's elements, if t is known to be a list.
func (t Type) Element() (Type, bool) { return t.onlyPart(listShape) }

// MapValue returns the type of a map's values, if t is known to be a map.
func (t Type) MapValue() (Type, bool) { return t.onlyPart(mapShape) }

// Members returns the members of a struct, or nil if t is not known to be one.
func (t Type) Members() Schema { return t.parts(structShape) }

func (t Type) onlyPart(tag byte) (Type, bool) {
	if parts := t.parts(tag); len(parts) == 1 {
		return parts[0].Type, true
	}
	return Type{}, false
}
