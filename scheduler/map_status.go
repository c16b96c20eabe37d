package scheduler

import (
	"fmt"
	"slices"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

// MapStatus says where a map output is and what it holds. It never changes.
type MapStatus struct {
	Executor rdd.ExecutorID
	Block    blockstore.BlockID
	Bytes    int64
	// Offsets has the number of rows before each bucket, and then the number in
	// all. It is nil for a block with no segments, and where Outline takes its place.
	Offsets []int64
	Outline *Outline
	Columns []vector.Summary
	Sample  []uint64
}

// measure fills in what the status says of the block's contents.
func (m *MapStatus) measure(block *vector.Block, buckets int) error {
	m.Bytes = block.Bytes()
	for _, segment := range block.Segments {
		if len(segment.Offsets) != buckets+1 {
			return fmt.Errorf("a segment for %d buckets has %d offsets", buckets, len(segment.Offsets))
		}
		summaries := segment.Summaries()
		if m.Offsets == nil {
			m.Offsets, m.Columns = make([]int64, buckets+1), make([]vector.Summary, len(summaries))
		}
		for bucket, offset := range segment.Offsets {
			m.Offsets[bucket] += int64(offset - segment.Offsets[0])
		}
		for i := range summaries {
			m.Columns[i].Append(&summaries[i])
		}
	}
	if buckets > rdd.ExactBuckets && m.Offsets != nil {
		m.Outline, m.Offsets = newOutline(m.Offsets), nil
	}
	return nil
}

func (m *MapStatus) rows(firstBucket, endBucket int) int64 {
	if m.Outline != nil {
		return m.Outline.rows(firstBucket, endBucket)
	}
	if m.Offsets == nil {
		return 0
	}
	return m.Offsets[endBucket] - m.Offsets[firstBucket]
}

// rowBytes spreads the block's size evenly over its rows.
func (m *MapStatus) rowBytes() float64 {
	if m.Outline != nil {
		return float64(m.Bytes) / float64(max(m.rows(0, m.Outline.Buckets), 1))
	}
	return float64(m.Bytes) / float64(max(m.rows(0, len(m.Offsets)-1), 1))
}

func mergeStatuses(outputs []*MapStatus, buckets int) *rdd.ShuffleStats {
	stats := &rdd.ShuffleStats{Rows: make([]int64, buckets), Bytes: make([]int64, buckets)}
	var evenRows, evenBytes int64
	for _, output := range outputs {
		stats.Sample = append(stats.Sample, output.Sample...)
		switch {
		case output.Outline != nil:
			evenRows += output.Outline.Even
			evenBytes += output.Bytes - output.Outline.addPeaks(stats, output.rowBytes())
		case output.Offsets != nil:
			output.addBuckets(stats)
		default:
			continue
		}
		if stats.Columns == nil {
			stats.Columns = make([]vector.Summary, len(output.Columns))
		}
		for i := range min(len(stats.Columns), len(output.Columns)) {
			stats.Columns[i].Append(&output.Columns[i])
		}
	}
	spread(stats.Rows, evenRows)
	spread(stats.Bytes, evenBytes)
	return stats
}

func (m *MapStatus) addBuckets(stats *rdd.ShuffleStats) {
	rowBytes, before := m.rowBytes(), int64(0)
	for bucket, end := range m.Offsets[1:] {
		upTo := int64(float64(end)*rowBytes + 0.5) // rounded as a running total, so that the parts add up
		stats.Rows[bucket] += end - m.Offsets[bucket]
		stats.Bytes[bucket] += upTo - before
		before = upTo
	}
}

// stillHolds reports whether a plan that relies on the old statistics is right for the new.
func stillHolds(old, now *rdd.ShuffleStats) bool {
	hasRows := func(stats *rdd.ShuffleStats) bool {
		return slices.ContainsFunc(stats.Rows, func(rows int64) bool { return rows > 0 })
	}
	if hasRows(old) != hasRows(now) {
		return false
	}
	for i := range min(len(old.Columns), len(now.Columns)) {
		was, is := &old.Columns[i], &now.Columns[i]
		inRange := is.HasRange && is.Min.Compare(was.Min) >= 0 && is.Max.Compare(was.Max) <= 0
		sameNulls := (was.Nulls == 0) == (is.Nulls == 0) && (was.Nulls == was.Rows) == (is.Nulls == is.Rows)
		if was.HasRange && !inRange || !sameNulls || was.Sorted && !is.Sorted || was.Unique && !is.Unique {
			return false
		}
	}
	return true
}
