package volley

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

// CreateTable makes a table of the rows that produce adds, in order
// of part. produce is called once for each part from 0 to parts-1, on several
// goroutines at once; parts of [vector.ChunkRows] rows or more scan fastest.
//
// add copies its batch, which may have any length, and has a vector for each
// field of schema, holding values within that field's type. After any error
// there is no table.
func (c *Connector) CreateTable(ctx context.Context, name string, schema vector.Schema, parts int,
	produce func(part int, add func(*vector.Batch) error) error,
) (err error) {
	defer sqlerr.Recover(&err)
	if err := c.check(); err != nil {
		return err
	}
	if len(schema) == 0 || parts < 0 {
		return fmt.Errorf("table %q cannot have %d columns in %d parts", name, len(schema), parts)
	}
	if err := c.db.checkUnused(c.db.nameOf(name)); err != nil {
		return err
	}
	table, err := c.db.load(ctx, c.db.nameOf(name), schema, parts, produce)
	if err != nil {
		return err
	}
	defer table.Release()
	return c.db.create(ctx, &storage.Entry{Name: table.FullName(), Table: table})
}

// load returns a table that is in no catalog.
func (db *database) load(ctx context.Context, name storage.Name, schema vector.Schema, parts int,
	produce func(part int, add func(*vector.Batch) error) error,
) (*storage.Table, error) {
	empty, err := db.catalog.NewTable(name, schema, storage.Rules{})
	if err != nil {
		return nil, err
	}
	defer empty.Release()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	l := &loader{db: db, schema: schema, produce: produce, parts: make([][]*vector.Chunk, parts)}
	var workers sync.WaitGroup
	for range min(parts, db.config.Threads) {
		workers.Go(func() {
			if err := l.work(ctx); err != nil {
				fail(err)
			}
		})
	}
	workers.Wait()
	chunks := slices.Concat(l.parts...)
	defer releaseAll(chunks)
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return empty.Appended(chunks)
}

// checkUnused spares the making of rows that would have no name to go under.
func (db *database) checkUnused(name storage.Name) error {
	tx, err := db.catalog.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	return checkFree(tx, name)
}

// loader hands out the parts of a table to the goroutines that build them.
// They are not tasks, since a Go function cannot be sent to an executor.
type loader struct {
	db      *database
	schema  vector.Schema
	produce func(part int, add func(*vector.Batch) error) error
	taken   atomic.Int64
	parts   [][]*vector.Chunk
}

func (l *loader) work(ctx context.Context) (err error) {
	defer sqlerr.Recover(&err)
	arena := vector.NewArena(l.db.budget)
	defer arena.Close()
	builder := vector.NewChunkBuilder(arena, l.schema.Types(), vector.Lasting)
	disk := spill.NewWriter(arena)
	defer disk.Close()
	for ctx.Err() == nil {
		part := int(l.taken.Add(1) - 1)
		if part >= len(l.parts) {
			break
		}
		if err := l.build(ctx, builder, disk, part); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) build(ctx context.Context, builder *vector.ChunkBuilder, disk *spill.Writer, part int) error {
	finish := func() error {
		chunk, err := builder.Finish(nil)
		if err == nil {
			chunk, err = disk.KeepInTable(chunk)
		}
		if err == nil {
			l.parts[part] = append(l.parts[part], chunk)
		}
		return err
	}
	var slicer vector.Slicer
	add := func(batch *vector.Batch) error {
		err := l.check(ctx, batch)
		for first := 0; first < batch.Len && err == nil; first += vector.BatchSize {
			err = builder.Append(slicer.Slice(batch.Cols, first, min(first+vector.BatchSize, batch.Len)))
			if err == nil && builder.Full() {
				err = finish()
			}
		}
		return err
	}
	var failure error // kept, so that a producer that ignores it cannot lose rows unnoticed
	err := l.produce(part, func(batch *vector.Batch) error {
		if failure == nil {
			failure = add(batch)
		}
		return failure
	})
	switch {
	case err != nil:
		return err
	case failure != nil || builder.Len() == 0:
		return failure
	}
	return finish()
}

func (l *loader) check(ctx context.Context, batch *vector.Batch) error {
	if len(batch.Cols) != len(l.schema) {
		return fmt.Errorf("a batch has %d columns, and its table %d", len(batch.Cols), len(l.schema))
	}
	for i, field := range l.schema {
		if col := &batch.Cols[i]; col.Len != batch.Len || col.Lane() != field.Type.Lane() {
			return fmt.Errorf("column %q of a batch does not hold %d values of %s", field.Name, batch.Len, field.Type)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return l.db.check()
}

func releaseAll(chunks []*vector.Chunk) {
	for _, chunk := range chunks {
		chunk.Release()
	}
}
