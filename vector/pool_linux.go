package vector

import "golang.org/x/sys/unix"

// adviseHugePages spares hash tables a TLB miss on every probe.
func adviseHugePages(region []byte) {
	_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // fails where the kernel has none
}
