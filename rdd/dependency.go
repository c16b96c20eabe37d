package rdd

import "github.com/volleysql/volley/vector"

// Dependency is a [Narrow] or a [ShuffleRead].
type Dependency interface{ dependency() }

// Narrow is a dependency that is pipelined in the child's stage: the child's
// partition Offset+i reads the parent's partition i.
type Narrow struct {
	Parent RDD
	Offset int
}

// ShuffleRead is a dependency on the output of another stage.
type ShuffleRead struct {
	Shuffle *ShuffleDependency
	// Splits says what each of the child's partitions reads. Nil is a broadcast:
	// any partition may read all of it, and none is placed by it.
	Splits []Split
}

func (Narrow) dependency()      {}
func (ShuffleRead) dependency() {}

// Split is a part of a shuffle: some buckets of some map outputs. Both ranges are half open.
type Split struct {
	FirstMap, EndMap       int
	FirstBucket, EndBucket int
}

// ShuffleID names a shuffle within the driver's process.
type ShuffleID int64

// ShuffleDependency ends a stage: each partition of Parent is written as one
// block. Encoding a stage that reads it carries only ID, Maps and Buckets.
type ShuffleDependency struct {
	ID      ShuffleID
	Maps    int
	Buckets int
	Parent  RDD
	Writer  ShuffleWriter
	// Indeterminate is set when running a map task again may give other rows,
	// or the same rows in an order that matters to a consumer. Losing any output
	// then reruns every map and every consumer.
	Indeterminate bool
	// Broadcast is set when every executor is expected to read all of it. Such
	// stages are run first.
	Broadcast bool
	// MaxBytes, if not zero, fails the stage with an out-of-memory error as soon
	// as its outputs together exceed it.
	MaxBytes int64
}

// NewShuffle returns a dependency on parent with a new ID.
func NewShuffle(parent RDD, writer ShuffleWriter, buckets int) *ShuffleDependency {
	return &ShuffleDependency{ID: ShuffleID(NewID()), Maps: parent.NumPartitions(), Buckets: buckets, Parent: parent, Writer: writer}
}

// All returns the split that covers the whole shuffle.
func (s *ShuffleDependency) All() Split { return Split{EndMap: s.Maps, EndBucket: s.Buckets} }

// ShuffleWriter is the map side of a shuffle. Like an RDD, it is plain data.
type ShuffleWriter interface {
	// Write returns a block of input's rows, which the caller then owns. Each
	// segment has one more offset than the shuffle has buckets. sample is
	// whatever the writer wants the driver to know of the keys.
	Write(task TaskContext, input BatchReader) (block *vector.Block, sample []uint64, err error)
}

// ExactBuckets is the most buckets that a shuffle may have for each one's rows to be counted.
const ExactBuckets = 1024

// ShuffleStats is what a finished shuffle was measured to hold.
type ShuffleStats struct {
	// Rows and Bytes have an entry for each bucket. Beyond [ExactBuckets], only
	// their totals and the buckets that stand out are measured.
	Rows, Bytes []int64
	// Columns summarizes each column over all segments. It is nil if there were none.
	Columns []vector.Summary
	// Sample joins the samples of the map tasks.
	Sample []uint64
}

// Action is what a result task does with its partition. Like an RDD, it is plain data.
type Action interface {
	// Run hands chunks to emit, which owns them from then on even if it fails.
	// emit blocks, without holding a slot, while the consumer is behind.
	Run(task TaskContext, input BatchReader, emit func(*vector.Chunk) error) error
}
