package volley

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// listing is rows that describe the database.
type listing struct {
	// headings has a word for each column. One that starts with # is a BIGINT, and the rest are text.
	headings string
	rows     [][]string
}

// nullCell is NULL in a listing. It is not valid UTF-8, so no text equals it.
const nullCell = "\xff"

// inHeading stands for a space within a heading.
const inHeading = "\x00"

// tableOf returns a listing as a table, which the caller releases.
func (s *snapshot) tableOf(name string, l listing) (*storage.Table, error) {
	var schema vector.Schema
	batch := &vector.Batch{Len: len(l.rows)}
	for column, heading := range strings.Split(l.headings, " ") {
		heading, numeric := strings.CutPrefix(heading, "#")
		field := vector.Field{Name: strings.ReplaceAll(heading, inHeading, " "), Type: vector.TextType}
		if numeric {
			field.Type = vector.BigIntType
		}
		values := make([]vector.Value, len(l.rows))
		for i, row := range l.rows {
			if values[i].Null = row[column] == nullCell; numeric {
				n, _ := strconv.ParseInt(row[column], 10, 64)
				values[i].Int = vector.Wide(n)
			} else if !values[i].Null {
				values[i].Text = row[column]
			}
		}
		schema, batch.Cols = append(schema, field), append(batch.Cols, vector.FromValues(field.Type, values))
	}
	db := s.conn.db
	empty, err := db.catalog.NewTable(storage.Name{Table: name}, schema, storage.Rules{})
	if err != nil || batch.Len == 0 {
		return empty, err
	}
	defer empty.Release()
	arena := vector.NewArena(db.budget)
	defer arena.Close()
	builder := vector.NewChunkBuilder(arena, schema.Types(), vector.Lasting)
	if err := builder.Append(batch); err != nil {
		return nil, err
	}
	chunk, err := builder.Finish(nil)
	if err != nil {
		return nil, err
	}
	defer chunk.Release()
	return empty.Appended([]*vector.Chunk{chunk})
}

// Show implements sql.Session.
func (s *snapshot) Show(show sql.Show) (table *storage.Table, err error) {
	var l listing
	c := s.conn
	switch show.What {
	case sql.ShowTables:
		l, err = s.showTables(show)
	case sql.ShowColumns:
		l = showColumns(show.Schema, s.rulesOf(show.Name), show.Full)
	case sql.ShowCreate:
		l, err = s.showCreate(show.Name)
	case sql.ShowIndex:
		l = s.showIndex(show.Name)
	case sql.ShowDatabases:
		l = listing{"Database", slices.Collect(slices.Chunk(s.databases(), 1))}
	case sql.ShowVariables:
		l = listing{"Variable_name Value", c.listVariables()}
	case sql.ShowWarnings:
		l.headings, c.warnings = "Level #Code Message", c.earlierWarnings
		for _, message := range c.warnings {
			l.rows = append(l.rows, []string{"Warning", "1105", message})
		}
	case sql.ShowProcesses:
		l = listing{"#Id User Host db Command #Time State Info", c.db.processes()}
	case sql.ShowExecutors:
		l = c.db.showExecutors()
	case sql.ShowCollations:
		l = listing{"Collation Charset #Id Default Compiled #Sortlen", [][]string{{collation, characterSet, "46", "Yes", "Yes", "1"}}}
	case sql.ShowCharsets:
		l = listing{"Charset Description Default" + inHeading + "collation #Maxlen", [][]string{{characterSet, "UTF-8 Unicode", collation, "4"}}}
	}
	if err != nil {
		return nil, err
	}
	if table, err = s.tableOf("show", l); err == nil {
		s.listings = append(s.listings, table)
	}
	return table, err
}

func (s *snapshot) databases() []string {
	names := []string{informationSchema}
	for _, entry := range s.tx.List() {
		if entry.Kind == storage.Database {
			names = append(names, entry.Name.Database)
		}
	}
	slices.SortFunc(names, compareFolded)
	return names
}

func compareFolded(a, b string) int { return cmp.Compare(storage.Fold(a), storage.Fold(b)) }

func tableType(entry *storage.Entry) string {
	if entry.Kind == storage.View {
		return "VIEW"
	}
	return "BASE TABLE"
}

func (s *snapshot) showTables(show sql.Show) (listing, error) {
	database, err := findDatabase(s.tx, cmp.Or(show.Name, s.database))
	l := listing{headings: "Tables_in_" + strings.ReplaceAll(database, " ", inHeading)}
	if show.Full {
		l.headings += " Table_type"
	}
	for _, entry := range s.entries() {
		if entry.Name.Database == database {
			l.rows = append(l.rows, []string{entry.Name.Table, tableType(entry)})
		}
	}
	if database == informationSchema {
		for name := range maps.Keys(informationTables) {
			l.rows = append(l.rows, []string{strings.ToUpper(name), "SYSTEM VIEW"})
		}
	}
	slices.SortFunc(l.rows, func(a, b []string) int { return compareFolded(a[0], b[0]) })
	return l, err
}

func (s *snapshot) rulesOf(name string) *storage.Rules {
	if found, _ := s.Target(name); found.Table != nil {
		return &found.Table.Rules
	}
	return &storage.Rules{}
}

// columnFacts is a column as MySQL describes it.
type columnFacts struct {
	columnType, collation, nullable, key, defaultValue, extra, comment string
}

func factsOf(field vector.Field, rules *storage.Rules, column int) columnFacts {
	rule := rules.Column(column)
	facts := columnFacts{columnType: columnType(field.Type, rule.MaxLength), collation: nullCell, nullable: "YES", comment: rule.Comment}
	if field.Type.Kind == vector.Text {
		facts.collation = collation
	}
	if field.NotNull {
		facts.nullable = "NO"
	}
	if facts.defaultValue = cmp.Or(rule.Default, nullCell); token.Next(rule.Default, 0).End == len(rule.Default) && strings.HasPrefix(rule.Default, "'") {
		facts.defaultValue = token.Unquote(rule.Default)
	}
	if rule.AutoIncrement {
		facts.extra = "auto_increment"
	}
	for _, index := range rules.Indexes {
		switch {
		case index.Name == storage.PrimaryKey && slices.Contains(index.Columns, column):
			facts.key = "PRI"
		case index.Columns[0] != column || facts.key == "PRI":
		case index.Unique && len(index.Columns) == 1:
			facts.key = "UNI"
		default:
			facts.key = cmp.Or(facts.key, "MUL")
		}
	}
	return facts
}

// columnType writes a type as MySQL shows it.
func columnType(t vector.Type, maxLength int) string {
	switch {
	case t.Kind == vector.Text && maxLength > 0:
		return fmt.Sprintf("varchar(%d)", maxLength)
	case t.Kind == vector.Binary && maxLength > 0:
		return fmt.Sprintf("varbinary(%d)", maxLength)
	case t.Kind == vector.Text:
		return "text"
	case t.IsTemporal() && t.Kind != vector.Date:
		return fmt.Sprintf("%s(%d)", strings.ToLower(t.Kind.String()), t.Scale)
	}
	return strings.ToLower(t.String())
}

func showColumns(schema vector.Schema, rules *storage.Rules, full bool) listing {
	l := listing{headings: "Field Type Null Key Default Extra"}
	if full {
		l.headings = "Field Type Collation Null Key Default Extra Privileges Comment"
	}
	for i, field := range schema {
		f := factsOf(field, rules, i)
		row := []string{field.Name, f.columnType, f.nullable, f.key, f.defaultValue, f.extra, privileges, f.comment}
		if full {
			row = slices.Insert(row, 2, f.collation)
		}
		l.rows = append(l.rows, row)
	}
	return l
}

const privileges = "select,insert,update"

// keyPart is one column of an index.
type keyPart struct{ index, nonUnique, position, column, nullable string }

func keyParts(table *storage.Table) (parts []keyPart) {
	if table == nil {
		return nil
	}
	for _, index := range table.Rules.Indexes {
		for i, column := range index.Columns {
			part := keyPart{index.Name, "1", strconv.Itoa(i + 1), table.Schema[column].Name, "YES"}
			if index.Unique {
				part.nonUnique = "0"
			}
			if table.Schema[column].NotNull {
				part.nullable = ""
			}
			parts = append(parts, part)
		}
	}
	return parts
}

func (s *snapshot) showIndex(name string) listing {
	l := listing{headings: "Table #Non_unique Key_name #Seq_in_index Column_name Collation #Cardinality #Sub_part Packed Null " +
		"Index_type Comment Index_comment Visible Expression"}
	found, _ := s.Target(name)
	for _, p := range keyParts(found.Table) {
		l.rows = append(l.rows, []string{
			found.Table.Name, p.nonUnique, p.index, p.position, p.column, nullCell, nullCell, nullCell, nullCell, p.nullable, "HASH", "", "", "YES", nullCell,
		})
	}
	return l
}
