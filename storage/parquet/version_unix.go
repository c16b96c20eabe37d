//go:build unix

package parquet

import (
	"os"

	"golang.org/x/sys/unix"
)

func versionOf(f *os.File) (version, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(int(f.Fd()), &stat); err != nil {
		return version{}, err
	}
	return version{
		Device:   uint64(stat.Dev), //nolint:unconvert // its type differs between systems
		Inode:    stat.Ino,
		Size:     stat.Size,
		Modified: stat.Mtim.Nano(),
		Changed:  stat.Ctim.Nano(),
	}, nil
}
