//go:build unix

package vector

import "golang.org/x/sys/unix"

func mapRegion(size int) ([]byte, error) {
	region, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		adviseHugePages(region)
	}
	return region, err
}

func discardPages(pages []byte) {
	_ = unix.Madvise(pages, unix.MADV_DONTNEED) // only advice: the pages stay usable if it fails
}
