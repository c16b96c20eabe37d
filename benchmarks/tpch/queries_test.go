package tpch

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSeedsFillEveryParameter(t *testing.T) {
	validation := must(Queries(1, 0))
	varied := map[string]bool{}
	for seed := range uint64(20) {
		queries := must(Queries(1, seed))
		if !slices.Equal(queries, must(Queries(1, seed))) {
			t.Errorf("seed %d gives different queries each time", seed)
		}
		for i, q := range queries {
			if strings.Contains(q.SQL, "[") {
				t.Errorf("seed %d leaves a gap in %s:\n%s", seed, q.Name, q.SQL)
			}
			if q != validation[i] {
				varied[q.Name] = true
			}
		}
	}
	if len(varied) != QueryCount {
		t.Errorf("only %d queries vary with the seed: %v", len(varied), varied)
	}
}

func TestParameterRanges(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(1, 2))}
	for _, c := range []struct {
		query             int
		name, first, last string
		count             int
	}{
		{3, "DATE", "1995-03-01", "1995-03-31", 31},
		{4, "DATE", "1993-01-01", "1997-10-01", 58},
		{5, "DATE", "1993-01-01", "1997-01-01", 5},
		{6, "DISCOUNT", "0.02", "0.09", 8},
		{10, "DATE", "1993-02-01", "1995-01-01", 24},
		{14, "DATE", "1993-01-01", "1997-12-01", 60},
		{16, "TYPE", "ECONOMY ANODIZED", "STANDARD POLISHED", 30},
		{18, "QUANTITY", "312", "315", 4},
	} {
		var values []string
		for range 1000 {
			values = append(values, drawParameters(c.query, d)[c.name])
		}
		if got := distinct(values); len(got) != c.count || got[0] != c.first || got[len(got)-1] != c.last {
			t.Errorf("Q%d %s: got %v, want %d values from %s to %s", c.query, c.name, got, c.count, c.first, c.last)
		}
	}
}

func TestChoosingQueries(t *testing.T) {
	chosen := must(Queries(10, 3, 11, 2))
	if all := must(Queries(10, 3)); !slices.Equal(chosen, []Query{all[10], all[1]}) {
		t.Errorf("got %v, want Q11 and Q2 as in the full set", chosen)
	}
	if !strings.Contains(chosen[0].SQL, "* 0.0000100000") {
		t.Errorf("Q11's fraction does not follow the scale factor:\n%s", chosen[0].SQL)
	}
	for _, n := range []int{-1, 0, 23} {
		if _, err := Queries(1, 0, n); err == nil {
			t.Errorf("query %d gave no error", n)
		}
	}
}
