package text

import (
	"context"
	"errors"

	"github.com/volleysql/volley/vector"
)

// Part is a run of a file's rows, and how to read them. It is plain data.
type Part struct {
	Rows       int
	Start, End int64
	Encoding   string
	Dialect    dialect
	Columns    []partColumn // by the table's columns
}

type partColumn struct {
	vector.Field
	// Index finds it in a CSV row, and Key in a JSON one, unless it is Absent from the file.
	Index   int
	Key     string
	Absent  bool
	Decimal byte
	Order   dateOrder
	// Refusal is why it cannot be read without one more option.
	Refusal string
}

// Read returns the given columns of the table, for the caller to release. in is
// the version of the file that was surveyed. It splits the rows once, however many columns are asked for.
func (p *Part) Read(budget *vector.Budget, in Input, indexes []int, use vector.Use) ([]*vector.Column, error) {
	ctx := context.Background() // a part is short enough to be finished
	text, err := openContent(ctx, budget, in, p.Encoding)
	if err != nil {
		return nil, explain(in.Name, nil, err)
	}
	defer text.close()
	arena := vector.NewArena(budget)
	defer arena.Close()
	builders, err := p.decode(ctx, arena, text, indexes, use)
	if err != nil {
		return nil, explain(in.Name, text, err)
	}
	chunk := vector.Chunk{Len: p.Rows}
	for _, builder := range builders {
		column, err := builder.Finish(nil)
		if err != nil {
			chunk.Release()
			return nil, err
		}
		chunk.Cols = append(chunk.Cols, column)
	}
	return chunk.Cols, nil
}

func (p *Part) decode(ctx context.Context, arena *vector.Arena, text *content, indexes []int, use vector.Use) ([]*vector.Builder, error) {
	builders, keys := make([]*vector.Builder, len(indexes)), map[string]bool{}
	for i, index := range indexes {
		column := &p.Columns[index]
		if column.Refusal != "" {
			return nil, errors.New(column.Refusal)
		}
		if builders[i], keys[column.Key] = vector.NewBuilder(arena, column.Type, use), true; column.Type.Lane() != vector.TextLane {
			if err := builders[i].Reserve(p.Rows); err != nil {
				return nil, err
			}
		}
	}
	split, convert, rows := newSplitter(&p.Dialect, arena, keys), newConverter(&p.Dialect, arena), 0
	w := walker{ctx: ctx, arena: arena, text: text, split: split, maxRow: limits.row}
	_, err := w.walk(p.Start, p.End, p.End, func(b *batch) error {
		if rows += b.rows; b.rows == 0 {
			return nil
		}
		for i, index := range indexes {
			column, cells := &p.Columns[index], noCells[:b.rows]
			if !column.Absent {
				cells = split.find(column)
			}
			v, err := convert.vector(column, b, cells)
			if err != nil {
				return err
			}
			if err := builders[i].Append(&v); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && rows != p.Rows {
		err = errChanged
	}
	return builders, err
}

// noCells is a batch of NULLs.
var noCells [batchRows]span
