package storage

import (
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Numbering fills in the AUTO_INCREMENT column for the rows of one statement.
type Numbering struct {
	// KeepZero lets 0 be a value. Otherwise it asks for the next number, as NULL does.
	KeepZero bool
	// First is the first number given, and Last the last value, whether given or kept. Each is 0 until then.
	First, Last uint64
}

// LastID returns the greatest value that the AUTO_INCREMENT column has had or been given.
func (t *Table) LastID() uint64 {
	t.owner.mu.Lock()
	defer t.owner.mu.Unlock()
	return t.owner.lastID
}

// SkipIDs has numbering go on after last, unless it is further already.
func (t *Table) SkipIDs(last uint64) {
	t.owner.mu.Lock()
	defer t.owner.mu.Unlock()
	t.owner.lastID = max(t.owner.lastID, last)
}

// skipStoredIDs keeps numbering above the values in a chunk.
func (t *Table) skipStoredIDs(chunk *Chunk) {
	if column := t.Rules.AutoColumn(); column >= 0 {
		if summary := &chunk.Summaries[column]; summary.HasRange && summary.Max.Int.Hi == 0 {
			t.SkipIDs(summary.Max.Int.Lo)
		}
	}
}

// NumberRow fills in the AUTO_INCREMENT column, if t has one, of a row.
func (n *Numbering) NumberRow(t *Table, row []vector.Value) error {
	if column := t.Rules.AutoColumn(); column >= 0 {
		return n.number(t, row[column:column+1])
	}
	return nil
}

// number replaces each value that asks for a number.
func (n *Numbering) number(t *Table, values []vector.Value) error {
	field := &t.Schema[t.Rules.AutoColumn()]
	_, most := field.Type.Limits()
	t.owner.mu.Lock()
	defer t.owner.mu.Unlock()
	last := &t.owner.lastID
	for i, value := range values {
		if !value.Null && (n.KeepZero || value.Int != vector.Int128{}) {
			if value.Int.Hi == 0 {
				*last, n.Last = max(*last, value.Int.Lo), value.Int.Lo
			}
			continue
		}
		if *last >= most.Lo {
			return sqlerr.New(sqlerr.OutOfRange, "AUTO_INCREMENT has used up the values of %s.%s, which is %s", t.Name, field.Name, field.Type)
		}
		*last++
		n.Last = *last
		if values[i] = (vector.Value{Int: vector.Int128{Lo: *last}}); n.First == 0 {
			n.First = *last
		}
	}
	return nil
}

// NumberChunk replaces the AUTO_INCREMENT column, if t has one, of a chunk that the caller owns.
func (n *Numbering) NumberChunk(t *Table, chunk *vector.Chunk) error {
	column := t.Rules.AutoColumn()
	if column < 0 {
		return nil
	}
	budget := t.owner.catalog.options.Budget
	given, err := chunk.Cols[column].Load(budget)
	if err != nil {
		return err
	}
	defer given.Release()
	arena := vector.NewArena(budget)
	defer arena.Close()
	builder := vector.NewBuilder(arena, given.Type, vector.Lasting)
	for start := 0; start < given.Len; start += vector.BatchSize {
		values := valuesOf(&given.Vector, start, min(start+vector.BatchSize, given.Len))
		if err := n.number(t, values); err != nil {
			return err
		}
		numbered := vector.FromValues(given.Type, values)
		if err := builder.Append(&numbered); err != nil {
			return err
		}
	}
	numbered, err := builder.Finish(nil)
	if err == nil {
		chunk.Cols[column].Release()
		chunk.Cols[column] = numbered
	}
	return err
}

func valuesOf(v *vector.Vector, start, end int) []vector.Value {
	values := make([]vector.Value, end-start)
	for i := range values {
		values[i] = v.Value(start + i)
	}
	return values
}
