package scheduler

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/volleysql/volley/rdd"
)

func closed(gone <-chan struct{}) bool {
	select {
	case <-gone:
		return true
	default:
		return false
	}
}

func TestLeavingExecutorTakesNoTaskAndStaysWhileItsOutputIsHeld(t *testing.T) {
	scripted(t, "a@h1*1 b@h2*1", func(s *script) {
		q := s.query()
		must(s.T, q.Submit(hashShuffle(lineage("m", 3))))
		s.expect("m0@a m1@b")
		gone := s.driver.ExecutorLeaving("a")
		s.finish("m0")
		s.expect("m1@b")
		s.finishAll()
		equal(s.T, "dismissed with an output", closed(gone), false)
		q.Close()
		equal(s.T, "dismissed without", closed(gone), true)
		s.driver.ExecutorLost("a")
		equal(s.T, "slots", s.Slots(), 1)
	})
}

func TestLeavingExecutorResumesItsPausedTask(t *testing.T) {
	scripted(t, "a@h1*1", func(s *script) {
		s.run(lineage("r", 1))
		gone, task := s.driver.ExecutorLeaving("a"), s.task("r0")
		s.driver.TaskPaused(task.ID, nil)
		equal(s.T, "resumed and dismissed", [2]bool{s.got(task, Resume), closed(gone)}, [2]bool{true, false})
		s.finishAll()
		equal(s.T, "dismissed", closed(gone), true)
	})
}

func TestJobsFailOnceTheyHaveWaitedForAnExecutor(t *testing.T) {
	scripted(t, "a@h1*1", func(s *script) {
		s.config.ExecutorWait = time.Second
		q := s.query()
		result := s.runIn(q, lineage("r", 2))
		s.driver.ExecutorLost("a")
		s.fail(s.task("r0"), ErrTaskKilled)
		time.Sleep(time.Second - 1)
		s.add("b@h1*1")
		time.Sleep(time.Hour)
		s.driver.ExecutorLost("b")
		s.fail(s.task("r0"), ErrTaskKilled)
		time.Sleep(time.Second - 1)
		must(s.T, q.Err())
		_ = s.expectError(result, ErrNoExecutors)
	})
}

func TestATaskThatEndsEveryExecutorFailsItsJob(t *testing.T) {
	scripted(t, "", func(s *script) {
		q := s.query()
		s.runIn(q, lineage("r", 1))
		for i := range maxTaskLosses {
			must(s.T, q.Err())
			s.add(fmt.Sprintf("e%d@h*1", i))
			task := s.task("r0")
			s.driver.ExecutorLost(task.Executor)
			s.fail(task, ErrTaskKilled)
		}
		if err := q.Err(); err == nil || !strings.Contains(err.Error(), "16 executors ended") {
			s.Errorf("got %v", err)
		}
	})
}

func TestATaskThatFindsNoFileElsewhereWaitsForItsHost(t *testing.T) {
	scripted(t, "far@h2*1", func(s *script) {
		must(s.T, s.driver.ExecutorAdded(ExecutorInfo{ID: "near", Host: "h1", Slots: 1, Folders: []string{"/data"}}))
		equal(s.T, "hosts", fmt.Sprint(s.LocateFile("/data/t/1.parquet"), s.LocateFile("/database/1.parquet")), fmt.Sprint([]rdd.Location{{Host: "h1"}}, []rdd.Location{}))
		q := s.query()
		s.runIn(q, lineage("r", 2).at("@h1"))
		time.Sleep(localityWait)
		s.expect("r0@near r1@far")
		s.fail(s.task("r1"), fs.ErrNotExist)
		time.Sleep(time.Hour)
		s.expect("r0@near")
		s.finish("r0")
		s.expect("r1@near")
		equal(s.T, "failed", errors.Is(q.Err(), fs.ErrNotExist), false)
	})
}
