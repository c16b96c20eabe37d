package function

import (
	"strings"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

var searchFunctions = []*Function{
	{
		Name: "length", Aliases: []string{"char_length", "character_length", "len"}, Usage: "text",
		Doc:     "The number of characters, of bytes in a BLOB, or of elements in a list.",
		Example: Example{"length('Zürich')", "6"},
		takes:   []parameter{bytesOrListParam},
		plan: func(args []Arg) (*Overload, error) {
			if args[0].Type.Kind == vector.JSON {
				return planListSize(args)
			}
			if args[0].Type.Kind == vector.Binary {
				return overloadOf(vector.BigIntType, total, byteCounts), nil
			}
			return overloadOf(vector.BigIntType, total, charCounts), nil
		},
	},
	{
		Name: "octet_length", Aliases: []string{"strlen"}, Usage: "text",
		Doc:     "The number of bytes.",
		Example: Example{"octet_length('Zürich')", "7"},
		takes:   []parameter{bytesParam},
		plan:    always(vector.BigIntType, total, byteCounts),
	},
	{
		Name: "instr", Aliases: []string{"strpos"}, Usage: "text, part",
		Doc:     "The position of the first part in text, counting characters from 1, or 0 if there is none.",
		Example: Example{"instr('Zürich', 'r')", "3"},
		takes:   []parameter{textParam, textParam},
		plan:    always(vector.BigIntType, total, totalBinary(func(s, part string) int64 { return locate(part, s, 1) })),
	},
	{
		Name: "locate", Aliases: []string{"position"}, Usage: "part, text[, start]",
		Doc:     "Like `instr` with its arguments swapped, looking from position start on. Also `POSITION(part IN text)`.",
		Example: Example{"locate('a', 'banana', 3)", "4"},
		takes:   []parameter{textParam, textParam, integerParam}, optional: 1,
		plan: always(vector.BigIntType, total, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			part, s := texts(args[0]), texts(args[1])
			return eachRow(out, args, n, func(i int) (int64, error) { return locate(part[i], s[i], optionalAt(args, 2, i, int64(1))), nil })
		}),
	},
	{
		Name: "starts_with", Aliases: []string{"startswith", "prefix"}, Usage: "text, prefix",
		Doc:     "Whether text begins with prefix.",
		Example: Example{"starts_with('lineage', 'line')", "true"},
		takes:   []parameter{bytesParam, bytesParam},
		plan:    planTextTest(strings.HasPrefix),
	},
	{
		Name: "ends_with", Aliases: []string{"endswith", "suffix"}, Usage: "text, suffix",
		Doc:     "Whether text ends with suffix.",
		Example: Example{"ends_with('lineage', 'line')", "false"},
		takes:   []parameter{bytesParam, bytesParam},
		plan:    planTextTest(strings.HasSuffix),
	},
	{
		Name: "contains", Usage: "text, part",
		Doc:     "Whether part occurs in text, or in a list.",
		Example: Example{"contains('lineage', 'nea')", "true"},
		takes:   []parameter{bytesOrListParam, anyParam},
		plan: func(args []Arg) (*Overload, error) {
			if args[0].Type.Kind == vector.JSON {
				return planListContains(args)
			}
			part, _ := bytesParam.accept(args[1])
			return planTextTest(func(s, part string) bool { return kernel.Index(s, part) >= 0 }).over(args[0].Type, part)
		},
	},
	{
		Name: "bit_length", Usage: "text",
		Doc:     "The number of bits.",
		Example: Example{"bit_length('ü')", "16"},
		takes:   []parameter{bytesParam},
		plan:    always(vector.BigIntType, total, totalUnary(func(s string) int64 { return 8 * int64(len(s)) })),
	},
	{
		Name: "strcmp", Usage: "text, other",
		Doc:     "-1, 0 or 1 as text sorts before, with or after other.",
		Example: Example{"strcmp('a', 'b')", "-1"},
		takes:   []parameter{bytesParam, bytesParam},
		plan:    always(vector.IntType, total, totalBinary(func(a, b string) int64 { return int64(strings.Compare(a, b)) })),
	},
	{
		Name: "find_in_set", Usage: "part, text",
		Doc:     "The position of part among the parts of text between commas, or 0.",
		Example: Example{"find_in_set('b', 'a,b,c')", "2"},
		takes:   []parameter{textParam, textParam},
		plan:    always(vector.BigIntType, total, totalBinary(findInSet)),
	},
}

var byteCounts = totalUnary(func(s string) int64 { return int64(len(s)) })

func planTextTest(test func(s, part string) bool) planner {
	return always(vector.BoolType, total, totalBinary(func(s, part string) int64 { return boolInt(test(s, part)) }))
}

func locate(part, s string, start int64) int64 {
	if start < 1 || start > 1 && start > charCount(s)+1 {
		return 0
	}
	s = s[charOffset(s, start-1):]
	at := kernel.Index(s, part)
	if at < 0 {
		return 0
	}
	return start + charCount(s[:at])
}

func findInSet(wanted, s string) (position int64) {
	for part := range strings.SplitSeq(s, ",") {
		if position++; part == wanted && s != "" {
			return position
		}
	}
	return 0
}
