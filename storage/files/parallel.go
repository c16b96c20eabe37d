package files

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// remoteRequests is how many requests to an object store are waited on at once.
const remoteRequests = 32

// workers returns how many files like this one are worked on at once.
func (r *Reader) workers(like *File) int {
	if like.IsRemote() {
		return remoteRequests
	}
	return r.threads()
}

func (r *Reader) threads() int { return cmp.Or(r.Threads, runtime.GOMAXPROCS(0)) }

// inParallel calls work for each number below n, and returns the error of the
// lowest that failed. A panic in work is raised in the caller.
func inParallel(ctx context.Context, n, workers int, work func(i int) error) error {
	var (
		next   atomic.Int64
		raised atomic.Pointer[any]
		group  sync.WaitGroup
	)
	errs := make([]error, n)
	run := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if errs[i] = ctx.Err(); errs[i] == nil {
				errs[i] = work(i)
			}
			if errs[i] != nil {
				next.Store(int64(n))
			}
		}
	}
	for range min(workers, n) - 1 {
		group.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					raised.Store(&value)
				}
			}()
			run()
		})
	}
	run()
	group.Wait()
	if value := raised.Load(); value != nil {
		panic(*value)
	}
	return cmp.Or(errs...)
}
