package window

import (
	"slices"
	"strings"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/group"
	"github.com/volleysql/volley/vector"
)

func (s *span) aggregate(c *call) vector.Vector {
	f, agg, seen := s.frames(c), &c.Aggregate, s.counted(c)
	if !agg.Distinct && (agg.Func == expr.Count || agg.Func == expr.CountRows) {
		return s.counts(func(counts []int64) {
			for i := range counts {
				counts[i] = seen.upTo(f.ends[i]) - seen.upTo(f.starts[i])
			}
		})
	}
	picks := room[uint32](s, s.len)
	if s.err != nil {
		return vector.Vector{}
	}
	// A frame is computed once, however many rows and pages share it: so its rows agree to the last bit.
	const ofNothing, ofLastPage = 0, 1
	results, last, distinct := s.builder(agg.Type()), c.lastFrame, 0
	for i := range picks {
		frame := [2]int64{f.starts[i], f.ends[i]}
		if seen.upTo(frame[start]) == seen.upTo(frame[end]) {
			picks[i] = ofNothing
			continue
		}
		if frame != last {
			f.starts[distinct], f.ends[distinct], last, distinct = frame[start], frame[end], frame, distinct+1
		}
		picks[i] = ofLastPage + uint32(distinct)
	}
	s.do(func() error {
		return results.Append(new(vector.FromValues(agg.Type(), []vector.Value{{Null: agg.Func != expr.Count}, c.last})))
	})
	if f = f.slice(0, distinct); agg.Distinct || !agg.Func.Merges() || agg.Func == expr.AnyValue {
		s.do(func() error { return s.eachFrameApart(results, agg, f) })
	} else {
		s.slideOver(results, c, f)
	}
	if s.err != nil {
		return vector.Vector{}
	}
	all := results.Vector()
	c.last, c.lastFrame = kept(all.Value(all.Len-1)), last
	return all.Pick(picks)
}

func kept(value vector.Value) vector.Value {
	value.Text = strings.Clone(value.Text)
	return value
}

// slideOver computes runs of frames whose starts lie close together, and whose ends do.
// The whole pages between those stand in as their totals.
func (s *span) slideOver(results *vector.Builder, c *call, f frames) {
	near := int64(2 * (s.pageRows + vector.BatchSize))
	for len(f.starts) > 0 && s.err == nil {
		n := 1
		for n < len(f.starts) && f.starts[n]-f.starts[0] < near && f.ends[n]-f.ends[0] < near {
			n++
		}
		s.slideOverRun(results, c, f.slice(0, n))
		f = f.slice(n, len(f.starts))
	}
}

func (s *span) slideOverRun(results *vector.Builder, c *call, f frames) {
	s.do(s.pause)
	outer := s.work
	s.work = vector.NewArena(outer.Budget())
	defer func() {
		s.work.Close()
		s.work = outer
	}()
	agg, values := &c.Aggregate, s.builder(c.Type())
	first, end := slices.Min(f.starts), slices.Max(f.ends)
	read := func(start, end int64) {
		s.do(func() error { return s.pages.each(int(agg.Arg.Column), start, end, values.Append) })
	}
	firstWhole, endWhole := s.pages.indexOf(slices.Max(f.starts)), s.pages.indexOf(slices.Min(f.ends))
	if s.pages.list[firstWhole].first < slices.Max(f.starts) {
		firstWhole++
	}
	if firstWhole < endWhole {
		whole := s.pages.list[firstWhole:endWhole]
		read(first, whole[0].first)
		totals := make([]vector.Value, len(whole))
		for i, p := range whole {
			totals[i] = s.totalOf(p, c)
		}
		s.do(func() error { return values.Append(new(vector.FromValues(agg.Type(), totals))) })
		read(whole[len(whole)-1].end, end)
	} else {
		read(first, end)
	}
	for i := range f.starts {
		f.starts[i], f.ends[i] = f.starts[i]-first, f.ends[i]-end+int64(values.Len())
	}
	if s.err == nil {
		v := s.combine(agg, new(values.Vector()), f)
		s.do(func() error { return results.Append(&v) })
	}
}

func (s *span) totalOf(p *page, c *call) vector.Value {
	if p.totals[c.number] == nil {
		arena := vector.NewArena(s.work.Budget())
		defer arena.Close()
		total, agg := vector.NullValue, c.Aggregate
		agg.Arg = expr.Column{Type: agg.Arg.Type}.Ref()
		s.do(s.pause)
		s.do(func() error {
			all, err := group.NewAggregator(arena, group.Spec{Aggs: []expr.Aggregate{agg}}, s.pause)
			if err != nil {
				return err
			}
			err = s.pages.each(int(c.Aggregate.Arg.Column), p.first, p.end, func(v *vector.Vector) error {
				return all.Add(&vector.Batch{Len: v.Len, Cols: []vector.Vector{*v}})
			})
			if err != nil {
				return err
			}
			result, err := all.Result(0, 1)
			if err == nil {
				total = kept(result.Cols[0].Value(0))
			}
			return err
		})
		p.totals[c.number] = &total
	}
	return *p.totals[c.number]
}
