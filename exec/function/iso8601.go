package function

import (
	"strings"

	"github.com/volleysql/volley/vector"
)

// isoReader reads ISO 8601 text from the left. After a mistake it gives arbitrary
// numbers, so its caller checks failed once, at the end.
type isoReader struct {
	rest   string
	failed bool
}

func (r *isoReader) skip(prefix string) (found bool) {
	if found = r.rest != "" && r.rest[0] == prefix[0] && (len(prefix) == 1 || strings.HasPrefix(r.rest, prefix)); found {
		r.rest = r.rest[len(prefix):]
	}
	return found
}

func (r *isoReader) require(ok bool) { r.failed = r.failed || !ok }

// number reads from fewest to most digits, whose value must lie from lo to hi.
func (r *isoReader) number(fewest, most int, lo, hi int64) (value int64) {
	rest, count := r.rest, 0
	for ; count < most && count < len(rest) && rest[count]-'0' <= 9; count++ {
		value = value*10 + int64(rest[count]-'0')
	}
	r.rest = rest[count:]
	r.require(count >= fewest && lo <= value && value <= hi)
	return value
}

func (r *isoReader) date() (days int64) {
	year := r.number(4, 4, 1, 9999)
	r.require(r.skip("-"))
	month := r.number(1, 2, 1, 12)
	r.require(r.skip("-"))
	return firstOfMonth(year, month) + r.number(1, 2, 1, daysInMonth(year, month)) - 1
}

// clock reads a time of day, cutting its fraction of a second to scale digits.
func (r *isoReader) clock(scale int) (seconds, fraction int64) {
	hour := r.number(1, 2, 0, 23)
	seconds, fraction = r.afterHour(scale)
	return hour*3600 + seconds, fraction
}

// afterHour is clock from the first colon on.
func (r *isoReader) afterHour(scale int) (seconds, fraction int64) {
	r.require(r.skip(":"))
	seconds = r.number(2, 2, 0, 59) * 60
	if r.skip(":") {
		if seconds += r.number(2, 2, 0, 59); r.skip(".") {
			fraction = r.fraction(scale)
		}
	}
	return seconds, fraction
}

// fraction reads the digits after a point, as a count of 10^-scale.
func (r *isoReader) fraction(scale int) (ticks int64) {
	digits, rest := cutDigits(r.rest)
	r.require(digits != "")
	for i := range scale {
		if ticks *= 10; i < len(digits) {
			ticks += int64(digits[i] - '0')
		}
	}
	r.rest = rest
	return ticks
}

// offset reads the zone, if there is one, as seconds east of UTC.
func (r *isoReader) offset() (seconds int64) {
	r.skip(" ")
	west := r.skip("-")
	if !west && !r.skip("+") {
		_ = r.skip("Z") || r.skip("z") || r.skip("UTC")
		return 0
	}
	seconds = r.number(2, 2, 0, 23) * 3600
	if r.skip(":") || r.rest != "" && r.rest[0]-'0' <= 9 {
		seconds += r.number(2, 2, 0, 59) * 60
	}
	if r.skip(":") { // as in local mean times
		seconds += r.number(2, 2, 0, 59)
	}
	if west {
		return -seconds
	}
	return seconds
}

// parse reads a date with an optional time of day and offset. Without an offset it is
// on the clock's wall. A TIME may also be a time of day alone.
func (c *clock) parse(text string) (int64, error) {
	r := isoReader{rest: strings.TrimSpace(text)}
	var days, seconds, fraction int64
	var hasOffset bool
	if _, rest := cutDigits(r.rest); c.Kind == vector.Time && strings.HasPrefix(rest, ":") {
		seconds, fraction = r.clock(int(c.Scale))
	} else if days = r.date(); r.skip(" ") || r.skip("T") || r.skip("t") {
		seconds, fraction = r.clock(int(c.Scale))
		hasOffset = r.rest != ""
		seconds -= r.offset()
	}
	if r.failed || r.rest != "" {
		return 0, errSyntax
	}
	if seconds += days * vector.SecondsPerDay; !hasOffset {
		seconds = c.zone.instant(seconds)
	}
	return c.join(seconds, fraction)
}
