package function

import (
	"cmp"
	"slices"
	"strings"

	"github.com/volleysql/volley/exec/function/jsontext"
	"github.com/volleysql/volley/vector"
)

var (
	// listParam takes a list as it is, and any other JSON as a list of JSON, which only an array converts to.
	listParam = parameter{"a list", func(a Arg) (vector.Type, bool) {
		if _, ok := a.Type.Element(); ok {
			return a.Type, true
		}
		if a.Type.Kind == vector.Null {
			return vector.ListOf(vector.NullType), true
		}
		return vector.ListOf(vector.JSONType), a.Type.Lane() == vector.TextLane && a.Type.Shape == ""
	}}
	bytesOrListParam = parameter{"text", func(a Arg) (vector.Type, bool) {
		if _, ok := a.Type.Element(); ok {
			return a.Type, true
		}
		return bytesParam.accept(a)
	}}
)

func planSplit([]Arg) (*Overload, error) {
	return overloadOf(textList, fallible, rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		s, separator := texts(args[0])[i], texts(args[1])[i]
		if s == "" {
			return append(dst, `[""]`...), nil
		}
		if len(separator) == 1 && jsontext.IsPlain(s) {
			return appendPlainParts(dst, s, separator[0]), nil
		}
		return appendTextList(dst, strings.SplitSeq(s, separator)), nil
	})), nil
}

func appendPlainParts(dst []byte, s string, separator byte) []byte {
	dst = append(dst, '[', '"')
	for i := range len(s) {
		if s[i] == separator {
			dst = append(dst, '"', ',', '"')
		} else {
			dst = append(dst, s[i])
		}
	}
	return append(dst, '"', ']')
}

func planListSize([]Arg) (*Overload, error) {
	return overloadOf(vector.BigIntType, total, totalUnary(func(list string) int64 { return jsontext.Children(list).Count() })), nil
}

func planListExtract(args []Arg) (*Overload, error) {
	if args[1].Type.Kind != vector.Text {
		t := PartType(args[0].Type, "")
		return overloadOf(t, partial, pickKernel(t, false, func(args []*vector.Vector, i int) (string, error) {
			position := ints(args[1])[i]
			element, ok := jsontext.Element(texts(args[0])[i], position-boolInt(position > 0))
			return orNull(element, ok && position != 0)
		})), nil
	}
	name, constant := args[1].literalText()
	if members := args[0].Type.Members(); members != nil && (!constant || !slices.ContainsFunc(members, func(f vector.Field) bool { return f.Name == name })) {
		return nil, badArgument("the name of a struct's member must be a constant, spelled as the struct has it")
	}
	t := PartType(args[0].Type, name)
	return overloadOf(t, partial, pickKernel(t, false, func(args []*vector.Vector, i int) (string, error) {
		return orNull(jsontext.Member(texts(args[0])[i], texts(args[1])[i]))
	})), nil
}

// positionIn returns the position from 1 of the first element that equals wanted, or 0.
func positionIn(list, wanted string) (int64, error) {
	// A string has one spelling unless there are escapes about.
	verbatim := jsontext.KindOf(wanted) == jsontext.String && !strings.Contains(list, `\`) && !strings.Contains(wanted, `\`)
	if verbatim && !strings.Contains(list, wanted) {
		return 0, nil
	}
	c := jsontext.Elements(list)
	for position := int64(1); c.Next(); position++ {
		if verbatim && c.Value != wanted {
			continue
		}
		if same, err := sameJSON(c.Value, wanted); same || err != nil {
			return position, err
		}
	}
	return 0, nil
}

var planListContains = planListSearch(vector.BoolType, func(position int64) (int64, error) { return min(position, 1), nil })

func planListSearch(result vector.Type, answer func(position int64) (int64, error)) planner {
	return func(args []Arg) (_ *Overload, err error) {
		list, t := args[0].Type, args[1].Type
		if element := PartType(list, ""); element != vector.JSONType {
			if t, err = CommonType([]Arg{{Type: element}, args[1]}); err != nil {
				return nil, err
			}
			// Exact numbers are equal in JSON whatever their types, so those lists need no cast.
			if !IsExact(t) || element.Kind == vector.Bool {
				list = vector.ListOf(t)
			}
		}
		overload := overloadOf(result, partial, rowKernel(func(args []*vector.Vector, i int) (int64, error) {
			var space [64]byte
			position, err := positionIn(texts(args[0])[i], vector.View(AppendJSON(space[:0], t, args[1].Value(i))))
			if err != nil {
				return 0, err
			}
			return answer(position)
		}))
		overload.Params = []vector.Type{list, t}
		return overload, nil
	}
}

func appendElements(elements []string, list string) []string {
	for c := jsontext.Elements(list); c.Next(); {
		elements = append(elements, c.Value)
	}
	return elements
}

// appendInside appends each element of a list, and a comma after it.
func appendInside(dst []byte, list string) []byte {
	for c := jsontext.Elements(list); c.Next(); {
		dst = append(append(dst, c.Value...), ',')
	}
	return dst
}

// planElements plans a function that picks from and reorders the elements of its first argument.
func planElements(pick func(elements []string, args []*vector.Vector, i int) ([]string, error)) planner {
	return func(args []Arg) (*Overload, error) {
		return &Overload{Result: args[0].Type, Traits: fallible, NewKernel: func() Kernel {
			var elements []string
			return rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
				elements = appendElements(elements[:0], texts(args[0])[i])
				picked, err := pick(elements, args, i)
				dst = append(dst, '[')
				for _, element := range picked {
					dst = append(append(dst, element...), ',')
				}
				return jsontext.Close(dst, ']'), err
			})
		}}, nil
	}
}

func distinctElements(elements []string, _ []*vector.Vector, _ int) (kept []string, err error) {
	seen := map[string]bool{}
	var key []byte
	for _, element := range elements {
		if key, err = appendSortKey(key[:0], element); err != nil {
			return nil, err
		}
		if element != jsontext.Null && !seen[string(key)] {
			seen[string(key)], kept = true, append(kept, element)
		}
	}
	return kept, nil
}

func planListConcat(args []Arg) (*Overload, error) {
	var elements []Arg
	for _, arg := range args {
		elements = append(elements, Arg{Type: PartType(arg.Type, "")})
	}
	t := vector.ListOf(vector.JSONType)
	if !slices.Contains(elements, Arg{Type: vector.JSONType}) {
		element, err := CommonType(elements)
		if err != nil {
			return nil, err
		}
		t = vector.ListOf(element)
	}
	overload := overloadOf(t, Deterministic|NeverNull, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		return eachLongText(out, nil, n, func(dst []byte, i int) ([]byte, error) {
			dst = append(dst, '[')
			for _, arg := range args {
				if isValid(arg.Valid, i) {
					dst = appendInside(dst, texts(arg)[i])
				}
			}
			return jsontext.Close(dst, ']'), nil
		})
	})
	overload.Params = slices.Repeat([]vector.Type{t}, len(args))
	return overload, nil
}

func planFlatten(args []Arg) (*Overload, error) {
	inner, ok := listParam.accept(Arg{Type: PartType(args[0].Type, "")})
	if !ok || PartType(args[0].Type, "").Kind == vector.Text {
		return nil, badArgument("flatten takes a list of lists")
	}
	return always(inner, fallible, writerKernel(func(dst []byte, list string) ([]byte, error) {
		dst = append(dst, '[')
		for c := jsontext.Elements(list); c.Next(); {
			dst = appendInside(dst, c.Value)
		}
		return jsontext.Close(dst, ']'), nil
	})).over(vector.ListOf(inner))
}

func appendJoined(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	start, separator := len(dst), ""
	for c := jsontext.Elements(texts(args[0])[i]); c.Next(); {
		if c.Value != jsontext.Null {
			dst, separator = append(append(dst, separator...), jsontext.Unquote(c.Value)...), texts(args[1])[i]
		}
		if err := checkRoom(int64(len(dst)-start), 1); err != nil {
			return nil, err
		}
	}
	return dst, nil
}

// elementOrder gives each element a value that it sorts by.
type elementOrder decoder

func orderOf(t vector.Type) elementOrder {
	if t.Kind == vector.JSON {
		return func(element string) (vector.Value, error) {
			key, err := appendSortKey(nil, element)
			return vector.Value{Text: vector.View(key)}, err
		}
	}
	decode := decoderOf(t)
	return func(element string) (vector.Value, error) {
		v, err := decode(element)
		if err != nil {
			err = cast{from: vector.JSONType, to: t}.fail(vector.Value{Text: element}, err)
		}
		return v, err
	}
}

func (order elementOrder) sorted(elements []string) (_ []string, err error) {
	type keyed struct {
		key     vector.Value
		element string
	}
	pairs := make([]keyed, len(elements))
	for i, element := range elements {
		pairs[i].element = element
		if pairs[i].key, err = order(element); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(pairs, func(a, b keyed) int { return a.key.Compare(b.key) })
	for i, pair := range pairs {
		elements[i] = pair.element
	}
	return elements, nil
}

// planListExtreme plans list_max when direction is 1, and list_min when it is -1.
func planListExtreme(direction int) planner {
	return func(args []Arg) (*Overload, error) {
		t := PartType(args[0].Type, "")
		order := orderOf(t)
		return overloadOf(t, partial, pickKernel(t, false, func(args []*vector.Vector, i int) (string, error) {
			best, bestKey := jsontext.Null, vector.Value{}
			for c := jsontext.Elements(texts(args[0])[i]); c.Next(); {
				key, err := order(c.Value)
				if err != nil {
					return "", err
				}
				if c.Value != jsontext.Null && (best == jsontext.Null || key.Compare(bestKey) == direction) {
					best, bestKey = c.Value, key
				}
			}
			return best, nil
		})), nil
	}
}

func planListSum(args []Arg) (*Overload, error) {
	element, t := PartType(args[0].Type, ""), vector.DoubleType
	if element.IsTemporal() {
		return nil, badArgument("cannot add up values of type %s", element)
	}
	if IsExact(element) {
		t = vector.DecimalType(vector.MaxPrecision, int(element.Scale))
	}
	read, limits := orderOf(t), limitsOf(t)
	return overloadOf(t, partial, valueKernel(t, func(args []*vector.Vector, i int) (sum vector.Value, err error) {
		err = errNull
		for c := jsontext.Elements(texts(args[0])[i]); c.Next(); {
			v, failure := read(c.Value)
			total, fits := sum.Int.AddChecked(v.Int)
			if !fits || !limits.has(total) || !isFinite(sum.Float+v.Float) && isFinite(sum.Float) && isFinite(v.Float) {
				failure = cmp.Or(failure, outOfRange("the sum of "+quoted(texts(args[0])[i]), t))
			}
			if failure != nil {
				return sum, failure
			}
			if !v.Null {
				sum, err = vector.Value{Int: total, Float: sum.Float + v.Float}, nil
			}
		}
		return sum, err
	})), nil
}
