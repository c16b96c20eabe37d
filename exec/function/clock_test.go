package function

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestZoneTablesAgreeWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"America/New_York", "Africa/Casablanca", "Australia/Lord_Howe", "Pacific/Apia", "Europe/Dublin", "-03:30"} {
		z, err := zoneNamed(name)
		if err != nil {
			t.Fatal(err)
		}
		instants := []int64{tableStart - 1, tableStart}
		for _, end := range z.ends {
			instants = append(instants, end-1, end, end+1800, random.Int64N(1<<34)-1<<33)
		}
		for _, instant := range instants {
			_, want := time.Unix(instant, 0).In(z.location).Zone()
			if got := z.offset(instant); got != int64(want) {
				t.Fatalf("%s at %d has offset %d, want %d", name, instant, got, want)
			}
			wall := instant + int64(want)
			if first := z.instant(wall); first > instant || first+z.offset(first) != wall {
				t.Fatalf("%s reads the wall at %d as %d", name, instant, first)
			}
		}
	}
}
