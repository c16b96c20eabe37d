package volley

import "github.com/volleysql/volley/vector"

// result is what a statement returns.
type result struct {
	schema   vector.Schema
	affected int64
	insertID uint64
	// batches is nil for a statement that returns no rows.
	batches batchSource
}

// batchSource yields a result's rows.
type batchSource interface {
	// next returns a batch that is borrowed until the next call, or nil after the last.
	next() (*vector.Batch, error)
	// close may be called at any time, and more than once.
	close()
}

func (r *result) close() {
	if r.batches != nil {
		r.batches.close()
	}
}

// discard runs the statement to its end, for the error that any row may raise.
func (r *result) discard() error {
	if r.batches == nil {
		return nil
	}
	defer r.batches.close()
	for {
		if batch, err := r.batches.next(); batch == nil || err != nil {
			return err
		}
	}
}

// LastInsertId implements driver.Result.
func (r *result) LastInsertId() (int64, error) { return int64(r.insertID), nil }

// RowsAffected implements driver.Result.
func (r *result) RowsAffected() (int64, error) { return r.affected, nil }

// textResult returns rows of text that the driver made itself.
func textResult(headings []string, rows [][]string) *result {
	schema := make(vector.Schema, len(headings))
	for i, heading := range headings {
		schema[i] = vector.Field{Name: heading, Type: vector.TextType, NotNull: true}
	}
	return &result{schema: schema, batches: &textRows{rows: rows}}
}

type textRows struct{ rows [][]string }

func (t *textRows) next() (*vector.Batch, error) {
	if len(t.rows) == 0 {
		return nil, nil
	}
	batch := &vector.Batch{Len: min(len(t.rows), vector.BatchSize)}
	for column := range t.rows[0] {
		texts := make([]string, batch.Len)
		for i := range texts {
			texts[i] = t.rows[i][column]
		}
		batch.Cols = append(batch.Cols, vector.OfStrings(texts))
	}
	t.rows = t.rows[batch.Len:]
	return batch, nil
}

func (t *textRows) close() { t.rows = nil }
