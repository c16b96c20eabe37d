package syntax

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
)

// Measure is what an interval counts. A month is no fixed number of days.
type Measure uint8

// The measures, in the order in which they are added to a date.
const (
	Months Measure = iota
	Days
	Microseconds
)

var measureUnits = [...]string{"MONTH", "DAY", "MICROSECOND"}

// Unit is a unit of an interval: Size of its Measure.
type Unit struct {
	Measure Measure
	Size    int64
}

var units = map[string]Unit{
	"YEAR": {Months, 12}, "QUARTER": {Months, 3}, "MONTH": {Months, 1},
	"WEEK": {Days, 7}, "DAY": {Days, 1},
	"HOUR": {Microseconds, 3600e6}, "MINUTE": {Microseconds, 60e6}, "SECOND": {Microseconds, 1e6},
	"MILLISECOND": {Microseconds, 1e3}, "MICROSECOND": {Microseconds, 1},
}

// UnitNamed returns the unit with a name in upper case, singular or plural.
func UnitNamed(name string) (Unit, bool) {
	unit, ok := units[strings.TrimSuffix(name, "S")]
	return unit, ok
}

// lowerInterval brings INTERVAL '3 months', INTERVAL 3 DAYS and INTERVAL '90' DAY (3) to INTERVAL n unit.
func lowerInterval(l *lowering, i int) {
	s := l.items
	end := s.operandEnd(i + 1)
	if _, named := UnitNamed(s.at(end).key); named {
		unit := strings.TrimSuffix(s[end].key, "S")
		if unit == "MILLISECOND" {
			unit = "* 1000 MICROSECOND"
		}
		if l.replace(end, unit); s.is(i+1, "(") {
			l.insertAfter(i, "+") // or else TiDB reads a call of MySQL's function interval
		}
		if end++; s.is(end, "(") && s.at(end+1).Kind == token.Number && s.is(end+2, ")") {
			l.replaceRange(end, end+3, "")
			end += 3
		}
	} else if l.isPlainString(i+1) && end == i+2 && !isCompoundUnit(s.at(end).key) {
		lowerIntervalText(l, i)
	} else {
		return
	}
	if !s.is(i-1, "+", "-", ",") && !s.is(end, "+", "PRECEDING", "FOLLOWING") || s.is(end, "*", "/", "TO") {
		l.refuse(i, "an INTERVAL is not supported as a value of its own; add it to a date or a time, or subtract it from one")
	}
}

// lowerIntervalText spells out '1 year 2 days' as one interval for each measure.
func lowerIntervalText(l *lowering, i int) {
	words := strings.Fields(strings.ToUpper(l.value(i + 1)))
	var totals [len(measureUnits)]int64
	valid := len(words) > 0 && len(words)%2 == 0
	for ; valid && len(words) > 0; words = words[2:] {
		count, err := strconv.ParseInt(words[0], 10, 62)
		unit, known := UnitNamed(words[1])
		if valid = err == nil && known && max(count, -count) < 1<<61/unit.Size; valid {
			totals[unit.Measure] += count * unit.Size
			valid = max(totals[unit.Measure], -totals[unit.Measure]) < 1<<62
		}
	}
	var parts []string
	for measure, total := range totals {
		if total != 0 || Measure(measure) == Days && totals == [len(totals)]int64{} {
			parts = append(parts, fmt.Sprintf("INTERVAL %d %s", total, measureUnits[measure]))
		}
	}
	switch {
	case !valid:
		l.fail(i+1, sqlerr.BadValue, "%s is not an interval; write whole numbers with units, as in '1 year 2 days'", l.text(i+1))
	case len(parts) > 1 && !l.items.is(i-1, "+", "-"):
		l.refuse(i, "an INTERVAL of mixed units is not supported here; write it after + or -")
	}
	l.replaceRange(i, i+2, strings.Join(parts, " "+l.items.at(i-1).key+" "))
}

// isCompoundUnit recognizes MySQL's DAY_HOUR and its kin.
func isCompoundUnit(key string) bool { return reserved[key] && strings.Contains(key, "_") }
