package exec

import (
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Shuffled is the reduce side of a shuffle.
type Shuffled struct {
	rdd.Base
	Shuffle *rdd.ShuffleDependency
	Splits  []rdd.Split
	// Keys is set when the splits divide the rows by the hash of these columns.
	Keys []int
}

// NumPartitions implements RDD.
func (s *Shuffled) NumPartitions() int { return len(s.Splits) }

// Dependencies implements RDD.
func (s *Shuffled) Dependencies() []rdd.Dependency {
	return []rdd.Dependency{rdd.ShuffleRead{Shuffle: s.Shuffle, Splits: s.Splits}}
}

// Partitioner implements RDD.
func (s *Shuffled) Partitioner() *rdd.Partitioner {
	if len(s.Keys) == 0 {
		return nil
	}
	return &rdd.Partitioner{Columns: s.Keys}
}

// Compute implements RDD.
func (s *Shuffled) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	split := s.Splits[part]
	blocks, err := task.ReadShuffle(s.Shuffle, split)
	return &shuffleReader{
		task: task, blocks: blocks, split: split, bucket: split.FirstBucket, keys: s.Keys, rows: readSpans(task, nil),
	}, err
}

func readSpans(task rdd.TaskContext, spans vector.Spans) *vector.SpanReader {
	reader := vector.NewSpanReader(task.Arena().Budget(), spans)
	task.Defer(reader.Close)
	return reader
}

// BucketRunRows is about how many rows are read from every map before moving on
// to further buckets: few enough that their groups stay in cache.
const BucketRunRows = 32 << 10

// shuffleReader yields a split in runs that share no key. A run is a few
// buckets, or if one bucket is too much for a task, a part of it.
type shuffleReader struct {
	task   rdd.TaskContext
	blocks []*vector.Block
	split  rdd.Split
	keys   []int
	// beganBuckets is set when the last batch was the first of its run.
	beganBuckets bool

	bucket int // the first that no run has covered
	run    vector.Spans
	rows   *vector.SpanReader
	// A large bucket is read several times, each time for the rows with some further bits of the hash.
	pass, passes    uint64
	hashes, scratch *vector.Buffer
	selector        *vector.Selector
}

// rewind starts again, for a consumer that has no use for small runs.
func (r *shuffleReader) rewind() {
	r.bucket, r.keys, r.pass, r.passes = r.split.FirstBucket, nil, 0, 0
	r.rows.Reset(nil)
}

func (r *shuffleReader) Next() (*vector.Batch, error) {
	for r.beganBuckets = false; ; {
		if err := r.task.Yield(); err != nil {
			return nil, err
		}
		batch, err := r.rows.Next()
		switch {
		case err != nil:
			return nil, err
		case batch == nil:
			if r.beganBuckets = true; !r.nextRun() {
				return nil, nil
			}
		case r.passes == 1:
			return batch, nil
		default:
			if rows := r.rowsOfPass(batch); len(rows) > 0 {
				return r.selector.Select(batch, rows), nil
			}
		}
	}
}

func (r *shuffleReader) nextRun() bool {
	// What an operator makes of a run may take some times its size.
	const growth, bytesPerRow, mostPasses = 4, 16, 256
	if r.pass++; r.pass >= r.passes {
		if r.bucket == r.split.EndBucket {
			return false
		}
		r.run, r.pass, r.passes = r.takeBuckets(), 0, 1
		if rows := r.run.Rows(); len(r.keys) > 0 && rows > vector.BatchSize {
			needed := growth * (r.run.Bytes() + bytesPerRow*int64(rows))
			r.passes = uint64(min(needed/max(r.task.Arena().Budget().TaskShare(), 1)+1, mostPasses))
		}
	}
	r.rows.Reset(r.run)
	return true
}

func (r *shuffleReader) takeBuckets() vector.Spans {
	first := r.bucket
	for rows := 0; r.bucket < r.split.EndBucket && rows < BucketRunRows; r.bucket++ {
		for _, block := range r.blocks {
			for i := range block.Segments {
				offsets := block.Segments[i].Offsets
				rows += int(offsets[r.bucket+1] - offsets[r.bucket])
			}
		}
	}
	return vector.SpansOf(r.blocks, first, r.bucket)
}

func (r *shuffleReader) rowsOfPass(batch *vector.Batch) []uint32 {
	if arena := r.task.Arena(); r.selector == nil {
		r.hashes, r.scratch, r.selector = arena.Buffer(), arena.Buffer(), vector.NewSelector(arena)
	}
	hashes := r.hashes.Hashes(batch.Len)
	vector.HashRows(hashes, batch, r.keys, r.scratch)
	rows := r.scratch.Rows(vector.BatchSize)[:0]
	for row, hash := range hashes {
		if uint64(uint16(hash>>8))*r.passes>>16 == r.pass {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}
