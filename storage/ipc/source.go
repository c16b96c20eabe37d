package ipc

import (
	"cmp"
	"context"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	arrowipc "github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// source reads a run of record batches.
type source struct {
	File     *files.File
	Rows     int
	Preamble []span // empty unless the file is a stream
	Batches  []batchAt
}

type batchAt struct {
	Number int
	Span   span
}

func (s *source) Resident() bool { return false }

func (s *source) ReadColumn(budget *vector.Budget, index int, field vector.Field, use vector.Use) (*vector.Column, error) {
	columns, err := s.ReadColumns(budget, []int{index}, []vector.Field{field}, use)
	if err != nil {
		return nil, err
	}
	return columns[0], nil
}

func (s *source) ReadColumns(budget *vector.Budget, indexes []int, fields []vector.Field, use vector.Use) ([]*vector.Column, error) {
	arena := vector.NewArena(budget)
	defer arena.Close()
	builders, scratch := make([]*vector.Builder, len(indexes)), arena.Buffer()
	for i, field := range fields {
		builders[i] = vector.NewBuilder(arena, field.Type, use)
	}
	err := guarded(context.Background(), s.File, budget, func(from io.ReaderAt, memory *allocator) error {
		rows := 0
		_, err := s.eachRecord(from, memory, func(record arrow.Record) error {
			rows += int(record.NumRows())
			for i, index := range indexes {
				if err := appendArray(builders[i], record.Column(index), int(record.NumRows()), fields[i].Type, scratch); err != nil {
					return err
				}
			}
			return memory.Err()
		})
		if err == nil && rows != s.Rows {
			return damaged("its batches hold %d rows, and their headers say %d", rows, s.Rows)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var read vector.Chunk
	for i, builder := range builders {
		column, err := files.Finish(builder)
		if err != nil {
			read.Release()
			return nil, files.ColumnError(fields[i].Name, s.File.Name, err)
		}
		read.Cols = append(read.Cols, column)
	}
	return read.Cols, nil
}

// eachRecord lends visit each batch, and returns the schema.
func (s *source) eachRecord(from io.ReaderAt, memory *allocator, visit func(arrow.Record) error) (*arrow.Schema, error) {
	if len(s.Preamble) > 0 {
		return s.eachInStream(from, memory, visit)
	}
	file, err := arrowipc.NewFileReader(io.NewSectionReader(from, 0, s.File.Size()), arrowipc.WithAllocator(memory))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for _, at := range s.Batches {
		record, err := file.Record(at.Number)
		if err == nil {
			err = visit(record)
		}
		if err != nil {
			return nil, err
		}
	}
	return file.Schema(), nil
}

func (s *source) eachInStream(from io.ReaderAt, memory *allocator, visit func(arrow.Record) error) (*arrow.Schema, error) {
	var messages []io.Reader
	for _, at := range s.Preamble {
		messages = append(messages, io.NewSectionReader(from, at.Offset, at.Size))
	}
	for _, at := range s.Batches {
		messages = append(messages, io.NewSectionReader(from, at.Span.Offset, at.Span.Size))
	}
	stream, err := arrowipc.NewReader(io.MultiReader(messages...), arrowipc.WithAllocator(memory))
	if err != nil {
		return nil, err
	}
	defer stream.Release()
	for i := 0; i < len(s.Batches) && err == nil && stream.Next(); i++ {
		err = visit(stream.Record())
	}
	return stream.Schema(), cmp.Or(err, stream.Err())
}
