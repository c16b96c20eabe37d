package scheduler

import (
	"context"
	"sync"

	"github.com/volleysql/volley/rdd"
)

// sharedStates holds what an executor's tasks have derived from whole shuffles.
type sharedStates struct {
	mu      sync.Mutex
	entries map[rdd.ShuffleID]map[sharedKey]*sharedEntry
	closed  bool
}

// sharedKey has the shuffle's version, so that what a task of before a rollback
// creates late is never given to a task of after it.
type sharedKey struct {
	name    string
	version int
}

type sharedEntry struct {
	shuffle rdd.ShuffleID
	key     sharedKey
	// created is closed once creation is over. If it failed, state is nil.
	created chan struct{}
	state   rdd.SharedState
	refs    int // one for each task, and one while the entry is listed
}

// acquire returns an entry with a state, which the caller releases.
func (s *sharedStates) acquire(ctx context.Context, shuffle rdd.ShuffleID, key sharedKey, create func() (rdd.SharedState, error)) (*sharedEntry, error) {
	for {
		entry, isNew := s.join(shuffle, key)
		if isNew {
			return entry, s.create(entry, create)
		}
		select {
		case <-entry.created:
			if entry.state != nil {
				return entry, nil
			}
			s.release(entry)
		case <-ctx.Done():
			s.release(entry)
			return nil, ErrTaskKilled
		}
	}
}

func (s *sharedStates) join(shuffle rdd.ShuffleID, key sharedKey) (entry *sharedEntry, isNew bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if entry = s.entries[shuffle][key]; entry != nil {
		entry.refs++
		return entry, false
	}
	entry = &sharedEntry{shuffle: shuffle, key: key, created: make(chan struct{}), refs: 1}
	if s.closed {
		return entry, true
	}
	if s.entries == nil {
		s.entries = map[rdd.ShuffleID]map[sharedKey]*sharedEntry{}
	}
	if s.entries[shuffle] == nil {
		s.entries[shuffle] = map[sharedKey]*sharedEntry{}
	}
	s.entries[shuffle][key] = entry
	entry.refs++
	return entry, true
}

func (s *sharedStates) create(entry *sharedEntry, create func() (rdd.SharedState, error)) error {
	defer func() { // also if create panics
		if entry.state == nil {
			s.unlist(entry)
		}
		close(entry.created)
	}()
	state, err := create()
	if err == nil {
		entry.state = state
	}
	return err
}

// unlist has the next task that asks create the state afresh. The caller holds a reference.
func (s *sharedStates) unlist(entry *sharedEntry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.entries[entry.shuffle][entry.key] == entry {
		delete(s.entries[entry.shuffle], entry.key)
		entry.release()
	}
}

func (s *sharedStates) release(entry *sharedEntry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	entry.release()
}

func (e *sharedEntry) release() {
	if e.refs--; e.refs == 0 && e.state != nil {
		e.state.Close()
	}
}

func (s *sharedStates) drop(shuffle rdd.ShuffleID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, entry := range s.entries[shuffle] {
		entry.release()
	}
	delete(s.entries, shuffle)
}

func (s *sharedStates) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, entries := range s.entries {
		for _, entry := range entries {
			entry.release()
		}
	}
	s.entries, s.closed = nil, true
}
