package function

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/volleysql/volley/vector"
)

// part is something that a code of a date format stands for.
type part uint8

// The parts of a date come first, then those of a time of day, then those of an instant.
const (
	noPart part = iota
	yearPart
	shortYearPart
	centuryPart
	monthPart
	monthNamePart
	dayPart
	ordinalDayPart
	yearDayPart
	dayNamePart
	weekdayPart // from 0 for Sunday
	isoWeekdayPart
	weekPart
	weekYearPart

	hourPart
	halfDayHourPart
	meridiemPart
	minutePart
	secondPart
	fractionPart

	epochPart
	offsetPart
	zonePart
)

// field is some text in a format, and the code that follows it, if any.
type field struct {
	before string
	part   part
	// width is the digits of a number, or the letters that a name is cut to.
	width int
	// pad fills a number out to its width, unless it is 0.
	pad   byte
	weeks weekMode
}

func zeroPadded(p part, width int) field { return field{part: p, width: width, pad: '0'} }

func weekField(p part, width int, mode weekMode) field {
	return field{part: p, width: width, pad: '0', weeks: mode}
}

// codeSet is one dialect's codes for dates.
type codeSet struct {
	fields     map[byte]field
	shorthands map[byte]string
	example    string
	// pivot is the first year of two digits that is read as in the 1900s.
	pivot int64
	// fromJava respells the patterns that Spark takes, for a message.
	fromJava *strings.Replacer
}

func javaRespeller(monthName, dayName, minute string) *strings.Replacer {
	return strings.NewReplacer("yyyy", "%Y", "YYYY", "%Y", "yy", "%y", "YY", "%y", "MMMM", monthName, "MMM", "%b", "MM", "%m", "MI", minute, "M", "%m",
		"dd", "%d", "DD", "%d", "d", "%d", "EEEE", dayName, "EEE", "%a", "E", "%a", "HH24", "%H", "HH", "%H", "H", "%H", "hh", "%I", "h", "%I", "mm", minute,
		"ss", "%S", "SSSSSS", "%f", "SSS", "%f", "SS", "%S", "a", "%p", "'", "")
}

var mysqlCodes = &codeSet{
	fields: map[byte]field{
		'Y': zeroPadded(yearPart, 4), 'y': zeroPadded(shortYearPart, 2), 'm': zeroPadded(monthPart, 2), 'c': {part: monthPart, width: 2},
		'M': {part: monthNamePart}, 'b': {part: monthNamePart, width: 3}, 'W': {part: dayNamePart}, 'a': {part: dayNamePart, width: 3},
		'd': zeroPadded(dayPart, 2), 'e': {part: dayPart, width: 2}, 'D': {part: ordinalDayPart, width: 2}, 'j': zeroPadded(yearDayPart, 3),
		'w': zeroPadded(weekdayPart, 1), 'U': weekField(weekPart, 2, 0), 'u': weekField(weekPart, 2, fromMonday),
		'V': weekField(weekPart, 2, fromOne), 'X': weekField(weekYearPart, 4, fromOne),
		'v': weekField(weekPart, 2, isoWeeks), 'x': weekField(weekYearPart, 4, isoWeeks),
		'H': zeroPadded(hourPart, 2), 'k': {part: hourPart, width: 2}, 'p': {part: meridiemPart},
		'h': zeroPadded(halfDayHourPart, 2), 'I': zeroPadded(halfDayHourPart, 2), 'l': {part: halfDayHourPart, width: 2},
		'i': zeroPadded(minutePart, 2), 's': zeroPadded(secondPart, 2), 'S': zeroPadded(secondPart, 2), 'f': zeroPadded(fractionPart, 6),
	},
	shorthands: map[byte]string{'r': "%h:%i:%s %p", 'T': "%H:%i:%s"},
	example:    "%Y-%m-%d %H:%i:%s", pivot: 70, fromJava: javaRespeller("%M", "%W", "%i"),
}

var cCodes = &codeSet{
	fields: map[byte]field{
		'Y': zeroPadded(yearPart, 4), 'y': zeroPadded(shortYearPart, 2), 'C': zeroPadded(centuryPart, 2), 'm': zeroPadded(monthPart, 2),
		'B': {part: monthNamePart}, 'b': {part: monthNamePart, width: 3}, 'h': {part: monthNamePart, width: 3},
		'A': {part: dayNamePart}, 'a': {part: dayNamePart, width: 3},
		'd': zeroPadded(dayPart, 2), 'e': {part: dayPart, width: 2, pad: ' '}, 'j': zeroPadded(yearDayPart, 3),
		'w': zeroPadded(weekdayPart, 1), 'u': zeroPadded(isoWeekdayPart, 1),
		'U': weekField(weekPart, 2, 0), 'W': weekField(weekPart, 2, fromMonday|otherStart),
		'V': weekField(weekPart, 2, isoWeeks), 'G': weekField(weekYearPart, 4, isoWeeks),
		'H': zeroPadded(hourPart, 2), 'k': {part: hourPart, width: 2, pad: ' '}, 'p': {part: meridiemPart},
		'I': zeroPadded(halfDayHourPart, 2), 'l': {part: halfDayHourPart, width: 2, pad: ' '},
		'M': zeroPadded(minutePart, 2), 'S': zeroPadded(secondPart, 2), 'f': zeroPadded(fractionPart, 6),
		's': {part: epochPart, width: 12}, 'z': {part: offsetPart}, 'Z': {part: zonePart},
	},
	shorthands: map[byte]string{'F': "%Y-%m-%d", 'D': "%m/%d/%y", 'T': "%H:%M:%S", 'R': "%H:%M", 'r': "%I:%M:%S %p"},
	example:    "%Y-%m-%d %H:%M:%S", pivot: 69, fromJava: javaRespeller("%B", "%A", "%M"),
}

// layout is a compiled format.
type layout struct {
	fields                      []field
	hasDate, hasTime, hasOffset bool
	fixed                       *fixedLayout // or nil
}

func (l *layout) has(parts ...part) bool {
	return slices.ContainsFunc(l.fields, func(f field) bool { return slices.Contains(parts, f.part) })
}

func (d *codeSet) compile(format string) (l layout, err error) {
	if !strings.Contains(format, "%") {
		spelling := d.fromJava.Replace(format)
		if !strings.Contains(spelling, "%") {
			spelling = d.example
		}
		return l, badArgument("the format %s has no %% codes: write %s", quoted(format), quoted(spelling))
	}
	if d == mysqlCodes && (strings.Contains(format, ":%M") || strings.Contains(format, "%M:")) {
		return l, badArgument("in the format %s, %%M is the month's name: write %s for minutes", quoted(format),
			quoted(strings.NewReplacer(":%M", ":%i", "%M:", "%i:").Replace(format)))
	}
	var before string
	for rest := format; rest != ""; {
		text, code, found := strings.Cut(rest, "%")
		if before += text; !found {
			break
		}
		unpadded := d == cCodes && strings.HasPrefix(code, "-")
		if code = code[boolInt(unpadded):]; code == "" {
			return l, badArgument("the format %s ends within a code: write %%%% for a percent sign", quoted(format))
		}
		f, known := d.fields[code[0]]
		switch rest = d.shorthands[code[0]] + code[1:]; {
		case known:
			if f.before, before = before, ""; unpadded {
				f.pad = 0
			}
			l.fields = append(l.fields, f)
			l.hasDate = l.hasDate || f.part < hourPart || f.part >= epochPart
			l.hasTime, l.hasOffset = l.hasTime || f.part >= hourPart, l.hasOffset || f.part >= epochPart
		case code[0] == '%':
			before += "%"
		case d.shorthands[code[0]] == "":
			return l, badArgument("the format %s has the unknown code %%%s: the codes here are as in %s", quoted(format), substring(code, 1, 1), quoted(d.example))
		}
	}
	l.fields = append(l.fields, field{before: before})
	l.fixed = fixedLayoutOf(l.fields)
	return l, nil
}

func (l *layout) appendFormat(dst []byte, c *clock, x int64) []byte {
	r := c.read(x)
	year, month, day := civil(r.days)
	for i := range l.fields {
		f := &l.fields[i]
		dst = append(dst, f.before...)
		switch f.part {
		case noPart:
		case yearPart:
			dst = f.appendNumber(dst, year)
		case shortYearPart:
			dst = f.appendNumber(dst, year%100)
		case centuryPart:
			dst = f.appendNumber(dst, year/100)
		case monthPart:
			dst = f.appendNumber(dst, month)
		case monthNamePart:
			dst = f.appendName(dst, monthNames[min(max(month, 1), 12)-1])
		case dayPart:
			dst = f.appendNumber(dst, day)
		case ordinalDayPart:
			dst = append(f.appendNumber(dst, day), ordinalSuffix(day)...)
		case dayNamePart:
			dst = f.appendName(dst, dayNames[daysSinceMonday(r.days+1)])
		case meridiemPart:
			dst = append(dst, meridiems[r.seconds/(12*3600)]...)
		case offsetPart:
			dst = time.Unix(r.wall()-r.offset, 0).In(c.Zone()).AppendFormat(dst, "-0700")
		case zonePart:
			dst = time.Unix(r.wall()-r.offset, 0).In(c.Zone()).AppendFormat(dst, "MST")
		default:
			dst = f.appendNumber(dst, f.number(r))
		}
	}
	return dst
}

var meridiems = []string{"AM", "PM"}

func (f *field) number(r reading) int64 {
	switch f.part {
	case hourPart:
		return r.seconds / 3600
	case halfDayHourPart:
		return (r.seconds/3600+11)%12 + 1
	case minutePart:
		return r.seconds / 60 % 60
	case secondPart:
		return r.seconds % 60
	case fractionPart:
		return r.nanos / 1000
	case yearDayPart:
		return dayOfYear(r.days)
	case weekdayPart:
		return daysSinceMonday(r.days + 1)
	case isoWeekdayPart:
		return daysSinceMonday(r.days) + 1
	case epochPart:
		return r.wall() - r.offset
	}
	year, week := f.weeks.week(r.days)
	if f.part == weekPart {
		return week
	}
	return year
}

func (f *field) appendNumber(dst []byte, x int64) []byte {
	switch {
	case f.pad == '0' && f.width == 2 && uint64(x) < 100:
		return append(dst, '0'+byte(x/10), '0'+byte(x%10))
	case f.width == 4 && x >= 1000 && x <= 9999:
		return append(dst, '0'+byte(x/1000), '0'+byte(x/100%10), '0'+byte(x/10%10), '0'+byte(x%10))
	}
	for digits := f.width - 1; f.pad != 0 && digits > 0 && x >= 0 && x < vector.Pow10(digits).Int64(); digits-- {
		dst = append(dst, f.pad)
	}
	return strconv.AppendInt(dst, x, 10)
}

func (f *field) appendName(dst []byte, name string) []byte {
	if f.width > 0 {
		name = name[:f.width]
	}
	return append(dst, name...)
}

func ordinalSuffix(day int64) string {
	if last := day % 10; last >= 1 && last <= 3 && day/10 != 1 {
		return [...]string{1: "st", 2: "nd", 3: "rd"}[last]
	}
	return "th"
}
