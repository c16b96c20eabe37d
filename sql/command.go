package sql

import (
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// Catalog is what the binder needs to know of a database.
type Catalog interface {
	// Lookup finds a table or a view by its name, in any letter case.
	Lookup(name string) (Relation, bool)
	// Open returns a file, a glob or a folder as a table.
	Open(path string) (*storage.Table, error)
	// Names lists the tables and views, to suggest one for a misspelt name.
	Names() []string
}

// Relation is a table or a view. Exactly one field is set.
type Relation struct {
	Table *storage.Table
	View  *View
}

// View is a named query. It is kept as text, and bound wherever it is used.
type View struct {
	Query string
	// Columns, if any, rename the query's columns.
	Columns []string
}

// Command is a bound statement: a pointer to one of the types in this file.
// Names in it are as the user typed them. Whether a name is free to be created,
// or is of the kind to be dropped, is left for its executor to check.
type Command interface{ command() }

// Select returns the rows of a query.
type Select struct {
	Query *plan.Query
}

// Explain shows how a query runs. With Analyze it runs the query too.
type Explain struct {
	Query   *plan.Query
	Analyze bool
}

// CreateTable makes a table.
type CreateTable struct {
	Name   string
	Schema vector.Schema
	// Query, in CREATE TABLE AS, yields the rows in exactly the types of Schema. Otherwise it is nil.
	Query                  *plan.Query
	IfNotExists, OrReplace bool
}

// CreateView makes a view, whose query has been checked.
type CreateView struct {
	Name                   string
	View                   *View
	IfNotExists, OrReplace bool
}

// Insert appends rows to a table.
type Insert struct {
	Name string
	// Table is the version that the statement was bound against.
	Table *storage.Table
	// Query yields every column of the table, in order and in its type. NOT NULL is not yet checked.
	Query *plan.Query
}

// Drop removes tables, or views.
type Drop struct {
	Names    []string
	View     bool
	IfExists bool
}

// Cache is CACHE TABLE, or UNCACHE TABLE.
type Cache struct {
	Name    string
	Uncache bool
}

// ShowTables lists the tables and views.
type ShowTables struct{}

// Describe lists the columns of a table, a view, a file or a query.
type Describe struct {
	Schema vector.Schema
}

func (*Select) command()      {}
func (*Explain) command()     {}
func (*CreateTable) command() {}
func (*CreateView) command()  {}
func (*Insert) command()      {}
func (*Drop) command()        {}
func (*Cache) command()       {}
func (*ShowTables) command()  {}
func (*Describe) command()    {}
