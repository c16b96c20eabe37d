package storage

import "github.com/volleysql/volley/vector"

// SparseSource is a Source that saves work when only some rows of a column are needed.
type SparseSource interface {
	Source
	// ReadRows is ReadColumn for one query. Rows that are not in needed, which
	// has a bit for each row of the chunk, may hold any value of the type, or NULL.
	ReadRows(budget *vector.Budget, index int, field vector.Field, needed vector.Bitmap) (*vector.Column, error)
}

// RowSource is a Source that keeps each row's values together, so that reading
// several columns at once costs little more than reading one.
type RowSource interface {
	Source
	// ReadColumns is ReadColumn for each of indexes, which fields describe.
	ReadColumns(budget *vector.Budget, indexes []int, fields []vector.Field, use vector.Use) ([]*vector.Column, error)
}
