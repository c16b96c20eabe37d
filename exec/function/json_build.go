package function

import (
	"slices"

	"github.com/volleysql/volley/exec/function/jsontext"
	"github.com/volleysql/volley/vector"
)

var jsonBuildingFunctions = []*Function{
	{
		Name: "to_json", Usage: "x",
		Doc:     "x as JSON. Text becomes a JSON string, where a cast would parse it. Dates are strings too, and a BLOB is in base64.",
		Example: Example{"to_json(DATE '2024-03-01')", `"2024-03-01"`},
		takes:   []parameter{anyParam},
		plan: func(args []Arg) (*Overload, error) {
			return overloadOf(vector.JSONType, total, toJSON(args[0].Type)), nil
		},
	},
	{
		Name: "json_quote", Usage: "text",
		Doc:     "The text of the JSON string that holds text.",
		Example: Example{`json_quote('say "hi"')`, `"say \"hi\""`},
		takes:   []parameter{textParam},
		plan:    always(vector.TextType, total, toJSON(vector.TextType)),
	},
	{
		Name: "json_array", Usage: "[x, ...]",
		Doc:     "An array of the arguments, which may differ in type. NULL becomes a JSON null.",
		Example: Example{"json_array(1, 'a', NULL)", `[1,"a",null]`},
		takes:   []parameter{anyParam}, optional: 1, variadic: true,
		plan: func(args []Arg) (*Overload, error) { return planArray(vector.JSONType, typesOf(args)), nil },
	},
	{
		Name: "list_value", Aliases: []string{"list_pack", "array_value", "array"}, Usage: "[x, ...]",
		Doc:     "A list of the arguments, in the type that holds them all.",
		Example: Example{"list_value(1, 2.5, NULL)", "[1.0,2.5,null]"},
		takes:   []parameter{anyParam}, optional: 1, variadic: true,
		plan: func(args []Arg) (*Overload, error) {
			t, err := CommonType(args)
			if err != nil {
				return nil, err
			}
			return planArray(vector.ListOf(t), slices.Repeat([]vector.Type{t}, len(args))), nil
		},
	},
	{
		Name: "json_object", Usage: "[name, x, ...]",
		Doc:     "An object with the given members. NULL becomes a JSON null, and is an error as a name.",
		Example: Example{"json_object('id', 7, 'tags', json_array('a'))", `{"id":7,"tags":["a"]}`},
		takes:   []parameter{anyParam}, optional: 1, variadic: true,
		plan: func(args []Arg) (*Overload, error) { return planObject(vector.JSONType, args) },
	},
	{
		Name: "named_struct", Usage: "'name', x, ...",
		Doc:     "Like `json_object` with constant names. Each member keeps its SQL type, for `value.name`.",
		Example: Example{"named_struct('id', 7, 'day', DATE '2024-03-01')", `{"id":7,"day":"2024-03-01"}`},
		takes:   []parameter{textParam, anyParam}, variadic: true,
		plan: func(args []Arg) (*Overload, error) {
			var members vector.Schema
			for i := 0; i+1 < len(args); i += 2 {
				name, ok := args[i].literalText()
				if !ok || slices.ContainsFunc(members, func(f vector.Field) bool { return f.Name == name }) {
					return nil, badArgument("the names of named_struct must be constant text, and must differ")
				}
				members = append(members, vector.Field{Name: name, Type: args[i+1].Type})
			}
			return planObject(vector.StructOf(members), args)
		},
	},
}

func typesOf(args []Arg) []vector.Type {
	types := make([]vector.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type
	}
	return types
}

func planArray(result vector.Type, types []vector.Type) *Overload {
	overload := overloadOf(result, Deterministic|NeverNull, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		return eachLongText(out, nil, n, func(dst []byte, i int) ([]byte, error) {
			dst = append(dst, '[')
			for at, arg := range args {
				dst = append(AppendJSON(dst, types[at], arg.Value(i)), ',')
			}
			return jsontext.Close(dst, ']'), nil
		})
	})
	overload.Params = types
	return overload
}

func planObject(result vector.Type, args []Arg) (*Overload, error) {
	if len(args)%2 != 0 {
		return nil, badArgument("an object needs a value after each name")
	}
	types := typesOf(args)
	for at := 0; at < len(types); at += 2 {
		types[at] = vector.TextType
	}
	overload := overloadOf(result, Deterministic|NeverNull, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		return eachLongText(out, nil, n, func(dst []byte, i int) ([]byte, error) {
			dst = append(dst, '{')
			for at := 0; at < len(args); at += 2 {
				if !isValid(args[at].Valid, i) {
					return nil, badArgument("the name of a JSON member cannot be NULL")
				}
				if name := texts(args[at])[i]; !namedAgain(name, args[at+2:], i) {
					dst = append(jsontext.AppendQuoted(dst, name), ':')
					dst = append(AppendJSON(dst, types[at+1], args[at+1].Value(i)), ',')
				}
			}
			return jsontext.Close(dst, '}'), nil
		})
	})
	overload.Params = types
	return overload, nil
}

// namedAgain reports whether a later pair has the name, and so replaces this one.
func namedAgain(name string, later []*vector.Vector, i int) bool {
	for at := 0; at < len(later); at += 2 {
		if texts(later[at])[i] == name {
			return true
		}
	}
	return false
}
