package function

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/volleysql/volley/exec/function/jsontext"
	"github.com/volleysql/volley/vector"
)

var errTooDeep = jsontext.ErrTooDeep

// AppendJSON appends a value of type t as JSON. Numbers are bare, a BLOB is in base64,
// and NaN, the infinities, dates and times are strings.
func AppendJSON(dst []byte, t vector.Type, v vector.Value) []byte {
	switch {
	case v.Null:
		return append(dst, jsontext.Null...)
	case t.Kind == vector.Text:
		return jsontext.AppendQuoted(dst, v.Text)
	case t.Kind == vector.Binary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), []byte(v.Text)), '"')
	case t.Kind == vector.Timestamp: // one spelling, which means the same in every connection's zone
		return append(t.InZone(nil).AppendFormat(append(dst, '"'), v), `+00:00"`...)
	case t.IsTemporal() || !isFinite(v.Float):
		return append(t.AppendFormat(append(dst, '"'), v), '"')
	}
	return t.AppendFormat(dst, v)
}

// decoder reads one JSON value as a value of some type. It fails with errSyntax or errRange.
type decoder func(value string) (vector.Value, error)

// decoderOf undoes AppendJSON. It takes a value of a shaped type on trust.
func decoderOf(t vector.Type) decoder {
	read := scalarReader(t)
	return func(value string) (vector.Value, error) {
		if jsontext.KindOf(value) == jsontext.NullKind {
			return vector.NullValue, nil
		}
		if t.Kind != vector.JSON {
			value = jsontext.Unquote(value)
		}
		return read(value)
	}
}

func scalarReader(t vector.Type) decoder {
	switch {
	case t.Kind == vector.Null:
		return func(string) (vector.Value, error) { return vector.NullValue, errSyntax }
	case t.Kind == vector.Binary:
		return func(s string) (vector.Value, error) {
			blob, err := base64.StdEncoding.DecodeString(s)
			return vector.Value{Text: vector.View(blob)}, err
		}
	case t.Lane() == vector.TextLane:
		return func(s string) (vector.Value, error) { return vector.Value{Text: s}, nil }
	case t.Lane() == vector.FloatLane:
		return func(s string) (vector.Value, error) {
			f, err := parseFloat(boolAsDigit(s), floatWidth(t))
			return vector.Value{Float: f}, err
		}
	case t.Kind == vector.Bool || t.IsTemporal():
		parse := parseBool
		if t.IsTemporal() {
			parse = clockOf(t).parse
		}
		return func(s string) (vector.Value, error) {
			x, err := parse(s)
			return vector.IntValue(x), err
		}
	}
	limits := limitsOf(t)
	return func(s string) (vector.Value, error) {
		x, err := parseExact(boolAsDigit(s), int(t.Scale), limits)
		return vector.Value{Int: x}, err
	}
}

func boolAsDigit(s string) string {
	switch s {
	case "true":
		return "1"
	case "false":
		return "0"
	}
	return s
}

// pickKernel computes values of type t from the JSON value that pick finds for each row.
func pickKernel(t vector.Type, try bool, pick func(args []*vector.Vector, i int) (string, error)) Kernel {
	if t.Kind == vector.Text {
		return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			return eachRow(out, args, n, func(i int) (string, error) {
				value, err := pick(args, i)
				if err == nil && jsontext.KindOf(value) == jsontext.NullKind {
					err = errNull
				}
				return jsontext.Unquote(value), err
			})
		}
	}
	decode, c := decoderOf(t), cast{vector.JSONType, t, try}
	return valueKernel(t, func(args []*vector.Vector, i int) (vector.Value, error) {
		value, err := pick(args, i)
		if err != nil {
			return vector.Value{}, err
		}
		v, err := decode(value)
		switch {
		case err != nil:
			return v, c.fail(vector.Value{Text: value}, err)
		case v.Null:
			return v, errNull
		}
		return v, nil
	})
}

// valueKernel is rowKernel for a result in the lane of t.
func valueKernel(t vector.Type, row func(args []*vector.Vector, i int) (vector.Value, error)) Kernel {
	switch t.Lane() {
	case vector.TextLane:
		return rowKernel(func(args []*vector.Vector, i int) (string, error) {
			v, err := row(args, i)
			return v.Text, err
		})
	case vector.FloatLane:
		return rowKernel(func(args []*vector.Vector, i int) (float64, error) {
			v, err := row(args, i)
			return v.Float, err
		})
	}
	return rowKernel(func(args []*vector.Vector, i int) (vector.Int128, error) {
		v, err := row(args, i)
		return v.Int, err
	})
}

func wholeValue(args []*vector.Vector, i int) (string, error) { return texts(args[0])[i], nil }

// planJSON plans a cast to or from JSON.
func (c cast) planJSON() (k Kernel, safe bool) {
	switch {
	case c.to.Lane() != vector.TextLane:
		return pickKernel(c.to, c.try, wholeValue), false
	case c.from.Kind == vector.JSON && c.to.Shape == "":
		return identity, true
	case c.from.Lane() != vector.TextLane && c.to.Shape == "":
		return toJSON(c.from), true
	case c.to.Shape == "":
		return c.parseJSON, false
	}
	reshape := reshaperOf(c.from, c.to)
	return rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) (_ []byte, err error) {
		v := args[0].Value(i)
		if c.from.Kind != vector.JSON {
			_, err = c.checkJSON(v.Text)
		}
		if err == nil {
			dst, err = reshape(dst, strings.TrimSpace(v.Text))
		}
		if err != nil {
			return nil, c.fail(v, err)
		}
		return dst, nil
	}), false
}

func toJSON(t vector.Type) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		return eachText(out, args, n, func(dst []byte, i int) ([]byte, error) { return AppendJSON(dst, t, args[0].Value(i)), nil })
	}
}

func (c cast) parseJSON(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	out.Bytes = out.Bytes[:0]
	return converting(c, func(text string) (string, error) {
		spaced, err := c.checkJSON(text)
		if !spaced {
			return text, err
		}
		start := len(out.Bytes)
		out.Bytes = jsontext.AppendCompact(out.Bytes, text)
		return vector.View(out.Bytes[start:]), nil
	})(out, args, n)
}

func (c cast) checkJSON(text string) (spaced bool, err error) {
	if c.from.Kind == vector.Binary && !utf8.ValidString(text) {
		return false, errSyntax
	}
	return jsontext.Check(text)
}

// reshaper appends a JSON value as the JSON of a value of another type.
type reshaper func(dst []byte, value string) ([]byte, error)

// reshaperOf converts from values of type from, which is JSON where nothing is known of them.
func reshaperOf(from, to vector.Type) reshaper {
	var convert reshaper
	if element, ok := to.Element(); ok {
		convert = reshapeChildren(jsontext.Array, "[]", reshaperOf(PartType(from, ""), element))
	} else if value, ok := to.MapValue(); ok {
		convert = reshapeChildren(jsontext.Object, "{}", reshaperOf(PartType(from, ""), value))
	} else if members := to.Members(); members != nil {
		convert = reshapeMembers(from, members)
	} else {
		convert = reshapeScalar(from, to)
	}
	return func(dst []byte, value string) ([]byte, error) {
		if value == jsontext.Null {
			return append(dst, value...), nil
		}
		return convert(dst, value)
	}
}

// PartType returns the type of the elements of a list, of the values of a map, or of
// the named member of a struct. It is JSON where t does not tell.
func PartType(t vector.Type, name string) vector.Type {
	if element, ok := t.Element(); ok {
		return element
	}
	if value, ok := t.MapValue(); ok {
		return value
	}
	for _, member := range t.Members() {
		if member.Name == name {
			return member.Type
		}
	}
	return vector.JSONType
}

func reshapeScalar(from, to vector.Type) reshaper {
	if to.Kind == vector.JSON {
		return func(dst []byte, value string) ([]byte, error) { return jsontext.AppendCompact(dst, value), nil }
	}
	// Between these, the text of one type is not the text of the other.
	if from != to && from.Kind != vector.JSON && (from.Kind == vector.Binary || to.Kind == vector.Binary || from.IsTemporal() || from.Kind == vector.Float) {
		decode := decoderOf(from)
		return func(dst []byte, value string) ([]byte, error) {
			v, err := decode(value)
			if err == nil {
				v, err = CastValue(v, from, to)
			}
			return AppendJSON(dst, to, v), err
		}
	}
	decode := decoderOf(to)
	return func(dst []byte, value string) ([]byte, error) {
		v, err := decode(value)
		return AppendJSON(dst, to, v), err
	}
}

func reshapeChildren(kind jsontext.Kind, brackets string, child reshaper) reshaper {
	return func(dst []byte, value string) (_ []byte, err error) {
		if jsontext.KindOf(value) != kind {
			return nil, errSyntax
		}
		dst = append(dst, brackets[0])
		for c := jsontext.Children(value); c.Next(); dst = append(dst, ',') {
			if kind == jsontext.Object {
				dst = append(append(dst, c.Key...), ':')
			}
			if dst, err = child(dst, c.Value); err != nil {
				return nil, err
			}
		}
		return jsontext.Close(dst, brackets[1]), nil
	}
}

func reshapeMembers(from vector.Type, members vector.Schema) reshaper {
	parts := make([]reshaper, len(members))
	for i, member := range members {
		parts[i] = reshaperOf(PartType(from, member.Name), member.Type)
	}
	return func(dst []byte, value string) (_ []byte, err error) {
		if jsontext.KindOf(value) != jsontext.Object {
			return nil, errSyntax
		}
		dst = append(dst, '{')
		for i, member := range members {
			part, ok := jsontext.Member(value, member.Name)
			if !ok {
				part = jsontext.Null
			}
			if dst, err = parts[i](append(jsontext.AppendQuoted(dst, member.Name), ':'), part); err != nil {
				return nil, err
			}
			dst = append(dst, ',')
		}
		return jsontext.Close(dst, '}'), nil
	}
}

// commonShape returns the JSON type that holds the values of two others.
func commonShape(a, b vector.Type) vector.Type {
	part := func(x, y vector.Type) vector.Type {
		if both, ok := commonOfTwo(x, y); ok && (x.Kind == vector.JSON) == (y.Kind == vector.JSON) || ok && min(x.Kind, y.Kind) == vector.Null {
			return both
		}
		return vector.JSONType
	}
	if x, ok := a.Element(); ok {
		if y, ok := b.Element(); ok {
			return vector.ListOf(part(x, y))
		}
	}
	if x, ok := a.MapValue(); ok {
		if y, ok := b.MapValue(); ok {
			return vector.MapOf(part(x, y))
		}
	}
	members, others := a.Members(), b.Members()
	if members == nil || others == nil {
		return vector.JSONType
	}
	for _, other := range others {
		if at := slices.IndexFunc(members, func(f vector.Field) bool { return f.Name == other.Name }); at >= 0 {
			members[at].Type = part(members[at].Type, other.Type)
		} else {
			members = append(members, other)
		}
	}
	return vector.StructOf(members)
}

// depthError turns errTooDeep into a message for the user.
func depthError(err error) error {
	if errors.Is(err, errTooDeep) {
		return badArgument("%s", err)
	}
	return err
}
