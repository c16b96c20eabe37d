package volley

import (
	"cmp"
	"slices"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// upserter carries out INSERT IGNORE, REPLACE and ON DUPLICATE KEY UPDATE. Each row meets
// the table as the rows before it left it. Rows are counted as MySQL counts them.
type upserter struct {
	*sql.Insert
	editor    *storage.Editor
	program   *eval.Program
	numbering *storage.Numbering
	affected  int64
}

func (s *snapshot) upsert(command *sql.Insert, numbering *storage.Numbering, done *result) error {
	budget := s.conn.db.budget
	chunks, err := s.conn.db.allRows(s.ctx, command.Query, forTable)
	if err != nil {
		return err
	}
	defer releaseAll(chunks)
	arena := vector.NewArena(budget)
	defer arena.Close()
	u := &upserter{Insert: command, numbering: numbering, editor: s.tx.Peek(command.Table.FullName()).Table.Edit()}
	defer func() { u.editor.Close() }()
	if u.program, err = eval.Compile(arena, command.Updated); err != nil {
		return err
	}
	for _, chunk := range chunks {
		if err := cmp.Or(s.ctx.Err(), u.addChunk(budget, chunk)); err != nil {
			return err
		}
	}
	table, err := u.editor.Finish()
	if err != nil {
		return err
	}
	defer table.Release()
	if done.affected = u.affected; u.affected > 0 {
		s.tx.PutTable(table)
	}
	return nil
}

func (u *upserter) addChunk(budget *vector.Budget, chunk *vector.Chunk) error {
	chunk, err := loadChunk(budget, chunk)
	if err != nil {
		return err
	}
	defer chunk.Release()
	values := make([]vector.Value, len(chunk.Cols))
	for row := range chunk.Len {
		if u.editor.Full() {
			table, err := u.editor.Finish()
			if err != nil {
				return err
			}
			u.editor.Close()
			u.editor = table.Edit()
			table.Release()
		}
		for i, col := range chunk.Cols {
			values[i] = col.Value(row)
		}
		if err := u.add(values); err != nil {
			return err
		}
	}
	return nil
}

func (u *upserter) add(values []vector.Value) error {
	before := *u.numbering
	if err := u.numbering.NumberRow(u.Table, values); err != nil {
		return err
	}
	for {
		found, err := u.editor.Conflict(values)
		switch {
		case err != nil:
			return err
		case found == nil:
			u.affected++
			return u.editor.Insert(values)
		case u.OnDuplicate == sql.ReplaceDuplicate:
			u.affected++
			u.editor.Delete(found)
			continue
		}
		if *u.numbering = before; u.OnDuplicate == sql.IgnoreDuplicate {
			return nil
		}
		return u.update(found, values)
	}
}

func (u *upserter) update(found *storage.Row, values []vector.Value) error {
	both, schema := slices.Concat(found.Values, values), u.Table.Schema
	batch := &vector.Batch{Len: 1, Cols: make([]vector.Vector, len(both))}
	for i := range both {
		batch.Cols[i] = vector.FromValues(schema[i%len(schema)].Type, both[i:i+1])
	}
	updated, err := u.program.Run(batch)
	if err != nil {
		return err
	}
	for i := range values {
		values[i] = updated.Cols[i].Value(0)
	}
	differs, err := u.editor.Update(found, values)
	if column := u.Table.Rules.AutoColumn(); differs && column >= 0 && values[column].Int.Hi == 0 {
		u.numbering.Last = values[column].Int.Lo
		u.Table.SkipIDs(u.numbering.Last)
	}
	if differs {
		u.affected += 2
	}
	return err
}
