package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
)

func (b *binder) alter(n *ast.AlterTableStmt) Command {
	name := b.tableName(n.Table)
	if len(n.Specs) == 1 && n.Specs[0].Tp == ast.AlterTableRenameTable {
		b.checkExists(name)
		return &Rename{From: []string{name}, To: []string{b.tableName(n.Specs[0].NewTable)}}
	}
	newName := ""
	alter := b.redefine(name, func(d *definition) {
		for _, spec := range n.Specs {
			if spec.Tp == ast.AlterTableRenameTable {
				newName = b.tableName(spec.NewTable)
			} else if b.err == nil {
				d.apply(spec)
			}
		}
	})
	alter.NewName = newName
	return alter
}

// redefine returns the command that gives a table the definition that change leaves.
func (b *binder) redefine(name string, change func(*definition)) *Alter {
	alter := &Alter{Table: b.target(name)}
	d := b.define(alter.Table)
	change(d)
	alter.Schema, alter.Rules = d.finish()
	alter.LastID = d.lastID
	old, same := alter.Table.Schema, len(d.columns) == len(alter.Table.Schema)
	for i, c := range d.columns {
		same = same && c.source == i && c.Type == old[i].Type
	}
	if same || b.err != nil {
		return alter
	}
	found, _ := b.catalog.Lookup(name)
	if found.Table == nil {
		b.unknownTable(name)
		return alter
	}
	rows := b.scan(b.word(), found.Table).node
	values, names := make([]*expr.Expr, len(d.columns)), make([]string, len(d.columns))
	for i, c := range d.columns {
		if names[i] = c.Name; c.source < 0 {
			values[i] = b.defaultValue(b.word(c.Name), c.Field, c.Default)
			continue
		}
		var err error
		if values[i], err = expr.NewCast(rows.Columns()[c.source].Ref(), c.Type.InZone(b.settings.Zone), false); err != nil {
			b.report(b.word(c.Name), err)
			return alter
		}
	}
	alter.Query = b.result(relation{b.project(rows, values, names), names})
	return alter
}

func (d *definition) apply(spec *ast.AlterTableSpec) {
	switch spec.Tp {
	case ast.AlterTableAddColumns:
		for _, column := range spec.NewColumns {
			if spec.IfNotExists && d.findColumn(column.Name.Name.O) >= 0 && len(d.details) > 0 {
				d.details = d.details[1:]
			} else {
				d.addColumn(column, spec.Position)
			}
		}
		for _, constraint := range spec.NewConstraints {
			d.addConstraint(constraint)
		}
	case ast.AlterTableDropColumn:
		if name := spec.OldColumnName.Name.O; !spec.IfExists || d.findColumn(name) >= 0 {
			d.dropColumn(d.named(name))
		}
	case ast.AlterTableRenameColumn:
		d.named(spec.OldColumnName.Name.O).Name = spec.NewColumnName.Name.O
	case ast.AlterTableModifyColumn:
		d.changeColumn(spec.NewColumns[0].Name.Name.O, spec)
	case ast.AlterTableChangeColumn:
		d.changeColumn(spec.OldColumnName.Name.O, spec)
	case ast.AlterTableAddConstraint:
		d.addConstraint(spec.Constraint)
	case ast.AlterTableDropPrimaryKey:
		d.dropIndex(storage.PrimaryKey, false)
	case ast.AlterTableDropIndex:
		d.dropIndex(spec.Name, spec.IfExists)
	case ast.AlterTableOption:
		d.applyOptions(spec.Options)
	case ast.AlterTableEnableKeys, ast.AlterTableDisableKeys, ast.AlterTableAlgorithm, ast.AlterTableLock:
	case ast.AlterTableAlterColumn:
		d.fail(d.word("ALTER", "ALTER"), sqlerr.NotSupported, "ALTER COLUMN is not supported; write MODIFY COLUMN with the whole definition")
	default:
		d.refuse(d.word(), "this kind of ALTER TABLE")
	}
}

func (d *definition) addColumn(n *ast.ColumnDef, position *ast.ColumnPosition) {
	column := &definedColumn{source: -1}
	d.describeColumn(column, n)
	d.columns = append(d.columns, column)
	d.move(column, position)
}

func (d *definition) changeColumn(name string, spec *ast.AlterTableSpec) {
	column := d.named(name)
	d.describeColumn(column, spec.NewColumns[0])
	d.move(column, spec.Position)
}

func (d *definition) move(column *definedColumn, position *ast.ColumnPosition) {
	if position == nil || position.Tp == ast.ColumnPositionNone {
		return
	}
	d.columns = slices.DeleteFunc(d.columns, func(c *definedColumn) bool { return c == column })
	at := 0
	if position.Tp == ast.ColumnPositionAfter {
		at = 1 + slices.Index(d.columns, d.named(position.RelativeColumn.Name.O))
	}
	d.columns = slices.Insert(d.columns, at, column)
}

// dropColumn takes the column out of each index too.
func (d *definition) dropColumn(column *definedColumn) {
	isDropped := func(c *definedColumn) bool { return c == column }
	if d.columns = slices.DeleteFunc(d.columns, isDropped); len(d.columns) == 0 {
		d.fail(d.word(column.Name), sqlerr.Other, "a table's only column cannot be dropped; use DROP TABLE")
	}
	d.indexes = slices.DeleteFunc(d.indexes, func(index *definedIndex) bool {
		index.columns = slices.DeleteFunc(index.columns, isDropped)
		return len(index.columns) == 0
	})
}

func (d *definition) dropIndex(name string, ifExists bool) {
	if at := d.findIndex(name); at >= 0 {
		d.indexes = slices.Delete(d.indexes, at, at+1)
	} else if !ifExists {
		d.fail(d.word(name), sqlerr.UnknownKey, "%q has no index named %q", d.table, name)
	}
}

func (b *binder) createIndex(n *ast.CreateIndexStmt) Command {
	if n.KeyType != ast.IndexKeyTypeNone && n.KeyType != ast.IndexKeyTypeUnique {
		return b.refuseStatement()
	}
	return b.redefine(b.tableName(n.Table), func(d *definition) {
		d.addKey(n.IndexName, n.IndexPartSpecifications, n.IndexOption, n.KeyType == ast.IndexKeyTypeUnique, n.IfNotExists)
	})
}

func (b *binder) dropIndex(n *ast.DropIndexStmt) Command {
	tables := []string{b.tableName(n.Table)}
	if tables[0] == syntax.AnyTable {
		tables = slices.DeleteFunc(b.catalog.Names(), func(name string) bool {
			found, _ := b.definitionOf(name)
			return found.Table == nil || found.Table.Rules.FindIndex(n.IndexName) < 0
		})
	}
	switch {
	case len(tables) == 1:
		return b.redefine(tables[0], func(d *definition) { d.dropIndex(n.IndexName, n.IfExists) })
	case len(tables) > 1:
		b.fail(b.word(n.IndexName), sqlerr.UnknownKey, "several tables have an index named %q; add ON and the table's name", n.IndexName)
	case !n.IfExists:
		b.fail(b.word(n.IndexName), sqlerr.UnknownKey, "no table has an index named %q", n.IndexName)
	}
	return &Drop{}
}

func (b *binder) rename(n *ast.RenameTableStmt) Command {
	rename := &Rename{}
	for _, pair := range n.TableToTables {
		rename.From, rename.To = append(rename.From, b.tableName(pair.OldTable)), append(rename.To, b.tableName(pair.NewTable))
	}
	return rename
}
