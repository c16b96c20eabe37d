package function

import (
	"errors"
	"slices"
	"strings"

	"github.com/volleysql/volley/exec/function/jsontext"
	"github.com/volleysql/volley/vector"
)

var jsonFunctions = []*Function{
	{
		Name: "json_extract", Usage: "json, path, ...",
		Doc: "The operator `->`. The JSON at a path such as `'$.a[0]'`, `'$[last]'`, a bare name or an index from 0, or NULL if there is none. " +
			"Several paths, or one with `*`, `**` or `[1 to 3]`, give an array of what they match.",
		Example: Example{`json_extract('{"a": [1, {"b": "x"}]}', '$.a[1].b')`, `"x"`},
		takes:   []parameter{jsonParam, pathParam}, variadic: true,
		plan: func(args []Arg) (*Overload, error) {
			return planAtPath(args, 1, vector.JSONType, nullable, func(found finder) Kernel { return rowKernel(found) })
		},
	},
	{
		Name: "json_value", Aliases: []string{"json_extract_string", "json_extract_path_text", "get_json_object"}, Usage: "json, path",
		Doc:     "Like `json_extract`, as text: a string loses its quotes, and a JSON null is NULL.",
		Example: Example{`json_value('{"a": "x"}', '$.a')`, "x"},
		takes:   []parameter{jsonParam, pathParam},
		plan: func(args []Arg) (*Overload, error) {
			return planAtPath(args, 1, vector.TextType, nullable, func(found finder) Kernel { return pickKernel(vector.TextType, false, found) })
		},
	},
	{
		Name: "json_unquote", Usage: "json",
		Doc:     "The text of a JSON string, and any other value as it is written. `a->>path` is `json_unquote(a->path)`.",
		Example: Example{`json_unquote('"caf\u00e9"')`, "café"},
		takes:   []parameter{jsonOrTextParam},
		plan: func(args []Arg) (*Overload, error) {
			if args[0].Type.Kind == vector.JSON {
				return overloadOf(vector.TextType, total, totalUnary(jsontext.Unquote)), nil
			}
			return overloadOf(vector.TextType, fallible, unaryKernel(func(s string) (string, error) {
				if len(s) < 2 || s[0] != '"' || s[len(s)-1] != '"' {
					return s, nil
				}
				if _, err := jsontext.Check(s); err != nil {
					return "", badArgument("%s is not a JSON string", quoted(s))
				}
				return jsontext.Unquote(s), nil
			})), nil
		},
	},
	{
		Name: "json_valid", Usage: "text",
		Doc:     "Whether text is JSON.",
		Example: Example{`json_valid('{a: 1}')`, "false"},
		takes:   []parameter{textParam},
		plan: always(vector.BoolType, total, totalUnary(func(s string) int64 {
			_, err := jsontext.Check(s)
			return boolInt(err == nil)
		})),
	},
	{
		Name: "json_type", Usage: "json[, path]",
		Doc:     "One of OBJECT, ARRAY, STRING, INTEGER, DOUBLE, BOOLEAN and NULL.",
		Example: Example{"json_type('[1.5]', '$[0]')", "DOUBLE"},
		takes:   []parameter{jsonParam, pathParam}, optional: 1,
		plan: planOfPart(vector.TextType, jsonTypeName),
	},
	{
		Name: "json_length", Usage: "json[, path]",
		Doc:     "The number of elements or members, or 1 for any other value.",
		Example: Example{`json_length('{"a": [1, 2, 3]}', '$.a')`, "3"},
		takes:   []parameter{jsonParam, pathParam}, optional: 1,
		plan: planOfPart(vector.BigIntType, func(value string) (int64, error) {
			if kind := jsontext.KindOf(value); kind != jsontext.Array && kind != jsontext.Object {
				return 1, nil
			}
			return jsontext.Children(value).Count(), nil
		}),
	},
	{
		Name: "json_array_length", Usage: "json[, path]",
		Doc:     "The number of elements, or 0 for anything but an array.",
		Example: Example{"json_array_length('[1, [2, 3]]')", "2"},
		takes:   []parameter{jsonParam, pathParam}, optional: 1,
		plan: planOfPart(vector.BigIntType, func(value string) (int64, error) { return jsontext.Elements(value).Count(), nil }),
	},
	{
		Name: "json_depth", Usage: "json",
		Doc:     "How deeply the value nests, counting a scalar as 1.",
		Example: Example{"json_depth('[1, [2]]')", "3"},
		takes:   []parameter{jsonParam},
		plan:    always(vector.BigIntType, total, totalUnary(jsontext.Depth)),
	},
	{
		Name: "json_keys", Aliases: []string{"json_object_keys", "map_keys"}, Usage: "json[, path]",
		Doc:     "The list of an object's names, in the order in which they are written. NULL for any other value.",
		Example: Example{`json_keys('{"a": 1, "b": 2}')`, `["a","b"]`},
		takes:   []parameter{jsonParam, pathParam}, optional: 1,
		plan: planOfPart(textList, func(value string) (string, error) {
			return listOfMembers(value, func(c *jsontext.Cursor) string { return c.Key })
		}),
	},
	{
		Name: "map_values", Usage: "json",
		Doc:     "The list of an object's values. NULL for any other value.",
		Example: Example{`map_values('{"a": 1, "b": 2}')`, "[1,2]"},
		takes:   []parameter{jsonParam},
		plan: func(args []Arg) (*Overload, error) {
			return planOfPart(vector.ListOf(PartType(args[0].Type, "")), func(value string) (string, error) {
				return listOfMembers(value, func(c *jsontext.Cursor) string { return c.Value })
			})(args)
		},
	},
	{
		Name: "json_exists", Usage: "json, path",
		Doc:     "Whether there is anything at path.",
		Example: Example{`json_exists('{"a": null}', '$.a')`, "true"},
		takes:   []parameter{jsonParam, pathParam},
		plan: func(args []Arg) (*Overload, error) {
			return planAtPath(args, 1, vector.BoolType, total, func(found finder) Kernel {
				return rowKernel(func(args []*vector.Vector, i int) (int64, error) {
					_, err := found(args, i)
					if errors.Is(err, errNull) {
						return 0, nil
					}
					return 1, err
				})
			})
		},
	},
	{
		Name: "json_contains_path", Usage: "json, 'one' or 'all', path, ...",
		Doc:     "Whether there is something at one of the paths, or at all of them.",
		Example: Example{`json_contains_path('{"a": 1}', 'all', '$.a', '$.b')`, "false"},
		takes:   []parameter{jsonParam, textParam, textParam}, variadic: true,
		plan: func(args []Arg) (*Overload, error) {
			return planCompiled(args, 2, compilePath, vector.BoolType, fallible, containsPaths)
		},
	},
	{
		Name: "json_contains", Usage: "json, part[, path]",
		Doc:     "Whether json, or its value at path, equals part or has all of its elements or members.",
		Example: Example{`json_contains('{"a": [1, 2], "b": 3}', '{"a": [2]}')`, "true"},
		takes:   []parameter{jsonParam, jsonParam, pathParam}, optional: 1,
		plan: func(args []Arg) (*Overload, error) {
			return planAtPath(args, 2, vector.BoolType, partial, func(found finder) Kernel {
				return rowKernel(func(args []*vector.Vector, i int) (int64, error) {
					value, err := found(args, i)
					if err != nil {
						return 0, err
					}
					has, err := containsJSON(value, texts(args[1])[i], 0)
					return boolInt(has), err
				})
			})
		},
	},
	{
		Name: "json_overlaps", Usage: "json, json",
		Doc:     "Whether two arrays have an element in common, or two objects a member. Any other value counts as an array of itself.",
		Example: Example{"json_overlaps('[1, 3]', '[2, 3]')", "true"},
		takes:   []parameter{jsonParam, jsonParam},
		plan:    always(vector.BoolType, fallible, binaryKernel(overlapsJSON)),
	},
	{
		Name: "json_memberof", Usage: "x, json",
		Doc:     "The operator `MEMBER OF`. Whether x is an element of an array.",
		Example: Example{"2 MEMBER OF ('[1, 2]')", "true"},
		takes:   []parameter{anyParam, jsonParam},
		plan: func(args []Arg) (*Overload, error) {
			t := args[0].Type
			return overloadOf(vector.BoolType, fallible, rowKernel(func(args []*vector.Vector, i int) (int64, error) {
				position, err := positionIn(asArray(texts(args[1])[i]), string(AppendJSON(nil, t, args[0].Value(i))))
				return min(position, 1), err
			})), nil
		},
	},
	{
		Name: "json_search", Usage: "json, 'one' or 'all', pattern",
		Doc:     "The path of the first string that matches a LIKE pattern, or of all of them. NULL if there is none.",
		Example: Example{`json_search('{"a": ["x", "yz"]}', 'one', 'y%')`, `"$.a[1]"`},
		takes:   []parameter{jsonParam, textParam, textParam},
		plan: func(args []Arg) (*Overload, error) {
			return planCompiled(args, 2, compileLike, vector.JSONType, partial, searchJSON)
		},
	},
	{
		Name: "json_pretty", Usage: "json",
		Doc:     "The value as indented text.",
		Example: Example{"length(json_pretty('[1]'))", "7"},
		takes:   []parameter{jsonParam},
		plan:    always(vector.TextType, fallible, writerKernel(appendIndented)),
	},
}

// jsonParts are what the builders of exec/expr state members and comparisons with.
var jsonParts = []*Function{
	{
		Name: "json_member", Usage: "json, name", takes: []parameter{jsonParam, textParam},
		plan: func(args []Arg) (*Overload, error) {
			name, _ := args[1].literalText()
			t := PartType(args[0].Type, name)
			return overloadOf(t, partial|neverFailsIf(t.Kind == vector.Text || t.Kind == vector.JSON), pickKernel(t, false, func(args []*vector.Vector, i int) (string, error) {
				return orNull(jsontext.Member(texts(args[0])[i], name))
			})), nil
		},
	},
	{
		Name: "json_as", Usage: "json, example", takes: []parameter{jsonParam, anyParam},
		plan: func(args []Arg) (*Overload, error) {
			t := args[1].Type
			return overloadOf(t, partial|neverFailsIf(t.Kind == vector.Text || t.Kind == vector.JSON), pickKernel(t, false, wholeValue)), nil
		},
	},
	{
		Name: "json_sort_key", Usage: "json", takes: []parameter{jsonParam},
		plan: always(vector.BinaryType, fallible, writerKernel(appendSortKey)),
	},
}

var (
	jsonParam = parameter{"JSON", func(a Arg) (vector.Type, bool) {
		return keepOr(a.Type, a.Type.Kind == vector.JSON, vector.JSONType)
	}}
	jsonOrTextParam = parameter{"JSON", func(a Arg) (vector.Type, bool) {
		return keepOr(a.Type, a.Type.Kind == vector.JSON, vector.TextType)
	}}
	pathParam = parameter{"a path", func(a Arg) (vector.Type, bool) {
		if IsExact(a.Type) {
			return integerParam.accept(a)
		}
		return textParam.accept(a)
	}}
)

func orNull(value string, ok bool) (string, error) {
	if !ok {
		return "", errNull
	}
	return value, nil
}

func compilePath(text string) (jsontext.Path, error) {
	path, err := jsontext.ParsePath(text)
	if err != nil {
		return path, badArgument(`%s is not a JSON path, such as '$.name[0]' or '$."a name"'`, quoted(text))
	}
	return path, nil
}

// finder returns the part of a row's JSON that its paths lead to, or errNull.
type finder func(args []*vector.Vector, i int) (string, error)

// planAtPath plans a function of the part of its first argument that the paths from position first on lead to.
func planAtPath(args []Arg, first int, result vector.Type, traits Traits, build func(finder) Kernel) (*Overload, error) {
	switch {
	case len(args) == first:
		return overloadOf(result, traits, build(wholeValue)), nil
	case len(args) == first+1 && args[first].Type.Kind != vector.Text:
		return overloadOf(result, traits, build(func(args []*vector.Vector, i int) (string, error) {
			return orNull(jsontext.Element(texts(args[0])[i], ints(args[first])[i]))
		})), nil
	case slices.ContainsFunc(args[first:], func(a Arg) bool { return a.Type.Kind != vector.Text }):
		return nil, badArgument("each of several JSON paths must be text, such as '$[0]'")
	}
	text, constant := args[first].literalText()
	if path, err := jsontext.ParsePath(text); path.Many || len(args) > first+1 {
		traits &^= NeverFails
	} else if constant && err == nil {
		return overloadOf(result, traits, build(func(args []*vector.Vector, i int) (string, error) { return orNull(path.Find(texts(args[0])[i])) })), nil
	}
	return planCompiled(args, first, compilePath, result, traits, func(paths *memo[jsontext.Path]) Kernel {
		return build(func(args []*vector.Vector, i int) (string, error) {
			return extract(texts(args[0])[i], paths, args[first:], i)
		})
	})
}

func extract(value string, paths *memo[jsontext.Path], pathArgs []*vector.Vector, i int) (string, error) {
	var matches []string
	var size int64
	for _, arg := range pathArgs {
		path, err := paths.get(texts(arg)[i])
		if err != nil {
			return "", err
		}
		if len(pathArgs) == 1 && !path.Many {
			return orNull(path.Find(value))
		}
		if matches, err = appendMatches(matches, path, value); err != nil {
			return "", err
		}
	}
	for _, match := range matches {
		size += int64(len(match))
	}
	if err := checkRoom(size, 1); err != nil {
		return "", err
	}
	return orNull("["+strings.Join(matches, ",")+"]", matches != nil)
}

func appendMatches(matches []string, path *jsontext.Path, value string) ([]string, error) {
	err := path.Each(value, func(part string) { matches = append(matches, part) })
	return matches, depthError(err)
}

func planOfPart[R scalar](result vector.Type, f func(value string) (R, error)) planner {
	return func(args []Arg) (*Overload, error) {
		return planAtPath(args, 1, result, nullable, func(found finder) Kernel {
			return rowKernel(func(args []*vector.Vector, i int) (result R, err error) {
				value, err := found(args, i)
				if err != nil {
					return result, err
				}
				return f(value)
			})
		})
	}
}

var jsonTypeNames = [...]string{
	jsontext.NullKind: "NULL", jsontext.Number: "INTEGER", jsontext.String: "STRING",
	jsontext.Object: "OBJECT", jsontext.Array: "ARRAY", jsontext.Boolean: "BOOLEAN",
}

func jsonTypeName(value string) (string, error) {
	kind := jsontext.KindOf(value)
	if kind == jsontext.Number && strings.ContainsAny(value, ".eE") {
		return "DOUBLE", nil
	}
	return jsonTypeNames[kind], nil
}

func listOfMembers(object string, part func(*jsontext.Cursor) string) (string, error) {
	list := []byte{'['}
	for c := jsontext.Members(object); c.Next(); {
		list = append(append(list, part(&c)...), ',')
	}
	return orNull(vector.View(jsontext.Close(list, ']')), jsontext.KindOf(object) == jsontext.Object)
}
