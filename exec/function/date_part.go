package function

import (
	"strings"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

var datePartFunctions = []*Function{
	{
		Name: "year", Usage: "date",
		Doc:     "The year.",
		Example: Example{"year(DATE '1995-03-15')", "1995"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, yearOf),
	},
	{
		Name: "quarter", Usage: "date",
		Doc:     "The quarter of the year, from 1 to 4.",
		Example: Example{"quarter('1995-04-01')", "2"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, func(days int64) int64 { return (monthOf(days) + 2) / 3 }),
	},
	{
		Name: "month", Usage: "date",
		Doc:     "The month, from 1 to 12.",
		Example: Example{"month('1995-03-15')", "3"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, monthOf),
	},
	{
		Name: "week", Aliases: []string{"weekofyear"}, Usage: "date[, mode]",
		Doc:     "The ISO week, from 1 to 53. Weeks begin on Monday, and week 1 holds the year's first Thursday. A mode from 0 to 7 counts as in MySQL.",
		Example: Example{"week('2021-01-03')", "53"},
		takes:   []parameter{dateParam, integerParam}, optional: 1,
		plan: planWeek(func(days int64, mode weekMode) int64 {
			_, week := mode.week(days)
			return week
		}),
	},
	{
		Name: "day", Aliases: []string{"dayofmonth"}, Usage: "date",
		Doc:     "The day of the month, from 1 to 31.",
		Example: Example{"day('1995-03-15')", "15"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, dayOfMonth),
	},
	{
		Name: "dayofweek", Usage: "date",
		Doc:     "The day of the week, from 1 for Sunday to 7 for Saturday.",
		Example: Example{"dayofweek('2024-06-02')", "1"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, func(days int64) int64 { return daysSinceMonday(days+1) + 1 }),
	},
	{
		Name: "isodow", Usage: "date",
		Doc:     "The day of the week, from 1 for Monday to 7 for Sunday.",
		Example: Example{"isodow('2024-06-02')", "7"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, func(days int64) int64 { return daysSinceMonday(days) + 1 }),
	},
	{
		Name: "dayofyear", Usage: "date",
		Doc:     "The day of the year, from 1 to 366.",
		Example: Example{"dayofyear('2024-03-01')", "61"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, dayOfYear),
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
	{
		Name: "time", Usage: "datetime",
		Doc:     "The TIME, without the date.",
		Example: Example{"time('2024-03-01 17:45:09')", "17:45:09"},
		takes:   []parameter{timeParam},
		plan:    func(args []Arg) (*Overload, error) { return overloadOf(args[0].Type, total, identity), nil },
	},
	{
		Name: "weekday", Usage: "date",
		Doc:     "The day of the week, from 0 for Monday to 6 for Sunday.",
		Example: Example{"weekday('2024-06-02')", "6"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, daysSinceMonday),
	},
	{
		Name: "dayname", Usage: "date",
		Doc:     "The English name of the day of the week.",
		Example: Example{"dayname('2024-06-02')", "Sunday"},
		takes:   []parameter{dateParam},
		plan:    always(vector.TextType, total, totalUnary(func(days int64) string { return dayNames[daysSinceMonday(days+1)] })),
	},
	{
		Name: "monthname", Usage: "date",
		Doc:     "The English name of the month.",
		Example: Example{"monthname('2024-06-02')", "June"},
		takes:   []parameter{dateParam},
		plan: always(vector.TextType, total, totalUnary(func(days int64) string {
			return monthNames[min(max(monthOf(days), 1), 12)-1]
		})),
	},
	{
		Name: "yearweek", Usage: "date[, mode]",
		Doc:     "100 times the year in which the week is counted, plus the week.",
		Example: Example{"yearweek('2021-01-03')", "202053"},
		takes:   []parameter{dateParam, integerParam}, optional: 1,
		plan: planWeek(func(days int64, mode weekMode) int64 {
			year, week := (mode | fromOne).week(days)
			return year*100 + week
		}),
	},
	{
		Name: "isoyear", Aliases: []string{"yearofweek"}, Usage: "date",
		Doc:     "The year in which the ISO week is counted.",
		Example: Example{"isoyear('2021-01-03')", "2020"},
		takes:   []parameter{dateParam},
		plan: planByDay(vector.IntType, func(days int64) int64 {
			year, _ := isoWeeks.week(days)
			return year
		}),
	},
	{
		Name: "decade", Usage: "date",
		Doc:     "The year without its last digit.",
		Example: Example{"decade('2024-06-02')", "202"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, func(days int64) int64 { return yearOf(days) / 10 }),
	},
	{
		Name: "century", Usage: "date",
		Doc:     "The century. The 21st began in 2001.",
		Example: Example{"century('2000-12-31')", "20"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, func(days int64) int64 { return (yearOf(days) + 99) / 100 }),
	},
	{
		Name: "millennium", Usage: "date",
		Doc:     "The millennium. The third began in 2001.",
		Example: Example{"millennium('2001-01-01')", "3"},
		takes:   []parameter{dateParam},
		plan:    planByDay(vector.IntType, func(days int64) int64 { return (yearOf(days) + 999) / 1000 }),
	},
	{
		Name: "days_in_month", Usage: "date",
		Doc:     "The number of days in the month.",
		Example: Example{"days_in_month('2024-02-10')", "29"},
		takes:   []parameter{dateParam},
		plan: planByDay(vector.IntType, func(days int64) int64 {
			year, month, _ := civil(days)
			return daysInMonth(year, month)
		}),
	},
	{
		Name: "millisecond", Usage: "time",
		Doc:     "The milliseconds since the minute began, as in DuckDB.",
		Example: Example{"millisecond('17:45:09.75')", "9750"},
		takes:   []parameter{timeParam},
		plan:    planClockPart(1000, 60_000),
	},
}

const (
	microsPerSecond = 1_000_000
	microsPerMinute = 60 * microsPerSecond
	microsPerHour   = 60 * microsPerMinute
)

func monthOf(days int64) int64 {
	_, month, _ := civil(days)
	return month
}

func dayOfMonth(days int64) int64 {
	_, _, day := civil(days)
	return day
}

func ticksPerMicro(t vector.Type) int64 { return ticksPerSecond(t) / microsPerSecond }

// planClockPart plans a count of units, each of the given microseconds, that starts again at cycle.
func planClockPart(micros, cycle int64) planner {
	return func(args []Arg) (*Overload, error) {
		unit, turn := kernel.NewDivisor(micros*ticksPerMicro(args[0].Type)), kernel.NewDivisor(cycle)
		return overloadOf(vector.IntType, total, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			parts := out.Ints(n)
			unit.Floor(parts, ints(args[0]))
			turn.Modulo(parts, parts)
			return emit(out, vector.OfInts(parts, 0, cycle-1), args[0].Valid), nil
		}), nil
	}
}

var (
	dayNames   = strings.Fields("Sunday Monday Tuesday Wednesday Thursday Friday Saturday")
	monthNames = strings.Fields("January February March April May June July August September October November December")
)

func planWeek(number func(days int64, mode weekMode) int64) planner {
	return func(args []Arg) (*Overload, error) {
		if len(args) == 1 {
			return planByDay(vector.IntType, func(days int64) int64 { return number(days, isoWeeks) })(args)
		}
		return overloadOf(vector.IntType, total, totalBinary(func(days, mode int64) int64 { return number(days, weekMode(mode)) })), nil
	}
}
