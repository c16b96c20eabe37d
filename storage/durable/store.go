package durable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

const (
	manifestFolder = "_volley"
	dataFolder     = "data"
	lockName       = "writer.lock"
	draftName      = "next.tmp"
)

// Store is a database's folder. It holds nothing open once its locks and leases are released.
type Store struct {
	folder   string
	readOnly bool
	disk     disk
	writer   *flock.Flock

	mu sync.Mutex
	// holders counts the calls of Lock that are not yet undone.
	holders int
	// version is that of the last Load or Save, and known its files. flushed is the last version that Save completed.
	version, flushed uint64
	known            map[string]*storage.File
	// unsaved names the files of the commit under way.
	unsaved map[string]bool
	// wrote is set once this process has been the writer.
	wrote bool
}

// Open returns the store in a folder. Unless readOnly is set, it makes one if the folder is missing or empty.
func Open(folder string, readOnly bool) (*Store, error) {
	path, err := filepath.Abs(folder)
	s := &Store{folder: path, readOnly: readOnly, disk: systemDisk{}, unsaved: map[string]bool{}}
	s.writer = flock.New(s.manifestPath(lockName), flock.SetPermissions(0o666))
	if err == nil && s.newest() == 0 {
		err = s.create()
	}
	if err != nil {
		return nil, s.errOpening(err)
	}
	return s, nil
}

func (s *Store) errOpening(err error) error {
	return sqlerr.New(sqlerr.BadFile, "cannot open the database in '%s': %v", s.folder, err)
}

func (s *Store) errWriting(err error) error {
	return sqlerr.New(sqlerr.CannotWrite, "cannot write to the database in '%s', so nothing was committed: %v", s.folder, err)
}

func (s *Store) errReadOnly() error {
	return sqlerr.New(sqlerr.ReadOnly, "the database in '%s' is open with read_only", s.folder)
}

func (s *Store) create() error {
	entries, err := os.ReadDir(s.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	started := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == manifestFolder })
	for _, entry := range entries {
		if name := entry.Name(); !started && !strings.HasPrefix(name, ".") && name != "lost+found" {
			return fmt.Errorf("the folder holds %q and no database: name a new or empty folder, or use --data or FROM 'path' for data files", name)
		}
	}
	if s.readOnly {
		return errors.New("there is none, and read_only forbids making one")
	}
	for _, name := range []string{manifestFolder, dataFolder} {
		if err := os.MkdirAll(filepath.Join(s.folder, name), 0o777); err != nil {
			return err
		}
	}
	if err := errors.Join(s.disk.syncFolder(s.folder), s.disk.syncFolder(filepath.Dir(s.folder))); err != nil && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	if err := s.Lock(context.Background(), time.Minute); err != nil {
		return err
	}
	defer s.Unlock()
	if s.newest() > 0 { // another process came first
		return nil
	}
	if data, _ := os.ReadDir(s.dataPath("")); len(data) > 0 {
		return errors.New("it has data files, but no manifest")
	}
	return s.publish(&manifest{Format: format, Databases: []string{storage.DefaultDatabase}}, 1)
}

func (s *Store) manifestPath(name string) string {
	return filepath.Join(s.folder, manifestFolder, name)
}

func (s *Store) versionPath(version uint64) string {
	return s.manifestPath(fmt.Sprintf("%020d.json", version))
}

// versions lists the numbers of the manifests, in order.
func (s *Store) versions() (versions []uint64, _ error) {
	entries, err := os.ReadDir(s.manifestPath(""))
	for _, entry := range entries {
		digits, ok := strings.CutSuffix(entry.Name(), ".json")
		if version, err := strconv.ParseUint(digits, 10, 64); ok && err == nil && len(digits) == 20 {
			versions = append(versions, version)
		}
	}
	return versions, err
}

// newest returns 0 if no manifest can be found.
func (s *Store) newest() uint64 {
	versions, _ := s.versions()
	return slices.Max(append(versions, 0))
}

// Stale implements storage.Store.
func (s *Store) Stale() bool {
	newest := s.newest()
	s.mu.Lock()
	defer s.mu.Unlock()
	return newest != s.version
}

// Load implements storage.Store.
func (s *Store) Load() ([]storage.StoredEntry, func(), error) {
	version, release, err := s.pinNewest()
	if err != nil {
		return nil, nil, s.errOpening(err)
	}
	var entries []storage.StoredEntry
	m, err := readManifest(s.versionPath(version))
	if err == nil {
		entries, err = m.entries(func(schema vector.Schema, listed dataFile) (*storage.File, error) {
			if file := s.known[listed.Name]; file != nil {
				return file, nil
			}
			return s.openFile(schema, listed)
		})
	}
	if err != nil {
		release()
		return nil, nil, s.errOpening(err)
	}
	s.remember(version, entries)
	return entries, release, nil
}

func (s *Store) remember(version uint64, entries []storage.StoredEntry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.version, s.known = version, map[string]*storage.File{}
	for i := range entries {
		for _, file := range entries[i].Files {
			s.known[file.Name] = file
		}
	}
}

// Save implements storage.Store.
func (s *Store) Save(entries []storage.StoredEntry) (release func(), err error) {
	if s.readOnly {
		return nil, s.errReadOnly()
	}
	version := max(s.version, s.newest()) + 1 // a commit that could not be confirmed has used a number
	if err := s.publish(newManifest(entries), version); err != nil {
		return nil, err
	}
	if release, err = s.pin(version); err != nil {
		return nil, s.errUncertain(err)
	}
	s.remember(version, entries)
	return release, nil
}

func (s *Store) errUncertain(err error) error {
	return sqlerr.New(sqlerr.CannotWrite, "the commit to '%s' was written, but could not be confirmed, so it may or may not last: %v", s.folder, err)
}

func (s *Store) publish(m *manifest, version uint64) error {
	draft := s.manifestPath(draftName)
	_ = os.Remove(draft) // of a writer that crashed
	err := s.disk.syncFolder(s.dataPath(""))
	if err == nil {
		err = writeFile(s.disk, draft, func(file io.Writer) error { return json.NewEncoder(file).Encode(m) })
	}
	if err == nil {
		err = s.disk.rename(draft, s.versionPath(version))
	}
	if err != nil {
		return s.errWriting(err)
	}
	// Other processes may have read the manifest by now, so it cannot be taken back.
	if err := s.disk.syncFolder(s.manifestPath("")); err != nil {
		return s.errUncertain(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flushed = version
	clear(s.unsaved)
	return nil
}
