//go:build !unix

package main

import (
	"errors"
	"time"
)

func processorTime() (time.Duration, error) { return 0, errors.New("--cpu needs a Unix system") }

func peakMemory() (int64, error) { return 0, errors.ErrUnsupported }
