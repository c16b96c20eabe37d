package text

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// maxCopies bounds the temporary files that nobody is reading.
const maxCopies = 16

// copies belongs to the process, so that an executor that is handed a part
// finds the copy that the survey made, or else makes its own once.
var copies = copyStore{byKey: map[copyKey]*decodedCopy{}}

type copyStore struct {
	mu    sync.Mutex
	byKey map[copyKey]*decodedCopy
	kept  []*decodedCopy // each holds a reference; the oldest is first
}

type copyKey struct {
	path     string
	version  files.Version
	encoding string
}

// decodedCopy is a file's text in a temporary file, where ranges of it can be read in parallel.
type decodedCopy struct {
	key  copyKey
	refs int // guarded by the store

	mu   sync.Mutex
	file *os.File // nil until filled
	size int64
	// named is set where the system would not remove the file while it was open.
	named bool
}

// dropCopies removes the temporary copies of compressed and re-encoded files,
// each once nobody is reading it. They are made again if they are needed.
func dropCopies() { copies.trim(0) }

// acquire returns a copy, which may be empty, locked and with a reference.
func (s *copyStore) acquire(key copyKey) *decodedCopy {
	s.mu.Lock()
	c := s.byKey[key]
	if c == nil {
		c = &decodedCopy{key: key}
		s.byKey[key] = c
	}
	c.refs++
	s.mu.Unlock()
	c.mu.Lock()
	return c
}

func (s *copyStore) keep(c *decodedCopy) {
	s.mu.Lock()
	c.refs++
	s.kept = append(s.kept, c)
	s.mu.Unlock()
	s.trim(maxCopies)
}

func (s *copyStore) trim(most int) {
	s.mu.Lock()
	dropped := slices.Clone(s.kept[:max(0, len(s.kept)-most)])
	s.kept = s.kept[len(dropped):]
	s.mu.Unlock()
	for _, c := range dropped {
		s.release(c)
	}
}

func (s *copyStore) release(c *decodedCopy) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.refs--; c.refs == 0 {
		delete(s.byKey, c.key)
		c.discard()
	}
}

func (c *decodedCopy) discard() {
	if c.file != nil {
		_ = c.file.Close() // nothing in it is wanted any more
		if c.named {
			_ = os.Remove(c.file.Name())
		}
		c.file = nil
	}
}

// fill decodes a file into the copy. One whose text is short is
// returned instead, since decoding it again costs little.
func (c *decodedCopy) fill(ctx context.Context, budget *vector.Budget, raw io.Reader, magic []byte) (small *content, err error) {
	arena := vector.NewArena(budget)
	err = decoded(ctx, raw, magic, c.key.encoding, func(stream io.Reader) error {
		buffer, err := vector.Make[byte](arena, limits.inMemory)
		if err != nil {
			return err
		}
		for {
			n, err := io.ReadFull(stream, buffer)
			last := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
			switch {
			case err != nil && !last:
				return err
			case last && c.file == nil:
				small = &content{bytes.NewReader(buffer[:n]), int64(n), limits.window, arena.Close}
				return nil
			}
			if err := c.append(budget.TempDir(), buffer[:n]); err != nil {
				return fmt.Errorf("its text could not be kept in temp_dir: %w", err)
			}
			if last {
				return nil
			}
		}
	})
	if small == nil {
		arena.Close()
	}
	if err != nil {
		c.discard()
	}
	return small, err
}

func (c *decodedCopy) append(folder string, data []byte) (err error) {
	if c.file == nil {
		if c.file, err = os.CreateTemp(folder, "volley-text-"); err != nil {
			return err
		}
		c.size, c.named = 0, os.Remove(c.file.Name()) != nil
	}
	n, err := c.file.Write(data)
	c.size += int64(n)
	return err
}
