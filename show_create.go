package volley

import (
	"fmt"
	"strings"

	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
)

func quoteName(name string) string { return quoted(name, `"`) }

func quoted(text, mark string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }

// speller writes SQL as a connection's sql_mode reads it.
type speller sql.Mode

func (p speller) name(name string) string {
	if p.DoubleQuotedText {
		return quoted(name, "`")
	}
	return quoteName(name)
}

func (p speller) names(names []string) string {
	spelt := make([]string, len(names))
	for i, name := range names {
		spelt[i] = p.name(name)
	}
	return "(" + strings.Join(spelt, ",") + ")"
}

// escaped takes an expression in which any backslash lies within a string.
func (p speller) escaped(text string) string {
	if p.BackslashEscapes {
		return strings.ReplaceAll(text, `\`, `\\`)
	}
	return text
}

// showCreate keeps to MySQL's layout, which clients parse.
func (s *snapshot) showCreate(name string) (listing, error) {
	entry := s.tx.Peek(s.resolve(name))
	if entry == nil {
		return listing{}, sqlerr.New(sqlerr.NotSupported, "SHOW CREATE is not supported for %s", informationSchema)
	}
	create, table, p := "CREATE ", entry.Name.Table, speller(s.conn.mode)
	if entry.Name.Temporary() {
		create += "TEMPORARY "
	}
	switch entry.Kind {
	case storage.View:
		if create += "VIEW " + p.name(table); entry.Columns != nil {
			create += " " + p.names(entry.Columns)
		}
		row := []string{table, create + " AS " + entry.Query, characterSet, collation}
		return listing{"View Create" + inHeading + "View character_set_client collation_connection", [][]string{row}}, nil
	case storage.FileTable:
		found, _ := s.Lookup(name)
		if found.Table == nil {
			return listing{}, s.err
		}
		create += "TABLE " + p.name(table) + p.definition(found.Table)
	default:
		create += "TABLE " + p.name(table) + p.definition(entry.Table)
	}
	return listing{"Table Create" + inHeading + "Table", [][]string{{table, create}}}, nil
}

func (p speller) definition(table *storage.Table) string {
	var lines []string
	for i, field := range table.Schema {
		rule := table.Rules.Column(i)
		line := p.name(field.Name) + " " + columnType(field.Type, rule.MaxLength)
		if field.NotNull {
			line += " NOT NULL"
		}
		if rule.Default != "" {
			line += " DEFAULT " + p.escaped(rule.Default)
		}
		if rule.AutoIncrement {
			line += " AUTO_INCREMENT"
		}
		if rule.Comment != "" {
			line += " COMMENT " + p.escaped(quoted(rule.Comment, "'"))
		}
		lines = append(lines, line)
	}
	for _, index := range table.Rules.Indexes {
		line, columns := "KEY "+p.name(index.Name), make([]string, len(index.Columns))
		if index.Name == storage.PrimaryKey {
			line = "PRIMARY KEY"
		} else if index.Unique {
			line = "UNIQUE " + line
		}
		for i, column := range index.Columns {
			columns[i] = table.Schema[column].Name
		}
		lines = append(lines, line+" "+p.names(columns))
	}
	next := ""
	if table.Rules.AutoColumn() >= 0 && table.LastID() > 0 {
		next = fmt.Sprintf(" AUTO_INCREMENT=%d", table.LastID()+1)
	}
	return " (\n  " + strings.Join(lines, ",\n  ") + "\n) ENGINE=InnoDB" + next + " DEFAULT CHARSET=" + characterSet
}
