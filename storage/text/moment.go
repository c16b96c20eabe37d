package text

import (
	"bytes"
	"encoding/binary"
	"strings"
	"time"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// dateOrder says how 03/04/2024 is read.
type dateOrder uint8

const (
	unknownOrder dateOrder = iota
	dayFirst
	monthFirst
)

// moment is a date, a time of day, or both.
type moment struct {
	kind           seen // sawDate, sawTime, sawDatetime or sawTimestamp
	seconds, nanos int64
	// ordered is set when the reading depends on a dateOrder.
	ordered bool
}

var daysBefore = [14]uint32{0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

// civilDays counts the days from 1970-01-01, if there is such a date.
func civilDays(year, month, day uint32) (int64, bool) {
	if month-1 >= 12 || year-1 >= 9999 {
		return 0, false
	}
	if !inEveryYear(month, day) && (month != 2 || day != 29 || year%4 != 0 || year%100 == 0 && year%400 != 0) {
		return 0, false
	}
	leaps := year - (14-month)/12 // the last year whose February has passed
	const epoch = 719163
	return int64((year-1)*365+leaps/4-leaps/100+leaps/400+daysBefore[month]+day) - epoch, true
}

// isoFields reads ten bytes as YYYY-MM-DD. The month is 0 if they have another form.
func isoFields(text *[10]byte) (year, month, day uint32) {
	const pattern, dashes = 0x2d30302d30303030, 0xff0000ff00000000 // "0000-00-"
	head, tail := binary.LittleEndian.Uint64(text[:])^pattern, uint64(binary.LittleEndian.Uint16(text[8:]))^0x3030
	if kernel.NotDigits(head)|kernel.NotDigits(tail)|head&dashes != 0 {
		return 0, 0, 0
	}
	pairs := head*10 + head>>8
	return uint32(pairs&0xff*100 + pairs>>16&0xff), uint32(pairs >> 40 & 0xff), uint32(tail&0xff*10 + tail>>8)
}

// inEveryYear reports whether a month always has such a day.
func inEveryYear(month, day uint32) bool {
	return month-1 < 12 && day-1 < daysBefore[month+1]-daysBefore[month]
}

// cursor reads the parts of a date. After a mismatch, bad stays set.
type cursor struct {
	rest []byte
	bad  bool
}

// digits takes a run of least to most digits.
func (c *cursor) digits(least, most int) (value uint32, count int) {
	for count < len(c.rest) && isDigit(c.rest[count]) {
		value = value*10 + uint32(c.rest[count]-'0')
		count++
	}
	c.rest, c.bad = c.rest[count:], c.bad || count < least || count > most
	return value, count
}

// accept takes the next byte if it is one of set, and returns it, or else 0.
func (c *cursor) accept(set string) byte {
	for i := 0; i < len(set) && len(c.rest) > 0; i++ {
		if c.rest[0] == set[i] {
			c.rest = c.rest[1:]
			return set[i]
		}
	}
	return 0
}

func (c *cursor) expect(set string) byte {
	found := c.accept(set)
	c.bad = c.bad || found == 0
	return found
}

func (c *cursor) atLetter() bool { return len(c.rest) > 0 && c.rest[0]|0x20-'a' < 26 }

func (c *cursor) word() (word []byte) {
	for word = c.rest; c.atLetter(); {
		c.rest = c.rest[1:]
	}
	return word[:len(word)-len(c.rest)]
}

func (c *cursor) monthName() uint32 {
	word := vector.View(c.word())
	c.accept(".")
	for month := time.January; month <= time.December; month++ {
		name := month.String()
		if strings.EqualFold(word, name) || strings.EqualFold(word, name[:3]) || month == time.September && strings.EqualFold(word, "Sept") {
			return uint32(month)
		}
	}
	return 0
}

// year takes four digits or, if short is set, two: a year from 1969 to 2068.
func (c *cursor) year(short bool) uint32 {
	year, count := c.digits(2, 4)
	if count == 2 && short {
		return 1969 + (year+31)%100
	}
	c.bad = c.bad || count != 4
	return year
}

func (c *cursor) date(order dateOrder, stated bool) (days int64, ordered bool) {
	var year, month, day uint32
	if c.atLetter() { // March 4, 2024
		month = c.monthName()
		c.expect(" -")
		day, _ = c.digits(1, 2)
		c.accept(",")
		c.expect(" -")
		year = c.year(false)
	} else {
		first, count := c.digits(1, 4)
		mark := c.expect("-/. ")
		switch {
		case c.bad:
		case count <= 2 && c.atLetter(): // 4 March 2024
			day, month = first, c.monthName()
			c.expect("-/ ")
			year = c.year(stated)
		case mark == ' ' || count == 3:
			c.bad = true
		case count == 4:
			least := 1
			if mark == '.' { // 2024.1.5 is a version
				least = 2
			}
			year = first
			month, _ = c.digits(least, 2)
			c.bad = c.expect("-/.") != mark || c.bad
			day, _ = c.digits(least, 2)
		default:
			day = first
			month, _ = c.digits(1, 2)
			c.bad = c.expect("-/.") != mark || c.bad
			year = c.year(stated)
			if ordered = mark != '.' || stated; ordered && order == monthFirst { // those who write points put the day first
				day, month = month, day
			}
		}
	}
	days, ok := civilDays(year, month, day)
	c.bad = c.bad || !ok
	return days, ordered
}

// clock takes H:MM[:SS[.fraction]] [AM|PM].
func (c *cursor) clock(needSeconds bool) (seconds, nanos int64) {
	hour, _ := c.digits(1, 2)
	c.expect(":")
	minute, _ := c.digits(2, 2)
	var second uint32
	if c.accept(":") == 0 {
		c.bad = c.bad || needSeconds
	} else if second, _ = c.digits(2, 2); c.accept(".,") != 0 {
		fraction, count := c.digits(1, 9)
		nanos = int64(fraction) * int64(powersOfTen[max(0, 9-count)])
	}
	if half := bytes.TrimLeft(c.rest, " \u202f"); len(half) >= 2 && half[1]|0x20 == 'm' && (half[0]|0x20 == 'a' || half[0]|0x20 == 'p') {
		c.rest, c.bad = half[2:], c.bad || hour-1 >= 12
		if hour %= 12; half[0]|0x20 == 'p' {
			hour += 12
		}
	}
	c.bad = c.bad || hour > 23 || minute > 59 || second > 59
	return int64(hour*3600 + minute*60 + second), nanos
}

// zone takes Z, UTC, GMT or an offset, and returns the seconds east of Greenwich.
func (c *cursor) zone() int64 {
	c.accept(" ")
	if c.atLetter() {
		word := string(c.word())
		c.bad = c.bad || word != "Z" && word != "z" && word != "UTC" && word != "GMT"
		return 0
	}
	sign := c.expect("+-")
	hours, count := c.digits(2, 4)
	var minutes uint32
	if count == 4 {
		hours, minutes = hours/100, hours%100
	} else if c.accept(":") != 0 {
		minutes, _ = c.digits(2, 2)
	}
	if c.bad = c.bad || count == 3 || hours > 23 || minutes > 59; sign == '-' {
		return -int64(hours*3600 + minutes*60)
	}
	return int64(hours*3600 + minutes*60)
}

// parseMoment reads trimmed text. stated says that the user gave the order, and so expects dates.
func parseMoment(text []byte, order dateOrder, stated bool) (m moment, ok bool) {
	c := cursor{rest: text}
	if len(text) > 2 && (text[1] == ':' || text[2] == ':') {
		m.kind = sawTime
		m.seconds, m.nanos = c.clock(true)
		return m, !c.bad && len(c.rest) == 0
	}
	days, ordered := c.date(order, stated)
	m = moment{kind: sawDate, seconds: days * vector.SecondsPerDay, ordered: ordered}
	if len(c.rest) > 0 && !c.bad {
		c.accept(",")
		c.expect(" Tt")
		seconds, nanos := c.clock(false)
		if m.kind, m.seconds, m.nanos = sawDatetime, m.seconds+seconds, nanos; len(c.rest) > 0 {
			m.kind, m.seconds = sawTimestamp, m.seconds-c.zone()
		}
	}
	return m, !c.bad && len(c.rest) == 0
}

// fitsNanos reports whether m can be counted in nanoseconds, which span the years 1678 to 2261.
func (m *moment) fitsNanos() bool {
	const most = 1<<63/1_000_000_000 - 1
	return -most <= m.seconds && m.seconds <= most
}

// as returns m as a value of type t, if that loses and invents nothing.
func (m *moment) as(t vector.Type) (int64, bool) {
	var fits bool
	switch t.Kind {
	case vector.Date:
		return m.seconds / vector.SecondsPerDay, m.kind&(sawDate|sawDatetime) != 0 && m.seconds%vector.SecondsPerDay == 0 && m.nanos == 0
	case vector.Time:
		fits = m.kind == sawTime
	case vector.Datetime:
		fits = m.kind&(sawDate|sawDatetime) != 0
	default:
		fits = m.kind == sawTimestamp
	}
	if t.Scale == 9 {
		return m.seconds*1e9 + m.nanos, fits && m.fitsNanos()
	}
	return m.seconds*1e6 + m.nanos/1000, fits && m.nanos%1000 == 0
}
