package spill

import (
	"errors"
	"io/fs"
	"os"
	"sort"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// file is a temporary file that is closed with its last reference.
type file struct {
	handle *os.File
	dir    string
	refs   atomic.Int64
}

var openFiles atomic.Int64

// OpenFiles returns how many spill files the process holds.
func OpenFiles() int64 { return openFiles.Load() }

func createFile(dir string) (*file, error) {
	handle, err := createUnnamed(dir)
	if err != nil {
		return nil, failure("write to", dir, err)
	}
	f := &file{handle: handle, dir: dir}
	f.Retain()
	openFiles.Add(1)
	return f, nil
}

func (f *file) Retain() { f.refs.Add(1) }

func (f *file) Release() {
	if f.refs.Add(-1) == 0 {
		_ = f.handle.Close() // nothing in it is wanted any more
		openFiles.Add(-1)
	}
}

func failure(action, dir string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return sqlerr.New(sqlerr.Other, "the query needs more than memory_limit, and could not %s temp_dir %q: %v", action, dir, err)
}

// pages is one chunk's rows in a file. It implements [vector.Spilled].
type pages struct {
	*file
	pager *vector.Pager
	bytes int64
	index []page
}

type page struct {
	offset, size int64
	checksum     uint64
	first, end   int32 // rows
}

var errChanged = errors.New("what was written there has changed")

func (p *pages) Summaries() []vector.Summary { return p.pager.Summaries() }

func (p *pages) Bytes() int64 { return p.bytes }

func (p *pages) Load(budget *vector.Budget, row int) (*vector.Chunk, int, error) {
	at := p.index[sort.Search(len(p.index), func(i int) bool { return int(p.index[i].end) > row })]
	memory, err := budget.Alloc(int(at.size))
	if err != nil {
		return nil, 0, err
	}
	if _, err = p.handle.ReadAt(memory, at.offset); err == nil && xxh3.Hash(memory) != at.checksum {
		err = errChanged
	}
	if err != nil {
		budget.Free(memory)
		return nil, 0, failure("read back from", p.dir, err)
	}
	return p.pager.OpenPage(budget, memory, int(at.end-at.first)), int(at.first), nil
}
