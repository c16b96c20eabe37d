package function

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/volleysql/volley/vector"
)

var formattingFunctions = []*Function{
	{
		Name: "format", Aliases: []string{"format_number"}, Usage: "x, digits",
		Doc:     "x rounded to at most 30 digits after the point, with commas between thousands.",
		Example: Example{"format(1234567.891, 2)", "1,234,567.89"},
		takes:   []parameter{formattedParam, integerParam},
		refused: map[int]string{3: "format takes a number and a count of digits, and no locale: use printf to fill in a template"},
		plan: func(args []Arg) (*Overload, error) {
			t := args[0].Type
			return overloadOf(vector.TextType, fallible, rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
				return appendGrouped(dst, t, args[0].Value(i), int(min(max(ints(args[1])[i], 0), 30)))
			})), nil
		},
	},
	{
		Name: "printf", Aliases: []string{"format_string"}, Usage: "'template', x, ...",
		Doc:     "The template with each of C's `%s`, `%d`, `%x`, `%o`, `%f`, `%e` and `%g` filled in. Flags, a width and a precision may follow the `%`.",
		Example: Example{"printf('%s: %06.2f', 'pi', 3.14159)", "pi: 003.14"},
		takes:   []parameter{textParam, anyParam}, optional: 1, variadic: true,
		plan: planPrintf,
	},
}

// formattedParam is numberParam, but for the template that DuckDB's format takes.
var formattedParam = parameter{"a number (use printf for a template)", func(a Arg) (vector.Type, bool) {
	text, _ := a.literalText()
	t, ok := AsNumber(a)
	return t, ok && !strings.Contains(text, "{")
}}

func appendGrouped(dst []byte, t vector.Type, v vector.Value, digits int) (_ []byte, err error) {
	var text string
	switch scale := int(t.Scale); {
	case IsExact(t):
		kept := min(digits, scale)
		text = string(halfAway.divide(v.Int, vector.Pow10(scale-kept)).AppendDecimal(nil, kept))
	case !isFinite(v.Float):
		return t.AppendFormat(dst, v), nil
	default:
		v.Float, err = halfAway.roundFloat(v.Float, floatWidth(t), digits)
		text = strconv.FormatFloat(v.Float, 'f', -1, 64)
	}
	negative, text := cutSign(text)
	if negative {
		dst = append(dst, '-')
	}
	whole, fraction, _ := strings.Cut(text, ".")
	for i := range len(whole) {
		if i > 0 && (len(whole)-i)%3 == 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, whole[i])
	}
	if digits > 0 {
		dst = append(append(append(dst, '.'), fraction...), strings.Repeat("0", digits-len(fraction))...)
	}
	return dst, err
}

var printfCode = regexp.MustCompile(`^%[-+ 0#]*\d{0,4}(\.\d{1,4})?l{0,2}([sdixXofeEgG])`)

// planPrintf turns the template into one for package fmt, and asks for each argument in its code's type.
func planPrintf(args []Arg) (*Overload, error) {
	rest, ok := args[0].literalText()
	if !ok {
		return nil, badArgument("the template of printf must be a constant")
	}
	var template strings.Builder
	params := []vector.Type{vector.TextType}
	for at := strings.IndexByte(rest, '%'); at >= 0; at = strings.IndexByte(rest, '%') {
		template.WriteString(rest[:at])
		if rest = rest[at:]; strings.HasPrefix(rest, "%%") {
			template.WriteString("%%")
			rest = rest[2:]
			continue
		}
		match := printfCode.FindStringSubmatch(rest)
		if match == nil {
			return nil, badArgument("printf has no code at %s: use %%s, %%d, %%x, %%o, %%f, %%e, %%g or %%%%", quoted(rest))
		}
		flags, verb, t := strings.TrimRight(match[0][:len(match[0])-1], "l"), strings.ReplaceAll(match[2], "i", "d"), vector.DoubleType
		switch {
		case verb == "s":
			t = vector.TextType
		case strings.ContainsAny(verb, "dxXo"):
			t = vector.BigIntType
		case match[1] == "":
			flags += ".6"
		}
		template.WriteString(flags + verb)
		params, rest = append(params, t), rest[len(match[0]):]
	}
	if len(params) != len(args) {
		return nil, badArgument("the template of printf takes %d values, not %d", len(params)-1, len(args)-1)
	}
	format := template.String() + rest
	overload := overloadOf(vector.TextType, fallible, rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		values := make([]any, len(args)-1)
		for at, arg := range args[1:] {
			switch arg.Lane() {
			case vector.TextLane:
				values[at] = texts(arg)[i]
			case vector.FloatLane:
				values[at] = floats(arg)[i]
			case vector.IntLane:
				values[at] = ints(arg)[i]
			}
		}
		return fmt.Appendf(dst, format, values...), nil
	}))
	overload.Params = params
	return overload, nil
}
