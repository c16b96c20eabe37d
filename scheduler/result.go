package scheduler

import (
	"fmt"
	"math"
	"slices"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// resultStage is a stage that ends in an action. It holds the chunks that the reader has not taken.
type resultStage struct {
	query      *Query
	partitions []int
	parts      []resultPart
	// head is the index that the reader has reached.
	head int
	// A task pauses while its part holds more than buffer, and none but the
	// head's is launched while all the parts hold window or more.
	bytes, buffer, window int64
	// delivered is set once the reader has seen a row, or the end.
	delivered bool
	err       error
}

type resultPart struct {
	chunks []*vector.Chunk
	bytes  int64
	// streamer is the task that has handed over chunks and not ended.
	streamer  *task
	delivered bool
}

// mayLaunch also bounds the live tasks, since those that have paused keep their working memory.
func (r *resultStage) mayLaunch(index, live int) bool {
	return index == r.head || r.window == math.MaxInt64 || r.bytes < r.window && live <= r.query.s.tasks.slots
}

func (r *resultStage) mayResume(index int) bool { return r.parts[index].bytes <= r.buffer }

func (r *resultStage) add(index int, chunks []*vector.Chunk) {
	part := &r.parts[index]
	for _, chunk := range chunks {
		part.bytes += chunkCost(chunk)
		r.bytes += chunkCost(chunk)
	}
	part.chunks = append(part.chunks, chunks...)
	if index == r.head {
		r.query.changed.Broadcast()
	}
}

func (r *resultStage) take() *vector.Chunk {
	part := &r.parts[r.head]
	chunk := part.chunks[0]
	part.chunks = part.chunks[1:]
	part.bytes -= chunkCost(chunk)
	r.bytes -= chunkCost(chunk)
	part.delivered, r.delivered = true, true
	return chunk
}

func (r *resultStage) clear(index int) {
	releaseChunks(r.parts[index].chunks)
	r.bytes -= r.parts[index].bytes
	r.parts[index] = resultPart{}
}

func (r *resultStage) end(err error) {
	if r.err == nil {
		r.err = err
		for index := range r.parts {
			r.clear(index)
		}
	}
}

// Result is the output of a job that ends in an action.
type Result struct {
	stage *stage
}

// Run starts a job that passes each partition of r through action. Its tasks
// stay only a bounded way ahead of the reader, and hold no slot while they wait.
func (q *Query) Run(r rdd.RDD, action rdd.Action) (*Result, error) {
	return q.run(r, action, allPartitions, true)
}

// RunPartitions is [Query.Run] for some of r's partitions, in the order given.
func (q *Query) RunPartitions(r rdd.RDD, action rdd.Action, partitions []int) (*Result, error) {
	return q.run(r, action, func(int) []int { return slices.Clone(partitions) }, true)
}

// Collect is [Query.Run] for a caller that keeps every row, and so gains nothing
// from holding tasks back. The caller releases the chunks.
func (q *Query) Collect(r rdd.RDD, action rdd.Action) (chunks []*vector.Chunk, err error) {
	result, err := q.run(r, action, allPartitions, false)
	if err != nil {
		return nil, err
	}
	for {
		chunk, err := result.Next()
		if err != nil {
			releaseChunks(chunks)
			return nil, err
		}
		if chunk == nil {
			return chunks, nil
		}
		chunks = append(chunks, chunk)
	}
}

func allPartitions(n int) []int {
	partitions := make([]int, n)
	for i := range partitions {
		partitions[i] = i
	}
	return partitions
}

func (q *Query) run(r rdd.RDD, action rdd.Action, choose func(of int) []int, bounded bool) (_ *Result, err error) {
	s := q.s
	s.mu.Lock()
	defer s.unlock()
	defer recoverInto(&err)
	if err := q.check(); err != nil {
		return nil, err
	}
	st := s.dag.newStage(q, r)
	result := &resultStage{query: q, partitions: choose(st.root.partitions), buffer: math.MaxInt64, window: math.MaxInt64}
	for _, part := range result.partitions {
		if part < 0 || part >= st.root.partitions {
			return nil, fmt.Errorf("an RDD of %d partitions has no partition %d", st.root.partitions, part)
		}
	}
	if bounded {
		result.buffer = s.resultBuffer()
		result.window = 2 * int64(max(s.tasks.slots, 1)) * result.buffer
	}
	result.parts = make([]resultPart, len(result.partitions))
	st.result, st.Result = result, &ResultTask{Action: action, Buffer: result.buffer}
	s.dag.adopt(q, st, len(result.parts))
	s.dag.submit(q, st)
	return &Result{st}, nil
}

func (s *Scheduler) resultBuffer() int64 {
	if s.config.ResultBuffer > 0 {
		return s.config.ResultBuffer
	}
	buffer := int64(8 << 20)
	for _, e := range s.tasks.executors {
		buffer = min(buffer, e.Memory/int64(e.Slots)/64)
	}
	return max(buffer, 1)
}

// Next returns the next chunk in partition order, or nil after the last. The caller releases it.
func (r *Result) Next() (*vector.Chunk, error) {
	st, result := r.stage, r.stage.result
	q := result.query
	q.s.mu.Lock()
	defer q.s.unlock()
	for q.check() == nil && result.err == nil {
		switch {
		case result.head == len(result.parts):
			result.delivered = true
			r.removeJob()
			return nil, nil
		case len(result.parts[result.head].chunks) > 0:
			return result.take(), nil
		case st.done[result.head]:
			result.head++
		default:
			q.s.tasks.dispatch() // the new head may have been held back
			q.changed.Wait()
		}
	}
	return nil, result.err
}

// Close cancels this job alone, and drops the chunks that were not read. Closing the query does so too.
func (r *Result) Close() {
	q := r.stage.result.query
	q.s.mu.Lock()
	defer q.s.unlock()
	r.stage.result.end(ErrClosed)
	r.removeJob()
	q.changed.Broadcast()
}

func (r *Result) removeJob() {
	r.stage.result.query.s.dag.removeJobs(func(j *job) bool { return j.stage == r.stage })
}
