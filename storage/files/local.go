package files

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Local is the file system of this machine.
var Local FileSystem = local{}

type local struct{}

func (local) Stat(_ context.Context, path string) (Info, error) {
	info, err := statPath(path)
	info.Name = filepath.Base(path)
	return info, err
}

func (l local) List(ctx context.Context, folder string) ([]Info, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	infos := make([]Info, 0, len(entries))
	for _, entry := range entries {
		info := Info{Name: entry.Name(), IsFolder: entry.IsDir(), IsLink: entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0}
		if !info.IsFolder && !info.IsLink {
			if info, err = l.Stat(ctx, Join(folder, info.Name)); errors.Is(err, fs.ErrNotExist) {
				continue // gone since the folder was read
			} else if err != nil {
				return nil, err
			}
		}
		infos = append(infos, info)
	}
	return infos, nil
}

func (local) Open(_ context.Context, path string, version Version) (Handle, error) {
	version.settle()
	f, err := os.OpenFile(path, readFlags, 0)
	if err != nil {
		return nil, err
	}
	return &localHandle{f, version}, nil
}

// settle waits until the file system's clock has moved on from v. Before then, a
// write could change the file and leave its version as it is.
func (v Version) settle() {
	tick := 20 * time.Millisecond
	if v.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second // FAT's, the coarsest there is
	}
	if age := time.Since(time.Unix(0, v.Changed)); age.Abs() < tick {
		time.Sleep(tick - age)
	}
}

// Sealed is the Tag of a local file that never changes, whose reads need no check.
const Sealed = "sealed"

type localHandle struct {
	file    *os.File
	version Version
}

func (h *localHandle) Close() error { return h.file.Close() }

// ReadAt checks the version afterwards, to catch a write during the read too.
func (h *localHandle) ReadAt(p []byte, offset int64) (int, error) {
	n, err := h.file.ReadAt(p, offset)
	if h.version.Tag == Sealed {
		return n, err
	}
	switch now, failure := versionOf(h.file); {
	case failure != nil:
		return 0, failure
	case now != h.version:
		return 0, ErrChanged
	}
	return n, err
}

func (local) Create(_ context.Context, path string) (Draft, error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(filepath.Join(folder, ".volley-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &localDraft{file: f, path: path}, nil
}

type localDraft struct {
	file *os.File
	path string
}

func (d *localDraft) Write(p []byte) (int, error) { return d.file.Write(p) }

func (d *localDraft) Commit() error {
	defer d.Discard()
	if old, err := os.Stat(d.path); err == nil && old.Mode().IsRegular() {
		if err := d.file.Chmod(old.Mode().Perm()); err != nil { // a private file stays private
			return err
		}
	}
	if err := errors.Join(d.file.Sync(), d.file.Close()); err != nil {
		return err
	}
	return Local.Rename(context.Background(), d.file.Name(), d.path)
}

func (d *localDraft) Discard() {
	_ = d.file.Close()
	_ = os.Remove(d.file.Name())
}

func (local) Rename(_ context.Context, from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(to)); err == nil {
		_ = folder.Sync() // which not every system can do to a folder
		_ = folder.Close()
	}
	return nil
}

func (local) Remove(_ context.Context, path string) error { return os.Remove(path) }
