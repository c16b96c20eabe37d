package function

import "github.com/volleysql/volley/vector"

var datePartFunctions = []*Function{
	{
		Name: "year", Usage: "date",
		Doc:     "The year.",
		Example: Example{"year(DATE '1995-03-15')", "1995"},
		takes:   []parameter{dateParam},
		plan:    always(vector.IntType, total, years),
	},
	{
		Name: "quarter", Usage: "date",
		Doc:     "The quarter of the year, from 1 to 4.",
		Example: Example{"quarter('1995-04-01')", "2"},
		takes:   []parameter{dateParam},
		plan:    always(vector.IntType, total, quarters),
	},
	{
		Name: "month", Usage: "date",
		Doc:     "The month, from 1 to 12.",
		Example: Example{"month('1995-03-15')", "3"},
		takes:   []parameter{dateParam},
		plan:    always(vector.IntType, total, months),
	},
	{
		Name: "week", Aliases: []string{"weekofyear"}, Usage: "date",
		Doc:     "The ISO week, from 1 to 53. Weeks begin on Monday, and week 1 holds the year's first Thursday.",
		Example: Example{"week('2021-01-03')", "53"},
		takes:   []parameter{dateParam},
		plan:    always(vector.IntType, total, totalUnary(isoWeek)),
	},
	{
		Name: "day", Aliases: []string{"dayofmonth"}, Usage: "date",
		Doc:     "The day of the month, from 1 to 31.",
		Example: Example{"day('1995-03-15')", "15"},
		takes:   []parameter{dateParam},
		plan:    always(vector.IntType, total, daysOfMonth),
	},
	{
		Name: "dayofweek", Usage: "date",
		Doc:     "The day of the week, from 1 for Sunday to 7 for Saturday.",
		Example: Example{"dayofweek('2024-06-02')", "1"},
		takes:   []parameter{dateParam},
		plan:    always(vector.IntType, total, totalUnary(func(days int64) int64 { return daysSinceMonday(days+1) + 1 })),
	},
	{
		Name: "isodow", Usage: "date",
		Doc:     "The day of the week, from 1 for Monday to 7 for Sunday.",
		Example: Example{"isodow('2024-06-02')", "7"},
		takes:   []parameter{dateParam},
		plan:    always(vector.IntType, total, totalUnary(func(days int64) int64 { return daysSinceMonday(days) + 1 })),
	},
	{
		Name: "dayofyear", Usage: "date",
		Doc:     "The day of the year, from 1 to 366.",
		Example: Example{"dayofyear('2024-03-01')", "61"},
		takes:   []parameter{dateParam},
		plan:    always(vector.IntType, total, totalUnary(dayOfYear)),
	},
	{
		Name: "hour", Usage: "time",
		Doc:     "The hour, from 0 to 23.",
		Example: Example{"hour('2024-03-01 17:45:09')", "17"},
		takes:   []parameter{timeParam},
		plan:    planClockPart(microsPerHour, 24),
	},
	{
		Name: "minute", Usage: "time",
		Doc:     "The minute, from 0 to 59.",
		Example: Example{"minute('17:45:09')", "45"},
		takes:   []parameter{timeParam},
		plan:    planClockPart(microsPerMinute, 60),
	},
	{
		Name: "second", Usage: "time",
		Doc:     "The whole seconds, from 0 to 59.",
		Example: Example{"second('17:45:09.75')", "9"},
		takes:   []parameter{timeParam},
		plan:    planClockPart(microsPerSecond, 60),
	},
	{
		Name: "microsecond", Usage: "time",
		Doc:     "The fraction of the second, from 0 to 999999.",
		Example: Example{"microsecond('17:45:09.75')", "750000"},
		takes:   []parameter{timeParam},
		plan:    planClockPart(1, microsPerSecond),
	},
	{
		Name: "date", Usage: "datetime",
		Doc:     "The DATE, without the time of day.",
		Example: Example{"date('2024-03-01 17:45:09')", "2024-03-01"},
		takes:   []parameter{dateParam},
		plan:    always(vector.DateType, total, identity),
	},
}

const (
	microsPerSecond = 1_000_000
	microsPerMinute = 60 * microsPerSecond
	microsPerHour   = 60 * microsPerMinute
)

func years(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	// From 1901 to 2099, every fourth year is a leap year.
	const firstOf1901, lastOf2099, daysPerFourYears = -25202, 47481, 1461
	v, results := args[0], out.Ints(n)
	if v.Min >= firstOf1901 && v.Max <= lastOf2099 {
		for i, days := range ints(v)[:len(results)] {
			results[i] = 1901 + int64((uint32(days-firstOf1901)*4+3)/daysPerFourYears)
		}
	} else {
		for i, days := range ints(v)[:len(results)] {
			year, dayOfYear := marchYear(days)
			results[i] = year + pastNewYear(dayOfYear)
		}
	}
	if v.Min < firstDay || v.Max > lastDay {
		return emit(out, vector.OfUnboundedInts(results), v.Valid), nil
	}
	return emit(out, vector.OfInts(results, yearOf(v.Min), yearOf(v.Max)), v.Valid), nil
}

func months(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	results := out.Ints(n)
	for i, days := range ints(args[0])[:len(results)] {
		_, dayOfYear := marchYear(days)
		results[i], _ = monthAndDay(dayOfYear)
	}
	return emit(out, vector.OfInts(results, 1, 12), args[0].Valid), nil
}

func quarters(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	results := out.Ints(n)
	for i, days := range ints(args[0])[:len(results)] {
		_, dayOfYear := marchYear(days)
		month, _ := monthAndDay(dayOfYear)
		results[i] = (month + 2) / 3
	}
	return emit(out, vector.OfInts(results, 1, 4), args[0].Valid), nil
}

func daysOfMonth(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	results := out.Ints(n)
	for i, days := range ints(args[0])[:len(results)] {
		_, dayOfYear := marchYear(days)
		_, results[i] = monthAndDay(dayOfYear)
	}
	return emit(out, vector.OfInts(results, 1, 31), args[0].Valid), nil
}

func ticksPerMicro(t vector.Type) int64 { return ticksPerSecond(t) / microsPerSecond }

// planClockPart plans a count of units, each of the given microseconds, that starts again at cycle.
func planClockPart(micros, cycle int64) planner {
	return func(args []Arg) (*Overload, error) {
		unit := micros * ticksPerMicro(args[0].Type)
		return overloadOf(vector.IntType, total, totalUnary(func(ticks int64) int64 { return ticks / unit % cycle })), nil
	}
}
