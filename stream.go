package volley

import (
	"math"

	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/vector"
)

// stream reads the result of a query, up to its limit.
type stream struct {
	query  *query
	result *scheduler.Result // nil once there is nothing more to read
	wanted int64
	// tables, if set, keeps the versions that the query reads.
	tables *snapshot

	// Rows at to end of chunk have not been handed out.
	chunk   *vector.Chunk
	cols    []vector.Vector
	at, end int
	slicer  vector.Slicer
}

// start submits q's last job, and waits for its first rows.
func (s *stream) start(q *query) (err error) {
	*s = stream{query: q, wanted: q.lineage.Limit}
	if s.wanted < 0 {
		s.wanted = math.MaxInt64
	}
	if s.result, err = q.jobs.Run(q.lineage.Result, q.action); err != nil {
		return err
	}
	return s.advance()
}

// advance moves to the next chunk that has rows. It leaves none at the end.
func (s *stream) advance() (err error) {
	for s.dropChunk(); s.result != nil && s.wanted > 0; s.dropChunk() {
		if s.chunk, err = s.result.Next(); err != nil {
			return s.query.db.explainFailure(s.query.ctx, err)
		}
		if s.chunk == nil {
			break
		}
		if s.chunk.Len > 0 {
			s.cols, s.end = s.chunk.Vectors(), int(min(int64(s.chunk.Len), s.wanted))
			s.wanted -= int64(s.end)
			break
		}
	}
	if s.chunk == nil || s.wanted == 0 {
		s.stop()
	}
	return nil
}

func (s *stream) dropChunk() {
	if s.chunk != nil {
		s.chunk.Release()
	}
	s.chunk, s.cols, s.at, s.end = nil, nil, 0, 0
}

// stop ends the query's tasks, without waiting for the client to read the rows in hand.
func (s *stream) stop() {
	s.result = nil
	s.query.close()
	if s.tables != nil {
		s.tables.release()
	}
}

func (s *stream) next() (*vector.Batch, error) {
	if s.at == s.end {
		if err := s.advance(); s.chunk == nil || err != nil {
			return nil, err
		}
	}
	first := s.at
	s.at = min(first+vector.BatchSize, s.end)
	return s.slicer.Slice(s.cols, first, s.at), nil
}

func (s *stream) close() {
	s.dropChunk()
	s.stop()
}

// eachChunk runs q's last job to its end, lends visit its rows, and closes q.
func eachChunk(q *query, visit func(*vector.Chunk) error) (err error) {
	var s stream
	defer s.close()
	for err = s.start(q); err == nil && s.chunk != nil; err = s.advance() {
		chunk, err := s.keep()
		if err != nil {
			return err
		}
		err = visit(chunk)
		if chunk.Release(); err != nil {
			return err
		}
	}
	return err
}

// drain is eachChunk for a caller that wants no row.
func drain(q *query) error { return eachChunk(q, func(*vector.Chunk) error { return nil }) }

// collect runs q's last job to its end, and returns its rows as chunks of a table. The caller releases them.
func collect(q *query) (chunks []*vector.Chunk, err error) {
	if q.lineage.Limit < 0 {
		return q.jobs.Collect(q.lineage.Result, q.action)
	}
	err = eachChunk(q, func(chunk *vector.Chunk) error {
		chunk.Retain()
		chunks = append(chunks, chunk)
		return nil
	})
	if err != nil {
		releaseAll(chunks)
		return nil, err
	}
	return chunks, nil
}

// keep returns the wanted rows of the current chunk, which the caller releases.
func (s *stream) keep() (*vector.Chunk, error) {
	if s.end == s.chunk.Len {
		s.chunk.Retain()
		return s.chunk, nil
	}
	arena := vector.NewArena(s.query.db.budget)
	defer arena.Close()
	loaded, err := loadChunk(arena.Budget(), s.chunk)
	if err != nil {
		return nil, err
	}
	defer loaded.Release()
	types := make([]vector.Type, len(loaded.Cols))
	for i, col := range loaded.Cols {
		types[i] = col.Type
	}
	builder, cols := vector.NewChunkBuilder(arena, types, vector.Lasting), loaded.Vectors()
	for first := 0; first < s.end; first += vector.BatchSize {
		if err := builder.Append(s.slicer.Slice(cols, first, min(first+vector.BatchSize, s.end))); err != nil {
			return nil, err
		}
	}
	return builder.Finish(nil)
}

// loadChunk returns a chunk that may have been spilled in memory. The caller releases it.
func loadChunk(budget *vector.Budget, chunk *vector.Chunk) (*vector.Chunk, error) {
	loaded := &vector.Chunk{Len: chunk.Len}
	for _, col := range chunk.Cols {
		col, err := col.Load(budget)
		if err != nil {
			loaded.Release()
			return nil, err
		}
		loaded.Cols = append(loaded.Cols, col)
	}
	return loaded, nil
}
