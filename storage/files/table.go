package files

import (
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// newTable makes a chunk of each part of each file. reading stands for the format and its options.
func newTable(name, reading string, members []member, layouts []*Layout, columns []*tableColumn) *storage.Table {
	table := &storage.Table{Name: name, Schema: make(vector.Schema, len(columns)), Distinct: make([]float64, len(columns))}
	for c, column := range columns {
		table.Schema[c] = column.Field
	}
	samples, scratch := make([]distinctSample, len(columns)), new(vector.Buffer)
	// Caches know a column by chunk and position, so IDs follow the schema too.
	shared := xxh3.Hash128(fmt.Appendf(nil, "%s %#v", reading, table.Schema))
	for i := range members {
		origins := originsIn(i, layouts[i], columns)
		identity := xxh3.Hash128(fmt.Appendf(nil, "%s %v", members[i].Key(), shared))
		for c, origin := range origins {
			if origin.Constant != nil && !origin.Constant.Null {
				identity.Hi = xxh3.HashSeed(fmt.Append(nil, c, *origin.Constant), identity.Hi)
			}
		}
		for p := range layouts[i].Parts {
			part := &layouts[i].Parts[p]
			summaries := make([]vector.Summary, len(columns))
			for c, column := range columns {
				var distinct int64
				if origin := &origins[c]; origin.isStored() && part.Distinct != nil {
					distinct = part.Distinct[origin.Index]
				}
				summaries[c] = origins[c].summarize(part, column.Type, scratch)
				samples[c].add(&summaries[c], distinct)
			}
			ref := storage.ChunkRef{ID: vector.ChunkID{identity.Hi, identity.Lo + uint64(p)}, Rows: part.Rows, Source: newSource(&members[i].File, part, origins)}
			table.Chunks = append(table.Chunks, &storage.Chunk{Ref: ref, Summaries: summaries})
		}
	}
	for c := range samples {
		table.Distinct[c] = samples[c].estimate()
	}
	return table
}

// originsIn says where the rows of one file get each column from.
func originsIn(file int, layout *Layout, columns []*tableColumn) []origin {
	origins := make([]origin, len(columns))
	for c, column := range columns {
		switch o, j := &origins[c], int(column.indexes[file]); {
		case column.refusal != "":
			o.Refusal = column.refusal
		case j < 0 && column.values != nil:
			o.Constant = &column.values[file]
		case j >= 0 && layout.Columns[j].Refusal != "":
			o.Refusal = layout.Columns[j].Refusal
		case j < 0, layout.Columns[j].Guess == nil && layout.Columns[j].Type == vector.NullType:
			o.Constant = &vector.NullValue
		case layout.Columns[j].Guess == nil && layout.Columns[j].Type != column.Type:
			o.Index, o.Narrower = j, &layout.Columns[j].Type
		default:
			o.Index = j
		}
	}
	return origins
}

// summarize describes a column of a part in the table's type, t.
func (o *origin) summarize(part *Part, t vector.Type, scratch *vector.Buffer) vector.Summary {
	s := vector.Summary{Rows: int64(part.Rows), Nulls: -1}
	switch {
	case o.Constant != nil && o.Constant.Null:
		s.Nulls = s.Rows
	case o.Constant != nil:
		s.Nulls, s.HasRange, s.Min, s.Max = 0, true, *o.Constant, *o.Constant
	case !o.isStored() || part.Summaries == nil:
	case o.Narrower == nil:
		s = part.Summaries[o.Index]
	default:
		if s = part.Summaries[o.Index]; s.HasRange {
			bounds := vector.FromValues(*o.Narrower, []vector.Value{s.Min, s.Max})
			widened, err := Widen(&bounds, *o.Narrower, t, scratch)
			if s.HasRange = err == nil; s.HasRange {
				s.Min, s.Max = widened.Value(0), widened.Value(1)
				s.HasRange = !math.IsNaN(s.Min.Float) && Within(t, s.Min.Int, s.Max.Int)
			}
		}
	}
	return s
}
