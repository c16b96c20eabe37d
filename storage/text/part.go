package text

import (
	"context"
	"encoding/gob"
	"fmt"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

func init() { gob.RegisterName("storage.text", &part{}) }

// part is a run of a file's rows, and how to read them. It implements [storage.RowSource].
type part struct {
	File       files.File
	Rows       int
	Start, End int64
	Encoding   string
	Dialect    dialect
	Columns    []partColumn
	Slots      []slot // set if the rows are uniform JSON
}

type partColumn struct {
	// Index finds it in a CSV row, and Key in a JSON one.
	Index   int
	Key     string
	Decimal byte
	Order   dateOrder
	// EitherNumber and EitherDate, if set, are values that nothing in the file says how to read.
	EitherNumber, EitherDate string
}

// target is a column, with the name and type that its table gives it.
type target struct {
	partColumn
	vector.Field
}

func (t *target) checkUnambiguous() error {
	switch {
	case t.Type.IsNumeric() && t.EitherNumber != "":
		return fmt.Errorf("%q in column %q can be read with a decimal point or with a decimal comma; "+
			"set decimal_separator='.' or decimal_separator=','", t.EitherNumber, t.Name)
	case t.Type.IsTemporal() && t.EitherDate != "":
		return fmt.Errorf("dates such as %q in column %q could have the day or the month first; "+
			"set date_order='dmy' or date_order='mdy'", t.EitherDate, t.Name)
	}
	return nil
}

func (*part) Resident() bool { return false }

func (p *part) ReadColumn(budget *vector.Budget, index int, field vector.Field, use vector.Use) (*vector.Column, error) {
	columns, err := p.ReadColumns(budget, []int{index}, []vector.Field{field}, use)
	if err != nil {
		return nil, err
	}
	return columns[0], nil
}

func (p *part) ReadColumns(budget *vector.Budget, indexes []int, fields []vector.Field, use vector.Use) ([]*vector.Column, error) {
	targets := make([]target, len(indexes))
	for i, index := range indexes {
		targets[i] = target{p.Columns[index], fields[i]}
		if err := targets[i].checkUnambiguous(); err != nil {
			return nil, files.Error(p.File.Name, err)
		}
	}
	ctx := context.Background() // a part is short enough to be finished
	text, err := openContent(ctx, budget, &p.File, p.Encoding)
	if err != nil {
		return nil, explain(p.File.Name, nil, err)
	}
	defer text.close()
	arena := vector.NewArena(budget)
	defer arena.Close()
	builders, err := p.decode(ctx, arena, text, targets, use)
	if err != nil {
		return nil, explain(p.File.Name, text, err)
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

func (p *part) decode(ctx context.Context, arena *vector.Arena, text *content, targets []target, use vector.Use) ([]*vector.Builder, error) {
	builders, keys := make([]*vector.Builder, len(targets)), map[string]bool{}
	for i, column := range targets {
		if builders[i], keys[column.Key] = vector.NewBuilder(arena, column.Type, use), true; column.Type.Lane() != vector.TextLane {
			if err := builders[i].Reserve(p.Rows); err != nil {
				return nil, err
			}
		}
	}
	var split splitter = &uniformSplitter{slots: p.Slots, arena: arena}
	if len(p.Slots) == 0 {
		split = newExplorer(&p.Dialect, arena, keys)
	}
	convert, rows := newConverter(&p.Dialect, arena), 0
	w := walker{ctx: ctx, arena: arena, text: text, split: split, maxRow: int(p.End - p.Start)}
	_, err := w.walk(p.Start, p.End, p.End, func(b *batch) error {
		if rows += b.rows; b.rows == 0 {
			return nil
		}
		for i := range targets {
			v, err := convert.vector(&targets[i], b, split.find(&targets[i].partColumn))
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
		err = files.ErrChanged
	}
	return builders, err
}

// noCells is a batch of NULLs.
var noCells [batchRows]span
