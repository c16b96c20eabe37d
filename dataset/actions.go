package dataset

import (
	"context"
	"encoding/gob"
	"errors"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/storage/write"
	"github.com/volleysql/volley/vector"
)

// maxAttempts bounds how often an action starts afresh after losing an executor.
const maxAttempts = 4

func init() { gob.RegisterName("dataset.countRows", countRows(0)) }

// attempts calls try, and again if a loss has spoiled what it had read.
func attempts(try func() error) (err error) {
	for range maxAttempts {
		if err = try(); !errors.Is(err, scheduler.ErrUnrepeatable) {
			break
		}
	}
	return err
}

// run lends use each batch that an action makes of r.
func (r *RDD) run(ctx context.Context, action rdd.Action, use func(*vector.Batch) error) error {
	if r.err != nil {
		return r.err
	}
	jobs, err := r.session.db.NewJobs(ctx)
	if err != nil {
		return err
	}
	defer jobs.Close()
	last, err := r.session.prepare(ctx, r, jobs)
	if err != nil {
		return err
	}
	result, err := jobs.Run(last, action)
	if err != nil {
		return err
	}
	var slicer vector.Slicer
	for {
		chunk, err := result.Next()
		if chunk == nil {
			return err
		}
		for start, cols := 0, chunk.Vectors(); start < chunk.Len && err == nil; start += vector.BatchSize {
			err = use(slicer.Slice(cols, start, min(start+vector.BatchSize, chunk.Len)))
		}
		if chunk.Release(); err != nil {
			return err
		}
	}
}

func (r *RDD) eachBatch(ctx context.Context, use func(*vector.Batch) error) error {
	return r.run(ctx, &exec.Collect{Types: r.schema.Types(), Use: vector.Transient}, use)
}

// Collect returns all the rows, in the order of the partitions.
func (r *RDD) Collect(ctx context.Context) (all []arrow.Record, err error) {
	var arena vector.Arena
	defer arena.Close()
	records := write.NewRecords(&arena, r.schema)
	err = attempts(func() error {
		all = nil
		return r.eachBatch(ctx, func(batch *vector.Batch) error {
			records.Renew()
			if err := records.Append(batch); err != nil {
				return err
			}
			all = append(all, records.Record())
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Count returns the number of rows.
func (r *RDD) Count(ctx context.Context) (rows int64, err error) {
	err = attempts(func() error {
		rows = 0
		return r.run(ctx, countRows(0), func(batch *vector.Batch) error {
			rows += int64(batch.Cols[0].Value(0).Int.Lo)
			return nil
		})
	})
	return rows, err
}

// Reduce has a function sum up each partition, as records of the RDD's own
// schema, and then sum up those. It returns what that last call emits.
func (r *RDD) Reduce(ctx context.Context, call Call) ([]arrow.Record, error) {
	return r.MapPartitions(r.Schema(), call).Repartition(1).MapPartitions(r.Schema(), call).Collect(ctx)
}

// ForEachPartition calls a function for its side effects, at least once for each partition. It emits nothing.
func (r *RDD) ForEachPartition(ctx context.Context, call Call) error {
	_, err := r.apply(nil, nil, call).Count(ctx)
	return err
}

// CreateTable stores the rows as a new table in memory.
func (r *RDD) CreateTable(ctx context.Context, name string) error {
	if r.err != nil {
		return r.err
	}
	return attempts(func() error {
		return r.session.db.CreateTable(ctx, name, r.schema, 1, func(_ int, add func(*vector.Batch) error) error { return r.eachBatch(ctx, add) })
	})
}

// countRows is the action that emits one number. It is one itself because gob cannot encode an empty struct.
type countRows uint8

// Run implements rdd.Action.
func (countRows) Run(task rdd.TaskContext, input rdd.BatchReader, emit func(*vector.Chunk) error) error {
	rows := []int64{0}
	err := rdd.Drain(input, func(batch *vector.Batch) error {
		rows[0] += int64(batch.Len)
		return nil
	})
	if err != nil {
		return err
	}
	builder := vector.NewChunkBuilder(task.Arena(), []vector.Type{vector.BigIntType}, vector.Transient)
	if err := builder.Append(&vector.Batch{Len: 1, Cols: []vector.Vector{vector.OfUnboundedInts(rows)}}); err != nil {
		return err
	}
	chunk, err := builder.Finish(nil)
	if err != nil {
		return err
	}
	return emit(chunk)
}
