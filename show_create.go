package volley

import (
	"fmt"
	"strings"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
)

func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func quoteNames(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quoteName(name)
	}
	return "(" + strings.Join(quoted, ",") + ")"
}

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// showCreate keeps to MySQL's layout, which clients parse.
func (s *snapshot) showCreate(name string) (listing, error) {
	entry := s.tx.Peek(s.resolve(name))
	if entry == nil {
		return listing{}, sqlerr.New(sqlerr.NotSupported, "SHOW CREATE is not supported for %s", informationSchema)
	}
	create, table := "CREATE ", entry.Name.Table
	if entry.Name.Temporary() {
		create += "TEMPORARY "
	}
	switch entry.Kind {
	case storage.View:
		if create += "VIEW " + quoteName(table); entry.Columns != nil {
			create += " " + quoteNames(entry.Columns)
		}
		row := []string{table, create + " AS " + entry.Query, characterSet, collation}
		return listing{"View Create" + inHeading + "View character_set_client collation_connection", [][]string{row}}, nil
	case storage.FileTable:
		found, _ := s.Lookup(name)
		if found.Table == nil {
			return listing{}, s.err
		}
		create += "TABLE " + quoteName(table) + tableDefinition(found.Table)
	default:
		create += "TABLE " + quoteName(table) + tableDefinition(entry.Table)
	}
	return listing{"Table Create" + inHeading + "Table", [][]string{{table, create}}}, nil
}

func tableDefinition(table *storage.Table) string {
	var lines []string
	for i, field := range table.Schema {
		rule := table.Rules.Column(i)
		line := quoteName(field.Name) + " " + columnType(field.Type, rule.MaxLength)
		if field.NotNull {
			line += " NOT NULL"
		}
		if rule.Default != "" {
			line += " DEFAULT " + rule.Default
		}
		if rule.AutoIncrement {
			line += " AUTO_INCREMENT"
		}
		if rule.Comment != "" {
			line += " COMMENT " + quoteText(rule.Comment)
		}
		lines = append(lines, line)
	}
	for _, index := range table.Rules.Indexes {
		line, columns := "KEY "+quoteName(index.Name), make([]string, len(index.Columns))
		if index.Name == storage.PrimaryKey {
			line = "PRIMARY KEY"
		} else if index.Unique {
			line = "UNIQUE " + line
		}
		for i, column := range index.Columns {
			columns[i] = table.Schema[column].Name
		}
		lines = append(lines, line+" "+quoteNames(columns))
	}
	next := ""
	if table.Rules.AutoColumn() >= 0 && table.LastID() > 0 {
		next = fmt.Sprintf(" AUTO_INCREMENT=%d", table.LastID()+1)
	}
	return " (\n  " + strings.Join(lines, ",\n  ") + "\n) ENGINE=InnoDB" + next + " DEFAULT CHARSET=" + characterSet
}
