//go:build unix && !linux

package vector

func adviseHugePages([]byte) {}
