package scheduler

import (
	"errors"
	"fmt"
	"testing"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

func (s *script) failTimes(name string, times int) {
	s.Helper()
	for range times {
		s.fail(s.task(name), errBroken)
	}
}

func TestTaskMayFailThreeTimes(t *testing.T) {
	scripted(t, "a@h*2", func(s *script) {
		q := s.query()
		result := s.runIn(q, lineage("r", 2))
		s.failTimes("r0", 3)
		s.failTimes("r1", 3)
		s.finishAll()
		s.expectRows(result, 0, 1)
		equal(s.T, "failures", q.Metrics()[0].Failures, 6)
	})
}

func TestFourthFailureAbortsWithTheLastCause(t *testing.T) {
	scripted(t, "a@h*2", func(s *script) {
		result, last := s.run(lineage("r", 2)), errors.New("the last straw")
		s.failTimes("r0", 3)
		s.fail(s.task("r0"), last)
		s.expect("")
		_ = s.expectError(result, last)
	})
}

func TestSuccessClearsTheFailureCount(t *testing.T) {
	scripted(t, "a@h*2", func(s *script) {
		result := s.run(lineage("r", 1, shuffleOf(lineage("map", 2))))
		s.failTimes("map0", 3)
		s.finish("map0")
		s.add("b@h*2")
		s.driver.ExecutorLost("a")
		s.failTimes("map0", 3)
		s.finishAll()
		s.expectRows(result, 0)
	})
}

func TestFaultsOfOthersAreNotCountedAgainstATask(t *testing.T) {
	scripted(t, "a@h*1", func(s *script) {
		shuffle := shuffleOf(lineage("map", 1))
		result := s.run(lineage("r", 1, shuffle))
		s.finish("map0")
		s.failTimes("r0", 3)
		s.fail(s.task("r0"), ErrTaskKilled)
		lost := s.task("r0")
		s.driver.ExecutorLost("a")
		s.fail(lost, errBroken)
		s.add("b@h*1")
		s.failFetch(s.task("r0"), shuffle, "")
		s.finish("map0 r0")
		s.expectRows(result, 0)
	})
}

func TestUserAndEncodingErrorsAreNotRetried(t *testing.T) {
	scripted(t, "a@h*2", func(s *script) {
		overflow := sqlerr.New(sqlerr.OutOfRange, "BIGINT value is out of range")
		for _, cause := range []error{overflow, fmt.Errorf("adding: %w", overflow), fmt.Errorf("result: %w", ErrEncoding)} {
			result := s.run(lineage("r", 1))
			s.fail(s.task("r0"), cause)
			s.expect("")
			equal(s.T, "the error", s.expectError(result, cause), cause)
		}
	})
}

func TestRetryPrefersAnotherExecutor(t *testing.T) {
	scripted(t, "a@h1*1 b@h2*1", func(s *script) {
		s.run(lineage("r", 1).at("a@h1"))
		for _, next := range []string{"r0@b", "r0@a", "r0@a"} {
			s.failTimes("r0", 1)
			s.expect(next)
		}
	})
}

func TestFetchFailureRerunsLostMapsThenUnfinishedReducers(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		shuffle := shuffleOf(lineage("map", 3).at("a@h1 b@h2"))
		result := s.run(lineage("r", 2, shuffle))
		s.finish("map0 map1 map2 r0")
		s.failFetch(s.task("r1"), shuffle, "a")
		s.expect("map0 map2")
		equal(s.T, "blocks kept", len(s.blocks), 1)
		s.finish("map0 map2")
		s.expect("r1")
		s.finish("r1")
		s.expectRows(result, 0, 1)
	})
}

func TestFetchFailuresOfOneAttemptCountOnce(t *testing.T) {
	scripted(t, "a@h1*8 b@h2*8", func(s *script) {
		shuffle := shuffleOf(lineage("map", 2).at("a@h1 b@h2"))
		result := s.run(lineage("r", 6, shuffle))
		s.finish("map0 map1")
		for _, reducer := range s.all() {
			s.failFetch(reducer, shuffle, []rdd.ExecutorID{"a", "b"}[reducer.Partition%2])
		}
		s.expect("map0 map1")
		equal(s.T, "the attempt of the later map", s.task("map1").StageAttempt, 1)
		s.finish("map0 map1")
		equal(s.T, "the reducers' attempt", s.task("r0").StageAttempt, 1)
		s.finishAll()
		s.expectRows(result, 0, 1, 2, 3, 4, 5)
		equal(s.T, "launches of a map", s.launches["map 0"], 2)
	})
}

func TestFourthFailedAttemptAbortsTheStage(t *testing.T) {
	scripted(t, "a@h*2", func(s *script) {
		shuffle := shuffleOf(lineage("map", 1))
		result := s.run(lineage("r", 1, shuffle))
		for range 4 {
			s.finish("map0")
			s.failFetch(s.task("r0"), shuffle, "a")
		}
		s.expect("")
		_, err := readAll(result)
		if _, ok := errors.AsType[*FetchError](err); !ok {
			s.Errorf("got %v", err)
		}
	})
}

func TestStageSuccessResetsItsFailedAttempts(t *testing.T) {
	scripted(t, "a@h*2", func(s *script) {
		first := shuffleOf(lineage("first", 1))
		second := shuffleOf(lineage("second", 1, first))
		result := s.run(lineage("r", 1, second))
		for round := range 2 {
			for range 3 {
				s.finish("first0")
				s.failFetch(s.task("second0"), first, "a")
			}
			s.finish("first0 second0")
			if round == 0 {
				s.failFetch(s.task("r0"), second, "a")
			}
		}
		s.finish("r0")
		s.expectRows(result, 0)
	})
}

func TestKnownLossesDoNotUseUpAttempts(t *testing.T) {
	scripted(t, "safe@h0*1", func(s *script) {
		s.add("doomed@h1*1")
		shuffle := shuffleOf(lineage("map", 1).at("doomed@h1"))
		result := s.run(lineage("r", 1, shuffle).at("safe@h0"))
		for round := range 2 * maxStageFailures {
			s.finish("map0")
			s.driver.ExecutorLost("doomed")
			s.add("doomed@h1*1")
			if round%2 == 0 {
				s.failFetch(s.task("r0"), shuffle, "doomed")
			} else { // a task that is launched after the loss finds no location
				s.fail(s.task("r0"), ErrTaskKilled)
				s.failFetch(s.task("r0"), shuffle, "")
			}
		}
		s.finishAll()
		s.expectRows(result, 0)
	})
}

func TestRecoveryWalksBackAsFarAsCachedData(t *testing.T) {
	for _, cached := range []bool{false, true} {
		scripted(t, "a@h1*2 b@h2*2", func(s *script) {
			cache := rdd.NewCache(lineage("cache", 1, shuffleOf(lineage("first", 1).at("a@h1"))), nil)
			second := shuffleOf(lineage("second", 1, cache).at("a@h1"))
			third := shuffleOf(lineage("third", 1, second).at("a@h1"))
			result := s.run(lineage("r", 1, third))
			s.finish("first0 second0 third0")
			again := []string{"first0", "second0", "third0", "r0"}
			if cached {
				s.cache("b", cache, 0)
				again = again[1:]
			}
			s.failFetch(s.task("r0"), third, "a")
			for _, next := range again {
				s.expect(next)
				s.finish(next)
			}
			s.expectRows(result, 0)
		})
	}
}

func TestLostExecutorRequeuesFinishedMapsButNotResults(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		result := s.run(lineage("r", 2).at("a@h1"))
		s.finish("r0")
		s.run(lineage("reduce", 1, shuffleOf(lineage("map", 3).at("a@h1 a@h1 b@h2"))))
		s.finish("map0 map2")
		s.driver.ExecutorLost("a")
		s.expect("r1@b map0@b map1@b")
		s.finish("r1")
		s.expectRows(result, 0, 1)
	})
}

func TestSuccessLaunchedBeforeALossIsNotRegistered(t *testing.T) {
	scripted(t, "a@h*4", func(s *script) {
		other := shuffleOf(lineage("other", 1))
		s.run(lineage("victim", 1, other))
		s.finish("other0")
		s.run(lineage("r", 1, shuffleOf(lineage("map", 1))))
		before := s.task("map0")
		s.failFetch(s.task("victim0"), other, "a")
		s.succeed(before)
		s.expect("other0 map0")
		equal(s.T, "blocks kept", len(s.blocks), 0)
		s.finish("map0")
		s.expect("other0 r0")
	})
}

func TestSuccessFromALostExecutorIsNotRegistered(t *testing.T) {
	scripted(t, "a@h*1", func(s *script) {
		s.run(lineage("r", 1, shuffleOf(lineage("map", 1))))
		before := s.task("map0")
		s.driver.ExecutorLost("a")
		s.add("a@h*1")
		s.succeed(before)
		s.expect("map0")
		s.finish("map0")
		s.expect("r0")
	})
}

func TestWorkerForgetsLocationsAtAHigherEpoch(t *testing.T) {
	asked, answer := 0, []*MapStatus{{Executor: "a"}}
	var meanwhile func()
	worker := newMapOutputTrackerWorker(func(rdd.ShuffleID) []*MapStatus {
		asked++
		given := answer
		if f := meanwhile; f != nil {
			meanwhile = nil
			f()
		}
		return given
	})
	worker.lookUp(1, 0)
	worker.lookUp(1, 0)
	equal(t, "questions within an epoch", asked, 1)

	answer = []*MapStatus{{Executor: "b"}}
	meanwhile = func() {
		answer = []*MapStatus{{Executor: "c"}}
		worker.lookUp(1, 2)
	}
	equal(t, "the place in epoch 1", worker.lookUp(1, 1)[0].Executor, "b")
	equal(t, "the place once the older answer has come", worker.lookUp(1, 2)[0].Executor, "c")
	equal(t, "questions", asked, 3)

	answer = []*MapStatus{nil}
	worker.lookUp(2, 2)
	answer = []*MapStatus{{Executor: "d"}}
	equal(t, "the place of an output that was missing", worker.lookUp(2, 2)[0].Executor, "d")
}

// withZombie fails the first attempt of r's two tasks, of which the second runs on, and starts the next.
func (s *script) withZombie(mapStage bool) (shuffle *rdd.ShuffleDependency, result *Result, zombie *Task) {
	shuffle = shuffleOf(lineage("map", 1).at("a@h1"))
	last := lineage("r", 2, shuffle).at("b@h2")
	if mapStage {
		last = lineage("last", 1, shuffleOf(last))
	}
	result = s.run(last)
	s.finish("map0")
	zombie = s.task("r1")
	s.failFetch(s.task("r0"), shuffle, "a")
	s.finish("map0")
	s.expect("r0 r1 r1")
	return shuffle, result, zombie
}

func TestFetchFailureOfAnOlderAttemptChangesNothing(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		shuffle, result, zombie := s.withZombie(false)
		s.failFetch(zombie, shuffle, "a")
		s.expect("r0 r1")
		s.finishAll()
		s.expectRows(result, 0, 1)
	})
}

func TestZombieLaunchesNothing(t *testing.T) {
	scripted(t, "a@h1*1 b@h2*2", func(s *script) {
		shuffle := shuffleOf(lineage("map", 1).at("a@h1"))
		s.run(lineage("r", 4, shuffle).at("b@h2"))
		s.finish("map0")
		s.failFetch(s.task("r0"), shuffle, "a")
		s.failTimes("r1", 1)
		s.expect("map0")
		s.finish("map0")
		s.expect("r0 r1")
	})
}

func TestZombiesSuccessCountsAndItsTwinCannotAbort(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		_, result, zombie := s.withZombie(true)
		twin := s.task("r1")
		s.succeed(zombie)
		s.expect("r0")
		s.fail(twin, sqlerr.New(sqlerr.OutOfMemory, "no room"))
		s.finish("r0 last0")
		s.expectRows(result, 0)
	})
}

func TestRowsAndMetricsAreTakenOnce(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		shuffle, result, zombie := s.withZombie(false)
		twin := s.task("r1")
		for _, task := range []*Task{twin, zombie, twin, s.task("r0")} {
			s.succeed(task)
		}
		s.expectRows(result, 0, 1)
		metrics := s.queries[0].Metrics()
		equal(s.T, "rows of the result", metrics[0].Rows[twin.Stage.RDD.ID()], 2)
		equal(s.T, "rows of the map that ran twice", metrics[shuffle.ID].Rows[shuffle.Parent.ID()], 1)
		equal(s.T, "its tasks", metrics[shuffle.ID].Tasks, 1)
	})
}

func TestReadersSeeOneAttemptOfAMap(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		_, _, zombie := s.withZombie(true)
		twin := s.task("r1")
		s.succeed(twin)
		s.succeed(zombie)
		winner := s.driver.MapOutputs(twin.Stage.ShuffleMap.Shuffle)[1].Block
		equal(s.T, "the registered attempt", winner.Attempt, int64(twin.ID))
		equal(s.T, "the winner's place", s.blocks[winner], "b")
		equal(s.T, "the loser's place", s.blocks[mapOutput(zombie).Block], "")
	})
}

func TestIndeterminateLossRerunsAllMapsAndConsumers(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		random := indeterminate(lineage("random", 2).at("a@h1 b@h2"))
		result := s.run(lineage("r", 1, shuffleOf(lineage("consumer", 3, random).at("b@h2"))))
		s.finish("random0 random1 consumer0")
		older := s.task("consumer2")
		s.failFetch(s.task("consumer1"), random, "a")
		s.expect("random0 random1")
		s.finish("random0 random1")
		s.succeed(older)
		s.expect("consumer0 consumer1 consumer2")
		if s.task("consumer0").Inputs[random.ID] == older.Inputs[random.ID] {
			s.Error("the attempts would share state")
		}
		s.finishAll()
		s.expectRows(result, 0)
	})
}

func TestIndeterminateStageThatIsRunningStartsOver(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		s.run(lineage("r", 1, indeterminate(lineage("random", 3).at("a@h1 b@h2 b@h2"))))
		s.finish("random0 random1")
		older := s.task("random2")
		s.driver.ExecutorLost("a")
		s.succeed(older)
		s.expect("random0 random1 random2")
	})
}

func TestRollbackRecomputesResultsThatWereNotRead(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		random := indeterminate(lineage("random", 1).at("a@h1"))
		result := s.run(lineage("r", 2, random))
		s.finish("random0")
		s.report(s.task("r0"), &TaskStatus{Chunks: []*vector.Chunk{s.chunk(99)}})
		s.failFetch(s.task("r1"), random, "a")
		s.finishAll()
		s.expectRows(result, 0, 1)
	})
}

func TestRollbackFailsAQueryThatHasDeliveredRows(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		random := indeterminate(lineage("random", 1).at("a@h1"))
		result := s.run(lineage("r", 2, random))
		s.finish("random0 r0")
		chunk, err := result.Next()
		must(s, err)
		chunk.Release()
		s.failFetch(s.task("r1"), random, "a")
		s.expect("")
		_ = s.expectError(result, ErrUnrepeatable)
	})
}

func TestRollbackReachesFinishedJobs(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		q, random := s.query(), indeterminate(lineage("random", 1).at("a@h1"))
		derived := shuffleOf(lineage("derived", 1, random).at("b@h2"))
		must(s, q.Submit(derived))
		s.finishAll()
		s.driver.ExecutorLost("a")

		subquery := s.runIn(q, lineage("subquery", 1, derived, random))
		for _, next := range []string{"random0", "derived0", "subquery0"} {
			s.expect(next)
			s.finish(next)
		}
		s.expectRows(subquery, 0)

		s.driver.ExecutorLost("b")
		_ = s.expectError(s.runIn(q, lineage("r", 1, random)), ErrUnrepeatable)
	})
}

func TestLossThatNobodyNeedsRollsNothingBack(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		derived := shuffleOf(lineage("derived", 1, indeterminate(lineage("random", 1).at("a@h1"))).at("b@h2"))
		result := s.run(lineage("r", 1, derived).at("b@h2"))
		s.finish("random0 derived0")
		s.driver.ExecutorLost("a")
		s.finish("r0")
		s.expectRows(result, 0)
	})
}

func TestRollbackMustBearOutTheStatisticsThatWerePlannedOn(t *testing.T) {
	planned := vector.Summary{Rows: 2, HasRange: true, Min: vector.IntValue(0), Max: vector.IntValue(9)}
	narrower, wider, withNull := planned, planned, planned
	narrower.Max, wider.Max, withNull.Nulls = vector.IntValue(5), vector.IntValue(10), 1
	for second, want := range map[vector.Summary]error{narrower: nil, wider: ErrUnrepeatable, withNull: ErrUnrepeatable} {
		scripted(t, "a@h1*1 b@h2*1", func(s *script) {
			write := func(summary vector.Summary) {
				task := s.task("random0")
				output := mapOutput(task, 1, 1)
				output.Columns = []vector.Summary{summary}
				s.report(task, &TaskStatus{Output: output})
			}
			q, random := s.query(), indeterminate(lineage("random", 1).at("a@h1"))
			must(s, q.Submit(random))
			write(planned)
			s.driver.ExecutorLost("a")
			result := s.runIn(q, lineage("r", 1, random))
			write(second)
			s.finishAll()
			_ = s.expectError(result, want)
		})
	}
}
