package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

func (b *binder) createTable(n *ast.CreateTableStmt) Command {
	create := &CreateTable{Name: b.tableName(n.Table), IfNotExists: b.tree.IfNotExists, OrReplace: b.tree.OrReplace}
	b.refuseTableClauses(n)
	switch {
	case n.Select != nil && len(n.Cols) > 0:
		b.fail(b.word("("), sqlerr.NotSupported, "a list of columns in CREATE TABLE AS is not supported; name and cast them in the query")
	case n.Select != nil:
		r := b.query(n.Select, environment{})
		create.Schema = r.schema()
		for i, field := range create.Schema {
			if field.Type == vector.NullType {
				create.Schema[i].Type = vector.IntType
			}
		}
		create.Query = b.result(b.convert(b.word(), r, create.Schema.Types()))
	case len(n.Cols) == 0 || len(n.Cols) != len(b.tree.ColumnTypes):
		b.fail(b.word(create.Name), sqlerr.Syntax, "a table needs a list of columns with their types, or AS and a query")
	default:
		for i, column := range n.Cols {
			create.Schema = append(create.Schema, b.field(column, b.tree.ColumnTypes[i]))
		}
	}
	b.checkUnique(create.Schema)
	return create
}

// refuseTableClauses lets through only what cannot change a result.
func (b *binder) refuseTableClauses(n *ast.CreateTableStmt) {
	switch {
	case n.TemporaryKeyword != ast.TemporaryNone:
		b.refuse(b.word("TEMPORARY"), "CREATE TEMPORARY")
	case n.ReferTable != nil:
		b.refuse(b.word("LIKE"), "CREATE TABLE ... LIKE")
	case n.Partition != nil || len(n.SplitIndex) > 0:
		b.refuse(b.word("PARTITION"), "partitioning a table")
	case n.OnDuplicate != ast.OnDuplicateKeyHandlingError:
		b.refuse(b.word(), "IGNORE or REPLACE in CREATE TABLE AS")
	}
	for _, constraint := range n.Constraints {
		switch constraint.Tp {
		case ast.ConstraintKey, ast.ConstraintIndex:
		case ast.ConstraintPrimaryKey:
			b.refuse(b.word("PRIMARY"), "PRIMARY KEY")
		case ast.ConstraintUniq, ast.ConstraintUniqKey, ast.ConstraintUniqIndex:
			b.refuse(b.word("UNIQUE"), "UNIQUE")
		case ast.ConstraintForeignKey:
			b.refuse(b.word("FOREIGN"), "FOREIGN KEY")
		case ast.ConstraintCheck:
			b.refuse(b.word("CHECK"), "CHECK")
		default:
			b.refuse(b.word("("), "this kind of index")
		}
	}
	for _, option := range n.Options {
		switch {
		case option.Tp == ast.TableOptionComment:
		case option.Tp == ast.TableOptionEngine && indexOfName([]string{"InnoDB", "MyISAM", "MEMORY"}, option.StrValue) >= 0:
		case option.Tp == ast.TableOptionCharset && indexOfName([]string{"utf8", "utf8mb4"}, option.StrValue) >= 0:
		default:
			b.refuse(b.word(")", option.StrValue), "this table option")
		}
	}
}

var columnOptionNames = map[ast.ColumnOptionType][2]string{ // a word to point at, and the name
	ast.ColumnOptionPrimaryKey:    {"KEY", "PRIMARY KEY"},
	ast.ColumnOptionUniqKey:       {"UNIQUE", "UNIQUE"},
	ast.ColumnOptionAutoIncrement: {"AUTO_INCREMENT", "AUTO_INCREMENT"},
	ast.ColumnOptionDefaultValue:  {"DEFAULT", "a DEFAULT other than NULL"},
	ast.ColumnOptionOnUpdate:      {"ON", "ON UPDATE"},
	ast.ColumnOptionGenerated:     {"AS", "a generated column"},
	ast.ColumnOptionReference:     {"REFERENCES", "REFERENCES"},
	ast.ColumnOptionCheck:         {"CHECK", "CHECK"},
}

func (b *binder) field(n *ast.ColumnDef, t vector.Type) vector.Field {
	field := vector.Field{Name: n.Name.Name.O, Type: t}
	if charset := n.Tp.GetCharset(); charset != "" && charset != "utf8" && charset != "utf8mb4" {
		b.refuse(b.word("(", field.Name), "the character set %s", charset)
	}
	for _, option := range n.Options {
		literal, _ := option.Expr.(*syntax.Literal)
		switch names, known := columnOptionNames[option.Tp]; {
		case option.Tp == ast.ColumnOptionNotNull:
			field.NotNull = true
		case option.Tp == ast.ColumnOptionNull, option.Tp == ast.ColumnOptionComment:
		case option.Tp == ast.ColumnOptionDefaultValue && literal != nil && literal.Value == nil:
		case known:
			b.refuse(b.word("(", field.Name, names[0]), "%s", names[1])
		default:
			b.refuse(b.word("(", field.Name), "an option of column %q", field.Name)
		}
	}
	return field
}

func (b *binder) checkUnique(schema vector.Schema) {
	seen := make(map[string]bool, len(schema))
	for _, field := range schema {
		key := storage.Fold(field.Name)
		if seen[key] && b.err == nil {
			b.fail(b.word(field.Name, field.Name), sqlerr.DuplicateColumn, "two columns are named %q", field.Name)
		}
		seen[key] = true
	}
}

func (b *binder) createView(n *ast.CreateViewStmt) Command {
	name := b.tableName(n.ViewName)
	view := &View{Query: b.tree.ViewQuery, Columns: spellings(n.Cols)}
	if view.Query == "" {
		b.refuse(b.word(), "ALGORITHM, DEFINER or SQL SECURITY in CREATE VIEW")
	}
	if b.tree.Params > 0 {
		b.refuse(b.word("?"), "a parameter in a view")
	}
	if b.tree.OrReplace {
		b.views = append(b.views, name)
	}
	r := b.renamed(b.word(name), b.query(n.Select, environment{}), name, view.Columns)
	b.checkUnique(r.schema())
	return &CreateView{Name: name, View: view, IfNotExists: b.tree.IfNotExists, OrReplace: b.tree.OrReplace}
}
