package join

import (
	"github.com/volleysql/volley/vector"
)

// Side is the rows that a join builds on, numbered through its runs in order.
// It borrows their memory.
type Side struct {
	Types []vector.Type
	Runs  []Run
	Rows  int
}

// Run is rows Start to End of a chunk.
type Run struct {
	Chunk      *vector.Chunk
	Start, End int
}

// NewSide returns the rows in some buckets of blocks.
func NewSide(types []vector.Type, blocks []*vector.Block, firstBucket, endBucket int) *Side {
	side := &Side{Types: types}
	for _, block := range blocks {
		for _, segment := range block.Segments {
			if start, end := int(segment.Offsets[firstBucket]), int(segment.Offsets[endBucket]); start < end {
				side.Runs = append(side.Runs, Run{Chunk: segment.Chunk, Start: start, End: end})
				side.Rows += end - start
			}
		}
	}
	return side
}

// eachBatch visits one column, a batch at a time.
func (s *Side) eachBatch(column int, visit func(v *vector.Vector) error) error {
	var space vector.Mask
	var part vector.Vector
	for _, run := range s.Runs {
		for start := run.Start; start < run.End; start += vector.BatchSize {
			part = run.Chunk.Cols[column].Slice(start, min(start+vector.BatchSize, run.End), &space)
			if err := visit(&part); err != nil {
				return err
			}
		}
	}
	return nil
}
