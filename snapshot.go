package volley

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/files"
)

// snapshot is the catalog as one statement sees it: a name or a path stands for
// one version however often it is used, and that version stays readable until release.
type snapshot struct {
	names
	*runningStatement
	conn *conn
	// ctx ends with the statement.
	ctx context.Context
	// tx is the connection's transaction, or else with ownsTx one for this statement alone.
	tx     *storage.Tx
	ownsTx bool
	unpin  func()

	named map[storage.Name]sql.Relation
	files map[string]*storage.Table
	// listings are the tables that were made for SHOW.
	listings []*storage.Table
	// describing is set while a view is bound for information_schema.
	describing bool
	// err is why a name that exists could not be opened. The binder only hears that the name is unknown.
	err error
}

// snapshot starts a statement, which the caller ends with release.
func (c *conn) snapshot(ctx context.Context, text string) (_ *snapshot, err error) {
	s := &snapshot{conn: c, tx: c.tx, ownsTx: c.tx == nil}
	if s.ownsTx {
		if s.tx, err = c.db.catalog.Begin(); err != nil {
			return nil, err
		}
	}
	s.tx.LockTimeout, s.unpin = c.lockTimeout, s.tx.Pin()
	s.names = names{of: s, database: c.database, temporaries: true}
	s.ctx, s.runningStatement = c.activity.start(ctx, text, c.database)
	return s, nil
}

func (s *snapshot) bind(statement *sql.Statement, params []*expr.Expr) (sql.Command, error) {
	c := s.conn
	settings := sql.Settings{Now: time.Now(), Zone: c.zone, LooseGrouping: c.looseGrouping, Variable: c.variable, Interrupted: s.ctx.Err}
	command, err := sql.Bind(statement, s, params, settings)
	return command, s.conn.db.explainFailure(s.ctx, cmp.Or(s.err, err))
}

// names is a snapshot as it is seen from a database: that of the connection, or of a view.
type names struct {
	of          *snapshot
	database    string
	temporaries bool
}

// fullName returns the name of a table that is not temporary.
func (n names) fullName(name string) storage.Name {
	database, table := sql.SplitName(name)
	return storage.Name{Database: cmp.Or(database, n.database), Table: table}
}

func (s *snapshot) temporaryName(name storage.Name) storage.Name {
	return storage.Name{Database: s.conn.temporary + name.Database, Table: name.Table}
}

// owns reports whether a name is that of one of this connection's temporary tables.
func (s *snapshot) owns(name storage.Name) bool {
	return strings.HasPrefix(name.Database, s.conn.temporary)
}

// resolve returns what a name means. A temporary table hides any other.
func (n names) resolve(name string) storage.Name {
	full := n.fullName(name)
	if n.temporaries && n.of.conn.hasTemporary {
		if temporary := n.of.temporaryName(full); n.of.tx.Peek(temporary) != nil {
			return temporary
		}
	}
	return full
}

// Lookup implements sql.Catalog.
func (n names) Lookup(name string) (sql.Relation, bool) {
	s, full := n.of, n.resolve(name)
	if s.conn.input != nil && n == s.names && strings.EqualFold(name, inputTable) {
		return sql.Relation{Table: s.conn.input}, true
	}
	key := full.Folded()
	relation, ok := s.named[key]
	if ok {
		return relation, true
	}
	relation, err := s.load(key)
	if s.err = cmp.Or(s.err, err); err != nil || relation == (sql.Relation{}) {
		return sql.Relation{}, false
	}
	if s.named == nil {
		s.named = map[storage.Name]sql.Relation{}
	}
	s.named[key] = relation
	return relation, true
}

func (s *snapshot) load(key storage.Name) (relation sql.Relation, err error) {
	if list := informationTables[key.Table]; list != nil && key.Database == informationSchema {
		relation.Table, err = s.tableOf(key.Table, list(s))
		return relation, err
	}
	entry, err := s.tx.Lookup(key)
	if entry == nil {
		return relation, err
	}
	if entry.Kind == storage.FileTable {
		relation.Table, err = s.Open(entry.Path)
		return relation, err
	}
	return s.relationOf(entry), nil
}

func (s *snapshot) relationOf(entry *storage.Entry) sql.Relation {
	if entry.Kind != storage.View {
		return sql.Relation{Table: entry.Table}
	}
	scope := names{of: s, database: entry.Scope, temporaries: entry.Name.Temporary()}
	return sql.Relation{View: &sql.View{Query: entry.Query, Columns: entry.Columns, Catalog: scope}}
}

// Target implements sql.Session.
func (n names) Target(name string) (sql.Relation, bool) {
	full := n.resolve(name)
	if entry := n.of.tx.Peek(full); entry != nil {
		return n.of.relationOf(entry), true
	}
	return sql.Relation{}, isInformationSchema(full.Database) && informationTables[storage.Fold(full.Table)] != nil
}

// Names implements sql.Catalog.
func (n names) Names() (tables []string) {
	for _, entry := range n.of.entries() {
		if strings.EqualFold(entry.Name.Database, n.database) {
			tables = append(tables, entry.Name.Table)
		}
	}
	return tables
}

// entries lists the tables and views that the connection sees, with temporary ones in the place of those they hide.
func (s *snapshot) entries() (entries []*storage.Entry) {
	for _, entry := range s.tx.List() {
		switch {
		case s.owns(entry.Name):
			shown := *entry
			shown.Name.Database = strings.TrimPrefix(entry.Name.Database, s.conn.temporary)
			entries = append(entries, &shown)
		case entry.Kind != storage.Database && !entry.Name.Temporary() && s.tx.Peek(s.temporaryName(entry.Name)) == nil:
			entries = append(entries, entry)
		}
	}
	return entries
}

// Open implements sql.Catalog.
func (n names) Open(path string) (*storage.Table, error) {
	return n.OpenFiles(sql.Files{Paths: []string{path}})
}

// OpenFiles implements sql.FileOpener.
func (n names) OpenFiles(named sql.Files) (*storage.Table, error) {
	s, c := n.of, n.of.conn
	request := files.Request{
		Paths: named.Paths, Options: files.Options{}, Policy: c.db.policy(),
		Format: strings.TrimSuffix(strings.TrimPrefix(named.Reader, "read_"), "_scan"),
		Warn:   func(message string) { c.warnings = append(c.warnings, message) },
	}
	for name, values := range named.Options {
		value, err := fileOption(name, values)
		if err != nil {
			return nil, err
		}
		request.Options[name] = value
	}
	key := request.Key()
	if table := s.files[key]; table != nil {
		return table, nil
	}
	table, err := c.db.files.Open(s.ctx, request)
	if err != nil {
		return nil, err
	}
	if s.files == nil {
		s.files = map[string]*storage.Table{}
	}
	s.files[key] = table
	return table, nil
}

// fileOption writes a list of names, or a struct of names and types, as the text that readers take.
func fileOption(name string, values []string) (string, error) {
	switch {
	case len(values) == 1:
		return values[0], nil
	case name == "names":
		return strings.Join(values, ","), nil
	case name != "types" || len(values)%2 != 0:
		return "", sqlerr.New(sqlerr.WrongArguments, "the option %s takes one value", name)
	}
	var columns []string
	for i := 0; i < len(values); i += 2 {
		columns = append(columns, `"`+values[i]+`" `+values[i+1])
	}
	return strings.Join(columns, ", "), nil
}

// chunks lists the chunks of every table that the statement names.
func (s *snapshot) chunks() (chunks []*storage.Chunk) {
	for _, relation := range s.named {
		if relation.Table != nil && relation.Table.Writable() {
			chunks = append(chunks, relation.Table.Chunks...)
		}
	}
	for _, table := range s.files {
		chunks = append(chunks, table.Chunks...)
	}
	return chunks
}

// move returns a snapshot that takes over s's versions, and the ending of the statement.
func (s *snapshot) move() *snapshot {
	moved := &snapshot{runningStatement: s.runningStatement, unpin: s.unpin, named: s.named, listings: s.listings}
	s.runningStatement, s.named, s.listings = nil, nil, nil
	return moved
}

func (s *snapshot) forgetVersions() {
	for _, relation := range s.named {
		relation.Table.Release()
	}
	for _, table := range s.listings {
		table.Release()
	}
	s.named, s.listings = nil, nil
}

// release may be called more than once.
func (s *snapshot) release() {
	if s.forgetVersions(); s.ownsTx {
		s.tx.Rollback()
	}
	if s.runningStatement != nil {
		s.unpin()
		s.end()
		s.runningStatement = nil
	}
}
