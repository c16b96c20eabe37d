package function

import (
	"slices"
	"strings"

	"github.com/volleysql/volley/vector"
)

var dateTextFunctions = []*Function{
	{
		Name: "date_format", Aliases: []string{"time_format"}, Usage: "date, format",
		Doc:     "The date as text, by MySQL's codes: `%Y` year, `%m` month, `%d` day, `%H` hour, `%i` minute, `%s` second, `%f` microseconds, `%M` and `%b` month name, `%W` and `%a` day name, and the rest.",
		Example: Example{"date_format('2024-03-01 17:45:09', '%W %e %M, %H:%i')", "Friday 1 March, 17:45"},
		takes:   []parameter{timeOrMomentParam, textParam},
		plan:    func(args []Arg) (*Overload, error) { return mysqlCodes.planFormat(args, 0, 1) },
	},
	{
		Name: "strftime", Usage: "date, format",
		Doc:     "The date as text, by C's codes: `%Y` year, `%m` month, `%d` day, `%H` hour, `%M` minute, `%S` second, `%f` microseconds, `%B` and `%b` month name, `%A` and `%a` day name, `%z` offset, and the rest. `%-d` drops the padding. The format may come first.",
		Example: Example{"strftime('2024-03-01 17:45:09', '%A %-d %B, %H:%M')", "Friday 1 March, 17:45"},
		takes:   []parameter{anyParam, anyParam},
		plan:    planStrftime,
	},
	{
		Name: "str_to_date", Usage: "text, format",
		Doc:     "Reads text by the codes of `date_format`. A constant format gives a DATE, a TIME or a DATETIME, as its codes have it. Text that does not match is an error.",
		Example: Example{"str_to_date('1/3/2024', '%d/%m/%Y')", "2024-03-01"},
		takes:   []parameter{textParam, formatParam},
		plan:    mysqlCodes.planParse(false),
	},
	{
		Name: "strptime", Usage: "text, format",
		Doc:     "Reads text by the codes of `strftime`, as a DATETIME, or a TIMESTAMP if a constant format has `%z` or `%s`.",
		Example: Example{"strptime('1 Mar 2024', '%d %b %Y')", "2024-03-01 00:00:00"},
		takes:   []parameter{textParam, formatParam},
		plan:    cCodes.planParse(false),
	},
	{
		Name: "try_strptime", Usage: "text, format",
		Doc:     "Like `strptime`, but NULL for text that does not match.",
		Example: Example{"try_strptime('soon', '%Y') IS NULL", "true"},
		takes:   []parameter{textParam, formatParam},
		plan:    cCodes.planParse(true),
	},
	{
		Name: "get_format", Usage: "DATE or TIME or DATETIME, standard",
		Doc:     "The format for `date_format` of a standard: 'ISO', 'JIS', 'USA', 'EUR' or 'INTERNAL'. NULL for any other.",
		Example: Example{"get_format(DATE, 'EUR')", "%d.%m.%Y"},
		takes:   []parameter{textParam, textParam},
		plan: always(vector.TextType, nullable, binaryKernel(func(kind, standard string) (string, error) {
			at := slices.Index([]string{"DATE", "TIME", "DATETIME"}, strings.ToUpper(kind))
			formats, ok := standardFormats[strings.ToUpper(standard)]
			return orNull(formats[max(at, 0)], ok && at >= 0)
		})),
	},
}

var standardFormats = map[string][3]string{
	"ISO":      {"%Y-%m-%d", "%H:%i:%s", "%Y-%m-%d %H:%i:%s"},
	"JIS":      {"%Y-%m-%d", "%H:%i:%s", "%Y-%m-%d %H:%i:%s"},
	"USA":      {"%m.%d.%Y", "%h:%i:%s %p", "%Y-%m-%d %H.%i.%s"},
	"EUR":      {"%d.%m.%Y", "%H.%i.%s", "%Y-%m-%d %H.%i.%s"},
	"INTERNAL": {"%Y%m%d", "%H%i%s", "%Y%m%d%H%i%s"},
}

// formatParam makes a format that is not a constant a BLOB. It stays one if it is folded
// to a constant later, so resolving again does not change the result's type.
var formatParam = parameter{"text", func(a Arg) (vector.Type, bool) {
	if a.Constant == nil || a.Type.Kind == vector.Binary {
		return vector.BinaryType, true
	}
	return vector.TextType, true
}}

func planStrftime(args []Arg) (*Overload, error) {
	dateAt := 0
	if text, _ := args[0].literalText(); strings.Contains(text, "%") || args[1].Type.IsTemporal() {
		dateAt = 1
	}
	t, ok := timeOrMomentParam.accept(args[dateAt])
	if format := args[1-dateAt].Type; !ok || format.Kind != vector.Text && format.Kind != vector.Null {
		return nil, badArgument("strftime takes a date and a format, not %s and %s", args[0].Type, args[1].Type)
	}
	args = slices.Clone(args)
	if args[dateAt] = (Arg{Type: t}); args[1-dateAt].Type.Kind != vector.Text {
		args[1-dateAt] = Arg{Type: vector.TextType}
	}
	overload, err := cCodes.planFormat(args, dateAt, 1-dateAt)
	if err == nil {
		overload.Params = typesOf(args)
	}
	return overload, err
}

func (d *codeSet) planFormat(args []Arg, dateAt, formatAt int) (*Overload, error) {
	c := clockOf(args[dateAt].Type)
	compile := func(format string) (layout, error) {
		l, err := d.compile(format)
		if err == nil && c.Kind == vector.Time && l.hasDate {
			err = badArgument("the format %s needs a date, and a TIME has none", quoted(format))
		}
		return l, err
	}
	var constant layout
	if format, ok := args[formatAt].literalText(); ok {
		constant, _ = compile(format) // planCompiled reports an error
	}
	return planCompiled(args, formatAt, compile, vector.TextType, total, func(layouts *memo[layout]) Kernel {
		return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			dates, formats := ints(args[dateAt]), texts(args[formatAt])
			if constant.fixed != nil {
				if result := constant.fixed.formatAll(out, c, args[dateAt], false); result != nil {
					return result, nil
				}
			}
			return eachText(out, args, n, func(dst []byte, i int) ([]byte, error) {
				l, err := layouts.get(formats[i])
				if err != nil {
					return nil, err
				}
				return l.appendFormat(dst, c, dates[i]), nil
			})
		}
	})
}

func (d *codeSet) planParse(try bool) planner {
	return func(args []Arg) (*Overload, error) {
		result := vector.DatetimeType
		format, constant := args[1].literalText()
		switch l, _ := d.compile(format); {
		case !constant:
		case l.hasOffset:
			result = vector.TimestampType
		case d == mysqlCodes && !l.hasTime:
			result = vector.DateType
		case d == mysqlCodes && !l.hasDate:
			result = vector.TimeType
		}
		c, traits := clockOf(result), fallible
		if try {
			traits = nullable
		}
		return planCompiled(args, 1, d.compileForParsing, result, traits, func(layouts *memo[layout]) Kernel {
			return binaryKernel(func(text, format string) (int64, error) {
				l, err := layouts.get(format)
				if err != nil {
					return 0, err
				}
				ticks, err := l.parse(text, d, c)
				switch {
				case err == nil:
					return ticks, nil
				case try:
					return 0, errNull
				}
				return 0, notIn("a real date or time in the format "+quoted(format), text)
			})
		})
	}
}
