package function

import (
	"math"
	"strings"

	"github.com/volleysql/volley/vector"
)

func (d *codeSet) compileForParsing(format string) (layout, error) {
	l, err := d.compile(format)
	switch {
	case err != nil:
	case l.has(centuryPart, zonePart):
		err = badArgument("the format %s cannot be read, only written: it has a century or a zone's abbreviation", quoted(format))
	case l.has(weekPart) && !l.has(weekYearPart, yearPart, shortYearPart), l.has(weekYearPart) && !l.has(weekPart):
		err = badArgument("the format %s needs both a week and its year", quoted(format))
	case d == mysqlCodes && l.hasDate && !l.has(yearPart, shortYearPart, weekYearPart):
		err = badArgument("the format %s has part of a date, and no year", quoted(format))
	}
	return l, err
}

// parsedParts has the number that was read for each part.
type parsedParts struct {
	values [zonePart + 1]int64
	found  uint32
	weeks  weekMode
}

func (p *parsedParts) set(which part, value int64) {
	p.values[which], p.found = value, p.found|1<<which
}

func (p *parsedParts) has(which part) bool { return p.found>>which&1 != 0 }

// parse reads text as a value of the clock's type. A part that the format lacks is that of 1900-01-01 00:00:00.
func (l *layout) parse(text string, d *codeSet, c *clock) (int64, error) {
	if l.fixed != nil {
		if seconds, ok := l.fixed.parse(text); ok {
			return c.join(seconds, 0)
		}
	}
	r := isoReader{rest: text}
	var p parsedParts
	p.values[yearPart], p.values[monthPart], p.values[dayPart] = 1900, 1, 1
	for i := range l.fields {
		f := &l.fields[i]
		for j := range len(f.before) {
			if r.skipSpaces(); f.before[j] != ' ' {
				r.require(r.skip(f.before[j : j+1]))
			}
		}
		r.skipSpaces()
		f.read(&r, &p, d)
	}
	if p.has(halfDayHourPart) {
		p.values[hourPart] = p.values[halfDayHourPart]%12 + 12*p.values[meridiemPart]
	} else if p.has(meridiemPart) { // it must not be dropped
		r.require(p.values[hourPart]/12 == p.values[meridiemPart])
	}
	days, ok := p.days()
	if !ok || r.failed || r.rest != "" {
		return 0, errSyntax
	}
	seconds := days*vector.SecondsPerDay + p.values[hourPart]*3600 + p.values[minutePart]*60 + p.values[secondPart] - p.values[offsetPart]
	if p.has(epochPart) {
		seconds = p.values[epochPart]
	}
	return c.join(seconds, p.values[fractionPart])
}

func (r *isoReader) skipSpaces() {
	for r.rest != "" && r.rest[0] <= ' ' {
		r.rest = r.rest[1:]
	}
}

// name reads one of names, whole or cut to three letters, and returns its index.
func (r *isoReader) name(names []string) int64 {
	for i, name := range names {
		for _, size := range [...]int{len(name), min(len(name), 3)} {
			if len(r.rest) >= size && strings.EqualFold(r.rest[:size], name[:size]) {
				r.rest = r.rest[size:]
				return int64(i)
			}
		}
	}
	r.failed = true
	return 0
}

var partRanges = [...][2]int64{
	monthPart: {1, 12}, dayPart: {1, 31}, ordinalDayPart: {1, 31}, yearDayPart: {1, 366}, weekdayPart: {0, 6}, isoWeekdayPart: {1, 7},
	weekPart: {0, 53}, weekYearPart: {1, 9999}, hourPart: {0, 23}, halfDayHourPart: {1, 12}, minutePart: {0, 59}, secondPart: {0, 59},
}

func (f *field) read(r *isoReader, p *parsedParts, d *codeSet) {
	switch before := r.rest; f.part {
	case noPart:
	case yearPart, shortYearPart:
		year := r.number(1, f.width, 0, 9999)
		if f.part == shortYearPart || d == mysqlCodes && len(before)-len(r.rest) <= 2 {
			year = fullYear(year, d.pivot)
		}
		p.set(yearPart, year)
	case monthNamePart:
		p.set(monthPart, r.name(monthNames)+1)
	case dayNamePart:
		p.set(weekdayPart, r.name(dayNames))
	case meridiemPart:
		p.set(meridiemPart, r.name(meridiems))
	case fractionPart:
		p.set(fractionPart, r.fraction(6))
	case epochPart:
		sign := 1 - 2*boolInt(r.skip("-"))
		p.set(epochPart, sign*r.number(1, f.width, 0, math.MaxInt64))
	case offsetPart:
		p.set(offsetPart, r.offset())
		r.require(r.rest != before)
	default:
		value := r.number(1, f.width, partRanges[f.part][0], partRanges[f.part][1])
		switch p.set(f.part, value); f.part {
		case ordinalDayPart:
			p.set(dayPart, value)
			r.name([]string{"st", "nd", "rd", "th"})
		case isoWeekdayPart:
			p.set(weekdayPart, value%7)
		case weekPart:
			p.weeks = f.weeks
		}
	}
}

// days returns the date, and whether there is such a date.
func (p *parsedParts) days() (int64, bool) {
	year, month, day := p.values[yearPart], p.values[monthPart], p.values[dayPart]
	switch {
	case p.has(yearDayPart):
		days := firstOfMonth(year, 1) + p.values[yearDayPart] - 1
		return days, yearOf(days) == year
	case p.has(weekPart) && !p.has(dayPart):
		if p.has(weekYearPart) {
			year = p.values[weekYearPart]
		}
		days := p.weeks.firstWeek(year) + (p.values[weekPart]-1)*7
		if p.has(weekdayPart) {
			days += (p.values[weekdayPart] + 7 - int64(p.weeks&fromMonday)) % 7
		}
		return days, true
	}
	return firstOfMonth(year, month) + day - 1, isDate(year, month, day)
}
