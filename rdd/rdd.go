package rdd

import (
	"sync/atomic"

	"github.com/volleysql/volley/vector"
)

// ID names an RDD within the driver's process.
type ID int64

var lastID atomic.Int64

// NewID returns an ID that no other RDD has.
func NewID() ID { return ID(lastID.Add(1)) }

// An RDD is a recipe: computing a partition again yields the same rows. It is
// plain data that never changes once submitted, and its concrete type is a
// pointer registered with encoding/gob.
type RDD interface {
	ID() ID
	NumPartitions() int
	Dependencies() []Dependency
	// Partitioner is nil when rows follow no key.
	Partitioner() *Partitioner
	PreferredLocations(part int) []Location
	// Compute is called through [Open].
	Compute(task TaskContext, part int) (BatchReader, error)
}

// BatchReader yields the rows of one partition.
type BatchReader interface {
	// Next returns a batch that is borrowed until the next call, or nil after the last.
	Next() (*vector.Batch, error)
}

// Partitioner says that rows equal on some columns lie in one partition.
type Partitioner struct {
	Columns []int
}

// ExecutorID names an executor.
type ExecutorID string

// Location is where a task would best run: on one executor, or else (when
// Executor is empty) anywhere on a host.
type Location struct {
	Host     string
	Executor ExecutorID
}

// Base gives an RDD its ID, and neither a partitioner nor preferred locations.
type Base struct {
	RDDID ID
	label func() string // stays in the driver
}

// NewBase returns a Base with a new ID.
func NewBase() Base { return Base{RDDID: NewID()} }

// ID implements RDD.
func (b *Base) ID() ID { return b.RDDID }

// SetLabel says, before the RDD is submitted, how to describe it to a person.
func (b *Base) SetLabel(label func() string) { b.label = label }

// Label returns the RDD's description, or "" if it has none.
func (b *Base) Label() string {
	if b.label == nil {
		return ""
	}
	return b.label()
}

// Partitioner implements RDD.
func (*Base) Partitioner() *Partitioner { return nil }

// PreferredLocations implements RDD.
func (*Base) PreferredLocations(int) []Location { return nil }

// Open starts computing a partition of r inside a task, counting its rows.
func Open(task TaskContext, r RDD, part int) (BatchReader, error) {
	reader, err := r.Compute(task, part)
	if err != nil {
		return nil, err
	}
	return &counted{BatchReader: reader, rows: task.RowCounter(r.ID())}, nil
}

type counted struct {
	BatchReader
	rows *int64
}

func (c *counted) Next() (*vector.Batch, error) {
	batch, err := c.BatchReader.Next()
	if batch != nil {
		*c.rows += int64(batch.Len)
	}
	return batch, err
}

// Unwrap returns the reader that the RDD's own Compute gave to [Open], so that
// an operator can ask it for an optional interface.
func Unwrap(reader BatchReader) BatchReader {
	if c, ok := reader.(*counted); ok {
		return c.BatchReader
	}
	return reader
}

// ReaderFunc makes a reader of a function.
type ReaderFunc func() (*vector.Batch, error)

// Next implements BatchReader.
func (f ReaderFunc) Next() (*vector.Batch, error) { return f() }

// Drain passes each batch of reader to use.
func Drain(reader BatchReader, use func(*vector.Batch) error) error {
	for {
		batch, err := reader.Next()
		if batch == nil || err != nil {
			return err
		}
		if err := use(batch); err != nil {
			return err
		}
	}
}
