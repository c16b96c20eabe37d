package volley

import (
	"strings"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
)

// bindAndLock binds a statement, and takes the locks for what it changes. If one
// of those tables has moved on meanwhile, it binds again.
func (s *snapshot) bindAndLock(statement *sql.Statement, params []*expr.Expr) (command sql.Command, writes bool, err error) {
	for moved := true; moved; {
		s.forgetVersions()
		if command, err = s.bind(statement, params); err != nil {
			return nil, false, err
		}
		var changed []storage.Name
		changed, writes = s.changedNames(command)
		if moved, err = s.lock(command, changed); err != nil {
			return nil, false, err
		}
	}
	for name := range s.named {
		s.tx.MarkRead(name)
	}
	return command, writes, nil
}

func (s *snapshot) lock(command sql.Command, changed []storage.Name) (anyMoved bool, _ error) {
	insert, ok := command.(*sql.Insert)
	// Transactions that only append need not wait for one another.
	appends := ok && insert.OnDuplicate == sql.FailOnDuplicate && (!s.ownsTx || !s.conn.autocommit)
	for _, name := range changed {
		if isInformationSchema(name.Database) {
			return false, sqlerr.New(sqlerr.ReadOnly, "%s cannot be changed", informationSchema)
		}
		if err := s.conn.checkWritable(); err != nil && !name.Temporary() {
			return false, err
		}
		if appends {
			return false, s.tx.StartAppending(s.ctx, name)
		}
		moved, err := s.tx.Lock(s.ctx, name)
		if err != nil {
			return false, err
		}
		anyMoved = anyMoved || moved
	}
	return anyMoved, nil
}

// changedNames lists what a command changes, and reports whether it is of a kind that write carries out.
func (s *snapshot) changedNames(command sql.Command) (changed []storage.Name, writes bool) {
	switch command := command.(type) {
	case *sql.Insert:
		changed = append(changed, command.Table.FullName())
	case *sql.Update:
		changed = append(changed, command.Table.FullName())
	case *sql.Delete:
		changed = append(changed, command.Table.FullName())
	case *sql.Alter:
		changed = append(changed, command.Table.FullName(), s.alteredName(command))
	case *sql.CreateTable:
		changed = append(changed, s.createdName(command.Name, command.Temporary))
	case *sql.CreateView:
		changed = append(changed, s.createdName(command.Name, command.Temporary))
	case *sql.Rename:
		for i, name := range command.From {
			from := s.resolve(name)
			changed = append(changed, from, s.createdName(command.To[i], from.Temporary()))
		}
	case *sql.Drop:
		for _, name := range command.Names {
			changed = append(changed, s.droppedName(name, command.Temporary))
		}
	case *sql.CreateDatabase:
		changed = append(changed, storage.Name{Database: command.Name})
	case *sql.DropDatabase:
		changed = append(changed, storage.Name{Database: command.Name})
		for _, entry := range s.tx.List() {
			if strings.EqualFold(entry.Name.Database, command.Name) {
				changed = append(changed, entry.Name)
			}
		}
	default:
		return nil, false
	}
	return changed, true
}

// write carries out a command whose names are locked. If it fails, the transaction is as it was.
func (s *snapshot) write(command sql.Command, done *result) error {
	switch command := command.(type) {
	case *sql.Insert:
		return s.insert(command, done)
	case *sql.Update:
		return s.update(command, done)
	case *sql.Delete:
		return s.delete(command, done)
	case *sql.Alter:
		return s.alter(command)
	case *sql.CreateTable:
		return s.createTable(command, done)
	case *sql.CreateView:
		return s.createView(command)
	case *sql.Rename:
		return s.rename(command)
	case *sql.Drop:
		return s.drop(command)
	case *sql.CreateDatabase:
		return s.createDatabase(command)
	case *sql.DropDatabase:
		return s.dropDatabase(command)
	}
	return nil
}
