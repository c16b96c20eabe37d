package planner

import (
	"slices"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/join"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/vector"
)

// worthOneTask reports whether a recursion has had so many small rounds that the next ones should share a task.
func worthOneTask(n *plan.Recursive, round int, rows float64) bool {
	const fewRows, roundsWorthATable = 256, 24 // the task joins with whole tables, where a stage would filter them
	readings := 0
	anyNode(n.Step, func(node plan.Node) bool {
		if is[*plan.Replay](node) && replays(node, n.Previous) {
			readings++
		}
		return false
	})
	return !n.Distinct && rows <= fewRows && readings == 1 && (round >= roundsWorthATable || !anyNode(n.Step, is[*plan.Join]))
}

// streamsFrom reports whether r takes each row of frontier on its own, and has no other rows.
func streamsFrom(r rdd.RDD, frontier *exec.Frontier) bool {
	switch r := r.(type) {
	case *exec.Frontier:
		return r == frontier && r.NumPartitions() == 1
	case *exec.Filter:
		return streamsFrom(r.Input, frontier)
	case *exec.Project:
		return streamsFrom(r.Input, frontier)
	case *exec.Unnest:
		return streamsFrom(r.Input, frontier)
	case *exec.Series:
		return r.Slices == 0 && streamsFrom(r.Input, frontier)
	case *exec.Join:
		return r.Splits == nil && r.Spec.Build.Keep == join.KeepNone && streamsFrom(r.Input, frontier)
	}
	return false
}

// runRounds runs up to most rounds of a step in one task. It returns all their rows, and the last round's unless that had none.
func (l *lowerer) runRounds(step flow, most int) (all, latest staged, rounds int) {
	mark := l.ids.New("rounds", vector.BigIntType)
	marked := step
	marked.rdd = &exec.Rounds{Unary: exec.Over(step.rdd), Types: typesOf(step.cols), Most: int64(most)}
	marked.cols = append(slices.Clip(step.cols), mark)
	l.label(marked.rdd, func() string { return "Rounds, while they are small" })
	both := l.gather(marked)
	all = l.gather(l.arrange(l.readByMap(both, 1), step.cols))
	if both.rows == 0 || both.stats.Columns[len(step.cols)].Max.Int.Int64() == 0 {
		return all, staged{stage: &stage{}}, 1
	}
	unfinished := expr.Predicate(expr.Greater, mark.Ref(), expr.Literal(vector.BigIntType, vector.IntValue(0)))
	latest = l.gather(l.arrange(l.filter(l.readByMap(both, 1), []*expr.Expr{unfinished}), step.cols))
	return all, latest, int(both.stats.Columns[len(step.cols)].Max.Int.Int64())
}
