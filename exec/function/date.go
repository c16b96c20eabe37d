package function

import (
	"cmp"
	"fmt"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

var dateFunctions = []*Function{
	{
		Name: "add_days", Usage: "date, count",
		Doc:     "Also `date + count` and `date + INTERVAL count DAY`. The result has the argument's type, and must lie in the years 1 to 9999.",
		Example: Example{"add_days(DATE '1998-12-01', -90)", "1998-09-02"},
		takes:   []parameter{momentParam, integerParam},
		plan: func(args []Arg) (*Overload, error) {
			t := args[0].Type
			if t.IsZoned() {
				return overloadOf(t, fallible, moveDate(t, "days", func(days, count int64) int64 { return days + count })), nil
			}
			return overloadOf(t, fallible, addUnits(t, ticksPerDay(t), "days")), nil
		},
	},
	{
		Name: "add_months", Usage: "date, count",
		Doc:     "Also `date + INTERVAL count MONTH`. A day that the new month lacks becomes its last.",
		Example: Example{"add_months(DATE '2024-01-31', 1)", "2024-02-29"},
		takes:   []parameter{momentParam, integerParam},
		plan:    planAddMonths,
	},
	{
		Name: "add_microseconds", Usage: "datetime, count",
		Doc:     "Also `datetime + INTERVAL count MICROSECOND`. A DATE becomes a DATETIME, and a TIME must stay within its day.",
		Example: Example{"add_microseconds(DATE '2024-01-01', -1)", "2023-12-31 23:59:59.999999"},
		takes:   []parameter{clockParam, integerParam},
		plan: func(args []Arg) (*Overload, error) {
			t := args[0].Type
			return overloadOf(t, fallible, addUnits(t, ticksPerMicro(t), "microseconds")), nil
		},
	},
	{
		Name: "datediff", Usage: "end, start",
		Doc:     "Also `end - start` on dates. The days from start to end, ignoring times of day.",
		Example: Example{"datediff('2024-03-01', '2024-02-01')", "29"},
		takes:   []parameter{dateParam, dateParam},
		refused: map[int]string{3: "dialects differ on datediff with a unit: write datediff(end, start) for a count of days"},
		plan: always(vector.BigIntType, total, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			kernel.Sub(out.Ints(n), ints(args[0]), ints(args[1]))
			return emit(out, vector.OfUnboundedInts(out.Ints(n)), allValid(out, args, n)), nil
		}),
	},
	{
		Name: "date_trunc", Aliases: []string{"datetrunc"}, Usage: "unit, date",
		Doc:     "The start of the " + truncationUnits + " that holds date, in the same type. Weeks begin on Monday.",
		Example: Example{"date_trunc('quarter', DATE '2024-05-17')", "2024-04-01"},
		takes:   []parameter{textParam, momentParam},
		plan:    planDateTrunc,
	},
	{
		Name: "last_day", Usage: "date",
		Doc:     "The last day of the month.",
		Example: Example{"last_day('2100-02-10')", "2100-02-28"},
		takes:   []parameter{dateParam},
		plan: planByDay(vector.DateType, func(days int64) int64 {
			year, month, _ := civil(days)
			return firstOfMonth(year, month+1) - 1
		}),
	},
	{
		Name: "next_day", Usage: "date, name",
		Doc:     "The first later DATE that falls on the named day of the week. Two letters of the name are enough.",
		Example: Example{"next_day('2024-06-02', 'TU')", "2024-06-04"},
		takes:   []parameter{dateParam, textParam},
		plan:    always(vector.DateType, fallible, binaryKernel(nextDay)),
	},
	{
		Name: "time_bucket", Usage: "width, date[, origin]",
		Doc:     "The start of the bucket that holds date, for a width such as `INTERVAL 15 MINUTE` or `'3 months'`. Buckets are counted on the wall clock from origin, which is 2000-01-03, a Monday, or 2000-01-01 for months.",
		Example: Example{"time_bucket('15 minutes', '2024-03-01 17:44:09')", "2024-03-01 17:30:00"},
		takes:   []parameter{textParam, momentParam, momentParam}, optional: 1,
		plan: planTimeBucket,
	},
	{
		Name: "addtime", Usage: "datetime, duration",
		Doc:     "Adds a TIME, or text such as '-1 02:30:00' with days and a sign.",
		Example: Example{"addtime('2024-03-01 23:00:00', '1:30:00')", "2024-03-02 00:30:00"},
		takes:   []parameter{timeOrMomentParam, textParam},
		plan:    planAddTime(1),
	},
	{
		Name: "subtime", Usage: "datetime, duration",
		Doc:     "Like `addtime`, backwards.",
		Example: Example{"subtime(TIME '12:00:00', '0:00:01')", "11:59:59"},
		takes:   []parameter{timeOrMomentParam, textParam},
		plan:    planAddTime(-1),
	},
	{
		Name: "timediff", Usage: "end, start",
		Doc:     "The TIME from start to end, which must be less than a day and not negative.",
		Example: Example{"timediff('2024-03-02 00:30:00', '2024-03-01 23:00:00')", "01:30:00"},
		takes:   []parameter{timeOrMomentParam, timeOrMomentParam},
		plan:    planTimeDiff,
	},
	{
		Name: "period_add", Usage: "period, months",
		Doc:     "Adds months to a period written as YYYYMM or YYMM.",
		Example: Example{"period_add(202411, 3)", "202502"},
		takes:   []parameter{integerParam, integerParam},
		plan:    always(vector.BigIntType, fallible, binaryKernel(addToPeriod)),
	},
	{
		Name: "period_diff", Usage: "end, start",
		Doc:     "The months between two periods.",
		Example: Example{"period_diff(202502, 202411)", "3"},
		takes:   []parameter{integerParam, integerParam},
		plan: always(vector.BigIntType, fallible, binaryKernel(func(end, start int64) (int64, error) {
			last, err := periodMonths(end)
			first, otherErr := periodMonths(start)
			return last - first, cmp.Or(err, otherErr)
		})),
	},
}

// clockParam takes any type that has a time of day.
var clockParam = parameter{"a date or time", func(a Arg) (vector.Type, bool) {
	return keepOr(a.Type, a.Type.IsTemporal() && a.Type.Kind != vector.Date, vector.DatetimeType)
}}

// calendarLimits returns the values that date arithmetic may give in type t.
func calendarLimits(t vector.Type) interval {
	day := vector.Wide(ticksPerDay(t))
	if t.Kind == vector.Time {
		return interval{hi: day.Sub(one)}
	}
	lo, _ := day.MulChecked(vector.Wide(firstDay))
	end, _ := day.MulChecked(vector.Wide(lastDay + 1))
	return interval{vector.Wide(lo.Clamp()), vector.Wide(end.Sub(one).Clamp())}
}

func additionOverflow(t vector.Type, x, count int64, units string) error {
	return outOfRange(fmt.Sprintf("%s + %d %s", t.Format(vector.IntValue(x)), count, units), t)
}

// addUnits adds a count of units that are each a fixed number of ticks.
func addUnits(t vector.Type, ticks int64, units string) Kernel {
	limits := calendarLimits(t)
	add := func(x, count int64) (int64, bool) {
		sum, ok := joinTicks(count, ticks, x)
		return sum, ok && limits.has(vector.Wide(sum))
	}
	checked := binaryKernel(func(x, count int64) (int64, error) {
		sum, ok := add(x, count)
		if !ok {
			return 0, additionOverflow(t, x, count, units)
		}
		return sum, nil
	})
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		lo, loOK := add(args[0].Min, args[1].Min)
		hi, hiOK := add(args[0].Max, args[1].Max)
		if !loOK || !hiOK {
			return checked(out, args, n)
		}
		results := out.Ints(n)
		kernel.MulAdd(results, ints(args[1]), ticks, ints(args[0]))
		return emit(out, vector.OfInts(results, lo, hi), allValid(out, args, n)), nil
	}
}

func addMonths(days, count int64) int64 {
	year, month, day := civil(days)
	if day > 28 {
		day = min(day, daysInMonth(year, month+count))
	}
	return firstOfMonth(year, month+count) + day - 1
}

func planAddMonths(args []Arg) (*Overload, error) {
	const mostMonths = 600
	t, count := args[0].Type, args[1].Constant
	checked, perDay := moveDate(t, "months", addMonths), ticksPerDay(t)
	if count == nil || count.Int.Abs().Clamp() > mostMonths {
		return overloadOf(t, fallible, checked), nil
	}
	return planInSteps(t, fallible, 0, perDay, checked, func() func(dst, x []int64) {
		shifts := &dayTable{of: func(days int64) int64 { return addMonths(days, count.Int.Int64()) - days }}
		return func(dst, x []int64) {
			shifts.apply(dst, dst)
			kernel.MulAdd(dst, dst, perDay, x)
		}
	}), nil
}

// moveDate changes the date by a count of units, and keeps the time on the wall.
func moveDate(t vector.Type, units string, move func(days, count int64) int64) Kernel {
	const most = 1 << 32 // far out of range, and still within the calendar's reach
	c := clockOf(t)
	return binaryKernel(func(x, count int64) (int64, error) {
		if count == 0 { // which keeps the second of two instants that read alike
			return x, nil
		}
		seconds, fraction := c.wall(x)
		days, seconds := floorDiv(seconds, vector.SecondsPerDay)
		days = move(days, min(max(count, -most), most))
		sum, err := c.join(c.zone.instant(days*vector.SecondsPerDay+seconds), fraction)
		if err != nil {
			return 0, additionOverflow(t, x, count, units)
		}
		return sum, nil
	})
}

const truncationUnits = "year, quarter, month, week, day, hour, minute, second, millisecond or microsecond"

func sameCount(count int64) int64 { return count }

func startOfMonths(span int64) func(days int64) int64 {
	return func(days int64) int64 {
		year, month, _ := civil(days)
		_, extra := floorDiv(year*12+month-1, span)
		return firstOfMonth(year, month-extra)
	}
}

func planDateTrunc(args []Arg) (*Overload, error) {
	unit, length, err := unitOf("date_trunc", args[0])
	if err != nil {
		return nil, err
	}
	t := args[1].Type
	step, start := ticksPerDay(t), sameCount
	switch {
	case length.months > 0:
		start = startOfMonths(length.months)
	case length.micros > microsPerDay:
		start = func(days int64) int64 { return days - daysSinceMonday(days) }
	case length.micros < microsPerDay:
		step = max(length.micros*ticksPerMicro(t), 1)
	}
	truncate := func(x int64) (int64, bool) {
		count, _ := floorDiv(x, step)
		return joinTicks(start(count), step, 0)
	}
	if c := clockOf(t); t.IsZoned() && step >= c.perSecond {
		truncate = func(x int64) (int64, bool) { return c.truncate(x, step/c.perSecond, start) }
	}
	checked := binaryKernel(func(_ string, x int64) (int64, error) {
		ticks, ok := truncate(x)
		if !ok {
			return 0, outOfRange("the start of the "+unit+" of "+t.Format(vector.IntValue(x)), t)
		}
		return ticks, nil
	})
	return planInSteps(t, fallible|neverFailsIf(t.Kind == vector.Date), 1, step, checked, func() func(dst, x []int64) {
		starts := &dayTable{of: start}
		return func(dst, _ []int64) {
			if length.months > 0 || length.micros > microsPerDay {
				starts.apply(dst, dst)
			}
			for i := range dst {
				dst[i] *= step
			}
		}
	}), nil
}
