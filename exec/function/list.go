package function

import (
	"slices"
	"strings"

	"github.com/volleysql/volley/exec/function/jsontext"
	"github.com/volleysql/volley/vector"
)

var listFunctions = []*Function{
	{
		Name: "string_split", Aliases: []string{"str_split", "string_to_array"}, Usage: "text, separator",
		Doc:     "The list of the parts between separators, or of the characters if separator is empty.",
		Example: Example{"string_split('a,b', ',')", `["a","b"]`},
		takes:   []parameter{textParam, textParam},
		plan:    planSplit,
	},
	{
		Name: "split", Usage: "text, 'separator'",
		Doc:     "Like `string_split`. Spark reads separator as a pattern and DuckDB does not, so it must be a constant that means the same either way.",
		Example: Example{"split('a b', ' ')", `["a","b"]`},
		takes:   []parameter{textParam, textParam},
		plan: func(args []Arg) (*Overload, error) {
			if text, ok := args[1].literalText(); !ok || strings.ContainsAny(text, `\.+*?()|[{^$`) {
				return nil, badArgument("dialects differ on whether the separator of split is a pattern: write string_split or regexp_split_to_array")
			}
			return planSplit(args)
		},
	},
	{
		Name: "array_length", Aliases: []string{"size", "array_size", "cardinality"}, Usage: "list",
		Doc:     "The number of elements, or of members in a map.",
		Example: Example{"array_length(list_value(1, NULL))", "2"},
		takes:   []parameter{jsonParam},
		plan:    planListSize,
	},
	{
		Name: "list_extract", Aliases: []string{"list_element", "array_extract", "element_at", "try_element_at", "struct_extract"}, Usage: "list, position",
		Doc:     "The element at a position from 1, or from -1 at the end, in its own SQL type. NULL if there is none. A name picks from a map or a struct.",
		Example: Example{"list_extract(list_value('a', 'b'), -1)", "b"},
		takes:   []parameter{jsonParam, pathParam},
		plan:    planListExtract,
	},
	{
		Name: "list_slice", Aliases: []string{"array_slice"}, Usage: "list, first, last",
		Doc:     "The elements from one position to another.",
		Example: Example{"list_slice(list_value(1, 2, 3), 2, -1)", "[2,3]"},
		takes:   []parameter{listParam, integerParam, integerParam},
		plan: planElements(func(elements []string, args []*vector.Vector, i int) ([]string, error) {
			count := int64(len(elements))
			first, last := ints(args[1])[i], ints(args[2])[i]
			first, last = first+(count+1)&(first>>63), last+(count+1)&(last>>63)
			last = min(max(last, 0), count)
			return elements[min(max(first, 1)-1, last):last], nil
		}),
	},
	{
		Name: "list_contains", Aliases: []string{"list_has", "array_contains", "array_has"}, Usage: "list, x",
		Doc:     "Whether some element equals x.",
		Example: Example{"list_contains(list_value(1, 2), 2)", "true"},
		takes:   []parameter{listParam, anyParam},
		plan:    planListContains,
	},
	{
		Name: "list_position", Aliases: []string{"list_indexof"}, Usage: "list, x",
		Doc:     "The position of the first element that equals x, or NULL.",
		Example: Example{"list_position(list_value('a', 'b'), 'b')", "2"},
		takes:   []parameter{listParam, anyParam},
		plan: planListSearch(vector.BigIntType, func(position int64) (int64, error) {
			if position == 0 {
				return 0, errNull
			}
			return position, nil
		}),
	},
	{
		Name: "list_concat", Aliases: []string{"list_cat", "array_concat", "array_cat"}, Usage: "list, ...",
		Doc:     "The elements of all the lists that are not NULL.",
		Example: Example{"list_concat(list_value(1), list_value(2.5))", "[1.0,2.5]"},
		takes:   []parameter{listParam}, variadic: true,
		plan: planListConcat,
	},
	{
		Name: "list_reverse", Aliases: []string{"array_reverse"}, Usage: "list",
		Doc:     "The elements in reverse order.",
		Example: Example{"list_reverse(list_value(1, 2))", "[2,1]"},
		takes:   []parameter{listParam},
		plan: planElements(func(elements []string, _ []*vector.Vector, _ int) ([]string, error) {
			slices.Reverse(elements)
			return elements, nil
		}),
	},
	{
		Name: "list_sort", Aliases: []string{"sort_array"}, Usage: "list",
		Doc:     "The elements in ascending order, with NULLs first.",
		Example: Example{"list_sort(list_value(10, NULL, 9))", "[null,9,10]"},
		takes:   []parameter{listParam},
		plan: func(args []Arg) (*Overload, error) {
			order := orderOf(PartType(args[0].Type, ""))
			return planElements(func(elements []string, _ []*vector.Vector, _ int) ([]string, error) { return order.sorted(elements) })(args)
		},
	},
	{
		Name: "list_distinct", Usage: "list",
		Doc:     "The first of each distinct element that is not NULL.",
		Example: Example{"list_distinct(list_value(2, 1, 2, NULL))", "[2,1]"},
		takes:   []parameter{listParam},
		plan:    planElements(distinctElements),
	},
	{
		Name: "flatten", Usage: "list",
		Doc:     "The elements of the lists in a list.",
		Example: Example{"flatten(list_value(list_value(1), list_value(2, 3)))", "[1,2,3]"},
		takes:   []parameter{listParam},
		plan:    planFlatten,
	},
	{
		Name: "array_to_string", Aliases: []string{"array_join"}, Usage: "list, separator",
		Doc:     "The elements that are not NULL as text, with separator between them.",
		Example: Example{"array_to_string(list_value(1, NULL, 2), '-')", "1-2"},
		takes:   []parameter{listParam, textParam},
		plan:    always(vector.TextType, fallible, rowWriterKernel(appendJoined)),
	},
	{
		Name: "list_min", Aliases: []string{"array_min"}, Usage: "list",
		Doc:     "The least element that is not NULL.",
		Example: Example{"list_min(list_value(10, NULL, 9))", "9"},
		takes:   []parameter{listParam},
		plan:    planListExtreme(-1),
	},
	{
		Name: "list_max", Aliases: []string{"array_max"}, Usage: "list",
		Doc:     "The greatest element that is not NULL.",
		Example: Example{"list_max(list_value(10, NULL, 9))", "10"},
		takes:   []parameter{listParam},
		plan:    planListExtreme(1),
	},
	{
		Name: "list_sum", Usage: "list",
		Doc:     "The total of the elements, in the type that `sum` gives.",
		Example: Example{"list_sum(list_value(1.5, NULL, 2))", "3.5"},
		takes:   []parameter{listParam},
		plan:    planListSum,
	},
	{
		Name: "list_count", Usage: "list",
		Doc:     "The number of elements that are not NULL.",
		Example: Example{"list_count(list_value(1, NULL))", "1"},
		takes:   []parameter{listParam},
		plan: always(vector.BigIntType, total, totalUnary(func(list string) (count int64) {
			for c := jsontext.Elements(list); c.Next(); {
				count += boolInt(c.Value != jsontext.Null)
			}
			return count
		})),
	},
}
