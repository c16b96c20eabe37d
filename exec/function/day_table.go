package function

import (
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// dayTable computes a function of the day. Dates mostly lie within some years,
// so once there have been more rows than days, it looks the results up.
type dayTable struct {
	of      func(days int64) int64
	first   int64
	results []int64
	rows    int64 // computed one by one since the table was made
}

// apply sets dst, which may be days, to the results.
func (t *dayTable) apply(dst, days []int64) {
	const mostDays = 1 << 16
	days = days[:len(dst)]
	if lo, hi := kernel.MinMax(days); lo < t.first || hi >= t.first+int64(len(t.results)) {
		if t.rows += int64(len(days)); lo < firstDay || hi > lastDay || hi-lo > min(t.rows/2, mostDays) {
			for i, day := range days {
				dst[i] = t.of(day)
			}
			return
		}
		spare := (hi - lo) / 8 // the next batch's range is seldom quite the same
		t.first, t.results, t.rows = lo-spare, t.results[:0], 0
		for day := t.first; day <= hi+spare; day++ {
			t.results = append(t.results, t.of(day))
		}
	}
	results, first := t.results, t.first
	for i, day := range days {
		dst[i] = results[day-first]
	}
}

// planByDay plans a function of a DATE that cannot fail.
func planByDay(result vector.Type, of func(days int64) int64) planner {
	return func([]Arg) (*Overload, error) {
		return &Overload{Result: result, Traits: total, NewKernel: func() Kernel {
			table := &dayTable{of: of}
			return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
				table.apply(out.Ints(n), ints(args[0]))
				return emit(out, vector.OfUnboundedInts(out.Ints(n)), args[0].Valid), nil
			}
		}}, nil
	}
}

// planInSteps plans a function that moves its argument at a position by less than 2^61 ticks. fast is
// given each value's count of steps in dst. What it cannot be trusted with, near the limits, is left to checked.
func planInSteps(t vector.Type, traits Traits, at int, step int64, checked Kernel, newFast func() func(dst, x []int64)) *Overload {
	if t.IsZoned() {
		return overloadOf(t, traits, checked)
	}
	const margin = 1 << 61
	by := kernel.NewDivisor(step)
	return &Overload{Result: t, Traits: traits, NewKernel: func() Kernel {
		fast, limits := newFast(), calendarLimits(t)
		return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			if v := args[at]; v.Min > -margin && v.Max < margin {
				by.Floor(out.Ints(n), ints(v))
				fast(out.Ints(n), ints(v))
				if result := vector.OfUnboundedInts(out.Ints(n)); limits.covers(interval{vector.Wide(result.Min), vector.Wide(result.Max)}) {
					return emit(out, result, allValid(out, args, n)), nil
				}
			}
			return checked(out, args, n)
		}
	}}
}
