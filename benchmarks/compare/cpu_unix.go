//go:build unix

package main

import (
	"syscall"
	"time"
)

// processorTime returns how long all of the process's threads have run.
func processorTime() (time.Duration, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err
}
