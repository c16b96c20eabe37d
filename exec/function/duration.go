package function

import (
	"strconv"
	"strings"

	"github.com/volleysql/volley/vector"
)

func nextDay(days int64, name string) (int64, error) {
	for number, whole := range dayNames {
		if len(name) >= 2 && len(name) <= len(whole) && strings.EqualFold(name, whole[:len(name)]) {
			next := days + 7 - daysSinceMonday(days+1-int64(number))
			if next > lastDay {
				return 0, additionOverflow(vector.DateType, days, next-days, "days")
			}
			return next, nil
		}
	}
	return 0, notIn("a day of the week", name)
}

// parseWidth reads a positive count of one unit, such as '15 minutes'.
func parseWidth(text string) (span, error) {
	const longest = 10_000 * 366 * microsPerDay
	digits, name := cutDigits(strings.TrimSpace(text))
	count, _ := strconv.ParseInt(digits, 10, 64)
	unit, ok := spans[unitName(strings.TrimSpace(name))]
	if !ok || count < 1 || count > longest/(unit.micros+unit.months*31*microsPerDay) {
		return unit, notIn("the width of a bucket, such as '15 minutes'", text)
	}
	return span{unit.months * count, unit.micros * count}, nil
}

func planTimeBucket(args []Arg) (*Overload, error) {
	const firstOf2000 = 10957
	c, originClock := clockOf(args[1].Type), clockOf(args[len(args)-1].Type)
	return planCompiled(args, 0, parseWidth, c.Type, fallible, func(widths *memo[span]) Kernel {
		return rowKernel(func(args []*vector.Vector, i int) (int64, error) {
			width, err := widths.get(texts(args[0])[i])
			if err != nil {
				return 0, err
			}
			origin := reading{days: firstOf2000 + 2*boolInt(width.months == 0)}
			if len(args) > 2 {
				origin = originClock.read(ints(args[2])[i])
			}
			r := c.read(ints(args[1])[i])
			wall, micros := width.bucketStart(r, origin)
			// As in date_trunc, an hour that the wall shows twice has buckets of its own each time.
			instant := wall - r.offset
			if width.months > 0 || width.micros >= microsPerDay || c.zone.offset(instant) != r.offset {
				instant = c.zone.instant(wall)
			}
			ticks, err := c.join(instant, micros*ticksPerMicro(c.Type))
			if err != nil {
				return 0, outOfRange("the start of the bucket of "+c.Format(args[1].Value(i)), c.Type)
			}
			return ticks, nil
		})
	})
}

func (width span) bucketStart(r, origin reading) (seconds, micros int64) {
	if width.months > 0 {
		months, _ := r.month()
		first, _ := origin.month()
		_, extra := floorDiv(months-first, width.months)
		return firstOfMonth(0, months-extra+1) * vector.SecondsPerDay, 0
	}
	micros = r.wall()*microsPerSecond + r.nanos/1000
	_, extra := floorDiv(micros-origin.wall()*microsPerSecond-origin.nanos/1000, width.micros)
	return floorDiv(micros-extra, microsPerSecond)
}

// parseDuration reads [-][days ]hours:minutes[:seconds[.fraction]] as microseconds.
func parseDuration(text string) (micros int64, err error) {
	negative, rest := cutSign(strings.TrimSpace(text))
	r := isoReader{rest: rest}
	hours := r.number(1, 7, 0, 1e7)
	if r.skip(" ") {
		hours = hours*24 + r.number(1, 2, 0, 99)
	}
	r.require(strings.HasPrefix(r.rest, ":"))
	seconds, fraction := r.afterHour(6)
	if r.failed || r.rest != "" {
		return 0, notIn("a duration, such as '01:30:00'", text)
	}
	return withSign(vector.Wide(hours*microsPerHour+seconds*microsPerSecond+fraction), negative).Int64(), nil
}

func planAddTime(sign int64) planner {
	return func(args []Arg) (*Overload, error) {
		t, _ := clockParam.accept(args[0])
		limits := calendarLimits(t)
		return always(t, fallible, binaryKernel(func(x int64, duration string) (int64, error) {
			micros, err := parseDuration(duration)
			sum, ok := joinTicks(sign*micros, ticksPerMicro(t), x)
			if !ok || !limits.has(vector.Wide(sum)) {
				return 0, additionOverflow(t, x, sign*micros, "microseconds")
			}
			return sum, err
		})).over(t, vector.TextType)
	}
}

func planTimeDiff(args []Arg) (*Overload, error) {
	t, err := commonOfEnds(args[0], args[1])
	if err != nil {
		return nil, err
	}
	t, _ = clockParam.accept(Arg{Type: t})
	return always(vector.Type{Kind: vector.Time, Scale: t.Scale}, fallible, binaryKernel(func(end, start int64) (int64, error) {
		if end < start || uint64(end-start) >= uint64(ticksPerDay(t)) {
			return 0, badArgument("the time from %s to %s is not a TIME, which lies within one day: use timestampdiff",
				t.Format(vector.IntValue(start)), t.Format(vector.IntValue(end)))
		}
		return end - start, nil
	})).over(t, t)
}

const lastPeriod = 999912

// periodMonths returns the months from the year 0 to a period.
func periodMonths(period int64) (int64, error) {
	if month := period % 100; month < 1 || month > 12 || period > lastPeriod {
		return 0, badArgument("%d is not a period, written as YYYYMM or YYMM", period)
	}
	return fullYear(period/100, 70)*12 + period%100 - 1, nil
}

func addToPeriod(period, count int64) (int64, error) {
	months, err := periodMonths(period)
	if err != nil {
		return 0, err
	}
	if count < 100*12-months || count >= (lastPeriod/100+1)*12-months {
		return 0, badArgument("the period %d + %d months is outside the years 100 to 9999", period, count)
	}
	months += count
	return months/12*100 + months%12 + 1, nil
}
