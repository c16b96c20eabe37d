package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// stdinPath is how a statement names standard input.
const stdinPath = "-"

// spool is a copy of a stream, which can be read only once.
type spool struct {
	done chan struct{} // closed once file and err are set
	file File
	err  error

	mu     sync.Mutex
	remove func() // set while the copy is on disk
	closed bool
}

// isPipe reports whether path is a named pipe, as a shell makes for <(command).
func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

// spooled returns the copy of standard input or of a pipe, which is made on first use.
func (r *Reader) spooled(ctx context.Context, path string, policy *Policy) ([]member, error) {
	if policy != nil && !slices.Contains(policy.Read, path) {
		return nil, refuse(path)
	}
	r.mu.Lock()
	s := r.spools[path]
	if s == nil {
		if s = (&spool{done: make(chan struct{})}); r.spools == nil {
			r.spools = map[string]*spool{}
		}
		r.spools[path] = s
		go func() { // a read of a pipe cannot be interrupted, and a statement can
			defer close(s.done)
			s.err = r.fill(s, path)
		}()
	}
	r.mu.Unlock()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.done:
	}
	if s.err != nil {
		return nil, Error(path, s.err)
	}
	return []member{{File: s.file}}, nil
}

func (r *Reader) fill(s *spool, path string) error {
	stream := r.Stdin
	if path != stdinPath {
		pipe, err := os.Open(path)
		if err != nil {
			return err
		}
		defer pipe.Close()
		stream = pipe
	}
	if stream == nil {
		return errors.New("standard input is not available here")
	}
	copied, err := os.CreateTemp(r.Budget.TempDir(), "volley-input-")
	if err != nil {
		return err
	}
	s.onClose(func() { _ = os.Remove(copied.Name()) })
	_, err = io.Copy(copied, stream)
	if err := errors.Join(err, copied.Close()); err != nil {
		return err
	}
	s.file.Name = path
	if s.file.Path, err = realPath(copied.Name()); err != nil {
		return err
	}
	info, err := statPath(s.file.Path)
	s.file.Version = info.Version
	return err
}

func (s *spool) onClose(remove func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.remove = remove; s.closed {
		remove()
	}
}

func (r *Reader) removeSpools() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.spools {
		s.mu.Lock()
		if s.closed = true; s.remove != nil {
			s.remove()
		}
		s.mu.Unlock()
	}
	r.spools = nil
}
