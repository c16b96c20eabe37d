package planner

import (
	"math"

	"github.com/volleysql/volley/exec/join"
	"github.com/volleysql/volley/rdd"
)

// pairSplits returns what each task of a partitioned join reads of its two sides.
// Buckets that hold far more than a task's share, as a hot key's does, are divided by
// map outputs on one side, and each piece reads all of them on the other.
// divided is then set, since equal keys no longer end up in one partition.
func (l *lowerer) pairSplits(probe, build *stage, step *joinStep, parts int) (probes, builds []rdd.Split, divided bool) {
	var sizes []int64
	if probe.stats != nil && build.stats != nil {
		for bucket, rows := range probe.stats.Rows {
			sizes = append(sizes, rows+build.stats.Rows[bucket])
		}
	}
	var spec join.Spec
	step.shape(&spec)
	for _, buckets := range rdd.Coalesce(build.shuffle, sizes, parts) {
		ofProbe, ofBuild, pieces := buckets, buckets, 1
		ofProbe.EndMap = probe.shuffle.Maps
		cut := &ofProbe
		if sizes != nil {
			// A side that is read by every piece must return no rows of its own.
			heavier, other := probe.rowsIn(buckets), spec.Build.Keep
			if rows := build.rowsIn(buckets); rows > heavier {
				cut, heavier, other = &ofBuild, rows, spec.Probe.Keep
			}
			if other == join.KeepNone {
				pieces = min(l.sharesIn(heavier, (probe.rows+build.rows)/float64(parts)), cut.EndMap)
			}
		}
		divided = divided || pieces > 1
		maps := cut.EndMap
		for piece := range pieces {
			cut.FirstMap, cut.EndMap = maps*piece/pieces, maps*(piece+1)/pieces
			probes, builds = append(probes, ofProbe), append(builds, ofBuild)
		}
	}
	return probes, builds, divided
}

// sharesIn returns how many tasks some rows are worth, or 1 if they do not stand out from a share.
func (l *lowerer) sharesIn(rows, share float64) int {
	if rows <= 1.5*share {
		return 1
	}
	return min(int(math.Ceil(rows/share)), l.partitionsFor(rows))
}

func (s *stage) rowsIn(split rdd.Split) float64 {
	return sum(s.stats.Rows[split.FirstBucket:split.EndBucket])
}
