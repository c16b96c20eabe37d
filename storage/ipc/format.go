package ipc

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

func init() { gob.RegisterName("storage.ipc", &source{}) }

// Format is Arrow IPC, in a file or a stream. Feather is the same.
var Format = &files.Format{
	Names:      []string{"arrow", "ipc", "feather"},
	Extensions: []string{".arrow", ".arrows", ".ipc", ".feather"},
	Recognize: func(_ *files.File, head []byte) bool {
		return bytes.HasPrefix(head, []byte(fileMagic+"\x00\x00")) || bytes.HasPrefix(head, []byte(continuation))
	},
	Inspect: inspect,
}

// partBytes bounds a part of many batches, whose rows may be long.
const partBytes = 64 << 20

func inspect(ctx context.Context, file *files.File, how files.Inspection) (*files.Layout, error) {
	layout := new(files.Layout)
	err := guarded(ctx, file, how.Budget, func(from io.ReaderAt, memory *allocator) error {
		index, err := readIndex(ctx, from, file.Size())
		if err != nil {
			return err
		}
		empty := source{File: file, Preamble: index.preamble[:min(len(index.preamble), 1)]}
		schema, err := empty.eachRecord(from, memory, nil)
		if err != nil {
			return err
		}
		layout.Columns = columnsOf(schema)
		layout.Parts = partsOf(file, index)
		return nil
	})
	return layout, err
}

func columnsOf(schema *arrow.Schema) []files.Column {
	columns, taken := make([]files.Column, schema.NumFields()), map[string]bool{}
	for i, field := range schema.Fields() {
		columns[i].Name = files.UniqueName(field.Name, taken)
		if t, err := sqlType(field.Type); err == nil {
			columns[i].Type = t
		} else {
			columns[i].Type, columns[i].Refusal = vector.TextType, err.Error()
		}
	}
	return columns
}

func partsOf(file *files.File, index *index) (parts []files.Part) {
	var last *source
	var size int64
	for i, b := range index.batches {
		if b.rows == 0 {
			continue
		}
		// A stream may replace a dictionary between two batches, and a part has one preamble.
		if last == nil || last.Rows+b.rows > vector.ChunkRows || size > partBytes || len(last.Preamble) != b.preamble {
			last, size = &source{File: file, Preamble: index.preamble[:b.preamble]}, 0
			parts = append(parts, files.Part{Source: last})
		}
		last.Batches, last.Rows, size = append(last.Batches, batchAt{i, b.span}), last.Rows+b.rows, size+b.Size
		parts[len(parts)-1].Rows = last.Rows
	}
	return parts
}

func damaged(what string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+what, args...)
}

// allocator stops Arrow, by a panic, at the budget's first refusal.
type allocator struct {
	*vector.Allocator
	limit int64
}

func (a *allocator) check(size int) {
	if size < 0 || int64(size) > min(a.limit, math.MaxInt) {
		panic(sqlerr.New(sqlerr.OutOfMemory, "a record batch claims %d bytes, which is over the memory limit", size))
	}
	if err := a.Err(); err != nil {
		panic(err)
	}
}

func (a *allocator) Allocate(size int) []byte {
	a.check(size)
	return a.Allocator.Allocate(size)
}

func (a *allocator) Reallocate(size int, block []byte) []byte {
	a.check(size)
	return a.Allocator.Reallocate(size, block)
}

// watchedReader remembers why a read failed, which Arrow does not pass on.
type watchedReader struct {
	io.ReaderAt
	err error
}

func (w *watchedReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.ReaderAt.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		w.err = err
	}
	return n, err
}

// guarded runs work on an open file, and turns whatever goes wrong into an error that names it.
func guarded(ctx context.Context, file *files.File, budget *vector.Budget, work func(io.ReaderAt, *allocator) error) (err error) {
	handle, err := file.Open(ctx)
	if err != nil {
		return files.Error(file.Name, err)
	}
	from, memory := &watchedReader{ReaderAt: handle}, &allocator{budget.Allocator(), budget.Limit()}
	defer func() {
		if raised := recover(); raised != nil {
			if err, _ = raised.(error); !sqlerr.Has(err, sqlerr.OutOfMemory) {
				err = damaged("%v", raised)
			}
		}
		for _, cause := range []error{memory.Err(), from.err} {
			if cause != nil && err != nil {
				err = cause
			}
		}
		if err != nil {
			err = files.Error(file.Name, err)
		}
		memory.Close()
		_ = handle.Close()
	}()
	return work(from, memory)
}
