package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/sql/plan"
)

// mostForOneSorter is the most rows that one task merges from the top rows of the others.
const mostForOneSorter = 64 << 10

// lowerSort returns at least the first limit rows in order, partition after partition.
func (l *lowerer) lowerSort(n *plan.Sort, d demand, limit int64) flow {
	below := demand{cols: d.cols.union(setOf(sortColumns(n.Keys)...)), filters: d.filters}
	in := l.keep(l.lower(n.Input, below), below.cols)
	switch {
	case inOrder(n.Input, n.Keys) && limit == exec.NoLimit:
		return in
	case in.partitions() == 1:
	case limit <= mostForOneSorter:
		in = l.regroup(l.sort(in, n.Keys, limit), nil)
	default:
		in = l.partitionByRange(n.Input, in, n.Keys)
	}
	return l.sort(in, n.Keys, limit)
}

// rowsInCache is about how many rows a task sorts without leaving the processor's cache.
const rowsInCache = 32 << 10

// partitionByRange samples a flow, and if it proves large, shuffles it between the sample's quantiles.
// The flow is staged as it is sampled, unless the keys can be scanned again from the node that it came of.
func (l *lowerer) partitionByRange(source plan.Node, in flow, keys []plan.SortKey) flow {
	const bytesInBuilder, leastStep, samples = 8, 509, 16 << 10 // an odd step keeps out of step with the data
	step := int(min(max(in.rows/samples, leastStep), 1<<20)) | 1
	var sampled staged
	if in.rows > 4*rowsInCache && isRepeatableScan(source) {
		onlyKeys := l.lower(source, demand{cols: setOf(sortColumns(keys)...)})
		sampler := &exec.Writer{Order: orderKeys(keys, onlyKeys.cols), SampleEvery: step}
		onlyKeys.cols = nil
		sampled = l.write(onlyKeys, sampler)
	} else {
		sampled = l.write(in, &exec.Writer{Order: orderKeys(keys, in.cols), SampleEvery: step})
		in = l.readByMap(sampled, l.partitionsFor(sampled.rows))
	}
	in.rows = sampled.rows
	needed := order.Bytes(in.rows, sampled.bytes+bytesInBuilder*in.rows*float64(len(in.cols)))
	parts := max(l.partitionsInCache(in.rows/4, in.rows), l.partitionsToFit(needed))
	if parts == 1 && sampled.cols != nil {
		return l.readByMap(sampled, 1)
	}
	var sample []uint64
	if sampled.stats != nil {
		sample = sampled.stats.Sample
	}
	ranged := l.write(in, &exec.Writer{Order: orderKeys(keys, in.cols), Bounds: order.Bounds(sample, parts)})
	return l.readByBucket(ranged, ranged.splits(parts))
}

// partitionsInCache is partitionsFor some work, but with enough partitions that each one's share of some rows is sorted in cache.
func (l *lowerer) partitionsInCache(work, rows float64) int {
	return min(max(l.partitionsFor(work), int(min(rows/rowsInCache, exec.HashBuckets))), exec.HashBuckets)
}

func orderKeys(keys []plan.SortKey, cols []expr.Column) []order.Key {
	return mapSlice(keys, func(key plan.SortKey) order.Key {
		return order.Key{Column: mustFind(cols, key.Column), Descending: key.Descending, NullsFirst: key.NullsFirst}
	})
}

// sort orders each partition.
func (l *lowerer) sort(in flow, keys []plan.SortKey, limit int64) flow {
	out := flow{cols: in.cols, rows: min(in.rows, float64(limit)*float64(in.partitions())), indeterminate: in.indeterminate || limit != exec.NoLimit}
	out.rdd = &exec.Sort{Unary: exec.Over(in.rdd), Spec: order.Spec{Types: typesOf(in.cols), Keys: orderKeys(keys, in.cols), Limit: limit}}
	l.label(out.rdd, func() string {
		terms := strings.Join(mapSlice(keys, func(key plan.SortKey) string {
			if key.Descending {
				return key.Column.Name + " DESC"
			}
			return key.Column.Name
		}), ", ")
		if limit == exec.NoLimit {
			return "Sort by " + terms
		}
		return fmt.Sprintf("Top %d by %s", limit, terms)
	})
	return out
}

// end returns the number of the first row that is past a limit.
func end(n *plan.Limit) int64 {
	if n.Count == plan.NoLimit || n.Count > exec.NoLimit-n.Offset {
		return exec.NoLimit
	}
	return n.Offset + n.Count
}

func (l *lowerer) lowerLimit(n *plan.Limit, d demand) flow {
	if n.Count == 0 {
		return l.lowerValues(&plan.Values{Cols: d.cols.pick(n.Columns())})
	}
	below := demand{cols: d.cols, ordered: true}
	var in flow
	sorted, isSorted := n.Input.(*plan.Sort)
	if isSorted {
		if in = l.lowerSort(sorted, below, end(n)); in.partitions() == 1 && n.Offset == 0 {
			return in
		}
	} else {
		in = l.lower(n.Input, below)
	}
	if in = l.keep(in, d.cols); in.partitions() > 1 {
		in = l.limit(in, 0, end(n), nil)
		if d.final && n.Offset == 0 && !isSorted {
			l.delivered = n.Count
			return in
		}
		in = l.regroup(in, nil)
	}
	return l.limit(in, n.Offset, end(n), nil)
}

func (l *lowerer) lowerGroupLimit(n *groupLimit, d demand) flow {
	needed := d.cols.union(setOf(slices.Concat(n.Keys, sortColumns(n.Order))...))
	in := l.regroup(l.contenders(l.keep(l.lower(n.Input, demand{cols: needed}), needed), n.Keys, n.Order, end(&n.Limit)), n.Keys)
	if len(n.Order) > 0 {
		in = l.sort(in, n.Order, exec.NoLimit)
	}
	return l.limit(l.arrange(in, slices.Concat(n.Keys, missingFrom(n.Keys, in.cols))), n.Offset, end(&n.Limit), n.Keys)
}

// contenders drops most of the rows that are not among the first few of their group.
func (l *lowerer) contenders(in flow, keys []expr.Column, by []plan.SortKey, wanted int64) flow {
	const mostWanted, leastRowsEach = 128, 4
	if len(by) == 0 || wanted < 1 || wanted > mostWanted || in.rows < leastRowsEach*float64(wanted)*l.groups(keys, in.rows) && l.Tuning.Partitions == 0 {
		return in
	}
	in.rdd = &exec.Contenders{
		Unary: exec.Over(in.rdd), Keys: positions(in.cols, keys), Types: typesOf(keys), First: orderKeys(by, in.cols)[0], Wanted: int(wanted),
	}
	l.label(in.rdd, func() string { return fmt.Sprintf("Contenders for the first %d by %s", wanted, by[0].Column.Name) })
	return in
}

// limit keeps some rows of each partition, or of each group of its first columns.
func (l *lowerer) limit(in flow, start, end int64, keys []expr.Column) flow {
	in.rows = min(in.rows, float64(end-start)*max(l.groups(keys, in.rows), float64(in.partitions())))
	in.rdd, in.indeterminate = &exec.Limit{Unary: exec.Over(in.rdd), Start: start, End: end, Keys: typesOf(keys)}, true
	l.label(in.rdd, func() string {
		text := "Limit"
		if end != exec.NoLimit {
			text += fmt.Sprint(" ", end-start)
		}
		if start > 0 {
			text += fmt.Sprint(" offset ", start)
		}
		if len(keys) > 0 {
			text += " for each " + names(keys)
		}
		return text
	})
	return in
}
