package dataset

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"iter"
	"runtime/debug"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sqlerr"
	arrowrecords "github.com/volleysql/volley/storage/records"
	"github.com/volleysql/volley/storage/write"
	"github.com/volleysql/volley/vector"
)

func init() { gob.RegisterName("dataset.mapped", &mapped{}) }

// Partition is what one call of a registered function works on. Only the call's own goroutine may use it.
type Partition struct {
	// Index is the partition's number.
	Index int

	task   rdd.TaskContext
	of     *mapped
	input  rdd.BatchReader
	yield  func(*vector.Batch) bool
	failed error
}

var errNotWanted = errors.New("no more rows are wanted")

// Records yields the partition's rows, once. If they cannot be read it ends
// early, and the task fails whatever the function returns.
func (p *Partition) Records() iter.Seq[arrow.Record] {
	return func(yield func(arrow.Record) bool) {
		records := write.NewRecords(p.task.Arena(), p.of.From)
		for p.Err() == nil && p.input != nil {
			batch, err := p.input.Next()
			if p.failed = err; batch == nil {
				p.input = nil
				return
			}
			records.Renew()
			if p.failed = records.Append(batch); p.failed != nil || !yield(records.Record()) {
				return
			}
		}
	}
}

// Err returns why the records ended early, if they did. A function with side effects checks it before it makes them last.
func (p *Partition) Err() error { return p.failed }

// Emit adds a record's rows to the output, and keeps nothing of it. After an error the function should return.
func (p *Partition) Emit(record arrow.Record) error {
	if p.failed == nil {
		p.failed = arrowrecords.EachBatch(record, p.of.To, func(batch *vector.Batch) error {
			if !p.yield(batch) {
				return errNotWanted
			}
			return p.task.Yield()
		})
	}
	return p.failed
}

// mapped is the RDD that passes each partition through a registered function.
type mapped struct {
	exec.Unary
	Function string
	Argument []byte
	From, To vector.Schema
}

// Compute implements RDD. The function runs as a coroutine, so that what it emits is streamed.
func (m *mapped) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	function := lookUp(m.Function)
	if function == nil {
		return nil, sqlerr.New(sqlerr.UnknownFunction, "no Go function %q is registered in this executor", m.Function)
	}
	input, err := rdd.Open(task, m.Input, part)
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	if killable, ok := task.(interface{ Context() context.Context }); ok {
		ctx = killable.Context()
	}
	r := new(mappedReader)
	var stop func()
	r.next, stop = iter.Pull(func(yield func(*vector.Batch) bool) {
		debug.SetPanicOnFault(true)
		defer func() { // further up, the function's own stack would be gone
			if value := recover(); value != nil {
				r.err = fmt.Errorf("function %q panicked: %v\n\n%s", m.Function, value, debug.Stack())
			}
		}()
		p := &Partition{Index: part, task: task, of: m, input: input, yield: yield}
		err := function(ctx, m.Argument, p)
		if err = cmp.Or(p.failed, err); err != nil {
			r.err = fmt.Errorf("function %q: %w", m.Function, err)
		}
	})
	task.Defer(stop)
	return r, nil
}

type mappedReader struct {
	next func() (*vector.Batch, bool)
	err  error
}

func (r *mappedReader) Next() (*vector.Batch, error) {
	batch, _ := r.next()
	return batch, r.err
}
