package exec

import (
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Rounds runs the step of a recursive CTE again and again in one task, for as
// long as each round gives few rows. A stage for each would cost far more than they do.
//
// Its input is the step: one partition, which begins at a [Frontier] and takes each row on its own.
// It returns the rows of every round, and one more column. That is zero for a row that has been
// through the step in its turn, and for the others, the number of rounds that ran.
type Rounds struct {
	Unary
	Types []vector.Type
	Most  int64
}

// Frontier yields its input. Under [Rounds], it then yields the rows of each round in turn.
type Frontier struct{ Unary }

// roundsTask is how a Frontier finds the Rounds above it.
type roundsTask struct {
	rdd.TaskContext
	// frontier is the rows that the step has yet to take.
	frontier *vector.Batch
}

// Compute implements RDD.
func (f *Frontier) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	input, err := rdd.Open(task, f.Input, part)
	rounds, ok := task.(*roundsTask)
	if !ok {
		return input, err
	}
	return rdd.ReaderFunc(func() (batch *vector.Batch, err error) {
		if input != nil {
			if batch, err = input.Next(); batch != nil || err != nil {
				return batch, err
			}
		}
		input, batch, rounds.frontier = nil, rounds.frontier, nil
		return batch, nil
	}), err
}

// Compute implements RDD.
func (r *Rounds) Compute(task rdd.TaskContext, part int) (_ rdd.BatchReader, err error) {
	reader := &roundsReader{Rounds: r, task: roundsTask{TaskContext: task}, marks: task.Arena().Buffer()}
	for i := range reader.builders {
		reader.builders[i] = vector.NewChunkBuilder(task.Arena(), r.Types, vector.Transient)
	}
	reader.step, err = rdd.Open(&reader.task, r.Input, part)
	return reader, err
}

type roundsReader struct {
	*Rounds
	task roundsTask
	step rdd.BatchReader
	// The step reads one builder's rows while its results go to the other.
	builders [2]*vector.ChunkBuilder
	round    int64
	// isLast is set once the round at hand is known to be the last here. waiting is its first batch that was not held.
	isLast  bool
	waiting *vector.Batch

	marks     *vector.Buffer
	held, out vector.Batch
}

func (r *roundsReader) Next() (*vector.Batch, error) {
	if err := r.task.Yield(); err != nil {
		return nil, err
	}
	if !r.isLast {
		if err := r.runRound(); err != nil {
			return nil, err
		}
		if r.held.Len > 0 {
			return r.marked(&r.held), nil
		}
	}
	if batch := r.waiting; batch != nil {
		r.waiting = nil
		return r.marked(batch), nil
	}
	batch, err := r.step.Next()
	return r.marked(batch), err
}

func (r *roundsReader) runRound() (err error) {
	r.round++
	rows := r.builders[r.round%2]
	for rows.Reset(); ; {
		if r.waiting, err = r.step.Next(); err != nil {
			return err
		}
		if r.waiting == nil || rows.Len()+r.waiting.Len > vector.BatchSize || rows.Full() {
			break
		}
		if err := rows.Append(r.waiting); err != nil {
			return err
		}
	}
	r.held = vector.Batch{Len: rows.Len(), Cols: rows.Vectors()}
	if r.isLast = r.waiting != nil || r.round == r.Most || rows.Len() == 0; !r.isLast {
		r.task.frontier = &r.held
	}
	return nil
}

func (r *roundsReader) marked(batch *vector.Batch) *vector.Batch {
	if batch == nil {
		return nil
	}
	var mark vector.Value
	if r.isLast {
		mark = vector.IntValue(r.round)
	}
	r.out.Len, r.out.Cols = batch.Len, append(append(r.out.Cols[:0], batch.Cols...), *r.marks.Repeat(vector.BigIntType, mark, batch.Len))
	return &r.out
}
