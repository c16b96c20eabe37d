package volley

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

const informationSchema = "information_schema"

func isInformationSchema(database string) bool { return strings.EqualFold(database, informationSchema) }

// informationTables makes each table of information_schema, with MySQL's columns.
var informationTables map[string]func(*snapshot) listing

func init() {
	informationTables = map[string]func(*snapshot) listing{
		"schemata": listSchemata, "tables": listTables, "views": listViews, "columns": listColumns,
		"statistics": listStatistics, "key_column_usage": listKeyColumns, "table_constraints": listConstraints,
		"processlist": func(s *snapshot) listing {
			return listing{"#ID USER HOST DB COMMAND #TIME STATE INFO", s.conn.db.processes()}
		},
		"referential_constraints": func(*snapshot) listing {
			return listing{headings: "CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME UNIQUE_CONSTRAINT_CATALOG UNIQUE_CONSTRAINT_SCHEMA " +
				"UNIQUE_CONSTRAINT_NAME MATCH_OPTION UPDATE_RULE DELETE_RULE TABLE_NAME REFERENCED_TABLE_NAME"}
		},
	}
}

const tableHeadings = "TABLE_CATALOG TABLE_SCHEMA TABLE_NAME "

// addOf adds a row that starts with the columns of tableHeadings.
func (l *listing) addOf(entry *storage.Entry, rest ...string) {
	l.rows = append(l.rows, append([]string{"def", entry.Name.Database, entry.Name.Table}, rest...))
}

func listSchemata(s *snapshot) listing {
	l := listing{headings: "CATALOG_NAME SCHEMA_NAME DEFAULT_CHARACTER_SET_NAME DEFAULT_COLLATION_NAME SQL_PATH"}
	for _, name := range s.databases() {
		l.rows = append(l.rows, []string{"def", name, characterSet, collation, nullCell})
	}
	return l
}

func listTables(s *snapshot) listing {
	l := listing{headings: tableHeadings + "TABLE_TYPE ENGINE #TABLE_ROWS #AUTO_INCREMENT TABLE_COLLATION TABLE_COMMENT"}
	for _, entry := range s.entries() {
		engine, rows, next := nullCell, nullCell, nullCell
		if entry.Table != nil {
			found, _ := s.Lookup(sql.Qualify(entry.Name.Database, entry.Name.Table)) // for the rows that are still pending
			if engine = "InnoDB"; found.Table != nil {
				rows = strconv.FormatInt(found.Table.Rows(), 10)
			}
			if entry.Table.Rules.AutoColumn() >= 0 {
				next = strconv.FormatUint(entry.Table.LastID()+1, 10)
			}
		}
		l.addOf(entry, tableType(entry), engine, rows, next, collation, "")
	}
	return l
}

func listViews(s *snapshot) listing {
	l := listing{headings: tableHeadings + "VIEW_DEFINITION CHECK_OPTION IS_UPDATABLE"}
	for _, entry := range s.entries() {
		if entry.Kind == storage.View {
			l.addOf(entry, entry.Query, "NONE", "NO")
		}
	}
	return l
}

// schemaOf returns the columns of a table or a view, or none if it cannot be read.
func (s *snapshot) schemaOf(entry *storage.Entry) vector.Schema {
	if entry.Table != nil {
		return entry.Table.Schema
	}
	statement, err := sql.Parse("DESCRIBE " + quoteName(entry.Name.Database) + "." + quoteName(entry.Name.Table))
	if err != nil || s.describing {
		return nil
	}
	// A view may read this very listing, so it is bound apart, and only one level deep.
	apart := &snapshot{conn: s.conn, ctx: s.ctx, tx: s.tx, describing: true}
	apart.names = names{of: apart, database: s.database, temporaries: true}
	defer apart.forgetVersions()
	command, _ := apart.bind(statement, nil)
	if described, ok := command.(*sql.Describe); ok {
		return described.Schema
	}
	return nil
}

func listColumns(s *snapshot) listing {
	l := listing{headings: tableHeadings + "COLUMN_NAME #ORDINAL_POSITION COLUMN_DEFAULT IS_NULLABLE DATA_TYPE #CHARACTER_MAXIMUM_LENGTH " +
		"#CHARACTER_OCTET_LENGTH #NUMERIC_PRECISION #NUMERIC_SCALE #DATETIME_PRECISION CHARACTER_SET_NAME COLLATION_NAME COLUMN_TYPE " +
		"COLUMN_KEY EXTRA PRIVILEGES COLUMN_COMMENT GENERATION_EXPRESSION"}
	for _, entry := range s.entries() {
		rules := s.rulesOf(sql.Qualify(entry.Name.Database, entry.Name.Table))
		for i, field := range s.schemaOf(entry) {
			f, t := factsOf(field, rules, i), field.Type
			length, octets, precision, scale, fraction, charset := nullCell, nullCell, nullCell, nullCell, nullCell, nullCell
			switch most := cmp.Or(rules.Column(i).MaxLength, math.MaxUint16); {
			case t.Kind == vector.Text:
				length, octets, charset = strconv.Itoa(most), strconv.Itoa(most*utf8.UTFMax), characterSet
			case t.Kind == vector.Binary:
				length, octets = strconv.Itoa(most), strconv.Itoa(most)
			case t.IsNumeric() && t.Lane() == vector.IntLane:
				_, greatest := t.Limits()
				precision, scale = strconv.Itoa(len(greatest.String())), strconv.Itoa(int(t.Scale))
			case t.IsTemporal() && t.Kind != vector.Date:
				fraction = strconv.Itoa(int(t.Scale))
			}
			dataType, _, _ := strings.Cut(strings.TrimSuffix(f.columnType, " unsigned"), "(")
			l.addOf(entry, field.Name, strconv.Itoa(i+1), f.defaultValue, f.nullable, dataType, length, octets, precision, scale, fraction,
				charset, f.collation, f.columnType, f.key, f.extra, privileges, f.comment, "")
		}
	}
	return l
}

func listStatistics(s *snapshot) listing {
	l := listing{headings: tableHeadings + "#NON_UNIQUE INDEX_SCHEMA INDEX_NAME #SEQ_IN_INDEX COLUMN_NAME COLLATION #CARDINALITY " +
		"#SUB_PART PACKED NULLABLE INDEX_TYPE COMMENT INDEX_COMMENT IS_VISIBLE EXPRESSION"}
	for _, entry := range s.entries() {
		for _, p := range keyParts(entry.Table) {
			l.addOf(entry, p.nonUnique, entry.Name.Database, p.index, p.position, p.column, nullCell, nullCell, nullCell, nullCell,
				p.nullable, "HASH", "", "", "YES", nullCell)
		}
	}
	return l
}

func listKeyColumns(s *snapshot) listing {
	l := listing{headings: "CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME " + tableHeadings + "COLUMN_NAME #ORDINAL_POSITION " +
		"#POSITION_IN_UNIQUE_CONSTRAINT REFERENCED_TABLE_SCHEMA REFERENCED_TABLE_NAME REFERENCED_COLUMN_NAME"}
	for _, entry := range s.entries() {
		for _, p := range keyParts(entry.Table) {
			if name := entry.Name; p.nonUnique == "0" {
				l.rows = append(l.rows, []string{
					"def", name.Database, p.index, "def", name.Database, name.Table, p.column, p.position, nullCell, nullCell, nullCell, nullCell,
				})
			}
		}
	}
	return l
}

func listConstraints(s *snapshot) listing {
	l := listing{headings: "CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME TABLE_SCHEMA TABLE_NAME CONSTRAINT_TYPE ENFORCED"}
	for _, entry := range s.entries() {
		for _, p := range keyParts(entry.Table) {
			kind := "UNIQUE"
			if p.index == storage.PrimaryKey {
				kind = "PRIMARY KEY"
			}
			if name := entry.Name; p.nonUnique == "0" && p.position == "1" {
				l.rows = append(l.rows, []string{"def", name.Database, p.index, name.Database, name.Table, kind, "YES"})
			}
		}
	}
	return l
}
