package durable

import (
	"errors"
	"io"
	"os"
	"runtime"
)

// disk is the steps of a commit that can fail for want of space.
type disk interface {
	create(path string) (diskFile, error)
	rename(from, to string) error
	syncFolder(path string) error
}

type diskFile interface {
	io.WriteCloser
	Sync() error
}

type systemDisk struct{}

func (systemDisk) create(path string) (diskFile, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func (systemDisk) rename(from, to string) error { return os.Rename(from, to) }

func (systemDisk) syncFolder(path string) error {
	if runtime.GOOS == "windows" { // which has no such call
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// writeFile makes a new file and flushes it to disk, or leaves none.
func writeFile(d disk, path string, fill func(io.Writer) error) error {
	file, err := d.create(path)
	if err != nil {
		return err
	}
	if err = fill(file); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
