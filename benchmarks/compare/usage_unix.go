//go:build unix

package main

import (
	"runtime"
	"syscall"
	"time"
)

// processorTime returns how long all of the process's threads have run.
func processorTime() (time.Duration, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err
}

// peakMemory returns the most bytes that the process has had resident.
func peakMemory() (int64, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss, err
	}
	return usage.Maxrss << 10, err
}
