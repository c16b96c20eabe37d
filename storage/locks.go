package storage

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/volleysql/volley/sqlerr"
)

// lockTable says which transaction may change each name. Readers never come here.
type lockTable struct {
	mu      sync.Mutex
	held    map[Name]*lock
	waiting map[*Tx]*lock
}

type lock struct {
	holder *Tx // nil once it is free
	freed  chan struct{}
}

func (t *lockTable) acquire(ctx context.Context, tx *Tx, key Name) error {
	var timeout <-chan time.Time
	for {
		taken, err := t.try(tx, key)
		if taken == nil || err != nil {
			return err
		}
		if timeout == nil {
			timeout = time.After(tx.LockTimeout)
		}
		select {
		case <-taken.freed:
		case <-ctx.Done():
			err = ctx.Err()
		case <-timeout:
			err = sqlerr.New(sqlerr.LockTimeout, "gave up after %s of waiting for another transaction that has changed %s", tx.LockTimeout, key.describe())
		}
		t.mu.Lock()
		delete(t.waiting, tx)
		t.mu.Unlock()
		if err != nil {
			return err
		}
	}
}

// try takes a lock, or returns the one that tx is now waiting for.
func (t *lockTable) try(tx *Tx, key Name) (*lock, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.held == nil {
		t.held, t.waiting = map[Name]*lock{}, map[*Tx]*lock{}
	}
	taken := t.held[key]
	if taken == nil {
		t.held[key] = &lock{holder: tx, freed: make(chan struct{})}
		return nil, nil
	}
	for l := taken; l != nil; l = t.waiting[l.holder] {
		if l.holder == tx {
			return nil, sqlerr.New(sqlerr.Deadlock, "deadlock: the transaction that has changed %s is waiting for this one; roll back and try again", key.describe())
		}
	}
	t.waiting[tx] = taken
	return taken, nil
}

func (t *lockTable) release(key Name) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.held[key].holder = nil
	close(t.held[key].freed)
	delete(t.held, key)
}

func (n Name) describe() string {
	if n.Table == "" {
		return fmt.Sprintf("database %q", n.Database)
	}
	return fmt.Sprintf("table %q", n.Table)
}
