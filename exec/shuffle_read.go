package exec

import (
	"github.com/volleysql/volley/exec/join"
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
	return &shuffleReader{task: task, blocks: blocks, bucket: split.FirstBucket, endBucket: split.EndBucket}, err
}

// BucketRunRows is about how many rows are read from every map before moving on
// to further buckets: few enough that their groups stay in cache.
const BucketRunRows = 32 << 10

type shuffleReader struct {
	task              rdd.TaskContext
	blocks            []*vector.Block
	bucket, endBucket int
	// beganBuckets is set when the last batch shares no bucket with those before it.
	beganBuckets bool

	runs   []join.Run
	cols   []vector.Vector // of the first run
	slicer vector.Slicer
}

func (r *shuffleReader) Next() (*vector.Batch, error) {
	if err := r.task.Yield(); err != nil {
		return nil, err
	}
	if r.beganBuckets = len(r.runs) == 0; r.beganBuckets {
		if r.takeBuckets(); len(r.runs) == 0 {
			return nil, nil
		}
	}
	run := &r.runs[0]
	r.cols = r.cols[:0]
	for _, col := range run.Chunk.Cols {
		r.cols = append(r.cols, col.Vector)
	}
	batch := r.slicer.Slice(r.cols, run.Start, min(run.Start+vector.BatchSize, run.End))
	if run.Start += batch.Len; run.Start == run.End {
		r.runs = r.runs[1:]
	}
	return batch, nil
}

func (r *shuffleReader) takeBuckets() {
	first := r.bucket
	for rows := 0; r.bucket < r.endBucket && rows < BucketRunRows; r.bucket++ {
		for _, block := range r.blocks {
			for _, segment := range block.Segments {
				rows += int(segment.Offsets[r.bucket+1] - segment.Offsets[r.bucket])
			}
		}
	}
	r.runs = join.NewSide(nil, r.blocks, first, r.bucket).Runs
}
