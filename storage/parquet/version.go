package parquet

import (
	"errors"
	"os"
	"time"
)

// version tells a file from every other, and from itself before or after a write.
type version struct {
	Device, Inode uint64
	Size          int64
	// Modified can be set back by whoever writes the file, and Changed cannot.
	// Both count nanoseconds from 1970.
	Modified, Changed int64
}

var errChanged = errors.New("the file changed while it was being read: run the statement again")

// check returns an error unless f is still at version v.
func (v version) check(f *os.File) error {
	now, err := versionOf(f)
	if err == nil && now != v {
		return errChanged
	}
	return err
}

// settle waits until the file system's clock has moved on from v. Before then, a
// write could change the file and leave its version as it is.
func (v version) settle() {
	tick := 20 * time.Millisecond
	if v.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second // FAT's, the coarsest there is
	}
	if age := time.Since(time.Unix(0, v.Changed)); age.Abs() < tick {
		time.Sleep(tick - age)
	}
}
