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
		chunks, err = collect(q)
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
	const bytesPerValue = 16
	query := *command.Query
	// A join may scatter the rows, and then each lot of new values would rewrite every chunk.
	if cols := query.Root.Columns(); command.Joins && command.Table.Rows()*bytesPerValue*int64(len(cols)) > 4*command.Table.ChangeRoom() {
		query.Root = &plan.Sort{Input: query.Root, Keys: []plan.SortKey{{Column: cols[0]}}}
	}
	return s.change(command.Table, command.Columns, &query, done)
}

func (s *snapshot) delete(command *sql.Delete, done *result) error {
	if command.Query == nil {
		return s.empty(command, done)
	}
	return s.change(command.Table, nil, command.Query, done)
}

// change gives the rows of a query new values in some columns, or with no columns, deletes them.
func (s *snapshot) change(table *storage.Table, columns []int, p *plan.Query, done *result) error {
	var next *storage.Table
	_, err := s.conn.db.run(s.ctx, p, forChange, func(q *query) (err error) {
		change := table.NewChange(columns)
		defer change.Close()
		err = eachChunk(q, func(rows *vector.Chunk) error {
			if columns != nil {
				return change.Update(s.ctx, rows)
			}
			change.Delete(&rows.Cols[0].Vector)
			return nil
		})
		if err == nil {
			next, done.affected, err = change.Finish(s.ctx)
		}
		return err
	})
	defer next.Release()
	if err == nil && done.affected > 0 {
		s.tx.PutTable(next)
	}
	return err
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
