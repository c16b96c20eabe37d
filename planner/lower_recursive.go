package planner

import (
	"maps"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
)

// MostRounds is how often the step of a recursive CTE may run.
const MostRounds = 100_000

func (l *lowerer) lowerReplay(n *plan.Replay) flow {
	source := l.recorded(n.Source)
	in := l.readByMap(source, l.partitionsFor(source.rows))
	if frontier := l.frontiers[n.Source]; frontier != nil && frontier.Input == nil {
		frontier.Unary, in.rdd = exec.Over(in.rdd), frontier
	}
	return l.project(in, n.Cols, refs(n.Of), nil)
}

// recorded runs a recording, unless it has run.
func (l *lowerer) recorded(source *plan.Recording) staged {
	if _, ok := l.recordings[source]; !ok {
		cols := setOf(source.Cols...)
		l.record(source, l.gather(l.keep(l.lower(source.Root, demand{cols: cols}), cols)))
	}
	return l.recordings[source]
}

func (l *lowerer) record(source *plan.Recording, rows staged) {
	if l.recordings == nil {
		l.recordings = map[*plan.Recording]staged{}
	}
	l.recordings[source] = rows
}

// lowerRecursive runs a round at a time, each planned for the size of the one before.
func (l *lowerer) lowerRecursive(n *plan.Recursive) flow {
	var kept []staged              // every row so far
	streams := l.runShuffle != nil // unless a try has shown otherwise
	for round, next := 0, n.Anchor; ; round, next = round+1, n.Step {
		in := l.project(l.lower(next, demand{cols: outputs(next)}), n.Cols, refs(next.Columns()), nil)
		frontier := l.frontiers[n.Previous]
		delete(l.frontiers, n.Previous)
		var all, latest staged
		if streams = streams && (frontier == nil || streamsFrom(in.rdd, frontier)); streams && frontier != nil {
			var rounds int
			all, latest, rounds = l.runRounds(in, MostRounds-round+1)
			round += rounds - 1
		} else {
			if n.Distinct {
				in = l.unseenRows(in, kept)
			}
			latest = l.gather(in)
			all, latest.isRound = latest, round > 0
		}
		kept = l.compact(append(kept, all))
		switch {
		case latest.rows == 0 || latest.stats == nil && round > 0:
			return l.concatenate(kept)
		case round == MostRounds:
			panic(abandoned{sqlerr.New(sqlerr.Other, "a recursive CTE was still producing rows after %d rounds: check that its condition ends it", MostRounds)})
		}
		l.expectRound(n, latest, streams && worthOneTask(n, round, latest.rows))
	}
}

// expectRound has the step read the latest rows, perhaps in a way that lets one task go on with further rounds.
func (l *lowerer) expectRound(n *plan.Recursive, latest staged, inOneTask bool) {
	maps.DeleteFunc(l.recordings, func(source *plan.Recording, _ staged) bool { return replays(source.Root, n.Previous) })
	l.record(n.Previous, staged{stage: latest.stage, cols: n.Previous.Cols})
	// A frontier's keys are worth filtering by. To stream past the other tables instead, it has to seem the largest.
	expected := estimate{rows: max(latest.rows, 1), kept: 1e-3}
	if inOneTask {
		if l.frontiers == nil {
			l.frontiers = map[*plan.Recording]*exec.Frontier{}
		}
		l.frontiers[n.Previous], expected = &exec.Frontier{}, estimate{rows: 1e12, kept: 1}
	}
	anyNode(n.Step, func(node plan.Node) bool {
		delete(l.nodes, node)
		if replay, ok := node.(*plan.Replay); ok && replay.Source == n.Previous {
			l.nodes[node] = expected
			l.computed(replay.Cols, expected.rows)
		}
		return false
	})
}

func replays(n plan.Node, source *plan.Recording) bool {
	return n != nil && anyNode(n, func(n plan.Node) bool {
		replay, ok := n.(*plan.Replay)
		return ok && (replay.Source == source || replays(replay.Source.Root, source))
	})
}

// compact merges the newest stages while they are of about one size, so that few are left and a row is copied few times.
func (l *lowerer) compact(stages []staged) []staged {
	const fanIn = 8
	for len(stages) >= fanIn {
		newest := stages[len(stages)-fanIn:]
		rows := 0.0
		for _, s := range newest[1:] {
			rows += s.rows
		}
		if newest[0].rows > rows/2 {
			break
		}
		stages = append(stages[:len(stages)-fanIn], l.gather(l.concatenate(newest)))
	}
	return stages
}

func (l *lowerer) concatenate(stages []staged) flow {
	out := flow{cols: stages[0].cols}
	out.rdd = rdd.NewUnion(mapSlice(stages, func(s staged) rdd.RDD {
		out.rows += s.rows
		return l.readByMap(s, l.partitionsFor(s.rows)).rdd
	})...)
	l.label(out.rdd, func() string { return "Union" })
	return out
}

// unseenRows returns the distinct rows of a flow that are in none of some stages.
func (l *lowerer) unseenRows(in flow, seen []staged) flow {
	in = l.arrange(l.aggregate(l.regroup(in, in.cols), &plan.Aggregate{Keys: in.cols}, whole), in.cols)
	for _, s := range seen {
		s.cols = newCloner(l.ids).columns(s.cols)
		in = l.join(in, s, &joinStep{kind: plan.Anti, conds: sameValues(in.cols, s.cols).Terms(expr.And), output: setOf(in.cols...), rows: in.rows})
	}
	return in
}
