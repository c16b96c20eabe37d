package function

import (
	"sync"

	"github.com/volleysql/volley/vector"
)

// fixedLayout is a format whose every field is a number at a fixed place, as most are. Text is then
// written into copies of a template, and read without a search.
type fixedLayout struct {
	template string
	// at has the place of each pair of digits that the format has, or else -1.
	at [pairs]int
	// literals has the places that are not digits.
	literals []int
}

// The pairs of digits.
const (
	centuryPair = iota
	yearPair
	monthPair
	dayPair
	hourPair
	minutePair
	secondPair
	pairs
)

var pairsOf = map[part][]int{
	noPart: {}, yearPart: {centuryPair, yearPair}, monthPart: {monthPair}, dayPart: {dayPair},
	hourPart: {hourPair}, minutePart: {minutePair}, secondPart: {secondPair},
}

// fixedLayoutOf returns nil if some field has no fixed place.
func fixedLayoutOf(fields []field) *fixedLayout {
	l := &fixedLayout{}
	for pair := range l.at {
		l.at[pair] = -1
	}
	for _, f := range fields {
		for i := range len(f.before) {
			l.literals = append(l.literals, len(l.template)+i)
		}
		l.template += f.before
		own, known := pairsOf[f.part]
		if !known || f.part != noPart && f.pad != '0' {
			return nil
		}
		for _, pair := range own {
			if l.at[pair] >= 0 {
				return nil
			}
			l.at[pair], l.template = len(l.template), l.template+"00"
		}
	}
	return l
}

// standardLayouts are those of a cast to text, for a value with no fraction of a second.
var standardLayouts = sync.OnceValue(func() map[vector.Kind]*fixedLayout {
	date, _ := cCodes.compile("%F")
	moment, _ := cCodes.compile("%F %T")
	return map[vector.Kind]*fixedLayout{vector.Date: date.fixed, vector.Datetime: moment.fixed, vector.Timestamp: moment.fixed}
})

// formatAll returns nil if some year has other than four digits, or if wholeSeconds is asked for and does not hold.
func (l *fixedLayout) formatAll(out *vector.Buffer, c *clock, v *vector.Vector, wholeSeconds bool) *vector.Vector {
	const longest = 256
	size, results := len(l.template), out.Strings(v.Len)
	if size > longest {
		return nil
	}
	out.Bytes, _ = appendRepeated(out.Bytes[:0], l.template, int64(v.Len))
	for i, x := range ints(v) {
		r, text := c.read(x), out.Bytes[i*size:][:size]
		if r.days < firstDay || r.days > lastDay || wholeSeconds && r.nanos != 0 {
			return nil
		}
		year, month, day := civil(r.days)
		seconds := uint32(r.seconds)
		l.put(text, centuryPair, uint32(year)/100)
		l.put(text, yearPair, uint32(year)%100)
		l.put(text, monthPair, uint32(month))
		l.put(text, dayPair, uint32(day))
		l.put(text, hourPair, seconds/3600)
		l.put(text, minutePair, seconds/60%60)
		l.put(text, secondPair, seconds%60)
		results[i] = vector.View(text)
	}
	return emit(out, vector.OfStrings(results), v.Valid)
}

func (l *fixedLayout) put(text []byte, pair int, value uint32) {
	if at := l.at[pair]; at >= 0 {
		text[at+1], text[at] = '0'+byte(value%10), '0'+byte(value/10)
	}
}

// parse returns the seconds since 1970 on the wall, if text is a real date and time that fills the template.
func (l *fixedLayout) parse(text string) (seconds int64, ok bool) {
	if len(text) != len(l.template) {
		return 0, false
	}
	for _, at := range l.literals {
		if text[at] != l.template[at] {
			return 0, false
		}
	}
	values := [pairs]int64{centuryPair: 19, monthPair: 1, dayPair: 1}
	for pair, at := range &l.at {
		if at >= 0 {
			ones, tens := text[at+1]-'0', text[at]-'0'
			if ones > 9 || tens > 9 {
				return 0, false
			}
			values[pair] = int64(10*tens + ones)
		}
	}
	year, month, day := 100*values[centuryPair]+values[yearPair], values[monthPair], values[dayPair]
	seconds = (firstOfMonth(year, month)+day-1)*vector.SecondsPerDay + values[hourPair]*3600 + values[minutePair]*60 + values[secondPair]
	return seconds, isDate(year, month, day) && values[hourPair] < 24 && values[minutePair] < 60 && values[secondPair] < 60
}
