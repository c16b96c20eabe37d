package sql

import (
	"github.com/volleysql/volley/exec/expr"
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

// Session is a Catalog that can also be changed and listed.
type Session interface {
	// Target is Lookup for a table whose definition is wanted, and not its rows.
	Target(name string) (Relation, bool)
	// Show returns what a SHOW statement lists, before any LIKE or WHERE.
	Show(Show) (*storage.Table, error)
}

// Relation is a table or a view. One field is set, except that Target sets none for rows that are not stored.
type Relation struct {
	Table *storage.Table
	View  *View
}

// View is a named query. It is kept as text, and bound wherever it is used.
type View struct {
	Query string
	// Columns, if any, rename the query's columns.
	Columns []string
	// Catalog, if set, is where the query's names are looked up.
	Catalog Catalog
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
	Rules  storage.Rules
	// LastID is the AUTO_INCREMENT value before the first.
	LastID uint64
	// Query, in CREATE TABLE AS, yields the rows in the types of Schema. Otherwise it is nil.
	Query                             *plan.Query
	IfNotExists, OrReplace, Temporary bool
}

// CreateView makes a view, whose query has been checked.
type CreateView struct {
	Name                              string
	View                              *View
	IfNotExists, OrReplace, Temporary bool
}

// Alter gives a table another definition. It stands for CREATE INDEX and DROP INDEX too.
type Alter struct {
	// Table, here and below, is the version that the statement was bound against.
	Table *storage.Table
	// NewName is empty unless the table is renamed.
	NewName string
	Schema  vector.Schema
	Rules   storage.Rules
	LastID  uint64
	// Query yields the rows under the new definition. It is nil if they stay as they are.
	Query *plan.Query
}

// Rename renames tables and views, one after another.
type Rename struct {
	From, To []string
}

// OnDuplicate says what becomes of a row whose unique key is taken.
type OnDuplicate uint8

// The choices.
const (
	FailOnDuplicate OnDuplicate = iota
	IgnoreDuplicate
	ReplaceDuplicate
	UpdateDuplicate
)

// Insert adds rows to a table.
type Insert struct {
	Table *storage.Table
	// Query yields every column of the table, in order and in its type. The table's rules are not yet applied.
	Query       *plan.Query
	OnDuplicate OnDuplicate
	// Updated, for UpdateDuplicate, gives each column's new value. Its column IDs
	// are positions in the row that was found, followed by the one that was to be inserted.
	Updated []*expr.Expr
}

// Update changes rows.
type Update struct {
	Table *storage.Table
	// Query yields the ID of each row, from [storage.Table.Numbered], and then its value for each of Columns.
	Query   *plan.Query
	Columns []int
	// Joins is set when the rows come of a join, and so perhaps not in the table's order.
	Joins bool
}

// Delete removes rows.
type Delete struct {
	Table *storage.Table
	// Query yields the ID of each row. It is nil for all of them.
	Query *plan.Query
	// Truncate starts AUTO_INCREMENT again.
	Truncate bool
}

// Drop removes tables, or views.
type Drop struct {
	Names                     []string
	View, IfExists, Temporary bool
}

// CreateDatabase makes a database.
type CreateDatabase struct {
	Name        string
	IfNotExists bool
}

// DropDatabase removes a database and all that is in it.
type DropDatabase struct {
	Name     string
	IfExists bool
}

// Use picks the connection's database.
type Use struct {
	Name string
}

// Begin starts a transaction.
type Begin struct {
	ReadOnly bool
}

// Commit ends a transaction, and keeps its changes.
type Commit struct{}

// Rollback ends a transaction, and undoes its changes.
type Rollback struct{}

// Set changes variables of the connection.
type Set struct {
	Assignments []Assignment
}

// Assignment is one variable of a SET.
type Assignment struct {
	// Name is in lower case.
	Name string
	// Value yields one value. It is nil for DEFAULT.
	Value *plan.Query
}

// Kill stops the statement that a connection is running. Without QueryOnly it ends the connection too.
type Kill struct {
	Connection uint64
	QueryOnly  bool
}

// Cache is CACHE TABLE, or UNCACHE TABLE.
type Cache struct {
	Name    string
	Uncache bool
}

// Describe lists the columns of a table, a view, a file or a query.
type Describe struct {
	Schema vector.Schema
}

func (*Select) command()         {}
func (*Explain) command()        {}
func (*CreateTable) command()    {}
func (*CreateView) command()     {}
func (*Alter) command()          {}
func (*Rename) command()         {}
func (*Insert) command()         {}
func (*Update) command()         {}
func (*Delete) command()         {}
func (*Drop) command()           {}
func (*CreateDatabase) command() {}
func (*DropDatabase) command()   {}
func (*Use) command()            {}
func (*Begin) command()          {}
func (*Commit) command()         {}
func (*Rollback) command()       {}
func (*Set) command()            {}
func (*Kill) command()           {}
func (*Cache) command()          {}
func (*Describe) command()       {}
