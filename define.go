package volley

import (
	"cmp"
	"strings"

	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// createdName returns the full name of a new table, with its database spelt as at creation.
func (s *snapshot) createdName(name string, temporary bool) storage.Name {
	full := s.fullName(name)
	if database, err := findDatabase(s.tx, full.Database); err == nil {
		full.Database = database
		if temporary && database != informationSchema {
			s.conn.hasTemporary = true
			return s.temporaryName(full)
		}
	}
	return full
}

func (s *snapshot) droppedName(name string, temporary bool) storage.Name {
	if temporary {
		return s.temporaryName(s.fullName(name))
	}
	return s.resolve(name)
}

func (s *snapshot) alteredName(command *sql.Alter) storage.Name {
	if command.NewName == "" {
		return command.Table.FullName()
	}
	return s.createdName(command.NewName, command.Table.FullName().Temporary())
}

func noun(kind storage.Kind) string {
	if kind == storage.View {
		return "view"
	}
	return "table"
}

func errExists(entry *storage.Entry) error {
	return sqlerr.New(sqlerr.TableExists, "%s %q already exists", noun(entry.Kind), entry.Name.Table)
}

// checkFree fails unless something new can have a name.
func checkFree(tx *storage.Tx, name storage.Name) error {
	if taken := tx.Peek(name); taken != nil {
		return errExists(taken)
	}
	return checkDatabaseOf(tx, name)
}

func checkDatabaseOf(tx *storage.Tx, name storage.Name) (err error) {
	if name.Table != "" && !name.Temporary() {
		_, err = findDatabase(tx, name.Database)
	}
	return err
}

// shouldCreate applies IF NOT EXISTS and OR REPLACE. A view never takes a table's rows with it.
func (s *snapshot) shouldCreate(name storage.Name, kind storage.Kind, ifNotExists, orReplace bool) (bool, error) {
	if taken := s.tx.Peek(name); taken != nil && (ifNotExists || orReplace && noun(taken.Kind) == noun(kind)) {
		return orReplace, nil
	}
	err := checkFree(s.tx, name)
	return err == nil, err
}

func (s *snapshot) createView(command *sql.CreateView) error {
	name := s.createdName(command.Name, command.Temporary)
	create, err := s.shouldCreate(name, storage.View, command.IfNotExists, command.OrReplace)
	if !create {
		return err
	}
	for read := range s.named {
		if read.Temporary() && !name.Temporary() {
			return sqlerr.New(sqlerr.Other, "%q is temporary, so only a TEMPORARY view can read it", read.Table)
		}
	}
	s.tx.Put(name, &storage.Entry{Name: name, Kind: storage.View, Query: command.View.Query, Columns: command.View.Columns, Scope: s.database})
	return nil
}

func (s *snapshot) createTable(command *sql.CreateTable, done *result) error {
	name := s.createdName(command.Name, command.Temporary)
	if create, err := s.shouldCreate(name, storage.BaseTable, command.IfNotExists, command.OrReplace); !create {
		return err
	}
	empty, err := s.conn.db.catalog.NewTable(name, command.Schema, command.Rules)
	if err != nil {
		return err
	}
	defer empty.Release()
	empty.SkipIDs(command.LastID)
	table, err := s.filled(empty, command.Query)
	if err != nil {
		return err
	}
	defer table.Release()
	done.affected = table.Rows()
	s.tx.PutTable(table)
	return nil
}

// filled returns a version of an empty table with the rows of a query, which may be nil.
func (s *snapshot) filled(empty *storage.Table, p *plan.Query) (_ *storage.Table, err error) {
	var chunks []*vector.Chunk
	if p != nil {
		if chunks, err = s.numberedRows(p, empty, s.numbering()); err != nil {
			return nil, err
		}
		defer releaseAll(chunks)
	}
	return empty.Appended(chunks)
}

func (s *snapshot) alter(command *sql.Alter) error {
	from, to := command.Table.FullName(), s.alteredName(command)
	if s.tx.Peek(to) != s.tx.Peek(from) {
		if err := checkFree(s.tx, to); err != nil {
			return err
		}
	}
	empty, err := s.conn.db.catalog.NewTable(to, command.Schema, command.Rules)
	if err != nil {
		return err
	}
	defer empty.Release()
	empty.SkipIDs(cmp.Or(command.LastID, command.Table.LastID()))
	var table *storage.Table
	if command.Query != nil {
		table, err = s.filled(empty, command.Query)
	} else {
		table, err = empty.Refilled(s.tx.Peek(from).Table)
	}
	if err != nil {
		return err
	}
	defer table.Release()
	s.tx.Put(from, nil)
	s.tx.PutTable(table)
	return nil
}

// rename works out every step before it changes anything.
func (s *snapshot) rename(command *sql.Rename) error {
	locked, _ := s.changedNames(command)
	after := map[storage.Name]*storage.Entry{}
	for _, name := range locked {
		after[name.Folded()] = s.tx.Peek(name)
	}
	var made []*storage.Table
	defer func() {
		for _, table := range made {
			table.Release()
		}
	}()
	for i := 0; i < len(locked); i += 2 {
		from, to := locked[i], locked[i+1]
		old := after[from.Folded()]
		if old == nil {
			return sqlerr.New(sqlerr.UnknownTable, "table %q does not exist", from.Table)
		}
		if after[from.Folded()] = nil; after[to.Folded()] != nil {
			return errExists(after[to.Folded()])
		}
		renamed, err := s.renamed(*old, to)
		if err != nil {
			return err
		}
		after[to.Folded()], made = renamed, append(made, renamed.Table)
	}
	for name, entry := range after {
		s.tx.Put(name, entry)
	}
	return nil
}

// renamed returns an entry under another name. The caller releases its table.
func (s *snapshot) renamed(entry storage.Entry, to storage.Name) (*storage.Entry, error) {
	entry.Name = to
	if err := checkDatabaseOf(s.tx, to); err != nil || entry.Table == nil {
		return &entry, err
	}
	empty, err := s.conn.db.catalog.NewTable(to, entry.Table.Schema, entry.Table.Rules)
	if err != nil {
		return nil, err
	}
	defer empty.Release()
	empty.SkipIDs(entry.Table.LastID())
	entry.Table, err = empty.Refilled(entry.Table)
	return &entry, err
}

func (s *snapshot) drop(command *sql.Drop) error {
	dropped, _ := s.changedNames(command)
	for _, name := range dropped {
		switch entry := s.tx.Peek(name); {
		case entry == nil && !command.IfExists:
			return sqlerr.New(sqlerr.UnknownTable, "there is no temporary table %q", name.Table)
		case entry != nil && (entry.Kind == storage.View) != command.View:
			return sqlerr.New(sqlerr.Other, "%q is a %s: use DROP %s", entry.Name.Table, noun(entry.Kind), strings.ToUpper(noun(entry.Kind)))
		}
	}
	for _, name := range dropped {
		s.tx.Put(name, nil)
	}
	return nil
}

func (s *snapshot) createDatabase(command *sql.CreateDatabase) error {
	name := storage.Name{Database: command.Name}
	if s.tx.Peek(name) == nil {
		s.tx.Put(name, &storage.Entry{Name: name, Kind: storage.Database})
	} else if !command.IfNotExists {
		return sqlerr.New(sqlerr.DatabaseExists, "database %q already exists", command.Name)
	}
	return nil
}

func (s *snapshot) dropDatabase(command *sql.DropDatabase) error {
	if _, err := findDatabase(s.tx, command.Name); err != nil && !command.IfExists {
		return err
	}
	if strings.EqualFold(command.Name, storage.DefaultDatabase) {
		return sqlerr.New(sqlerr.Other, "the database %s cannot be dropped", storage.DefaultDatabase)
	}
	dropped, _ := s.changedNames(command)
	for _, name := range dropped {
		s.tx.Put(name, nil)
	}
	return nil
}
