package durable

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/volleysql/volley/sqlerr"
)

// pollInterval is how often a lock that another process holds is tried again.
const pollInterval = time.Millisecond

// Lock implements storage.Store.
func (s *Store) Lock(ctx context.Context, timeout time.Duration) error {
	for deadline := time.Now().Add(timeout); !s.readOnly; time.Sleep(pollInterval) {
		switch locked, err := s.tryLock(); {
		case err != nil:
			return s.errWriting(err)
		case locked:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Now().After(deadline):
			return sqlerr.New(sqlerr.LockTimeout, "gave up after %s of waiting for another process that is writing to the database in '%s'", timeout, s.folder)
		}
	}
	return nil
}

func (s *Store) tryLock() (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	locked, err := s.writer.TryLock()
	if locked {
		s.holders++
		s.wrote = true
	}
	return locked, err
}

// Unlock implements storage.Store.
func (s *Store) Unlock() {
	if s.readOnly {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.holders--; s.holders > 0 {
		return
	}
	if len(s.unsaved) > 0 { // a commit failed, perhaps for want of the space that these take
		clear(s.unsaved)
		s.collect()
	}
	_ = s.writer.Unlock()
}

func manifestLock(path string) *flock.Flock { return flock.New(path, flock.SetFlag(os.O_RDONLY)) }

// pin keeps a manifest and its files until release is called. It fails with fs.ErrNotExist if it comes too late.
func (s *Store) pin(version uint64) (release func(), _ error) {
	lock := manifestLock(s.versionPath(version))
	if err := lock.RLock(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(lock.Path()); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return func() {
		_ = lock.Unlock()
		s.tidy()
	}, nil
}

func (s *Store) pinNewest() (version uint64, release func(), err error) {
	const attempts = 1000 // each fails only if a commit overtakes it
	for range attempts {
		version = s.newest()
		if release, err = s.pin(version); !errors.Is(err, fs.ErrNotExist) {
			return version, release, err
		}
	}
	return 0, nil, errors.New("it has no manifest")
}

// tidy collects, if this process has written and no other is writing now.
func (s *Store) tidy() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.wrote {
		return
	}
	if locked, _ := s.writer.TryLock(); locked {
		if s.collect(); s.holders == 0 {
			_ = s.writer.Unlock()
		}
	}
}

// collect removes the old manifests that nobody has pinned, and the data files that no other lists.
// It needs both s.mu and the writer's lock. In any doubt it removes nothing, and a later call does the work.
func (s *Store) collect() {
	versions, err := s.versions()
	if err != nil || len(versions) == 0 {
		return
	}
	newest := versions[len(versions)-1]
	if newest != s.flushed && s.disk.syncFolder(s.manifestPath("")) != nil {
		return
	}
	needed := map[string]bool{}
	for _, version := range slices.Backward(versions) {
		if version != newest && removeUnpinned(s.versionPath(version)) {
			continue
		}
		m, err := readManifest(s.versionPath(version))
		if err != nil {
			return
		}
		for _, table := range m.Tables {
			for _, file := range table.Files {
				needed[file.Name] = true
			}
		}
	}
	entries, _ := os.ReadDir(s.dataPath(""))
	for _, entry := range entries {
		if name := entry.Name(); !needed[name] && !s.unsaved[name] && dataName.MatchString(name) {
			_ = os.Remove(s.dataPath(name))
		}
	}
}

func removeUnpinned(path string) bool {
	lock := manifestLock(path)
	if locked, _ := lock.TryLock(); !locked {
		return false
	}
	err := os.Remove(path)
	if _ = lock.Unlock(); err != nil && runtime.GOOS == "windows" {
		err = os.Remove(path) // which fails there while anyone has the file open
	}
	return err == nil
}
