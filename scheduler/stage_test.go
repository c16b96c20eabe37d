package scheduler

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

func TestNarrowLineageIsOneStage(t *testing.T) {
	scripted(t, "a@h*4", func(s *script) {
		r := lineage("top", 3, lineage("middle", 3, lineage("source", 3)))
		result := s.run(r)
		s.expect("top0 top1 top2")
		s.finish("top2 top0 top1")
		s.expectRows(result, 0, 1, 2)

		result, err := s.query().RunPartitions(r, nil, []int{2, 0})
		must(s, err)
		s.expect("top0 top2")
		s.finishAll()
		s.expectRows(result, 2, 0)
	})
}

func TestNoPartitionsSucceedAtOnce(t *testing.T) {
	scripted(t, "", func(s *script) {
		s.expectRows(s.run(lineage("none", 0, shuffleOf(lineage("map", 2)))))
		q := s.query()
		must(s, q.Submit(shuffleOf(lineage("none", 0))))
		_, stats, err := q.Wait()
		must(s, err)
		if !slices.Equal(stats.Rows, []int64{0, 0}) || stats.Columns != nil {
			s.Errorf("an empty shuffle has %+v", stats)
		}
		if _, _, err := q.Wait(); err == nil {
			s.Error("waited with no job outstanding")
		}
	})
}

func TestBadPartitionFailsAtSubmission(t *testing.T) {
	scripted(t, "a@h*4", func(s *script) {
		for _, part := range []int{-1, 2} {
			_, err := s.query().RunPartitions(lineage("r", 2, shuffleOf(lineage("map", 1))), nil, []int{0, part})
			if err == nil || !strings.Contains(err.Error(), "has no partition") {
				s.Errorf("partition %d gave %v", part, err)
			}
		}
		s.expect("")
	})
}

func TestParentsStartTogetherAndTheChildWaitsForBoth(t *testing.T) {
	scripted(t, "a@h*8", func(s *script) {
		s.run(lineage("join", 1, shuffleOf(lineage("left", 2)), shuffleOf(lineage("right", 2))))
		s.expect("left0 left1 right0 right1")
		s.finish("left0 left1 right1")
		s.expect("right0")
		s.finish("right0")
		s.expect("join0")
	})
}

func TestDiamondRunsItsSharedStageOnce(t *testing.T) {
	scripted(t, "a@h*8", func(s *script) {
		base := shuffleOf(lineage("base", 2))
		result := s.run(lineage("top", 1, shuffleOf(lineage("left", 1, base)), shuffleOf(lineage("right", 1, base))))
		s.expect("base0 base1")
		s.finish("base0 base1")
		s.expect("left0 right0")
		s.finish("left0 right0 top0")
		s.expectRows(result, 0)
	})
}

func TestLiveJobsShareAStage(t *testing.T) {
	scripted(t, "a@h*8", func(s *script) {
		base := shuffleOf(lineage("base", 2))
		s.run(lineage("first", 1, base))
		s.run(lineage("second", 1, base))
		s.expect("base0 base1")
		s.finish("base0 base1")
		s.expect("first0 second0")
	})
}

func TestLaterJobRecomputesOnlyWhatIsGone(t *testing.T) {
	scripted(t, "a@h1*2 b@h2*2", func(s *script) {
		q, base := s.query(), shuffleOf(lineage("base", 2).at("a@h1 b@h2"))
		must(s, q.Submit(base))
		s.finishAll()
		s.runIn(q, lineage("first", 1, base))
		s.expect("first0")
		s.finishAll()

		s.driver.ExecutorLost("b")
		s.expect("")
		s.runIn(q, lineage("second", 1, base))
		s.expect("base1@a")
		s.finish("base1")
		s.expect("second0")
	})
}

func TestFullyCachedRDDSkipsItsAncestors(t *testing.T) {
	scripted(t, "a@h*4", func(s *script) {
		cache := rdd.NewCache(lineage("cached", 2, shuffleOf(lineage("base", 1))), nil)
		s.cache("a", cache, 0, 1)
		s.run(lineage("whole", 2, cache))
		s.expect("whole0 whole1")
		s.finishAll()

		s.driver.CacheChanged("a", partitionKey(cache.ID(), 1), false)
		s.run(lineage("partial", 2, cache))
		s.expect("base0")
	})
}

func TestDiamondHeavyLineageIsVisitedOnce(t *testing.T) {
	scripted(t, "a@h*4", func(s *script) {
		var outlines []*outline
		asked := 0
		r := lineage("source", 2)
		for level := range 2000 {
			r.locate = func(int) []rdd.Location { asked++; return nil }
			outlines = append(outlines, r)
			if level%100 == 50 {
				shuffle := shuffleOf(r)
				r = lineage("r", 2, shuffleOf(lineage("left", 1, shuffle)), shuffleOf(lineage("right", 1, shuffle)))
			} else {
				r = lineage("r", 2, r, r)
			}
		}
		result := s.run(r)
		s.finishAll()
		s.expectRows(result, 0, 1)
		equal(s.T, "requests for locations", asked, 2*len(outlines))
		for _, o := range outlines {
			equal(s.T, "requests for dependencies", o.listings, 1)
		}
	})
}

type unlistable struct{ *outline }

func (unlistable) NumPartitions() int { panic("cannot list") }

func TestBrokenLineageFailsOnlyItsJob(t *testing.T) {
	scripted(t, "a@h*4", func(s *script) {
		bystander := s.run(lineage("bystander", 1))
		_, err := s.query().Run(lineage("r", 1, shuffleOf(lineage("map", 1)), &unlistable{lineage("bad", 1)}), nil)
		if failure, ok := errors.AsType[*PanicError](err); !ok || failure.Message != "cannot list" {
			s.Errorf("listing gave %v", err)
		}
		unplaceable := lineage("bad", 1)
		unplaceable.locate = func(int) []rdd.Location { panic("cannot place") }
		if _, err := readAll(s.run(unplaceable)); err == nil || !strings.Contains(err.Error(), "cannot place") {
			s.Errorf("placing gave %v", err)
		}
		next := s.run(lineage("next", 1))
		s.finish("bystander0 next0")
		s.expectRows(bystander, 0)
		s.expectRows(next, 0)
	})
}

func TestWaitGivesMeasuredSizesAsEachShuffleFinishes(t *testing.T) {
	scripted(t, "a@h*4", func(s *script) {
		q, slow, quick := s.query(), shuffleOf(lineage("slow", 1)), shuffleOf(lineage("quick", 2))
		must(s, q.Submit(slow))
		must(s, q.Submit(quick))
		s.write(s.task("quick1"), 1, 2)
		s.write(s.task("quick0"), 30, 0)
		finished, stats, err := q.Wait()
		must(s, err)
		if finished != quick || !slices.Equal(stats.Rows, []int64{31, 2}) || !slices.Equal(stats.Bytes, []int64{310, 20}) {
			s.Errorf("shuffle %d finished with %+v", finished.ID, stats)
		}

		must(s, q.Submit(quick))
		finished, _, err = q.Wait()
		must(s, err)
		equal(s.T, "the shuffle that was submitted again", finished, quick)
		s.expect("slow0")
	})
}

func TestFailedShuffleCancelsItsSiblings(t *testing.T) {
	scripted(t, "a@h*4", func(s *script) {
		q, overflow := s.query(), sqlerr.New(sqlerr.OutOfRange, "overflow")
		must(s, q.Submit(shuffleOf(lineage("good", 1))))
		must(s, q.Submit(shuffleOf(lineage("bad", 1))))
		s.fail(s.task("bad0"), overflow)
		s.expect("")
		if _, _, err := q.Wait(); !errors.Is(err, overflow) {
			s.Errorf("Wait gave %v", err)
		}
	})
}

func TestBroadcastStagesGoFirst(t *testing.T) {
	scripted(t, "a@h*1", func(s *script) {
		small := shuffleOf(lineage("small", 1))
		small.Broadcast = true
		s.run(lineage("join", 1, shuffleOf(lineage("big", 2)), shuffleOf(lineage("other", 1)), small))
		for _, next := range []string{"small0", "big0", "big1", "other0", "join0"} {
			s.expect(next)
			s.finish(next)
		}
	})
}

func TestSizeCapFailsAStageBeforeItIsWhole(t *testing.T) {
	scripted(t, "a@h*1", func(s *script) {
		side := shuffleOf(lineage("side", 100))
		side.Broadcast, side.MaxBytes = true, 50
		result := s.run(lineage("join", 1, side))
		s.finish("side0 side1 side2")
		s.expect("")
		if _, err := readAll(result); !sqlerr.Has(err, sqlerr.OutOfMemory) {
			s.Errorf("got %v", err)
		}
		equal(s.T, "blocks kept", len(s.blocks), 0)
	})
}

func TestStatisticsDescribeWhatWasWritten(t *testing.T) {
	bothWays(t, func(t *testing.T, local LocalConfig) {
		c := newCluster(t, clusterConfig{LocalConfig: local, executors: 2})
		const each = vector.BatchSize + 10
		q, source := c.query(), count(2, each)
		shuffle := hashShuffle(source)
		stats := c.materialize(q, shuffle)
		var rows, bytes int64
		for bucket := range testBuckets {
			rows, bytes = rows+stats.Rows[bucket], bytes+stats.Bytes[bucket]
		}
		equal(t, "rows", rows, 2*each)
		equal(t, "bytes", bytes, c.used())
		equal(t, "summary", stats.Columns[0], vector.Summary{Rows: 2 * each, HasRange: true, Min: vector.IntValue(0), Max: vector.IntValue(2*each - 1)})
		if want := []uint64{0, vector.BatchSize, each, each + vector.BatchSize}; !slices.Equal(stats.Sample, want) {
			t.Errorf("sample is %v, want %v", stats.Sample, want)
		}

		reducer := &shuffled{rdd.NewBase(), shuffle, rdd.Coalesce(shuffle, stats.Bytes, 3)}
		c.expectNumbers(q, reducer, 2*each)
		q.Close()
		metrics := q.Metrics()
		equal(t, "map tasks", metrics[shuffle.ID].Tasks, 2)
		equal(t, "shuffled bytes", metrics[shuffle.ID].ShuffledBytes, bytes)
		equal(t, "rows of the source", metrics[shuffle.ID].Rows[source.ID()], 2*each)
		equal(t, "result tasks", metrics[0].Tasks, 3)
		equal(t, "rows of the reducer", metrics[0].Rows[reducer.ID()], 2*each)
	})
}
