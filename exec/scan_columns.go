package exec

import (
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// column returns a column of the chunk being read, which is loaded on first use.
func (r *scanReader) column(column int) (*vector.Vector, error) {
	if r.columns[column] == nil {
		if err := r.load(column); err != nil {
			return nil, err
		}
	}
	return &r.columns[column].Vector, nil
}

func (r *scanReader) load(column int) (err error) {
	source, budget := r.pieces[0].Chunk.Source, r.task.Arena().Budget()
	index, field := r.scan.Indexes[column], r.scan.Fields[column]
	if rows, ok := source.(storage.RowSource); ok {
		return r.loadTogether(rows, 0, nil)
	}
	switch sparse, ok := source.(storage.SparseSource); {
	case ok && r.sieved:
		r.columns[column], err = sparse.ReadRows(budget, index, field, r.survivors)
	case r.scan.Cache && !source.Resident():
		r.columns[column], err = r.task.CachedColumn(r.cacheKey(column), func() (*vector.Column, error) {
			return source.ReadColumn(budget, index, field, vector.Lasting)
		})
	default:
		r.columns[column], err = source.ReadColumn(budget, index, field, vector.Transient)
	}
	return err
}

func (r *scanReader) cacheKey(column int) vector.ColumnKey {
	field := r.scan.Fields[column]
	return vector.ColumnKey{Chunk: r.pieces[0].Chunk.ID, Name: field.Name, Type: field.Type}
}

// loadTogether loads the columns from first on, and those in missing, with one
// read for all that the cache lacks. Each miss stays open until that read is done.
func (r *scanReader) loadTogether(source storage.RowSource, first int, missing []int) error {
	for column := first; column < len(r.columns); column++ {
		if !r.scan.Cache {
			missing = append(missing, column)
			continue
		}
		missed := false
		cached, err := r.task.CachedColumn(r.cacheKey(column), func() (*vector.Column, error) {
			missed = true
			err := r.loadTogether(source, column+1, append(missing, column))
			return r.columns[column], err
		})
		if missed || err != nil {
			return err
		}
		r.columns[column] = cached
	}
	if len(missing) == 0 {
		return nil
	}
	indexes, fields, use := make([]int, len(missing)), make([]vector.Field, len(missing)), vector.Transient
	for i, column := range missing {
		indexes[i], fields[i] = r.scan.Indexes[column], r.scan.Fields[column]
	}
	if r.scan.Cache {
		use = vector.Lasting
	}
	read, err := source.ReadColumns(r.task.Arena().Budget(), indexes, fields, use)
	for i, column := range read {
		r.columns[missing[i]] = column
	}
	return err
}

func (r *scanReader) releaseColumns() {
	for _, column := range r.columns {
		if column != nil {
			column.Release()
		}
	}
	clear(r.columns)
}

// sieve filters a whole piece, one step after another, if its source can then
// decode each further column for the survivors alone. A cache wants whole columns.
func (r *scanReader) sieve() (err error) {
	piece := &r.pieces[0]
	if _, sparse := piece.Chunk.Source.(storage.SparseSource); !sparse || r.scan.Cache {
		return nil
	}
	if r.survivors, err = vector.Resize(r.task.Arena(), r.survivors[:0], vector.Words(piece.Chunk.Rows)); err != nil {
		return err
	}
	r.sieved = true
	setOnly(r.survivors, piece.Start, piece.End)
	for i := range r.steps {
		for start := piece.Start &^ 63; start < piece.End; start += vector.BatchSize {
			end := min(start+vector.BatchSize, piece.End)
			if mask := r.survivors[start/64 : vector.Words(end)]; mask.Any() {
				if err := r.task.Yield(); err != nil {
					return err
				}
				if err := r.runStep(&r.steps[i], mask, start, end); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// setOnly sets the bits from start to end, of which there are some, and clears the rest.
func setOnly(b vector.Bitmap, start, end int) {
	clear(b)
	vector.Fill(b[start/64:vector.Words(end)], ^uint64(0))
	b[start/64] &= ^uint64(0) << (start % 64)
	b[(end-1)/64] &= ^uint64(0) >> (63 - (end-1)%64)
}
