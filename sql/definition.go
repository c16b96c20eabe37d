package sql

import (
	"errors"
	"slices"
	"strconv"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// definition is a table's columns and keys while a CREATE or an ALTER works on them.
type definition struct {
	*binder
	table   string
	columns []*definedColumn
	indexes []*definedIndex
	lastID  uint64
	// details are those of the statement's columns that are still to be bound.
	details []syntax.ColumnDetail
}

type definedColumn struct {
	vector.Field
	storage.ColumnRule
	// source is the column's position before the statement, or -1.
	source int
}

type definedIndex struct {
	name    string
	columns []*definedColumn
	unique  bool
}

func (b *binder) define(table *storage.Table) *definition {
	d := &definition{binder: b, table: table.Name, details: b.tree.ColumnDetails()}
	for i, field := range table.Schema {
		d.columns = append(d.columns, &definedColumn{field, table.Rules.Column(i), i})
	}
	for _, index := range table.Rules.Indexes {
		defined := &definedIndex{name: index.Name, unique: index.Unique}
		for _, column := range index.Columns {
			defined.columns = append(defined.columns, d.columns[column])
		}
		d.indexes = append(d.indexes, defined)
	}
	return d
}

func (d *definition) findColumn(name string) int {
	return slices.IndexFunc(d.columns, func(c *definedColumn) bool { return sameName(c.Name, name) })
}

func (d *definition) findIndex(name string) int {
	return slices.IndexFunc(d.indexes, func(index *definedIndex) bool { return sameName(index.name, name) })
}

// named returns a column that has to exist.
func (d *definition) named(name string) *definedColumn {
	if at := d.findColumn(name); at >= 0 {
		return d.columns[at]
	}
	names := make([]string, len(d.columns))
	for i, column := range d.columns {
		names[i] = column.Name
	}
	d.fail(d.word(name), sqlerr.UnknownColumn, "%q has no column %q%s", d.table, name, spelling.Hint(name, names))
	return &definedColumn{}
}

var refusedColumnOptions = map[ast.ColumnOptionType][2]string{ // a word to point at, and the name
	ast.ColumnOptionOnUpdate:  {"ON", "ON UPDATE"},
	ast.ColumnOptionGenerated: {"AS", "a generated column"},
	ast.ColumnOptionReference: {"REFERENCES", "REFERENCES"},
	ast.ColumnOptionCheck:     {"CHECK", "CHECK"},
}

// describeColumn sets all of c but its source from a column's definition, and adds the keys that are part of that.
func (d *definition) describeColumn(c *definedColumn, n *ast.ColumnDef) {
	if len(d.details) == 0 {
		d.fail(d.word(n.Name.Name.O), sqlerr.Syntax, "column %q needs a type", n.Name.Name.O)
		return
	}
	detail := d.details[0]
	d.details = d.details[1:]
	c.Field, c.ColumnRule = vector.Field{Name: n.Name.Name.O, Type: detail.Type}, storage.ColumnRule{}
	if c.Type.Lane() == vector.TextLane {
		c.MaxLength = detail.Length
	}
	if charset := n.Tp.GetCharset(); charset != "" && !isUTF8(charset) {
		d.refuse(d.word("(", c.Name), "the character set %s", charset)
	}
	for _, option := range n.Options {
		switch names, known := refusedColumnOptions[option.Tp]; {
		case option.Tp == ast.ColumnOptionNotNull:
			c.NotNull = true
		case option.Tp == ast.ColumnOptionNull, option.Tp == ast.ColumnOptionDefaultValue:
		case option.Tp == ast.ColumnOptionComment:
			if text, ok := option.Expr.(*syntax.Literal); ok {
				c.Comment = text.GetString()
			}
		case option.Tp == ast.ColumnOptionAutoIncrement:
			c.AutoIncrement, c.NotNull = true, true
		case option.Tp == ast.ColumnOptionPrimaryKey:
			d.addIndex(&definedIndex{storage.PrimaryKey, []*definedColumn{c}, true})
		case option.Tp == ast.ColumnOptionUniqKey:
			d.addIndex(&definedIndex{"", []*definedColumn{c}, true})
		case known:
			d.refuse(d.word(c.Name, names[0]), "%s", names[1])
		default:
			d.refuse(d.word(c.Name), "an option of column %q", c.Name)
		}
	}
	where := func() syntax.Position { return detail.Name }
	if value := d.defaultValue(where, c.Field, detail.Default); value.Op != expr.Constant || !value.Value.Null {
		c.Default = detail.Default
	}
	if c.AutoIncrement && (!c.Type.IsInteger() || c.Default != "") {
		d.fail(where, sqlerr.WrongAutoKey, "an AUTO_INCREMENT column has an integer type and no DEFAULT")
	}
}

func isUTF8(charset string) bool {
	return indexOfName([]string{"utf8", "utf8mb3", "utf8mb4"}, charset) >= 0
}

// defaultValue binds the text of a column's DEFAULT, which is empty for NULL.
func (b *binder) defaultValue(where place, field vector.Field, text string) *expr.Expr {
	t := field.Type.InZone(b.settings.Zone)
	value := expr.Literal(t, vector.NullValue)
	if text == "" || b.err != nil {
		return value
	}
	text = "SELECT (" + text + ")"
	tree, err := syntax.Parse(text, 0, len(text))
	if err == nil {
		user := b.tree
		b.tree = tree
		value = b.boundDefault(t)
		b.tree, err, b.err = user, b.err, nil
	}
	if mistake, ok := errors.AsType[*sqlerr.Error](err); ok {
		err = sqlerr.New(sqlerr.InvalidDefault, "in the DEFAULT of column %q: %s", field.Name, mistake.Message)
	}
	b.report(where, err)
	return value
}

func (b *binder) boundDefault(t vector.Type) *expr.Expr {
	query, ok := b.tree.Root.(*ast.SelectStmt)
	if !ok || b.tree.Params > 0 {
		return b.refuse(b.word(), "a parameter")
	}
	n, s := query.Fields.Fields[0].Expr, &scope{binder: b, clause: "DEFAULT"}
	value := s.expr(n)
	if readsColumns(value) {
		return b.refuse(b.word(), "a subquery")
	}
	return b.assignable(n, value, t)
}

// assignable casts a value for a column. A constant that does not convert is reported here, where the error can point at it.
func (b *binder) assignable(at ast.Node, value *expr.Expr, t vector.Type) *expr.Expr {
	cast := b.cast(at, value, t)
	if value.Op == expr.Constant && cast.Op == expr.Cast {
		_, err := function.CastValue(value.Value, value.Type, t)
		b.report(b.at(at), err)
	}
	return cast
}

func (d *definition) addConstraint(n *ast.Constraint) {
	switch n.Tp {
	case ast.ConstraintKey, ast.ConstraintIndex:
		d.addKey(n.Name, n.Keys, n.Option, false, n.IfNotExists)
	case ast.ConstraintPrimaryKey:
		d.addIndex(&definedIndex{storage.PrimaryKey, d.keyColumns(n.Keys, n.Option, true), true})
	case ast.ConstraintUniq, ast.ConstraintUniqKey, ast.ConstraintUniqIndex:
		d.addKey(n.Name, n.Keys, n.Option, true, n.IfNotExists)
	case ast.ConstraintForeignKey:
		d.refuse(d.word("FOREIGN"), "FOREIGN KEY")
	case ast.ConstraintCheck:
		d.refuse(d.word("CHECK"), "CHECK")
	default:
		d.refuse(d.word("("), "this kind of index")
	}
}

func (d *definition) addKey(name string, parts []*ast.IndexPartSpecification, option *ast.IndexOption, unique, ifNotExists bool) {
	if sameName(name, storage.PrimaryKey) {
		d.fail(d.word(name), sqlerr.DuplicateKeyName, "only the primary key can be named %s", name)
	}
	if !ifNotExists || d.findIndex(name) < 0 {
		d.addIndex(&definedIndex{name, d.keyColumns(parts, option, unique), unique})
	}
}

func (d *definition) keyColumns(parts []*ast.IndexPartSpecification, option *ast.IndexOption, unique bool) (columns []*definedColumn) {
	if option != nil && option.Condition != nil {
		d.refuse(d.word("WHERE"), "an index of some rows")
	}
	for _, part := range parts {
		if part.Column == nil || unique && part.Length > 0 {
			d.refuse(d.word("("), "an index on an expression, or a unique one on the start of a column,")
			return []*definedColumn{{}}
		}
		column := d.named(part.Column.Name.O)
		if slices.Contains(columns, column) {
			d.fail(d.word(column.Name, column.Name), sqlerr.DuplicateColumn, "column %q is in the key twice", column.Name)
		}
		columns = append(columns, column)
	}
	return columns
}

// addIndex names an index after its first column if need be, as MySQL does.
func (d *definition) addIndex(index *definedIndex) {
	switch taken := d.findIndex(index.name) >= 0; {
	case taken && index.name == storage.PrimaryKey:
		d.fail(d.word("PRIMARY", "PRIMARY"), sqlerr.MultiplePrimaryKeys, "a table can have only one primary key")
	case taken:
		d.fail(d.word(index.name), sqlerr.DuplicateKeyName, "%q already has an index named %q", d.table, index.name)
	case index.name == storage.PrimaryKey:
		d.indexes = slices.Insert(d.indexes, 0, index)
		return
	case index.name == "":
		index.name = index.columns[0].Name
		for n := 2; d.findIndex(index.name) >= 0 || sameName(index.name, storage.PrimaryKey); n++ {
			index.name = index.columns[0].Name + "_" + strconv.Itoa(n)
		}
	}
	d.indexes = append(d.indexes, index)
}

// applyOptions lets through only the table options that cannot change a result, and AUTO_INCREMENT.
func (d *definition) applyOptions(options []*ast.TableOption) {
	for _, option := range options {
		switch {
		case option.Tp == ast.TableOptionAutoIncrement:
			d.lastID = max(option.UintValue, 1) - 1
		case option.Tp == ast.TableOptionComment:
		case option.Tp == ast.TableOptionEngine && indexOfName([]string{"InnoDB", "MyISAM", "MEMORY"}, option.StrValue) >= 0:
		case option.Tp == ast.TableOptionCharset && isUTF8(option.StrValue):
		default:
			d.refuse(d.word(")", option.StrValue), "this table option")
		}
	}
}

func (d *definition) finish() (schema vector.Schema, rules storage.Rules) {
	for _, index := range d.indexes {
		stored := storage.Index{Name: index.name, Unique: index.unique}
		for _, column := range index.columns {
			column.NotNull = column.NotNull || index.name == storage.PrimaryKey
			stored.Columns = append(stored.Columns, slices.Index(d.columns, column))
		}
		rules.Indexes = append(rules.Indexes, stored)
	}
	for _, column := range d.columns {
		if column.AutoIncrement && rules.AutoColumn() >= 0 {
			d.fail(d.word("AUTO_INCREMENT", "AUTO_INCREMENT"), sqlerr.WrongAutoKey, "a table can have only one AUTO_INCREMENT column")
		}
		schema, rules.Columns = append(schema, column.Field), append(rules.Columns, column.ColumnRule)
	}
	if !slices.ContainsFunc(rules.Columns, func(rule storage.ColumnRule) bool { return rule != storage.ColumnRule{} }) {
		rules.Columns = nil
	}
	d.checkUnique(schema)
	return schema, rules
}
