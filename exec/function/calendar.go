package function

import (
	"math/bits"

	"github.com/volleysql/volley/vector"
)

// The calendar is the Gregorian one, extended backwards. Its arithmetic counts
// years from March, which puts the leap day last, and uses the multiplications of
// Neri and Schneider, "Euclidean affine functions and their application to
// calendar algorithms" (2022), so that it has no branches. It is right for billions
// of years around 1970, and further out (under a NULL) gives some harmless number.
const (
	daysPerEra  = 146097 // 400 years
	eraShift    = 1 << 24
	yearShift   = 400 * eraShift               // makes every year positive
	dayShift    = daysPerEra*eraShift + 719468 // from 1 March of the year -yearShift to 1970-01-01
	januaryDays = 306                          // from 1 March to 1 January

	firstDay = -719162 // 0001-01-01
	lastDay  = 2932896 // 9999-12-31
)

// marchYear returns the year that began on the last 1 March, and the days since then.
func marchYear(days int64) (year, dayOfYear int64) {
	quarterDays := uint64(days+dayShift)*4 + 3
	century := quarterDays / daysPerEra
	years := (quarterDays - century*daysPerEra | 3) * 2939745
	return int64(century*100+years>>32) - yearShift, int64(uint32(years) / (4 * 2939745))
}

// pastNewYear is 1 for the days of a March year that fall in January and February, else 0.
func pastNewYear(dayOfYear int64) int64 { return (januaryDays - 1 - dayOfYear) >> 63 & 1 }

func monthAndDay(dayOfYear int64) (month, day int64) {
	packed := uint32(dayOfYear)*2141 + 197913
	return int64(packed>>16) - 12*pastNewYear(dayOfYear), int64(packed&0xffff/2141) + 1
}

func civil(days int64) (year, month, day int64) {
	year, dayOfYear := marchYear(days)
	month, day = monthAndDay(dayOfYear)
	return year + pastNewYear(dayOfYear), month, day
}

func yearOf(days int64) int64 {
	year, dayOfYear := marchYear(days)
	return year + pastNewYear(dayOfYear)
}

// firstOfMonth returns the day on which a month begins. Months outside 1 to 12 carry into the year.
func firstOfMonth(year, month int64) int64 {
	months := uint64((year+yearShift)*12 + month - 3)
	years := months / 12
	return int64(years*365+years/4-years/100+years/400+(months%12*153+2)/5) - dayShift
}

func daysInMonth(year, month int64) int64 {
	return firstOfMonth(year, month+1) - firstOfMonth(year, month)
}

// floorDiv divides by a positive divisor, leaving a remainder that is never negative.
func floorDiv(x, divisor int64) (quo, rem int64) {
	quo, rem = x/divisor, x%divisor
	return quo + rem>>63, rem + divisor&(rem>>63)
}

func daysSinceMonday(days int64) int64 {
	_, rem := floorDiv(days+3, 7) // 1970-01-01 was a Thursday
	return rem
}

func dayOfYear(days int64) int64 { return days - firstOfMonth(yearOf(days), 1) + 1 }

// weekMode is a way of numbering weeks, from 0 to 7, as MySQL's WEEK takes it.
type weekMode int64

const (
	fromMonday weekMode = 1 << iota // or else from Sunday
	fromOne                         // days before week 1 are in the year before, and not in week 0
	otherStart                      // swaps the two rules for where week 1 is

	isoWeeks = fromMonday | fromOne
)

// firstWeek returns the day on which week 1 begins. That is the first week with four
// days in the year if weeks begin on Monday, and the first whole one otherwise.
func (m weekMode) firstWeek(year int64) int64 {
	within := firstOfMonth(year, 1) + 6
	if (m&fromMonday == 0) != (m&otherStart == 0) {
		within -= 3
	}
	return within - daysSinceMonday(within+boolInt(m&fromMonday == 0))
}

// week returns the week that holds a day, and the year that the week is counted in.
func (m weekMode) week(days int64) (year, week int64) {
	year = yearOf(days)
	start := m.firstWeek(year)
	if m&fromOne != 0 && (days < start || days-start >= 52*7 && days >= m.firstWeek(year+1)) {
		year += 1 - 2*boolInt(days < start)
		start = m.firstWeek(year)
	}
	return year, (days - start + 7) / 7
}

// ticksPerSecond returns how many units of a TIME, DATETIME or TIMESTAMP make a second.
func ticksPerSecond(t vector.Type) int64 { return vector.Pow10(int(t.Scale)).Int64() }

// ticksPerDay returns how many units of a temporal type make a day.
func ticksPerDay(t vector.Type) int64 {
	if t.Kind == vector.Date {
		return 1
	}
	return vector.SecondsPerDay * ticksPerSecond(t)
}

// joinTicks returns count*unit + rest, and whether that fits 64 bits.
func joinTicks(count, unit, rest int64) (int64, bool) {
	const safe = 1 << 61
	if hi, lo := bits.Mul64(uint64(max(count, -count)), uint64(unit)); hi == 0 && lo < safe && -safe < rest && rest < safe {
		return count*unit + rest, true
	}
	product, _ := vector.Wide(count).MulChecked(vector.Wide(unit))
	ticks := product.Add(vector.Wide(rest))
	return ticks.Int64(), ticks.FitsInt64()
}
