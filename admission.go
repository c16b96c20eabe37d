package volley

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/volleysql/volley/sqlerr"
)

// admission has queries queue for memory rather than fail. They run side by
// side, until one runs out before its first row. That one waits for the others
// to reach theirs, and starts again alone. A query that is delivering rows holds
// no place, so a slow reader never makes another query wait.
type admission struct {
	once   sync.Once
	places *semaphore.Weighted
}

const allPlaces = 1 << 30

// admit calls attempt, and again with cautious set if that ran out of memory. attempt frees what it took if it fails.
func (a *admission) admit(ctx context.Context, attempt func(cautious bool) error) error {
	err := a.hold(ctx, 1, func() error { return attempt(false) })
	if !sqlerr.Has(err, sqlerr.OutOfMemory) {
		return err
	}
	return a.hold(ctx, allPlaces, func() error { return attempt(true) })
}

func (a *admission) hold(ctx context.Context, places int64, work func() error) error {
	a.once.Do(func() { a.places = semaphore.NewWeighted(allPlaces) })
	if err := a.places.Acquire(ctx, places); err != nil {
		return err
	}
	defer a.places.Release(places)
	return work()
}
