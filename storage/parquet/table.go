package parquet

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// tableColumn is a column of a table, and where each file has it.
type tableColumn struct {
	vector.Field
	refusal string
	typedBy string         // a file that gave it its type
	fields  []int          // by file: the index of its field, or -1
	values  []vector.Value // by file: the value of every row, where it has no field
}

// columnSet gathers the columns of a table's files by name, in order of first appearance.
type columnSet struct {
	files   int
	columns []*tableColumn
	byName  map[string]*tableColumn
}

func (s *columnSet) named(name string) *tableColumn {
	column := s.byName[storage.Fold(name)]
	if column == nil {
		column = &tableColumn{Field: vector.Field{Name: name}, fields: make([]int, s.files), values: make([]vector.Value, s.files)}
		for i := range s.files {
			column.fields[i], column.values[i] = -1, vector.NullValue
		}
		s.columns, s.byName[storage.Fold(name)] = append(s.columns, column), column
	}
	return column
}

func matchColumns(files []file, footers []*footer) []*tableColumn {
	set := columnSet{files: len(files), byName: map[string]*tableColumn{}}
	for i, footer := range footers {
		for j, field := range footer.fields {
			column := set.named(field.name)
			column.fields[i] = j
			if len(footer.groups) > 0 && field.refusal == "" {
				column.widen(field.stored.Type, files[i].name)
			}
		}
	}
	for i, file := range files {
		for _, partition := range partitionsOf(file.folders) {
			if column := set.named(partition.key); column.fields[i] < 0 {
				column.values[i] = partition.value
			}
		}
	}
	for _, column := range set.columns {
		column.typeConstants(files)
		column.NotNull = true
		for i, j := range column.fields {
			column.NotNull = column.NotNull && j >= 0 && !footers[i].fields[j].stored.Optional
			if j >= 0 && column.Type == vector.NullType { // only files without rows, or refusals, have it
				column.Type = footers[i].fields[j].stored.Type
			}
		}
	}
	return set.columns
}

// widen makes the column's type hold that of one more file.
func (c *tableColumn) widen(t vector.Type, file string) {
	common, ok := commonType(c.Type, t)
	switch {
	case !ok && c.refusal == "":
		c.refusal = fmt.Sprintf("it is %s in '%s', but %s in '%s'", c.Type, c.typedBy, t, file)
	case ok && common != c.Type:
		c.Type, c.typedBy = common, file
	}
}

// typeConstants converts the values that folders gave as text.
func (c *tableColumn) typeConstants(files []file) {
	t := vector.TextType
	if c.Type != vector.TextType {
		t = partitionType(c.values)
	}
	for i, value := range c.values {
		if value.Null {
			continue
		}
		c.widen(t, files[i].name)
		if c.Type != t && c.refusal == "" {
			c.refusal = fmt.Sprintf("it is %s in '%s', but %s in the path '%s'", c.Type, c.typedBy, t, files[i].name)
		}
		c.values[i], _ = parsePartition(value, t)
	}
}

// commonType returns a type that holds the values of both a and b.
func commonType(a, b vector.Type) (vector.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b || a == vector.NullType:
		return b, true
	case a.Kind == vector.Text:
		return vector.BinaryType, true
	case a.IsTemporal() && a.Kind == b.Kind:
		return vector.Type{Kind: a.Kind, Scale: max(a.Scale, b.Scale)}, true
	case b.Lane() == vector.FloatLane:
		return vector.DoubleType, a.IsInteger() || a.Kind == vector.Float
	case !a.IsNumeric() || !b.IsNumeric():
		return a, false
	}
	for kind := vector.TinyInt; b.IsInteger() && kind <= vector.UBigInt; kind++ {
		if t := (vector.Type{Kind: kind}); holds(t, a) && holds(t, b) {
			return t, true
		}
	}
	scale := int(max(a.Scale, b.Scale))
	precision := max(wholeDigits(a), wholeDigits(b)) + scale
	return vector.DecimalType(precision, scale), precision <= vector.MaxPrecision
}

func holds(outer, inner vector.Type) bool {
	lo, hi := inner.Limits()
	return within(outer, lo, hi)
}

func within(t vector.Type, lo, hi vector.Int128) bool {
	least, greatest := t.Limits()
	return least.Compare(lo) <= 0 && hi.Compare(greatest) <= 0
}

func wholeDigits(t vector.Type) int {
	_, hi := t.Limits()
	return len(hi.String()) - int(t.Scale)
}

func newTable(name string, files []file, footers []*footer) *storage.Table {
	columns := matchColumns(files, footers)
	table := &storage.Table{Name: name, Schema: make(vector.Schema, len(columns)), Distinct: make([]float64, len(columns))}
	for c, column := range columns {
		table.Schema[c] = column.Field
	}
	samples := make([]distinctSample, len(columns))
	bounds := newConverter(nil)
	// Caches know a column by chunk and position, so IDs follow the schema too.
	layout := xxh3.Hash128(fmt.Appendf(nil, "%#v", table.Schema))
	for i, file := range files {
		identity := xxh3.Hash128(fmt.Appendf(nil, "%q %q %v %v", file.absolute, file.folders, file.version, layout))
		for g, group := range footers[i].groups {
			src := &source{Name: file.name, Path: file.absolute, Version: file.version, Rows: group.rows, Columns: make([]columnSource, len(columns))}
			summaries := make([]vector.Summary, len(columns))
			for c, column := range columns {
				stats := &statistics{nulls: -1}
				from := &src.Columns[c]
				switch j := column.fields[i]; {
				case column.refusal != "":
					from.Refusal = column.refusal
				case j < 0:
					from.Constant = &column.values[i]
				case footers[i].fields[j].refusal != "":
					from.Refusal = footers[i].fields[j].refusal
				case footers[i].fields[j].stored.Type == vector.NullType:
					from.Constant = &vector.NullValue
				default:
					from.Stored, from.Extent = &footers[i].fields[j].stored, group.columns[j].extent
					stats = &group.columns[j].statistics
				}
				summaries[c] = summarize(from, stats, group.rows, column.Type, bounds)
				samples[c].add(&summaries[c], stats.distinct)
			}
			id := vector.ChunkID{identity.Hi, identity.Lo + uint64(g)}
			table.Chunks = append(table.Chunks, &storage.Chunk{Ref: storage.ChunkRef{ID: id, Rows: group.rows, Source: src}, Summaries: summaries})
		}
	}
	for c := range samples {
		table.Distinct[c] = samples[c].estimate()
	}
	return table
}
