package remote

import (
	"time"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

// versionHeader is outside the messages, so that any version can read it.
const versionHeader = "volley-version"

func fullVersion(build string) string { return build + " (protocol 1)" }

// order goes from the driver to an executor. It has at most one purpose, and with none it is a heartbeat.
type order struct {
	Welcome *welcome
	Launch  *launch
	Signal  *signal
	Answer  *answer

	DropBlock   *blockstore.BlockID
	DropShuffle rdd.ShuffleID
	DropCached  []blockstore.Key
	DropStage   scheduler.StageID
	// PeerLost ends fetches from an executor that may never answer them.
	PeerLost rdd.ExecutorID
	// Dismiss tells a leaving executor that nothing needs it.
	Dismiss bool
}

type welcome struct {
	// Run tells this driver's blocks from those of an earlier one, which numbered its own alike.
	Run     string
	Timeout time.Duration
}

type launch struct {
	Task  scheduler.Task // without its stage
	Stage scheduler.StageID
	// Encoded is set the first time that the executor meets the stage.
	Encoded []byte
}

type signal struct {
	Task   scheduler.TaskID
	Signal scheduler.Signal
}

// question asks where a shuffle's outputs are, or else who caches a key.
type question struct {
	ID      int64
	Shuffle rdd.ShuffleID
	Key     blockstore.Key
}

type answer struct {
	ID     int64
	Places []place
	// Addresses has no host for an executor that is reached as the driver is.
	Addresses map[rdd.ExecutorID]string
}

// place has no executor for a map output that is missing.
type place struct {
	Executor rdd.ExecutorID
	Attempt  int64
}

// report goes from an executor to the driver. It has at most one purpose.
type report struct {
	Hello    *hello
	Chunk    *resultChunk
	Paused   scheduler.TaskID
	Finished *outcome
	Question *question
	Cache    *cacheChange
	// CacheSize is the heartbeat.
	CacheSize *cacheSize
	Leaving   bool
}

type hello struct {
	Info      scheduler.ExecutorInfo
	Address   string
	Functions []string
}

// resultChunk belongs to the task's next Paused or Finished.
type resultChunk struct {
	Task scheduler.TaskID
	Data []byte
	Use  vector.Use
	Err  *failure // why there is no Data
}

type outcome struct {
	Status scheduler.TaskStatus // without its error and chunks
	Err    *failure
}

type cacheChange struct {
	Key  blockstore.Key
	Held bool
}

type cacheSize struct{ Bytes int64 }

// ticket is what DoGet is asked for: Blocks, a Partition, or else a column of a Chunk.
type ticket struct {
	Run                    string
	Blocks                 []blockstore.BlockID `json:",omitempty"`
	FirstBucket, EndBucket int
	Partition              *blockstore.Key `json:",omitempty"`
	Chunk                  vector.ChunkID
	Column                 int
}
