package files

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/volleysql/volley/sqlerr"
)

// FileSystem is a place that keeps files. Its paths are those that [Policy.Resolve]
// returns. What is missing gives an error that wraps fs.ErrNotExist.
type FileSystem interface {
	// Stat describes a file or a folder.
	Stat(ctx context.Context, path string) (Info, error)
	// List describes what lies directly in a folder, in any order.
	List(ctx context.Context, folder string) ([]Info, error)
	// Open returns a file whose reads fail with [ErrChanged] unless it is at version.
	Open(ctx context.Context, path string, version Version) (Handle, error)
	// Create starts a file, and any folders above it.
	Create(ctx context.Context, path string) (Draft, error)
	// Rename moves a file, replacing any at the new path and making any folders
	// above it. The local file system moves folders too.
	Rename(ctx context.Context, from, to string) error
	// Remove deletes a file or an empty folder.
	Remove(ctx context.Context, path string) error
}

// Info describes a file or a folder.
type Info struct {
	Name     string // the last element of its path
	IsFolder bool
	// IsLink is set in a listing for a symbolic link, of which only Name is known.
	IsLink bool
	// IsSpecial is set for a pipe, a socket or a device.
	IsSpecial bool
	Version   Version
}

// Version tells a file from every other, and from itself before or after a write.
type Version struct {
	Size          int64
	Device, Inode uint64
	// Modified can be set back by whoever writes the file, and Changed cannot.
	// Both count nanoseconds from 1970.
	Modified, Changed int64
	// Tag stands in for all but Size in an object store.
	Tag string
}

// ErrChanged is the error of reading a file that is no longer at the version that was listed.
var ErrChanged = sqlerr.New(sqlerr.BadFile, "the file changed while it was being read: run the statement again")

// Handle is an open file. It is safe for concurrent use.
type Handle interface {
	io.ReaderAt
	io.Closer
}

// Draft is a file that nobody sees until it is whole.
type Draft interface {
	io.Writer
	// Commit makes the file durable and visible, in place of any that has its path.
	Commit() error
	// Discard forgets the file. After Commit it does nothing.
	Discard()
}

// File is one version of a file. It is plain data, which any executor can read.
type File struct {
	Name    string // as the user would write it, for messages
	Path    string
	Version Version
}

// Size returns the file's length in bytes.
func (f *File) Size() int64 { return f.Version.Size }

// Key differs between files, and between versions of one.
func (f *File) Key() string { return fmt.Sprintf("%q %v", f.Path, f.Version) }

// Open returns the file for reading.
func (f *File) Open(ctx context.Context) (Handle, error) {
	system, err := systemOf(f.Path)
	if err != nil {
		return nil, err
	}
	return system.Open(ctx, f.Path, f.Version)
}

// ReadAt implements io.ReaderAt, opening the file for this one read.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	handle, err := f.Open(context.Background())
	if err != nil {
		return 0, err
	}
	defer handle.Close()
	return handle.ReadAt(p, offset)
}

// IsRemote reports whether each read of the file is a request over a network.
func (f *File) IsRemote() bool { return IsURL(f.Path) }

var systems sync.Map // from scheme to FileSystem

// Register makes a file system answer for the paths that begin with scheme://.
func Register(scheme string, system FileSystem) { systems.Store(scheme, system) }

// IsURL reports whether path begins with a scheme.
func IsURL(path string) bool {
	scheme, _, found := strings.Cut(path, "://")
	return found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\.`)
}

func systemOf(path string) (FileSystem, error) {
	if !IsURL(path) {
		return Local, nil
	}
	scheme, _, _ := strings.Cut(path, "://")
	registered, _ := systems.Load(scheme)
	if system, ok := registered.(FileSystem); ok {
		return system, nil
	}
	if scheme == "s3" {
		return nil, sqlerr.New(sqlerr.NotSupported, `s3:// needs the program to import _ "github.com/volleysql/volley/storage/s3"`)
	}
	return nil, sqlerr.New(sqlerr.NotSupported, "%s:// is not supported: use a local path or s3://", scheme)
}

// respell gives a path that a user wrote its one spelling.
func respell(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return home + string(filepath.Separator) + rest
		}
	}
	if !IsURL(path) {
		return path
	}
	scheme, rest, _ := strings.Cut(path, "://")
	switch scheme = strings.ToLower(scheme); scheme {
	case "file":
		return rest
	case "s3a", "s3n":
		scheme = "s3"
	}
	return scheme + "://" + strings.TrimRight(rest, "/")
}

// Join returns the path of name in folder, which may be a URL.
func Join(folder, name string) string {
	switch {
	case folder == ".":
		return name
	case IsURL(folder):
		return strings.TrimSuffix(folder, "/") + "/" + name
	case folder != "" && os.IsPathSeparator(folder[len(folder)-1]):
		return folder + name
	}
	return folder + string(filepath.Separator) + name // not cleaned, which would change what .. means after a link
}

// Split undoes Join. At the top, which for a URL is its bucket, name is empty.
func Split(path string) (folder, name string) {
	if IsURL(path) {
		if last := strings.LastIndexByte(path, '/'); last > strings.Index(path, "://")+2 {
			return path[:last], path[last+1:]
		}
		return path, ""
	}
	if path == "." {
		return path, ""
	}
	if folder, name = filepath.Split(trimSeparators(path)); folder == "" {
		return ".", name
	}
	return trimSeparators(folder), name
}

func trimSeparators(path string) string {
	for top := len(filepath.VolumeName(path)) + 1; len(path) > top && os.IsPathSeparator(path[len(path)-1]); {
		path = path[:len(path)-1]
	}
	return path
}
