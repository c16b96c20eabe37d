//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// readFlags keep a file that has become a pipe from blocking its reader.
const readFlags = os.O_RDONLY | unix.O_NONBLOCK

func statPath(path string) (Info, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	for errors.Is(err, unix.EINTR) {
		err = unix.Stat(path, &stat)
	}
	if err != nil {
		return Info{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	kind := stat.Mode & unix.S_IFMT
	return Info{IsFolder: kind == unix.S_IFDIR, IsSpecial: kind != unix.S_IFDIR && kind != unix.S_IFREG, Version: versionIn(&stat)}, nil
}

func versionOf(f *os.File) (Version, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(f.Fd()), &stat)
	return versionIn(&stat), err
}

func versionIn(stat *unix.Stat_t) Version {
	return Version{
		Device:   uint64(stat.Dev), //nolint:unconvert // its type differs between systems
		Inode:    stat.Ino,
		Size:     stat.Size,
		Modified: stat.Mtim.Nano(),
		Changed:  stat.Ctim.Nano(),
	}
}
