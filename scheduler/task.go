package scheduler

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"time"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// StageID names a stage. Parents have lower IDs than their children.
type StageID int64

// TaskID names one attempt of one task.
type TaskID int64

// Stage is what all the tasks of a stage run. It never changes. Either
// ShuffleMap or Result is set.
type Stage struct {
	ID         StageID
	RDD        rdd.RDD
	ShuffleMap *ShuffleMapTask
	Result     *ResultTask
	// Caches lists the RDDs whose partitions may be cached.
	Caches []rdd.ID
}

// ShuffleMapTask writes its partition to the executor's shuffle store as one block.
type ShuffleMapTask struct {
	Shuffle rdd.ShuffleID
	Buckets int
	Writer  rdd.ShuffleWriter
}

// ResultTask passes its partition through an action, and sends the chunks to the driver.
type ResultTask struct {
	Action rdd.Action
	// Buffer is the most bytes that the task holds back until it ends. Beyond that it streams.
	Buffer int64
}

// Encode returns the stage for another process. The stages whose shuffles it reads are left out.
func (s *Stage) Encode() (_ []byte, err error) {
	defer recoverInto(&err)
	var out bytes.Buffer
	if err := gob.NewEncoder(&out).Encode(s); err != nil {
		return nil, fmt.Errorf("stage %d: %w: %w", s.ID, ErrEncoding, err)
	}
	return out.Bytes(), nil
}

// DecodeStage returns the stage that [Stage.Encode] wrote.
func DecodeStage(data []byte) (*Stage, error) {
	stage := new(Stage)
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(stage); err != nil {
		return nil, fmt.Errorf("reading a stage: %w: %w", ErrEncoding, err)
	}
	return stage, nil
}

// Task is one attempt at one partition of a stage. It never changes.
type Task struct {
	ID    TaskID
	Stage *Stage
	// StageAttempt counts the stage's earlier task sets.
	StageAttempt int
	Partition    int
	Executor     rdd.ExecutorID
	// Epoch is the map output tracker's at launch. It rises whenever outputs are lost.
	Epoch int64
	// Inputs has, for each shuffle that the stage reads, the number of times it has been rolled back.
	Inputs map[rdd.ShuffleID]int
}

// TaskStatus says how a task ended.
type TaskStatus struct {
	Task TaskID
	Err  error
	// Output is set by a map task that succeeded.
	Output *MapStatus
	// Chunks is what a result task that succeeded had not yet handed over.
	Chunks []*vector.Chunk

	Elapsed                time.Duration
	CacheHits, CacheMisses int64
	Rows                   []*RowCount
}

// RowCount is the number of rows that an RDD yielded in a task.
type RowCount struct {
	RDD  rdd.ID
	Rows int64
}

// chunkCost is what a buffered chunk counts for. None is free, so their number is bounded too.
func chunkCost(chunk *vector.Chunk) int64 {
	const header = 256
	return header + chunk.Bytes()
}

func releaseChunks(chunks []*vector.Chunk) {
	for _, chunk := range chunks {
		chunk.Release()
	}
}

// EncodeChunk returns the arguments with which [vector.DecodeChunk] copies a chunk, whose columns may be on disk.
func EncodeChunk(budget *vector.Budget, chunk *vector.Chunk) (data []byte, use vector.Use, err error) {
	loaded := &vector.Chunk{Len: chunk.Len}
	defer loaded.Release()
	use = vector.Transient
	for _, col := range chunk.Cols {
		if col.Summary.Sketch != nil { // it was built to last, as for a table, and needs its full summary again
			use = vector.Lasting
		}
		if col, err = col.Load(budget); err != nil {
			return nil, use, err
		}
		loaded.Cols = append(loaded.Cols, col)
	}
	if data, err = loaded.Encode(); err != nil {
		err = fmt.Errorf("%w: %w", ErrEncoding, err)
	}
	return data, use, err
}
