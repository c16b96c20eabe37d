package files

import (
	"fmt"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// tableColumn is a column of a table, and where each file has it.
type tableColumn struct {
	vector.Field
	refusal string
	typedBy string // a file that gave it its type
	guess   Guess
	indexes []int32        // by file: the index of its column, or -1
	values  []vector.Value // by file: the value of every row, where it has no column; nil if all are NULL
}

// columnSet gathers the columns of a table's files by name, in order of first appearance.
type columnSet struct {
	files   int
	columns []*tableColumn
	byName  map[string]*tableColumn
}

func (s *columnSet) named(name string) *tableColumn {
	folded := storage.Fold(name)
	column := s.byName[folded]
	if column == nil {
		column = &tableColumn{Field: vector.Field{Name: name}, indexes: vector.Fill(make([]int32, s.files), -1)}
		s.columns, s.byName[folded] = append(s.columns, column), column
	}
	return column
}

func (c *tableColumn) setConstant(file int, value vector.Value) {
	if c.values == nil {
		c.values = make([]vector.Value, len(c.indexes))
		for i := range c.values {
			c.values[i].Null = true
		}
	}
	c.values[file] = value
}

func matchColumns(members []member, layouts []*Layout, options Options) ([]*tableColumn, error) {
	set := columnSet{files: len(members), byName: map[string]*tableColumn{}}
	for i, layout := range layouts {
		for j := range layout.Columns {
			own := &layout.Columns[j]
			column := set.named(own.Name)
			column.indexes[i] = int32(j)
			if len(layout.Parts) > 0 && own.Refusal == "" {
				column.add(own, members[i].Name)
			}
		}
	}
	if err := set.addPartitions(members, options); err != nil {
		return nil, err
	}
	if err := set.addFilenames(members, options); err != nil {
		return nil, err
	}
	for _, column := range set.columns {
		column.NotNull = true
		for i, j := range column.indexes {
			column.NotNull = column.NotNull && j >= 0 && layouts[i].Columns[j].NotNull
			if j >= 0 && column.Type == vector.NullType { // only files without rows, or refusals, have it
				column.Type = layouts[i].Columns[j].Type
			}
		}
	}
	return set.columns, nil
}

func (s *columnSet) addPartitions(members []member, options Options) error {
	if wanted, err := options.Bool(partitionsOption, true); !wanted {
		return err
	}
	for i := range members {
		for _, partition := range partitionsOf(members[i].folders) {
			if column := s.named(partition.key); column.indexes[i] < 0 {
				column.setConstant(i, partition.value)
			}
		}
	}
	for _, column := range s.columns {
		column.typeConstants(members)
	}
	return nil
}

func (s *columnSet) addFilenames(members []member, options Options) error {
	if wanted, err := options.Bool(filenameOption, false); !wanted {
		return err
	}
	if s.byName[storage.Fold(filenameOption)] != nil {
		return sqlerr.New(sqlerr.DuplicateColumn, "the option filename adds a column of that name, which the files have already")
	}
	column := s.named(filenameOption)
	column.Type = vector.TextType
	for i := range members {
		column.setConstant(i, vector.Value{Text: members[i].Name})
	}
	return nil
}

// add makes the column's type hold that of one more file.
func (c *tableColumn) add(own *Column, file string) {
	switch {
	case own.Guess == nil:
		c.widen(own.Type, file)
		return
	case c.guess == nil:
		c.guess = own.Guess
	default:
		c.guess = c.guess.Merge(own.Guess)
	}
	if t := c.guess.Type(); t != c.Type {
		c.Type, c.typedBy = t, file
	}
}

func (c *tableColumn) widen(t vector.Type, file string) {
	common, ok := CommonType(c.Type, t)
	switch {
	case !ok && c.refusal == "":
		c.refusal = fmt.Sprintf("it is %s in '%s', but %s in '%s'", c.Type, c.typedBy, t, file)
	case ok && common != c.Type:
		c.Type, c.typedBy = common, file
	}
}

// typeConstants converts the values that folders gave as text.
func (c *tableColumn) typeConstants(members []member) {
	if c.values == nil {
		return
	}
	t := vector.TextType
	if c.Type != vector.TextType {
		t = partitionType(c.values)
	}
	for i, value := range c.values {
		if value.Null {
			continue
		}
		c.widen(t, members[i].Name)
		if c.Type != t && c.refusal == "" {
			c.refusal = fmt.Sprintf("it is %s in '%s', but %s in the path '%s'", c.Type, c.typedBy, t, members[i].Name)
		}
		c.values[i], _ = parsePartition(value, t)
	}
	if c.Type == vector.NullType {
		c.Type = vector.TextType
	}
}
