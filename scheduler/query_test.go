package scheduler

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/volleysql/volley/sqlerr"
)

func TestCancellingKillsOnlyWhatNoOtherJobNeeds(t *testing.T) {
	scripted(t, "a@h*8", func(s *script) {
		ctx, cancel := context.WithCancel(context.Background())
		shared := shuffleOf(lineage("shared", 1))
		first := s.runIn(s.queryIn(ctx), lineage("first", 1, shared, shuffleOf(lineage("own", 1))))
		second := s.run(lineage("second", 1, shared))
		cancel()
		s.expect("shared0")
		_ = s.expectError(first, context.Canceled)
		s.finish("own0")
		s.queries[0].Close()
		s.finish("shared0 second0")
		s.expectRows(second, 0)
	})
}

func TestFailureOfASharedStageFailsBothJobs(t *testing.T) {
	scripted(t, "a@h*8", func(s *script) {
		shared, cause := shuffleOf(lineage("shared", 1)), sqlerr.New(sqlerr.BadValue, "bad value")
		first, second := s.run(lineage("first", 1, shared)), s.run(lineage("second", 1, shared))
		s.run(lineage("third", 1))
		s.fail(s.task("shared0"), cause)
		_ = s.expectError(first, cause)
		_ = s.expectError(second, cause)
		s.expect("third0")
	})
}

func TestLateReportsChangeNothingButFreeTheirSlots(t *testing.T) {
	scripted(t, "a@h*3", func(s *script) {
		shuffle := shuffleOf(lineage("map", 1))
		result := s.run(lineage("r", 9, shuffle))
		s.finish("map0")
		result.Close()
		s.run(lineage("next", 3))
		s.expect("")
		s.finish("r0")
		s.expect("next0")
		s.failFetch(s.task("r1"), shuffle, "a")
		s.fail(s.task("r2"), errBroken)
		s.expect("next0 next1 next2")
		equal(s.T, "blocks kept", len(s.blocks), 1)
		_ = s.expectError(result, ErrClosed)
	})
}

func TestFinishingAJobKillsLeftoverCopies(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		_, result, _ := s.withZombie(false)
		s.finish("r0 r1")
		s.expect("")
		s.expectRows(result, 0, 1)
	})
}

func TestEndedQueryRefusesJobs(t *testing.T) {
	scripted(t, "a@h*1", func(s *script) {
		ctx, cancel := context.WithCancel(context.Background())
		cancelled, closed := s.queryIn(ctx), s.query()
		cancel()
		closed.Close()
		for q, want := range map[*Query]error{cancelled: context.Canceled, closed: ErrClosed} {
			_, err := q.Run(lineage("r", 1), nil)
			equal(s.T, "the error of Run", err, want)
			equal(s.T, "the error of Submit", q.Submit(shuffleOf(lineage("r", 1))), want)
		}
		s.expect("")
	})
}

func TestDeadlineAndShutdownWakeAWaitingQuery(t *testing.T) {
	scripted(t, "a@h*2", func(s *script) {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		q := s.queryIn(ctx)
		must(s, q.Submit(shuffleOf(lineage("map", 1))))
		_, _, err := q.Wait()
		equal(s.T, "the error of Wait", err, context.DeadlineExceeded)

		result := s.run(lineage("r", 1))
		time.AfterFunc(time.Second, s.Close)
		_ = s.expectError(result, ErrClosed)
		_, err = s.query().Run(lineage("r", 1), nil)
		equal(s.T, "the error after shutdown", err, ErrClosed)
	})
}

func TestCloseWaitsForTasksAndFreesTheirLateBlocks(t *testing.T) {
	scripted(t, "a@h*2", func(s *script) {
		q := s.query()
		must(s, q.Submit(shuffleOf(lineage("map", 2))))
		s.finish("map0")
		closed := make(chan struct{})
		go func() {
			q.Close()
			close(closed)
		}()
		synctest.Wait()
		select {
		case <-closed:
			s.Error("closed with a task running")
		default:
		}
		s.finish("map1")
		<-closed
		equal(s.T, "blocks kept", len(s.blocks), 0)
	})
}

func TestNextSlotGoesToTheQueryWithFewestTasks(t *testing.T) {
	for _, executor := range []string{"a@h*1", "a@h*3"} {
		scripted(t, executor, func(s *script) {
			s.run(lineage("big", 10_000))
			s.run(lineage("small", 1))
			s.finish("big0")
			s.task("small0")
		})
	}
}

func TestLongTaskLendsItsSlot(t *testing.T) {
	scripted(t, "a@h*2", func(s *script) {
		s.run(lineage("long", 3))
		s.run(lineage("small", 1))
		asked := slices.DeleteFunc(s.all(), func(task *Task) bool { return !s.got(task, Pause) })
		equal(s.T, "tasks asked to pause", len(asked), 1)
		s.driver.TaskPaused(asked[0].ID, nil)
		s.finish("small0")
		equal(s.T, "resumed before new tasks start", s.got(asked[0], Resume), true)
		s.expect("long0 long1")
	})
}

func TestQueriesTakeTurnsAtOneSlot(t *testing.T) {
	scripted(t, "a@h*1", func(s *script) {
		s.run(lineage("first", 1))
		s.run(lineage("second", 1))
		first := s.task("first0")
		time.Sleep(timeSlice - 1)
		equal(s.T, "asked to pause early", s.got(first, Pause), false)
		time.Sleep(time.Nanosecond)
		equal(s.T, "asked to pause", s.got(first, Pause), true)
		s.driver.TaskPaused(first.ID, nil)
		second := s.task("second0")
		time.Sleep(timeSlice)
		equal(s.T, "the second asked to pause", s.got(second, Pause), true)
		s.driver.TaskPaused(second.ID, nil)
		equal(s.T, "the first resumed", s.got(first, Resume), true)
	})
}

func TestUnreadResultIsBoundedAndHoldsNoSlot(t *testing.T) {
	scripted(t, "a@h*1", func(s *script) {
		result := s.run(lineage("big", 10_000))
		s.finishAll()
		if launched := len(s.launches); launched > 10 {
			s.Errorf("%d tasks ran for a reader that reads nothing", launched)
		}
		small := s.run(lineage("small", 1))
		s.finishAll()
		s.expectRows(small, 0)

		for range 3 {
			chunk, err := result.Next()
			must(s, err)
			chunk.Release()
		}
		equal(s.T, "tasks running once the reader is back", len(s.all()), 1)
	})
}

func TestStreamingTaskWaitsForTheReaderWithoutASlot(t *testing.T) {
	scripted(t, "a@h*1", func(s *script) {
		result := s.run(lineage("r", 1))
		task := s.task("r0")
		s.stream(task, 7)
		s.run(lineage("other", 1))
		s.finish("other0")
		equal(s.T, "resumed before the reader came", s.got(task, Resume), false)
		chunk, err := result.Next()
		must(s, err)
		chunk.Release()
		equal(s.T, "resumed", s.got(task, Resume), true)
		s.succeed(task)
		s.expectRows(result, 0)
	})
}

func TestPartitionThatTheReaderWantsIsNeverHeldBack(t *testing.T) {
	scripted(t, "a@h*2", func(s *script) {
		s.run(lineage("r", 100))
		for _, name := range []string{"r1", "r2"} {
			s.stream(s.task(name), 7)
		}
		s.expect("r0 r1 r2")
		s.failTimes("r0", 1)
		s.expect("r0 r1 r2")
	})
}

func TestStreamIsRetriedOnlyUntilItIsRead(t *testing.T) {
	scripted(t, "a@h1*1 b@h2*1", func(s *script) {
		result := s.run(lineage("r", 1).at("a@h1"))
		s.stream(s.task("r0"), 1)
		s.driver.ExecutorLost("a")
		s.expect("r0@b")
		s.stream(s.task("r0"), 2)
		chunk, err := result.Next()
		must(s, err)
		equal(s.T, "the attempt that was read", valuesOf(&chunk.Cols[0].Vector)[0], 2)
		chunk.Release()

		s.fail(s.task("r0"), errBroken)
		s.expect("")
		if err := s.expectError(result, ErrUnrepeatable); !errors.Is(err, errBroken) {
			s.Errorf("%v does not name the cause", err)
		}
	})
}

func TestOnlyOneOfTwinsStreams(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4", func(s *script) {
		_, result, zombie := s.withZombie(false)
		twin := s.task("r1")
		s.stream(zombie, 1)
		s.stream(twin, 2)
		equal(s.T, "the twin was killed", s.got(twin, Kill), true)
		s.fail(twin, ErrTaskKilled)
		s.expect("r0 r1")
		s.fail(zombie, errBroken)
		s.finish("r0 r1")
		s.expectRows(result, 0, 1)
	})
}

func TestAYoungQueryTakesAnOldOnesOnlySlotAtOnce(t *testing.T) {
	scripted(t, "a@h1*1", func(s *script) {
		s.run(lineage("old", 1))
		time.Sleep(youngSlices*timeSlice + 1)
		s.run(lineage("young", 1))
		equal(s.T, "asked to pause", s.got(s.task("old0"), Pause), true)
	})
}
