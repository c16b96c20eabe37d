package vector

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for hosts that have no zone data

	"github.com/volleysql/volley/sqlerr"
)

var (
	zones        sync.Map // *time.Location by name
	offsetSyntax = regexp.MustCompile(`^([+-])(\d\d?)(?::?([0-5]\d))?$`)
)

// LoadZone returns the zone with a name such as "America/New_York", "UTC" or "+02:00".
func LoadZone(name string) (*time.Location, error) {
	known, _ := zones.Load(name)
	if zone, ok := known.(*time.Location); ok {
		return zone, nil
	}
	zone := findZone(name)
	if zone == nil {
		return nil, sqlerr.New(sqlerr.BadValue, "unknown time zone '%.80s': use a name such as 'America/New_York', or an offset such as '+02:00'", name)
	}
	zones.Store(strings.Clone(name), zone)
	return zone, nil
}

func findZone(name string) *time.Location {
	const furthest = 18 * 60 // minutes from UTC
	if parts := offsetSyntax.FindStringSubmatch(name); parts != nil {
		hours, _ := strconv.Atoi(parts[2])
		minutes, _ := strconv.Atoi(parts[3])
		if minutes += hours * 60; minutes > furthest {
			return nil
		}
		if parts[1] == "-" {
			minutes = -minutes
		}
		return fixedZone(minutes * 60)
	}
	if strings.EqualFold(name, "UTC") || name == "Z" {
		return time.UTC
	}
	// The host's own zone is refused, since it differs between executors.
	zone, err := time.LoadLocation(strings.Clone(name))
	if err != nil || name == "" || name == "Local" || name == "localtime" || strings.Contains(name, ".") || strings.Contains(name, "//") {
		return nil
	}
	return zone
}

func fixedZone(seconds int) *time.Location {
	if seconds == 0 {
		return time.UTC
	}
	return time.FixedZone(time.Time{}.In(time.FixedZone("", seconds)).Format("-07:00"), seconds)
}

// InZone returns a TIMESTAMP type whose values are read and shown in zone, which comes
// from [LoadZone] or is nil for UTC. It returns other types unchanged.
func (t Type) InZone(zone *time.Location) Type {
	if t.Kind != Timestamp {
		return t
	}
	t.Shape = ""
	if zone == nil {
		return t
	}
	named, err := LoadZone(zone.String())
	if err != nil { // a zone of the caller's own making is taken at its present offset
		_, offset := time.Now().In(zone).Zone()
		named = fixedZone(offset)
	}
	if named != time.UTC {
		t.Shape = named.String()
	}
	return t
}

// IsZoned reports whether t is a TIMESTAMP in a zone other than UTC.
func (t Type) IsZoned() bool { return t.Kind == Timestamp && t.Shape != "" }

// Zone returns the zone of a TIMESTAMP type, and UTC for any other.
func (t Type) Zone() *time.Location {
	if t.IsZoned() {
		if zone, err := LoadZone(t.Shape); err == nil {
			return zone
		}
	}
	return time.UTC
}
