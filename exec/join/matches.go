package join

import "github.com/volleysql/volley/vector"

// Matches remembers which probe rows have matched, while the same batches go
// past one piece of a build side after another.
type Matches struct {
	// Last is set for the last piece, which returns the probe rows that the join keeps.
	Last bool

	arena *vector.Arena
	words []uint64
	at    int
}

// NewMatches returns the memory of no piece.
func NewMatches(arena *vector.Arena) *Matches { return &Matches{arena: arena} }

// Rewind starts the next piece.
func (m *Matches) Rewind(last bool) { m.Last, m.at = last, 0 }

// merge adds the matches of the next batch to those of earlier pieces, and those to it.
func (m *Matches) merge(matched vector.Bitmap, single bool) (err error) {
	start := m.at
	if m.at += len(matched); m.at > len(m.words) {
		if m.words, err = vector.Resize(m.arena, m.words, m.at); err != nil {
			return err
		}
		clear(m.words[start:])
	}
	err = MergeMarks(m.words[start:], vector.Reinterpret[int64](matched), single)
	copy(matched, m.words[start:])
	return err
}
