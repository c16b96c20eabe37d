package text

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// findings are the pieces of a file's survey, put together.
type findings struct {
	dialect dialect
	columns []*column
	extents []extent
	skipped int
}

func gather(l *layout, pieces []*piece) (*findings, error) {
	f := &findings{dialect: l.dialect}
	for i, name := range l.names {
		f.columns = append(f.columns, &column{name: name, index: i})
	}
	byKey := map[string]*column{}
	for _, p := range pieces {
		f.extents, f.skipped = append(f.extents, p.extents...), f.skipped+p.skipped
		for i, found := range p.columns {
			if !f.dialect.JSON {
				f.columns[i].merge(&found.evidence)
			} else if known := byKey[found.name]; known != nil {
				known.merge(&found.evidence)
			} else {
				f.columns, byKey[found.name] = append(f.columns, found), found
			}
		}
		if len(f.columns) > maxColumns {
			return nil, errTooManyKeys
		}
	}
	// A spreadsheet pads its rows on the right with columns that have no name and no values.
	for n := len(f.columns); l.hasHeader && n > 1 && f.columns[n-1].name == "" && f.columns[n-1].saw == 0; n-- {
		f.columns = f.columns[:n-1]
	}
	f.settle()
	return f, nil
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
func (f *findings) settle() {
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
		case c.point.broken && !c.comma.broken && c.comma.fraction: // 1,5 may as well be a list
			c.point = c.comma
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

// guess is a column's evidence, or the type that the user gave it. It implements [files.Guess].
type guess struct {
	*evidence
	given vector.Type
}

func (g guess) Merge(other files.Guess) files.Guess {
	merged := new(evidence)
	merged.merge(g.evidence)
	merged.merge(other.(guess).evidence)
	return guess{merged, g.given}
}

func (g guess) Type() vector.Type {
	if g.given != vector.NullType {
		return g.given
	}
	return g.typeOf()
}

// describe names and types the columns.
func (f *findings) describe(o *options) ([]files.Column, error) {
	names := make([]string, len(f.columns))
	for i, c := range f.columns {
		names[i] = c.name
	}
	names = distinctNames(names)
	given := make([]vector.Type, len(names))
	for i := 0; i < len(given) && o.AllText; i++ {
		given[i] = vector.TextType
	}
	for _, field := range o.Types {
		i := slices.IndexFunc(names, func(name string) bool { return storage.Fold(name) == storage.Fold(field.Name) })
		if i >= 0 {
			given[i] = field.Type
		} else if len(names) > 0 {
			return nil, sqlerr.New(sqlerr.UnknownColumn, "the option types names %q, but the columns are %s", field.Name, strings.Join(names, ", "))
		}
	}
	columns := make([]files.Column, len(names))
	for i, c := range f.columns {
		g := guess{&c.evidence, given[i]}
		columns[i] = files.Column{Field: vector.Field{Name: names[i], Type: cmp.Or(g.Type(), vector.TextType)}, Guess: g}
	}
	return columns, nil
}

// plan says how a part is to read the column.
func (c *column) plan(d *dialect) partColumn {
	p := partColumn{Index: c.index, Key: c.name, Decimal: cmp.Or(c.decimal, '.'), Order: cmp.Or(d.Order, c.order())}
	if c.decimal == 0 {
		p.EitherNumber = c.eitherNumber
	}
	if p.Order == unknownOrder {
		p.EitherDate = c.eitherDate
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
