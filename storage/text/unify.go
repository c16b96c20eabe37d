package text

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// nameColumns gives each CSV column a name of its own, and drops those to the
// right that a spreadsheet pads its rows with: no name in the header, and no values.
func (f *File) nameColumns(hasHeader bool) {
	for n := len(f.columns); hasHeader && n > 1 && f.columns[n-1].name == "" && f.columns[n-1].saw == 0; n-- {
		f.columns = f.columns[:n-1]
	}
	names := make([]string, len(f.columns))
	for i, c := range f.columns {
		names[i] = c.name
	}
	for i, name := range distinctNames(names) {
		f.columns[i].name = name
	}
}

// distinctNames turns "a", "A", "" into "a", "A_1", "column2". It takes no name that is written elsewhere.
func distinctNames(names []string) []string {
	written, used, repeats := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, name := range names {
		written[storage.Fold(name)] = true
	}
	distinct := make([]string, len(names))
	for i, name := range names {
		stem := cmp.Or(name, "column"+strconv.Itoa(i))
		unique := stem
		for used[storage.Fold(unique)] || unique != name && written[storage.Fold(unique)] {
			repeats[stem]++
			unique = stem + "_" + strconv.Itoa(repeats[stem])
		}
		distinct[i], used[storage.Fold(unique)] = unique, true
	}
	return distinct
}

// settle picks each column's decimal separator, and leaves its numbers in point.
func (f *File) settle() {
	var somePoint, someComma bool
	for _, c := range f.columns {
		if c.saw&sawValue == sawNumber {
			somePoint = somePoint || c.comma.broken && !c.point.broken && c.point.fraction
			someComma = someComma || c.point.broken && !c.comma.broken && c.comma.fraction
		}
	}
	semicolons := f.dialect.Delimiter == ';'
	for _, c := range f.columns {
		switch {
		case f.dialect.Decimal != 0:
			c.decimal = f.dialect.Decimal
		case c.point.broken && semicolons && (c.comma.fraction || someComma):
			c.decimal = ','
		case c.point.broken || c.comma.broken || c.eitherNumber == "":
			c.decimal = '.'
		case semicolons && !somePoint && (someComma || !c.point.fraction):
			c.decimal = ','
		case somePoint && !someComma, !semicolons && (f.dialect.Delimiter == ',' || !c.comma.fraction):
			c.decimal = '.'
		}
		if c.decimal == ',' {
			c.point = c.comma
		}
		if c.saw&sawDayFirst != 0 && c.saw&sawMonthFirst != 0 {
			c.saw |= sawText
		}
	}
}

// tableColumn is a column of a table, and what each file has of it.
type tableColumn struct {
	name string
	evidence
	inFile map[*File]*column
}

// Unify makes one table of files that were surveyed with the same options. It
// matches their columns by name, and gives each a type that keeps its values in
// all of them. It returns the parts of each file, in order.
func Unify(files []*File) (vector.Schema, [][]Part, error) {
	columns := matchColumns(files)
	if len(columns) == 0 {
		name := ""
		if len(files) > 0 {
			name = files[0].name
		}
		return nil, nil, sqlerr.New(sqlerr.BadFile, "cannot read '%s': it is empty, so its columns are not known", name)
	}
	schema, err := schemaOf(columns, &files[0].options)
	if err != nil {
		return nil, nil, err
	}
	allText := !slices.ContainsFunc(schema, func(field vector.Field) bool { return field.Type != vector.TextType })
	parts := make([][]Part, len(files))
	for i, f := range files {
		part := Part{Dialect: f.dialect, Encoding: f.options.Encoding, Columns: make([]partColumn, len(columns))}
		part.Dialect.MarksNullRows = allText && f.dialect.Width > 1
		for c, column := range columns {
			part.Columns[c] = column.plan(f, schema[c])
		}
		for _, x := range f.extents {
			part.Start, part.End, part.Rows = x.start, x.end, x.rows
			parts[i] = append(parts[i], part)
		}
	}
	return schema, parts, nil
}

// matchColumns goes by a key as it is written, or else by a name in any letter case.
func matchColumns(files []*File) (columns []*tableColumn) {
	exact, folded := map[string]*tableColumn{}, map[string]*tableColumn{}
	for _, f := range files {
		for _, c := range f.columns {
			match := exact[c.name]
			if match == nil && !f.dialect.JSON {
				match = folded[storage.Fold(c.name)]
			}
			if match == nil || match.inFile[f] != nil {
				match = &tableColumn{name: c.name, inFile: map[*File]*column{}}
				columns, exact[c.name], folded[storage.Fold(c.name)] = append(columns, match), match, match
			}
			match.inFile[f] = c
			match.merge(&c.evidence)
		}
	}
	return columns
}

func schemaOf(columns []*tableColumn, o *Options) (vector.Schema, error) {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.name
	}
	names = distinctNames(names)
	schema := make(vector.Schema, len(columns))
	for i, column := range columns {
		if schema[i] = (vector.Field{Name: names[i], Type: column.typeOf()}); o.AllText || schema[i].Type == vector.NullType {
			schema[i].Type = vector.TextType
		}
	}
	given, err := parseTypes(o.Types)
	for _, field := range given {
		i := slices.IndexFunc(names, func(name string) bool { return storage.Fold(name) == storage.Fold(field.Name) })
		if i < 0 {
			return nil, sqlerr.New(sqlerr.UnknownColumn, "the option types names %q, but the columns are %s", field.Name, strings.Join(names, ", "))
		}
		schema[i].Type = field.Type
	}
	return schema, err
}

// plan says how to read the column from one file.
func (t *tableColumn) plan(f *File, field vector.Field) partColumn {
	c := t.inFile[f]
	if c == nil {
		return partColumn{Field: field, Absent: true}
	}
	p := partColumn{Field: field, Index: c.index, Key: c.name, Decimal: cmp.Or(c.decimal, '.')}
	// A file whose own dates leave the order open follows the other files.
	p.Order = cmp.Or(f.dialect.Order, c.order(), t.order())
	switch {
	case field.Type.IsNumeric() && c.decimal == 0:
		p.Refusal = fmt.Sprintf("%q in column %q could hold a decimal separator or a thousands separator; "+
			"set decimal_separator='.' or decimal_separator=','", c.eitherNumber, field.Name)
	case field.Type.IsTemporal() && p.Order == unknownOrder && c.eitherDate != "":
		p.Refusal = fmt.Sprintf("dates such as %q in column %q could have the day or the month first; "+
			"set date_order='dmy' or date_order='mdy'", c.eitherDate, field.Name)
	}
	return p
}

func (e *evidence) order() dateOrder {
	switch e.saw & (sawDayFirst | sawMonthFirst) {
	case sawDayFirst:
		return dayFirst
	case sawMonthFirst:
		return monthFirst
	}
	return unknownOrder
}
