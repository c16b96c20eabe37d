package function

import (
	"cmp"
	"strings"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

var spanFunctions = []*Function{
	{
		Name: "timestampdiff", Usage: "unit, start, end",
		Doc: "The number of whole units from start to end. Days and longer units are counted on the wall clock, " +
			"and shorter ones as they pass.",
		Example: Example{"timestampdiff(MONTH, '2024-01-31', '2024-03-30')", "1"},
		takes:   []parameter{textParam, temporalParam, temporalParam},
		plan:    planSpan("timestampdiff", wholeUnits),
	},
	{
		Name: "date_diff", Usage: "'unit', start, end",
		Doc:     "The number of times that a new unit begins from start to end, as in DuckDB.",
		Example: Example{"date_diff('year', '2023-12-31', '2024-01-01')", "1"},
		takes:   []parameter{textParam, temporalParam, temporalParam},
		refused: map[int]string{2: "date_diff takes a unit, a start and an end: write datediff(end, start) for a count of days"},
		plan:    planDateDiff,
	},
	{
		Name: "months_between", Usage: "end, start",
		Doc: "The months from start to end as Spark counts them: whole between like days or last days of months, " +
			"and otherwise with a fraction of a month of 31 days, to 8 digits.",
		Example: Example{"months_between('1997-02-28 10:30:00', '1996-10-30')", "3.94959677"},
		takes:   []parameter{momentParam, momentParam},
		plan: func(args []Arg) (*Overload, error) {
			a, b := clockOf(args[0].Type), clockOf(args[1].Type)
			return overloadOf(vector.DoubleType, fallible, binaryKernel(func(end, start int64) (float64, error) {
				return monthsBetween(a.read(end), b.read(start))
			})), nil
		},
	},
}

// temporalParam takes a date or a time, and reads text as a date.
var temporalParam = parameter{"a date or time", func(a Arg) (vector.Type, bool) {
	if a.Type.Kind == vector.Time {
		return a.Type, true
	}
	return AsMoment(a)
}}

// reading is what a wall clock and its calendar show.
type reading struct {
	days, seconds, nanos int64 // since 1970, since midnight, and since the second began
	offset               int64 // seconds ahead of UTC
}

func (c *clock) read(x int64) (r reading) {
	seconds, fraction := c.split(x)
	r.offset, r.nanos = c.zone.offset(seconds), c.nanos(fraction)
	r.days, r.seconds = floorDiv(seconds+r.offset, vector.SecondsPerDay)
	return r
}

func (r reading) wall() int64 { return r.days*vector.SecondsPerDay + r.seconds }

// month returns the months since the year 0, and the nanoseconds since the month began.
func (r reading) month() (months, nanos int64) {
	year, month, day := civil(r.days)
	return year*12 + month - 1, ((day-1)*vector.SecondsPerDay+r.seconds)*1e9 + r.nanos
}

// span is the length of a unit: some months, or else some microseconds.
type span struct{ months, micros int64 }

const microsPerDay = 24 * microsPerHour

var spans = map[string]span{
	"millennium": {months: 12000}, "century": {months: 1200}, "decade": {months: 120},
	"year": {months: 12}, "quarter": {months: 3}, "month": {months: 1},
	"week": {micros: 7 * microsPerDay}, "day": {micros: microsPerDay}, "hour": {micros: microsPerHour},
	"minute": {micros: microsPerMinute}, "second": {micros: microsPerSecond},
	"millisecond": {micros: 1000}, "microsecond": {micros: 1},
}

var unitSpellings = map[string]string{
	"yyyy": "year", "yy": "year", "mm": "month", "mon": "month", "dd": "day", "min": "minute", "sec": "second", "centurie": "century",
}

func unitName(text string) string {
	name := strings.TrimSuffix(strings.ToLower(text), "s")
	return cmp.Or(unitSpellings[name], name)
}

// unitOf returns the name and length of the unit that a constant argument spells.
func unitOf(function string, arg Arg) (string, span, error) {
	text, ok := arg.literalText()
	if !ok {
		return "", span{}, badArgument("the unit of %s must be a constant, such as 'month'", function)
	}
	name := unitName(text)
	unit, ok := spans[name]
	if !ok {
		return "", unit, badArgument("%s has no unit %s: use %s", function, quoted(text), truncationUnits)
	}
	return name, unit, nil
}

func planSpan(name string, count func(unit span, start, end reading) int64) planner {
	return func(args []Arg) (*Overload, error) {
		_, unit, err := unitOf(name, args[0])
		if err != nil {
			return nil, err
		}
		t, err := commonOfEnds(args[1], args[2])
		if err != nil {
			return nil, err
		}
		c := clockOf(t)
		overload := overloadOf(vector.BigIntType, total, rowKernel(func(args []*vector.Vector, i int) (int64, error) {
			return count(unit, c.read(ints(args[1])[i]), c.read(ints(args[2])[i])), nil
		}))
		overload.Params = []vector.Type{vector.TextType, t, t}
		return overload, nil
	}
}

// planDateDiff numbers the units of a whole batch at once, where no time zone is involved.
func planDateDiff(args []Arg) (*Overload, error) {
	overload, err := planSpan("date_diff", unitsBegun)(args)
	if err != nil {
		return nil, err
	}
	t := overload.Params[1]
	_, unit, _ := unitOf("date_diff", args[0])
	step := ticksPerDay(t)
	if unit.months == 0 && unit.micros < microsPerDay {
		step = unit.micros * ticksPerMicro(t)
	}
	if t.IsZoned() || step == 0 || unit.micros > microsPerDay {
		return overload, nil
	}
	overload.NewKernel = func() Kernel {
		by, room := kernel.NewDivisor(step), new(vector.Buffer)
		tables := [2]dayTable{{of: unit.holding}, {of: unit.holding}}
		return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			numbers := [2][]int64{room.Ints(n), out.Ints(n)}
			for i := range numbers {
				if by.Floor(numbers[i], ints(args[1+i])); unit.months > 0 {
					tables[i].apply(numbers[i], numbers[i])
				}
			}
			kernel.Sub(numbers[1], numbers[1], numbers[0])
			return emit(out, vector.OfUnboundedInts(numbers[1]), allValid(out, args, n)), nil
		}
	}
	return overload, nil
}

// holding returns the number of the run of some months that a day is in.
func (s span) holding(days int64) int64 {
	months, _ := reading{days: days}.month()
	count, _ := floorDiv(months, s.months)
	return count
}

// commonOfEnds returns the type for both ends of a span. A NULL, which has been taken for a DATE, suits a TIME too.
func commonOfEnds(a, b Arg) (vector.Type, error) {
	switch {
	case a.Constant != nil && a.Constant.Null:
		return b.Type, nil
	case b.Constant != nil && b.Constant.Null:
		return a.Type, nil
	}
	return CommonType([]Arg{a, b})
}

// wholeOf drops from a count of units the last one, if rest shows that it is incomplete.
func wholeOf(count, rest int64) int64 {
	return count - boolInt(count > 0 && rest < 0) + boolInt(count < 0 && rest > 0)
}

func wholeUnits(unit span, start, end reading) int64 {
	if unit.months > 0 {
		first, intoFirst := start.month()
		last, intoLast := end.month()
		return wholeOf(last-first, intoLast-intoFirst) / unit.months
	}
	seconds, nanos := end.wall()-start.wall(), end.nanos-start.nanos
	if unit.micros < microsPerDay {
		seconds -= end.offset - start.offset
	}
	return wholeOf(seconds*microsPerSecond+nanos/1000, nanos%1000) / unit.micros
}

func unitsBegun(unit span, start, end reading) int64 {
	number := func(r reading) (count int64) {
		switch {
		case unit.months > 0:
			count = unit.holding(r.days)
		case unit.micros >= microsPerDay:
			count = r.days
		default: // the start's offset serves both, so that an hour shown twice counts twice
			count, _ = floorDiv((r.wall()-r.offset+start.offset)*microsPerSecond+r.nanos/1000, unit.micros)
		}
		return count
	}
	if unit.micros > microsPerDay { // DuckDB counts whole weeks
		return (number(end) - number(start)) / 7
	}
	return number(end) - number(start)
}

func monthsBetween(end, start reading) (float64, error) {
	last, intoLast := end.month()
	first, intoFirst := start.month()
	_, _, afterEnd := civil(end.days + 1)
	_, _, afterStart := civil(start.days + 1)
	const nanosPerDay = microsPerDay * 1000
	if intoLast/nanosPerDay == intoFirst/nanosPerDay || afterEnd == 1 && afterStart == 1 {
		return float64(last - first), nil
	}
	return halfAway.roundFloat(float64(last-first)+float64(intoLast/1e9-intoFirst/1e9)/(31*vector.SecondsPerDay), 64, 8)
}
