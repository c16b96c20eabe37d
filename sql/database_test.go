package sql_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// database is a Catalog whose tables are lists of rows. The file data/NAME.parquet is the table NAME.
type database struct {
	relations map[string]sql.Relation
	rows      map[*storage.Table][][]vector.Value
}

func newDatabase() *database {
	return &database{relations: map[string]sql.Relation{}, rows: map[*storage.Table][][]vector.Value{}}
}

func (db *database) Lookup(name string) (sql.Relation, bool) {
	relation, ok := db.relations[storage.Fold(name)]
	return relation, ok
}

func (db *database) Open(path string) (*storage.Table, error) {
	for name, relation := range db.relations {
		if relation.Table != nil && path == "data/"+name+".parquet" {
			return relation.Table, nil
		}
	}
	return nil, sqlerr.New(sqlerr.FileNotFound, "no file matches %s", path)
}

func (db *database) Names() []string { return slices.Sorted(maps.Keys(db.relations)) }

var testSettings = sql.Settings{Now: time.Date(2024, 2, 29, 23, 30, 0, 0, time.UTC)}

func (db *database) bind(text string, params ...*expr.Expr) (sql.Command, error) {
	statement, err := sql.Parse(text)
	if err != nil {
		return nil, err
	}
	return sql.Bind(statement, db, params, testSettings)
}

// sampleDatabase has the tables and views in testdata/setup.sql.
func sampleDatabase(t testing.TB) *database {
	script, err := os.ReadFile("testdata/setup.sql")
	if err != nil {
		t.Fatal(err)
	}
	db := newDatabase()
	db.exec(t, string(script))
	return db
}

// exec runs a script, and returns the rows of its last statement as text.
func (db *database) exec(t testing.TB, script string, params ...*expr.Expr) (lines []string) {
	t.Helper()
	for _, piece := range sql.Split(script) {
		command, err := db.bind(piece.Text, params...)
		if err != nil {
			t.Fatal(err)
		}
		switch command := command.(type) {
		case *sql.CreateTable:
			table := &storage.Table{Name: command.Name, Schema: command.Schema}
			if db.relations[storage.Fold(command.Name)] = (sql.Relation{Table: table}); command.Query != nil {
				db.rows[table] = db.query(t, command.Query)
			}
		case *sql.CreateView:
			db.relations[storage.Fold(command.Name)] = sql.Relation{View: command.View}
		case *sql.Insert:
			db.rows[command.Table] = append(db.rows[command.Table], db.query(t, command.Query)...)
		case *sql.Select:
			lines = mapped(db.query(t, command.Query), func(values []vector.Value) string {
				cells := make([]string, len(values))
				for i, c := range command.Query.Root.Columns() {
					cells[i] = c.Type.Format(values[i])
				}
				return strings.Join(cells, "|")
			})
		default:
			t.Fatalf("cannot run a %T", command)
		}
	}
	return lines
}

func (db *database) query(t testing.TB, q *plan.Query) [][]vector.Value {
	t.Helper()
	if err := checkQuery(q); err != nil {
		t.Fatal(err)
	}
	return mapped(interpreter{t, db}.run(q.Root, nil), func(r row) []vector.Value { return r.values(q.Root.Columns()) })
}
