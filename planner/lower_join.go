package planner

import (
	"fmt"
	"slices"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/join"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sql/plan"
)

// joinStep is one join of a stream with a stage. Columns that have one ID on both sides are keys.
type joinStep struct {
	kind       plan.JoinKind
	buildsLeft bool
	mark       expr.Column
	// conds decide which pairs match, and after filters the result.
	conds, after []*expr.Expr
	output       colSet
	rows         float64
}

// matching is a join's conditions, as keys and the rest.
type matching struct {
	probeKeys, buildKeys []*expr.Expr
	nullsMatch           []bool
	residual             []*expr.Expr
}

func (s *joinStep) split(probe, build []expr.Column) (m matching) {
	add := func(probeKey, buildKey *expr.Expr, nullsMatch bool) {
		m.probeKeys, m.buildKeys, m.nullsMatch = append(m.probeKeys, probeKey), append(m.buildKeys, buildKey), append(m.nullsMatch, nullsMatch)
	}
	probeSet, buildSet := setOf(probe...), setOf(build...)
	for _, col := range probeSet.pick(build) {
		add(probe[position(probe, col.ID)].Ref(), col.Ref(), false)
	}
	for _, term := range s.conds {
		if probeKey, buildKey, ok := sides(term, probeSet, buildSet); ok {
			add(probeKey, buildKey, term.Op == expr.Same)
		} else {
			m.residual = append(m.residual, term)
		}
	}
	return m
}

// broadcasts reports whether every executor should read a build side whole,
// rather than both sides being shuffled. probeValues counts the other side's values.
func (l *lowerer) broadcasts(bytes, probeValues float64) bool {
	const alwaysSmall, guessedRowBytes = 8 << 20, 16
	switch {
	case l.Tuning.Join != JoinAuto:
		return l.Tuning.Join == JoinBroadcast
	case !l.fits(join.Cost(bytes/guessedRowBytes, bytes)):
		return false
	case l.Executors <= 1 || bytes < alwaysSmall:
		return true // one executor has nothing to copy
	}
	return bytes*float64(l.Executors-1) < guessBytes(probeValues, 1)
}

// fits reports whether each executor has room for one more shared table. They all stay until the query ends.
func (l *lowerer) fits(cost float64) bool {
	limit := float64(l.MemoryLimit)
	return l.sharedBytes+cost/2 < limit/4 && !l.Cautious || cost < limit/256
}

// withKeys returns a flow that has a column for each key.
func (l *lowerer) withKeys(in flow, keys []*expr.Expr) (flow, []expr.Column) {
	cols, exprs := slices.Clip(in.cols), refs(in.cols)
	keyCols := mapSlice(keys, func(key *expr.Expr) expr.Column {
		if key.Op == expr.ColumnRef {
			return columnOf(key)
		}
		cols, exprs = append(cols, l.ids.New(key.String(), key.Type)), append(exprs, key)
		return cols[len(cols)-1]
	})
	return l.project(in, cols, exprs, nil), keyCols
}

func (l *lowerer) join(probe flow, build staged, step *joinStep) flow {
	l.check()
	m := step.split(probe.cols, build.cols)
	cost := join.Cost(build.rows, build.bytes)
	partitioned := len(m.buildKeys) > 0 && !l.broadcasts(build.bytes, probe.rows*float64(len(probe.cols))) || !l.fits(cost)
	probe, probeKeys := l.withKeys(probe, m.probeKeys)
	build, buildKeys := l.readyToBuild(build, m.buildKeys, partitioned)

	operator := &exec.Join{Build: build.shuffle}
	switch {
	case !partitioned && !build.isShared:
		build.isShared, l.sharedBytes = true, l.sharedBytes+cost/2 // half is its rows as they came, and scratch space
	case partitioned && len(probeKeys) > 0:
		scattered := l.scatter(probe, probeKeys)
		parts := max(l.partitionsFor(build.rows+scattered.rows), l.partitionsToFit(cost))
		probeSplits, buildSplits, divided := l.pairSplits(scattered.stage, build.stage, step, parts)
		if probe, operator.Splits = l.readByBucket(scattered, probeSplits), buildSplits; divided {
			probe.together = nil
			l.label(probe.rdd, func() string { return "Read " + scattered.String() + ", with hot keys divided" })
		}
	case partitioned: // with no key to divide by, each task goes through the whole build side
		parts := l.partitionsFor(probe.rows * build.rows)
		if step.buildsLeft || step.kind == plan.Full {
			parts = 1
		}
		probe = l.readByMap(l.gather(probe), parts)
		operator.Splits = slices.Repeat([]rdd.Split{build.shuffle.All()}, probe.partitions())
	}
	all := slices.Concat(probe.cols, build.cols)
	spec := join.Spec{
		Probe:      join.Input{Types: typesOf(probe.cols), Keys: positions(probe.cols, probeKeys)},
		Build:      join.Input{Types: typesOf(build.cols), Keys: positions(build.cols, buildKeys)},
		NullsMatch: m.nullsMatch, Residual: bind(m.residual, all),
	}
	step.shape(&spec)
	out := flow{rows: step.rows, indeterminate: probe.indeterminate || slices.ContainsFunc(m.residual, isVolatile)}
	if out.cols = step.output.pick(slices.Concat(probe.cols, missingFrom(probe.cols, build.cols))); step.kind == plan.Mark {
		all, out.cols = append(all, step.mark), append(out.cols, step.mark)
	}
	spec.Output = positions(all, out.cols)
	if spec.Build.Keep == join.KeepNone {
		// Rows that find no match come out after the pairs of their batch.
		out.together, out.ascending = probe.together, probe.ascending && (!spec.Pairs || spec.Probe.Keep == join.KeepNone)
	}
	if !partitioned && spec.MayBeDense() {
		operator.Dense = new(build.keys(spec.Build.Keys[0], true, probe.rows))
	}
	operator.Unary, operator.Spec, out.rdd = exec.Over(probe.rdd), spec, operator
	l.label(operator, func() string { return step.describe(m, build, partitioned) })
	if operator.ExportsMarks = spec.Build.Keep != join.KeepNone && !partitioned && probe.partitions() > 1; operator.ExportsMarks {
		return l.withLeftovers(out, spec, build)
	}
	return out
}

// readyToBuild stages a build side again if it lacks a computed key, or the buckets that a partitioned join needs.
func (l *lowerer) readyToBuild(build staged, keys []*expr.Expr, partitioned bool) (staged, []expr.Column) {
	if every(keys, (*expr.Expr).IsLeaf) {
		if cols := mapSlice(keys, columnOf); !partitioned || len(keys) == 0 || slices.Equal(build.writer.Keys, positions(build.cols, cols)) {
			return build, cols
		}
	}
	in, cols := l.withKeys(l.readByMap(build, l.partitionsFor(build.rows)), keys)
	if in.indeterminate = build.shuffle.Indeterminate; partitioned {
		return l.scatter(in, cols), cols
	}
	return l.gather(in), cols
}

// shape says which rows a join of this kind returns.
func (s *joinStep) shape(spec *join.Spec) {
	left, right := &spec.Probe, &spec.Build
	if s.buildsLeft {
		left, right = right, left
	}
	switch s.kind {
	case plan.Inner:
		spec.Pairs = true
	case plan.Left, plan.Single:
		spec.Pairs, left.Keep, left.Single = true, join.KeepUnmatched, s.kind == plan.Single
	case plan.Full:
		spec.Pairs, left.Keep, right.Keep = true, join.KeepUnmatched, join.KeepUnmatched
	case plan.Semi:
		left.Keep = join.KeepMatched
	case plan.Anti:
		left.Keep = join.KeepUnmatched
	case plan.Mark:
		left.Keep = join.KeepMarked
	}
}

// withLeftovers ends the stage at a join whose tasks mark the build rows that
// they match, and returns its pairs followed by the build rows that it keeps.
func (l *lowerer) withLeftovers(joined flow, spec join.Spec, build staged) flow {
	marks := l.gather(joined)
	leftovers := &exec.Leftovers{Base: rdd.NewBase(), Spec: spec, Build: build.shuffle, Marks: marks.shuffle, Parts: l.partitionsFor(build.rows)}
	l.label(leftovers, func() string { return fmt.Sprintf("Rows of %s, by the marks of %s", build, marks) })
	out := flow{rdd: leftovers, cols: joined.cols, rows: joined.rows}
	if spec.Pairs {
		out.rdd = rdd.NewUnion(l.readByMap(marks, l.partitionsFor(marks.rows)).rdd, leftovers)
		l.label(out.rdd, func() string { return "Union" })
	}
	return out
}

func (s *joinStep) describe(m matching, build staged, partitioned bool) string {
	text := "Broadcast"
	if partitioned {
		text = "Partitioned"
	}
	text += fmt.Sprintf(" %s join with %s", s.kind, build)
	if s.buildsLeft {
		text += " as its left side"
	}
	var terms []*expr.Expr
	for i, key := range m.probeKeys {
		op := expr.Equal
		if m.nullsMatch[i] {
			op = expr.Same
		}
		terms = append(terms, expr.Predicate(op, key, m.buildKeys[i]))
	}
	if terms = append(terms, m.residual...); len(terms) > 0 {
		text += " on " + expr.AllOf(terms).String()
	}
	return text
}
