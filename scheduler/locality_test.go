package scheduler

import (
	"fmt"
	"testing"
	"time"

	"github.com/volleysql/volley/rdd"
)

func TestPreferencesComeFromCacheThenRDDThenParent(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4 c@h3*4 d@h3*4", func(s *script) {
		cache := rdd.NewCache(lineage("cached", 2).at("@h2"), nil)
		s.cache("d", cache, 0)
		q := s.query()
		s.runIn(q, cache)
		s.expect("cached0@d cached1@b")
		s.finishAll()
		metrics := q.Metrics()[0]
		equal(s.T, "executor-local tasks", metrics.ExecutorLocal, 1)
		equal(s.T, "host-local tasks", metrics.HostLocal, 1)

		s.run(lineage("own", 1, lineage("parent", 1).at("@h1")).at("@h2"))
		s.run(lineage("heir", 1, lineage("none", 1), lineage("first", 1).at("@h2"), lineage("second", 1).at("@h1")))
		s.run(lineage("union", 2, rdd.NewUnion(lineage("x", 1).at("c@h3"), lineage("y", 1).at("@h2"))))
		s.expect("own0@b heir0@b union0@c union1@b")
	})
}

func TestTaskWaitsOnePeriodForEachLevel(t *testing.T) {
	scripted(t, "far@h2*1 near@h1*1 best@h1*1", func(s *script) {
		q := s.query()
		s.runIn(q, lineage("r", 3).at("best@h1"))
		time.Sleep(localityWait - 1)
		s.expect("r0@best")
		time.Sleep(time.Nanosecond)
		s.expect("r0@best r1@near")
		time.Sleep(localityWait - 1)
		s.expect("r0@best r1@near")
		time.Sleep(time.Nanosecond)
		s.expect("r0@best r1@near r2@far")
		s.finishAll()
		m := q.Metrics()[0]
		equal(s.T, "tasks by level", [3]int{m.ExecutorLocal, m.HostLocal, m.NonLocal}, [3]int{1, 1, 1})
	})
}

func TestLevelWithNoLiveExecutorCostsNoWait(t *testing.T) {
	scripted(t, "a@h1*1 b@h2*1", func(s *script) {
		s.run(lineage("r", 2).at("gone@h2 gone@nowhere"))
		s.expect("r0@b r1@a")
		s.finishAll()

		s.run(lineage("host", 2).at("@h1"))
		s.expect("host0@a")
		time.Sleep(localityWait)
		s.expect("host0@a host1@b")
	})
}

func TestLevelsFollowExecutorsComingAndGoing(t *testing.T) {
	scripted(t, "a@h1*1 b@h2*4", func(s *script) {
		s.run(lineage("r", 3).at("@h1"))
		s.expect("r0@a")
		s.add("c@h1*1")
		s.expect("r0@a r1@c")
		s.driver.ExecutorLost("a")
		s.expect("r1@c")
		s.driver.ExecutorLost("c")
		s.expect("r0@b r1@b r2@b")
	})
}

func TestLocalLaunchesDoNotRestartTheWait(t *testing.T) {
	scripted(t, "a@h1*1 b@h2*1", func(s *script) {
		must(s, s.query().Submit(shuffleOf(lineage("r", 100).at("@h1"))))
		for part := range 10 {
			s.expect(fmt.Sprintf("r%d@a", part))
			s.finish(fmt.Sprint("r", part))
			time.Sleep(localityWait / 10)
		}
		s.expect("r10@a r11@b")
		s.finish("r10 r11")
		s.expect("r12@a r13@b")
	})
}

func TestWaitingTasksDoNotHoldUpOthers(t *testing.T) {
	scripted(t, "a@h1*1 b@h2*1", func(s *script) {
		s.run(lineage("picky", 2).at("a@h1"))
		s.run(lineage("easy", 1))
		s.expect("picky0@a easy0@b")
	})
}

func TestReducerPrefersHostsWithAFifthOfItsInput(t *testing.T) {
	scripted(t, "a@h1*4 b@h2*4 c@h3*4", func(s *script) {
		shuffle := shuffleOf(lineage("map", 2).at("b@h2 c@h3"))
		s.run(lineage("reduce", 2, rdd.ShuffleRead{Shuffle: shuffle, Splits: rdd.Coalesce(shuffle, nil, 2)}))
		s.write(s.task("map0"), 19, 81)
		s.write(s.task("map1"), 81, 19)
		s.expect("reduce0@c reduce1@b")
		s.finishAll()

		// A fifth is enough, and by default no reducer waits for its host.
		q, shuffle := s.query(), shuffleOf(lineage("map", 2).at("b@h2 c@h3"))
		splits := make([]rdd.Split, 9)
		for i := range splits {
			splits[i] = shuffle.All()
		}
		s.runIn(q, lineage("reduce", 9, rdd.ShuffleRead{Shuffle: shuffle, Splits: splits}))
		s.write(s.task("map0"), 20, 0)
		s.write(s.task("map1"), 0, 80)
		equal(s.T, "running reducers", len(s.all()), 9)
		s.finishAll()
		equal(s.T, "host-local reducers", q.Metrics()[0].HostLocal, 8)
	})
}

func TestTasksWithoutPreferencesSpreadOut(t *testing.T) {
	scripted(t, "a@h1*2 b@h2*2", func(s *script) {
		s.run(lineage("r", 2))
		s.expect("r0@a r1@b")
	})
}

func TestExecutorsAreChecked(t *testing.T) {
	scripted(t, "a@h1*2 b@h2*3", func(s *script) {
		for _, info := range []ExecutorInfo{{ID: "a", Slots: 1}, {ID: "c"}, {Slots: 1}} {
			if s.driver.ExecutorAdded(info) == nil {
				s.Errorf("added %+v", info)
			}
		}
		equal(s.T, "slots", s.Slots(), 5)
		s.driver.ExecutorLost("a")
		s.driver.ExecutorLost("a")
		equal(s.T, "slots", s.Slots(), 3)
		equal(s.T, "executors", fmt.Sprint(s.Executors()), "[{b h2 3 0 []}]")
	})
}

func TestJobsWaitForAnExecutor(t *testing.T) {
	scripted(t, "", func(s *script) {
		s.run(lineage("r", 1))
		s.add("a@h*1")
		s.expect("r0@a")
	})
}
