package volley

import (
	"cmp"
	"context"
	"slices"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// allRows runs a query to its end. The caller releases the chunks.
func (db *database) allRows(ctx context.Context, p *plan.Query, why purpose) (chunks []*vector.Chunk, err error) {
	q, err := db.run(ctx, p, why, func(q *query) (err error) {
		chunks, err = collect(q, storedTypes(p))
		return err
	})
	if err == nil {
		q.close()
	}
	return chunks, err
}

func (s *snapshot) numbering() *storage.Numbering {
	return &storage.Numbering{KeepZero: s.conn.keepZero}
}

// numberedRows is allRows for a table, whose AUTO_INCREMENT column it fills in.
func (s *snapshot) numberedRows(p *plan.Query, table *storage.Table, numbering *storage.Numbering) ([]*vector.Chunk, error) {
	chunks, err := s.conn.db.allRows(s.ctx, p, forTable)
	for i := 0; i < len(chunks) && err == nil; i++ {
		chunks[i] = &vector.Chunk{Len: chunks[i].Len, Cols: slices.Clone(chunks[i].Cols)}
		if err = numbering.NumberChunk(table, chunks[i]); err != nil {
			releaseAll(chunks)
		}
	}
	return chunks, err
}

// insert sets LastInsertId as MySQL does: to the first number given, or else to the value that the last row came with.
func (s *snapshot) insert(command *sql.Insert, done *result) (err error) {
	numbering := s.numbering()
	literal, _ := command.Query.Root.(*plan.Values)
	switch {
	case command.OnDuplicate != sql.FailOnDuplicate:
		err = s.upsert(command, numbering, done)
	case literal != nil && len(literal.Rows) == 1:
		err = s.insertRow(command.Table, literal.Rows[0], numbering, done)
	default:
		err = s.insertChunks(command, numbering, done)
	}
	if err == nil {
		done.insertID = cmp.Or(numbering.First, numbering.Last)
		s.conn.lastInsertID = cmp.Or(numbering.First, s.conn.lastInsertID)
	}
	return err
}

func (s *snapshot) insertChunks(command *sql.Insert, numbering *storage.Numbering, done *result) error {
	chunks, err := s.numberedRows(command.Query, command.Table, numbering)
	if err != nil {
		return err
	}
	defer releaseAll(chunks)
	for _, chunk := range chunks {
		done.affected += int64(chunk.Len)
	}
	return s.tx.Append(s.ctx, command.Table.FullName(), chunks)
}

// insertRow stores one row of constants, which leaves nothing for a query to do.
func (s *snapshot) insertRow(table *storage.Table, row []*expr.Expr, numbering *storage.Numbering, done *result) error {
	values, err := fold(row)
	if err == nil {
		err = numbering.NumberRow(table, values)
	}
	if err != nil {
		return err
	}
	done.affected = 1
	return s.tx.InsertRow(s.ctx, table.FullName(), values)
}

func fold(row []*expr.Expr) (_ []vector.Value, err error) {
	values := make([]vector.Value, len(row))
	for i := 0; i < len(row) && err == nil; i++ {
		values[i], err = eval.Fold(row[i])
	}
	return values, err
}

func (s *snapshot) update(command *sql.Update, done *result) error {
	return s.change(command.Table, command.Query, done, func(chunks []*vector.Chunk) *storage.Change {
		change := &storage.Change{Columns: command.Columns}
		for _, chunk := range chunks {
			change.Updated = append(change.Updated, chunk.Vectors())
		}
		return change
	})
}

func (s *snapshot) delete(command *sql.Delete, done *result) error {
	if command.Query == nil {
		return s.empty(command, done)
	}
	return s.change(command.Table, command.Query, done, func(chunks []*vector.Chunk) *storage.Change {
		change := &storage.Change{}
		for _, chunk := range chunks {
			change.Deleted = append(change.Deleted, chunk.Cols[0].Vector)
		}
		return change
	})
}

func (s *snapshot) change(table *storage.Table, p *plan.Query, done *result, describe func([]*vector.Chunk) *storage.Change) error {
	chunks, err := s.conn.db.allRows(s.ctx, p, forChange)
	if err != nil {
		return err
	}
	defer releaseAll(chunks)
	next, rows, err := table.Changed(describe(chunks))
	if err != nil {
		return err
	}
	defer next.Release()
	if done.affected = rows; rows > 0 {
		s.tx.PutTable(next)
	}
	return nil
}

func (s *snapshot) empty(command *sql.Delete, done *result) (err error) {
	old := command.Table
	var next *storage.Table
	if !command.Truncate {
		next, done.affected = old.Emptied(), old.Rows()
	} else if next, err = s.conn.db.catalog.NewTable(old.FullName(), old.Schema, old.Rules); err != nil {
		return err
	}
	defer next.Release()
	s.tx.PutTable(next)
	return nil
}
