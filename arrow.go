package volley

import (
	"context"
	"database/sql"
	"sync/atomic"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/write"
	"github.com/volleysql/volley/vector"
)

// A record ends with the batch that takes it to either size. It then fits the
// processor's cache, and gRPC's usual limit on a message.
const (
	recordBytes = 1 << 19
	recordRows  = 1 << 16
)

// ArrowReader streams a result as Arrow records, which lie on the Go heap.
type ArrowReader struct {
	// ReuseMemory lets Next overwrite the previous record, even if it is retained.
	ReuseMemory bool

	rows       *rows
	batches    Batches
	arena      vector.Arena
	records    *write.Records
	record     arrow.Record
	ended      bool
	err        error
	references atomic.Int64
}

var _ array.RecordReader = (*ArrowReader)(nil)

// QueryArrow runs a statement on a connection to Volley. The query goes on until
// its last record has been read, the reader is released or ctx ends.
func QueryArrow(ctx context.Context, c *sql.Conn, query string, args ...any) (*ArrowReader, error) {
	r := &ArrowReader{}
	err := withConn(c, func(own *conn) (err error) {
		r.rows, err = own.queryRows(ctx, query, args)
		return err
	})
	if err != nil {
		return nil, err
	}
	r.batches.result = r.rows.result
	r.records = write.NewRecords(&r.arena, r.batches.Schema())
	r.Retain()
	return r, nil
}

// Schema describes the records. It has no fields for a statement that returns no rows.
func (r *ArrowReader) Schema() *arrow.Schema { return r.records.Schema() }

// Next moves to the next record, and reports whether there is one.
func (r *ArrowReader) Next() bool {
	if r.record = nil; r.ended {
		return false
	}
	if r.err = r.gather(); r.err == nil && r.records.Len() > 0 {
		r.record = r.records.Record()
	}
	if r.ended || r.err != nil {
		r.end()
	}
	return r.record != nil
}

func (r *ArrowReader) gather() (err error) {
	defer sqlerr.Recover(&err)
	if r.ReuseMemory {
		r.records.Reuse()
	} else {
		r.records.Renew()
	}
	for r.records.Bytes() < recordBytes && r.records.Len() < recordRows {
		batch, err := r.batches.Next()
		if r.ended = batch == nil; r.ended {
			return err
		}
		if err := r.records.Append(batch); err != nil {
			return err
		}
	}
	return nil
}

// Record returns the current record.
func (r *ArrowReader) Record() arrow.Record { return r.record }

// Err returns what stopped Next before the last row, if anything did.
func (r *ArrowReader) Err() error { return r.err }

// Retain adds a reference to the reader.
func (r *ArrowReader) Retain() { r.references.Add(1) }

// Release drops a reference. The last one stops the query.
func (r *ArrowReader) Release() {
	if r.references.Add(-1) == 0 {
		r.end()
	}
}

func (r *ArrowReader) end() {
	if r.ended = true; r.rows != nil {
		_ = r.rows.Close()
		r.arena.Close()
		r.rows = nil
	}
}
