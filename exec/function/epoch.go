package function

import (
	"fmt"
	"strings"

	"github.com/volleysql/volley/vector"
)

var epochFunctions = []*Function{
	{
		Name: "epoch", Usage: "datetime",
		Doc:     "The seconds since 1970 began in UTC, or since midnight for a TIME, as a DOUBLE. A DATE or a DATETIME counts as in UTC.",
		Example: Example{"epoch('1970-01-02 00:00:00.5')", "86400.5"},
		takes:   []parameter{timeOrMomentParam},
		plan: func(args []Arg) (*Overload, error) {
			c := clockOf(args[0].Type)
			return overloadOf(vector.DoubleType, total, totalUnary(func(x int64) float64 {
				if c.Kind == vector.Date {
					return float64(x) * vector.SecondsPerDay
				}
				return exactToFloat(vector.Wide(x), int(c.Scale))
			})), nil
		},
	},
	{
		Name: "epoch_ms", Usage: "datetime",
		Doc:     "Like `epoch`, in whole milliseconds. Given such a number, it gives the DATETIME.",
		Example: Example{"epoch_ms(86400500)", "1970-01-02 00:00:00.5"},
		takes:   []parameter{momentOrCountParam},
		plan: func(args []Arg) (*Overload, error) {
			if args[0].Type.IsTemporal() {
				return planEpochCount(1e3)(args)
			}
			return planFromEpoch(vector.DatetimeType, 1e3)(args)
		},
	},
	{
		Name: "epoch_us", Usage: "datetime",
		Doc:     "Like `epoch`, in whole microseconds.",
		Example: Example{"epoch_us('1970-01-01 00:00:01')", "1000000"},
		takes:   []parameter{timeOrMomentParam},
		plan:    planEpochCount(1e6),
	},
	{
		Name: "epoch_ns", Usage: "datetime",
		Doc:     "Like `epoch`, in nanoseconds.",
		Example: Example{"epoch_ns('1970-01-01 00:00:01')", "1000000000"},
		takes:   []parameter{timeOrMomentParam},
		plan:    planEpochCount(1e9),
	},
	{
		Name: "timestamp_seconds", Usage: "seconds",
		Doc:     "The TIMESTAMP that many seconds after 1970 began in UTC.",
		Example: Example{"timestamp_seconds(86400.5)", "1970-01-02 00:00:00.5"},
		takes:   []parameter{numberParam},
		plan:    planFromEpoch(vector.TimestampType, 1e6),
	},
	{
		Name: "timestamp_millis", Usage: "milliseconds",
		Doc:     "Like `timestamp_seconds`.",
		Example: Example{"timestamp_millis(86400500)", "1970-01-02 00:00:00.5"},
		takes:   []parameter{numberParam},
		plan:    planFromEpoch(vector.TimestampType, 1e3),
	},
	{
		Name: "timestamp_micros", Usage: "microseconds",
		Doc:     "Like `timestamp_seconds`.",
		Example: Example{"timestamp_micros(-1)", "1969-12-31 23:59:59.999999"},
		takes:   []parameter{numberParam},
		plan:    planFromEpoch(vector.TimestampType, 1),
	},
	{
		Name: "unix_date", Usage: "date",
		Doc:     "The days since 1970-01-01.",
		Example: Example{"unix_date('1970-02-01')", "31"},
		takes:   []parameter{dateParam},
		plan:    always(vector.BigIntType, total, totalUnary(sameCount)),
	},
	{
		Name: "date_from_unix_date", Usage: "days",
		Doc:     "Undoes `unix_date`.",
		Example: Example{"date_from_unix_date(31)", "1970-02-01"},
		takes:   []parameter{integerParam},
		plan:    planFromDays(0),
	},
	{
		Name: "to_days", Usage: "date",
		Doc:     "The days since the year 0.",
		Example: Example{"to_days('1970-01-01')", "719528"},
		takes:   []parameter{dateParam},
		plan:    always(vector.BigIntType, total, totalUnary(func(days int64) int64 { return days + daysBefore1970 })),
	},
	{
		Name: "from_days", Usage: "days",
		Doc:     "Undoes `to_days`.",
		Example: Example{"from_days(719528)", "1970-01-01"},
		takes:   []parameter{integerParam},
		plan:    planFromDays(daysBefore1970),
	},
	{
		Name: "to_seconds", Usage: "datetime",
		Doc:     "The whole seconds since the year 0, on the wall clock.",
		Example: Example{"to_seconds('1970-01-01 00:00:01')", "62167219201"},
		takes:   []parameter{momentParam},
		plan:    planWallSeconds(daysBefore1970 * vector.SecondsPerDay),
	},
	{
		Name: "time_to_sec", Usage: "time",
		Doc:     "The whole seconds since midnight.",
		Example: Example{"time_to_sec('01:00:05')", "3605"},
		takes:   []parameter{timeParam},
		plan:    planWallSeconds(0),
	},
	{
		Name: "sec_to_time", Usage: "seconds",
		Doc:     "The TIME that many seconds after midnight, within the day.",
		Example: Example{"sec_to_time(3605.5)", "01:00:05.5"},
		takes:   []parameter{numberParam},
		plan:    planFromEpoch(vector.TimeType, 1e6),
	},
	{
		Name: "make_date", Usage: "year, month, day",
		Doc:     "The DATE with these parts.",
		Example: Example{"make_date(2024, 2, 29)", "2024-02-29"},
		takes:   []parameter{integerParam, integerParam, integerParam},
		plan:    always(vector.DateType, fallible, rowKernel(dateOfParts)),
	},
	{
		Name: "makedate", Usage: "year, day",
		Doc:     "The DATE that is a day of a year, counting from 1. NULL if there is none. A year below 100 is one from 1970 to 2069.",
		Example: Example{"makedate(2024, 60)", "2024-02-29"},
		takes:   []parameter{integerParam, integerParam},
		plan: always(vector.DateType, nullable, binaryKernel(func(year, day int64) (int64, error) {
			days := firstOfMonth(fullYear(year, 70), 1) + day - 1
			if year < 0 || year > 9999 || day < 1 || day > lastDay-firstDay+1 || days > lastDay {
				return 0, errNull
			}
			return days, nil
		})),
	},
	{
		Name: "make_time", Aliases: []string{"maketime"}, Usage: "hour, minute, second",
		Doc:     "The TIME with these parts.",
		Example: Example{"make_time(17, 45, 9.5)", "17:45:09.5"},
		takes:   []parameter{integerParam, integerParam, secondsParam},
		plan:    always(vector.TimeType, fallible, rowKernel(timeOfParts)),
	},
	{
		Name: "make_timestamp", Aliases: []string{"make_timestamp_ntz"}, Usage: "year, month, day, hour, minute, second",
		Doc:     "The DATETIME with these parts. Given one number, that many microseconds after 1970 began.",
		Example: Example{"make_timestamp(2024, 2, 29, 17, 45, 9.5)", "2024-02-29 17:45:09.5"},
		takes:   []parameter{integerParam, integerParam, integerParam, integerParam, integerParam, secondsParam}, optional: 5,
		plan: planMakeTimestamp,
	},
	{
		Name: "convert_tz", Usage: "datetime, from, to",
		Doc:     "What a wall clock in the zone to shows when one in the zone from shows datetime. A zone is a name or an offset such as '+02:00'.",
		Example: Example{"convert_tz('2024-06-01 12:00:00', 'UTC', 'America/New_York')", "2024-06-01 08:00:00"},
		takes:   []parameter{wallParam, textParam, textParam},
		plan:    planConvertZone,
	},
}

const daysBefore1970 = 719528

var (
	// timeOrMomentParam reads a literal that is only a time of day as a TIME.
	timeOrMomentParam = parameter{temporalParam.wants, func(a Arg) (vector.Type, bool) {
		text, _ := a.literalText()
		if _, rest := cutDigits(strings.TrimSpace(text)); strings.HasPrefix(rest, ":") {
			return vector.TimeType, true
		}
		return temporalParam.accept(a)
	}}
	momentOrCountParam = parameter{"a date or a number", func(a Arg) (vector.Type, bool) {
		if a.Type.IsNumeric() {
			return a.Type, true
		}
		return timeOrMomentParam.accept(a)
	}}
	wallParam = parameter{"a date", func(a Arg) (vector.Type, bool) {
		return keepOr(vector.Type{Kind: vector.Datetime, Scale: a.Type.Scale}, a.Type.Kind == vector.Datetime || a.Type.Kind == vector.Timestamp, vector.DatetimeType)
	}}
	// secondsParam holds seconds as a count of microseconds.
	secondsParam = castTo("a number", vector.DecimalType(18, 6))
)

// fullYear reads a year below 100 as one of the hundred that begin with 1900 + pivot.
func fullYear(year, pivot int64) int64 {
	if year >= 100 {
		return year
	}
	return year + 1900 + 100*boolInt(year < pivot)
}

func planEpochCount(perSecond int64) planner {
	return func(args []Arg) (*Overload, error) {
		t := args[0].Type
		s := changeUnit(vector.Wide(ticksPerDay(t)), vector.Wide(perSecond*vector.SecondsPerDay), down, vector.BigIntType)
		return overloadOf(vector.BigIntType, fallible, s.kernel(func(v vector.Value) error {
			return outOfRange("the count since 1970 of "+t.Format(v), vector.BigIntType)
		})), nil
	}
}

// planFromEpoch plans the value of type result that is some count of units, each of so many microseconds.
func planFromEpoch(result vector.Type, micros int64) planner {
	return func(args []Arg) (*Overload, error) {
		t, limits := args[0].Type, calendarLimits(result)
		fail := func(v vector.Value) error { return outOfRange("a count of "+t.Format(v), result) }
		if IsExact(t) {
			s := changeUnit(vector.Pow10(int(t.Scale)), vector.Wide(micros), halfAway, result)
			s.limits = limits
			return overloadOf(result, fallible, s.kernel(fail)), nil
		}
		digits := len(vector.Wide(micros).String()) - 1
		return overloadOf(result, fallible, unaryKernel(func(f float64) (int64, error) {
			ticks, err := floatToExact(f, floatWidth(t), digits, limits)
			if err != nil {
				return 0, fail(vector.Value{Float: f})
			}
			return ticks.Int64(), nil
		})), nil
	}
}

func planFromDays(before1970 int64) planner {
	return always(vector.DateType, fallible, unaryKernel(func(count int64) (int64, error) {
		if count < firstDay+before1970 || count > lastDay+before1970 {
			return 0, outOfRange(fmt.Sprintf("day %d", count), vector.DateType)
		}
		return count - before1970, nil
	}))
}

func planWallSeconds(before1970 int64) planner {
	return func(args []Arg) (*Overload, error) {
		c := clockOf(args[0].Type)
		return overloadOf(vector.BigIntType, total, totalUnary(func(x int64) int64 {
			seconds, _ := c.wall(x)
			return seconds + before1970
		})), nil
	}
}

func isDate(year, month, day int64) bool {
	return year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= daysInMonth(year, month))
}

func dateOfParts(args []*vector.Vector, i int) (int64, error) {
	year, month, day := ints(args[0])[i], ints(args[1])[i], ints(args[2])[i]
	if !isDate(year, month, day) {
		return 0, notIn("a date", fmt.Sprintf("%04d-%02d-%02d", year, month, day))
	}
	return firstOfMonth(year, month) + day - 1, nil
}

func timeOfParts(args []*vector.Vector, i int) (int64, error) {
	hour, minute, micros := ints(args[0])[i], ints(args[1])[i], ints(args[2])[i]
	if uint64(hour) > 23 || uint64(minute) > 59 || uint64(micros) >= microsPerMinute {
		return 0, notIn("a time of day", fmt.Sprintf("%02d:%02d:%02v", hour, minute, float64(micros)/microsPerSecond))
	}
	return hour*microsPerHour + minute*microsPerMinute + micros, nil
}

func planMakeTimestamp(args []Arg) (*Overload, error) {
	if len(args) == 1 {
		return planFromEpoch(vector.DatetimeType, 1)(args)
	}
	if len(args) != 6 {
		return nil, badArgument("make_timestamp takes six parts, or one count of microseconds")
	}
	return overloadOf(vector.DatetimeType, fallible, rowKernel(func(args []*vector.Vector, i int) (int64, error) {
		days, err := dateOfParts(args, i)
		if err != nil {
			return 0, err
		}
		micros, err := timeOfParts(args[3:], i)
		return days*microsPerDay + micros, err
	})), nil
}

func planConvertZone(args []Arg) (*Overload, error) {
	c := clockOf(args[0].Type)
	if name, ok := args[2].literalText(); ok {
		if _, err := zoneNamed(name); err != nil {
			return nil, err
		}
	}
	return planCompiled(args, 1, zoneNamed, c.Type, fallible, func(sources *memo[*zone]) Kernel {
		targets := memo[*zone]{compile: zoneNamed}
		return rowKernel(func(args []*vector.Vector, i int) (int64, error) {
			from, err := sources.get(texts(args[1])[i])
			if err != nil {
				return 0, err
			}
			to, err := targets.get(texts(args[2])[i])
			if err != nil {
				return 0, err
			}
			seconds, fraction := c.split(ints(args[0])[i])
			instant := (*from).instant(seconds)
			ticks, err := c.join(instant+(*to).offset(instant), fraction)
			if err != nil {
				return 0, outOfRange(c.Format(args[0].Value(i))+", once converted,", c.Type)
			}
			return ticks, nil
		})
	})
}
