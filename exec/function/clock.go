package function

import (
	"slices"
	"sync"
	"time"

	"github.com/volleysql/volley/vector"
)

// zone converts between instants and wall-clock times, both in seconds since 1970. A nil zone is UTC.
type zone struct {
	location *time.Location
	// offsets[i] is in force until ends[i]. Asking the location is many times slower.
	ends, offsets []int64
	// firstIn has the index in ends for the start of each bucket.
	firstIn []int32
}

const (
	tableStart = -1 << 31 // in 1901
	tableEnd   = 1 << 32  // in 2106
	bucketBits = 22       // 48 days
)

var zoneTables sync.Map // *zone by name

func zoneOf(location *time.Location) *zone {
	if location == time.UTC {
		return nil
	}
	known, _ := zoneTables.Load(location.String())
	if z, ok := known.(*zone); ok {
		return z
	}
	z := &zone{location: location}
	for at := int64(tableStart); at < tableEnd; {
		moment := time.Unix(at, 0).In(location)
		_, offset := moment.Zone()
		switch _, end := moment.ZoneBounds(); {
		case end.IsZero():
			at = tableEnd
		case end.Unix() > at:
			at = end.Unix()
		default: // ZoneBounds makes no headway on the last day of a leap year
			at += vector.SecondsPerDay
		}
		z.ends, z.offsets = append(z.ends, at), append(z.offsets, int64(offset))
	}
	for at := int64(tableStart); at < tableEnd; at += 1 << bucketBits {
		first, _ := slices.BinarySearch(z.ends, at)
		z.firstIn = append(z.firstIn, int32(first))
	}
	zoneTables.Store(location.String(), z)
	return z
}

func zoneNamed(name string) (*zone, error) {
	location, err := vector.LoadZone(name)
	if err != nil {
		return nil, err
	}
	return zoneOf(location), nil
}

// offset returns how many seconds the wall is ahead of UTC at an instant.
func (z *zone) offset(instant int64) int64 {
	if z == nil {
		return 0
	}
	if instant < tableStart || instant >= tableEnd {
		_, offset := time.Unix(instant, 0).In(z.location).Zone()
		return int64(offset)
	}
	at := z.firstIn[(instant-tableStart)>>bucketBits]
	for z.ends[at] <= instant {
		at++
	}
	return z.offsets[at]
}

// instant returns when the wall shows a time. Of a time shown twice it takes the
// first, and a time that a change skips is read with the offset before the change.
func (z *zone) instant(wall int64) int64 {
	if z == nil {
		return wall
	}
	before, after := z.offset(wall-vector.SecondsPerDay), z.offset(wall+vector.SecondsPerDay)
	if before != after && z.offset(wall-before) != before && z.offset(wall-after) == after {
		return wall - after
	}
	return wall - before
}

// clock takes the values of a temporal type apart, and puts them together.
type clock struct {
	vector.Type
	zone      *zone
	perSecond int64
}

func clockOf(t vector.Type) *clock { return &clock{t, zoneOf(t.Zone()), ticksPerSecond(t)} }

// split returns the seconds since 1970 or since midnight, and the ticks left over.
func (c *clock) split(x int64) (seconds, fraction int64) {
	switch c.Scale { // a constant divisor costs only a multiplication
	case 0:
		return x * vector.SecondsPerDay, 0
	case 6:
		return floorDiv(x, 1e6)
	}
	return floorDiv(x, 1e9)
}

// wall is split on the wall clock of the type's zone.
func (c *clock) wall(x int64) (seconds, fraction int64) {
	seconds, fraction = c.split(x)
	return seconds + c.zone.offset(seconds), fraction
}

// nanos returns a fraction of a second in nanoseconds.
func (c *clock) nanos(fraction int64) int64 {
	if c.Scale == 6 {
		return fraction * 1000
	}
	return fraction
}

// join undoes split, within the years 1 to 9999. A DATE drops the time of day, and a TIME the date.
func (c *clock) join(seconds, fraction int64) (int64, error) {
	days, timeOfDay := floorDiv(seconds+c.zone.offset(seconds), vector.SecondsPerDay)
	switch {
	case days < firstDay || days > lastDay:
		return 0, errRange
	case c.Kind == vector.Date:
		return days, nil
	case c.Kind == vector.Time:
		seconds = timeOfDay
	case c.Scale > 6:
		if ticks, ok := joinTicks(seconds, c.perSecond, fraction); ok {
			return ticks, nil
		}
		return 0, errRange
	}
	return seconds*c.perSecond + fraction, nil
}

// truncate returns the instant that begins x's unit, which is start of a count of steps of so many seconds.
func (c *clock) truncate(x, step int64, start func(count int64) int64) (int64, bool) {
	instant, _ := c.split(x)
	offset := c.zone.offset(instant)
	count, _ := floorDiv(instant+offset, step)
	wall := start(count) * step
	// An hour that the wall shows twice is two hours, while a day is always one day.
	if instant = wall - offset; step == vector.SecondsPerDay || c.zone.offset(instant) != offset {
		instant = c.zone.instant(wall)
	}
	return joinTicks(instant, c.perSecond, 0)
}

// planZoned plans a cast between a TIMESTAMP in some zone and a type on its wall clock.
func (c cast) planZoned() (k Kernel, safe bool) {
	from, to := clockOf(c.from), clockOf(c.to)
	nanosPerTick := 1e9 / to.perSecond
	switch c.to.Kind {
	case vector.Date:
		return totalUnary(func(x int64) int64 {
			seconds, _ := from.wall(x)
			days, _ := floorDiv(seconds, vector.SecondsPerDay)
			return days
		}), true
	case vector.Time:
		return totalUnary(func(x int64) int64 {
			seconds, fraction := from.wall(x)
			_, seconds = floorDiv(seconds, vector.SecondsPerDay)
			return seconds*to.perSecond + from.nanos(fraction)/nanosPerTick
		}), true
	}
	return converting(c, func(x int64) (int64, error) {
		seconds, fraction := from.wall(x)
		return to.join(to.zone.instant(seconds), from.nanos(fraction)/nanosPerTick)
	}), false
}
