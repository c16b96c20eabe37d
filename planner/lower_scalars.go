package planner

import (
	"github.com/volleysql/volley/sql/plan"
)

// runScalars runs the uncorrelated scalar subqueries among some joins that might
// have any number of rows. One that proves to have just one becomes an inner
// join, so that the conditions on it can apply before the other joins.
func (l *lowerer) runScalars(n plan.Node) (_ plan.Node, changed bool) {
	if !startsGraph(n) {
		return n, false
	}
	copied, slots := copyNode(n)
	for _, slot := range slots {
		input, ok := l.runScalars(*slot)
		*slot, changed = input, changed || ok
	}
	if j, ok := copied.(*plan.Join); ok && j.Kind == plan.Single && j.Cond == nil && !is[*plan.Replay](j.Right) {
		cols := j.Right.Columns()
		replay := &plan.Replay{Source: &plan.Recording{Root: j.Right, Cols: cols}, Cols: cols, Of: cols}
		if source := l.recorded(replay.Source); source.rows == 1 || source.stats == nil {
			j.Kind = plan.Inner
			guess := l.of(replay)
			l.nodes[replay] = estimate{rows: 1, kept: guess.kept / guess.rows}
		}
		j.Right, changed = replay, true
	}
	if !changed {
		return n, false
	}
	return copied, true
}
