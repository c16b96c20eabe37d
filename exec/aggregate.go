package exec

import (
	"github.com/volleysql/volley/exec/group"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Aggregate groups each partition. Its result has the keys, then the aggregates.
type Aggregate struct {
	Unary
	// Columns picks from the input what Spec refers to, keys first.
	Columns []int
	Spec    group.Spec
	// Partial is set when a later stage merges the results, so that a group may come out more than once.
	Partial bool
	// Ascending is set when the first key never descends, so that groups can leave as soon as it moves on.
	Ascending bool
	// Bucketed is set when the input is a shuffle by some of the keys, so that groups can leave bucket by bucket.
	Bucketed bool
}

// Compute implements RDD.
func (a *Aggregate) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	groups, err := group.NewAggregator(task.Arena(), a.Spec, task.Yield)
	if err != nil {
		return nil, err
	}
	input, err := rdd.Open(task, a.Input, part)
	if err != nil {
		return nil, err
	}
	r := &aggregateReader{Aggregate: a, task: task, input: input, groups: groups, most: mostGroups}
	if shuffled, ok := rdd.Unwrap(input).(*shuffleReader); ok && a.Bucketed {
		r.shuffled = shuffled
	}
	return r, nil
}

type aggregateReader struct {
	*Aggregate
	task     rdd.TaskContext
	input    rdd.BatchReader
	shuffled *shuffleReader // the input, if it comes in buckets that share no key
	groups   *group.Aggregator

	waiting  *vector.Batch // rows that come after the groups being returned
	flushing bool
	flushed  int // groups returned so far
	ended    bool

	rows      int // since the last flush
	most      int // groups that a partial aggregate has room for
	bypassing bool
	lastKey   vector.Value

	picked     vector.Batch
	head, tail vector.Slicer
}

const (
	// streamedGroups is how many groups of ascending keys gather before they leave.
	streamedGroups = 4 * vector.BatchSize
	// A partial aggregate judges whether combining pays at trialGroups, and holds at most mostGroups.
	trialGroups, mostGroups = 64 << 10, 1 << 20
)

func (r *aggregateReader) Next() (*vector.Batch, error) {
	for {
		if r.flushing {
			if start := r.flushed; start < r.groups.Len() {
				r.flushed = min(start+vector.BatchSize, r.groups.Len())
				if err := r.task.Yield(); err != nil {
					return nil, err
				}
				return r.groups.Result(start, r.flushed)
			}
			r.groups.Reset()
			r.flushing, r.flushed, r.rows = false, 0, 0
		}
		if r.ended {
			return nil, nil
		}
		batch, err := r.pull()
		switch {
		case err != nil:
			return nil, err
		case batch == nil && len(r.Spec.Keys) == 0 && r.groups.Len() == 0 && !r.Partial:
			r.ended = true
			return r.groups.OfNothing(), nil
		case batch == nil:
			r.ended, r.flushing = true, true
		case r.bypassing:
			return r.groups.Ungrouped(batch)
		default:
			if err := r.add(batch); err != nil {
				return nil, err
			}
		}
	}
}

func (r *aggregateReader) pull() (*vector.Batch, error) {
	if batch := r.waiting; batch != nil {
		r.waiting = nil
		return batch, nil
	}
	batch, err := r.input.Next()
	if batch == nil || err != nil {
		return nil, err
	}
	return pickColumns(&r.picked, batch, r.Columns), nil
}

// add takes in a batch, or as much of it as comes before a flush.
func (r *aggregateReader) add(batch *vector.Batch) error {
	switch before := r.groups.Len(); {
	case r.shuffled != nil && r.shuffled.beganBuckets && before > 0:
		r.waiting, r.flushing = batch, true
		return nil
	case r.Ascending && before >= streamedGroups:
		same := 0
		for same < batch.Len && batch.Cols[0].Value(same) == r.lastKey {
			same++
		}
		if same < batch.Len {
			r.waiting, r.flushing = r.tail.Slice(batch.Cols, same, batch.Len), true
			if same == 0 {
				return nil
			}
			batch = r.head.Slice(batch.Cols, 0, same)
		}
	case r.Partial && before > vector.BatchSize:
		// The memory stays with the table after a flush, so what counts from then on is its groups.
		if arena := r.task.Arena(); r.most == mostGroups && arena.Used() > arena.Budget().TaskShare()/3 {
			r.most = min(before, mostGroups-1)
		}
		r.bypassing = r.groups.Hashed() && before >= min(trialGroups, r.most) && !r.combiningPays()
		if r.bypassing || before >= r.most && (r.groups.Hashed() || r.most < mostGroups) {
			r.waiting, r.flushing = batch, true
			return nil
		}
	}
	if r.rows += batch.Len; r.Ascending {
		r.lastKey = batch.Cols[0].Value(batch.Len - 1)
	}
	return r.groups.Add(batch)
}

// combiningPays reports whether rows are being halved, or will be once more
// have come. Repeats among n rows drawn from d keys number about n²/2d, which gives d.
func (r *aggregateReader) combiningPays() bool {
	rows, repeats := float64(r.rows), float64(r.rows-r.groups.Len())
	return repeats >= rows/2 || rows*rows/(2*repeats+1) < float64(min(r.Spec.Rows/2, int64(r.most)))
}
