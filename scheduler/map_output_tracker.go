package scheduler

import (
	"slices"
	"sync"

	"github.com/volleysql/volley/rdd"
)

// mapOutputTrackerMaster knows where each map output is. Only a holder of the
// scheduler's lock changes it, and so may read it without mu.
type mapOutputTrackerMaster struct {
	mu       sync.RWMutex
	shuffles map[rdd.ShuffleID][]*MapStatus
	// epoch rises whenever outputs are taken away. Adding one outdates no
	// worker's cache, since workers keep only complete shuffles.
	epoch int64
}

func newMapOutputTrackerMaster() *mapOutputTrackerMaster {
	return &mapOutputTrackerMaster{shuffles: map[rdd.ShuffleID][]*MapStatus{}}
}

// register returns the shuffle's own list of outputs, which set changes.
func (m *mapOutputTrackerMaster) register(shuffle *rdd.ShuffleDependency) []*MapStatus {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.shuffles[shuffle.ID] = make([]*MapStatus, shuffle.Maps)
	return m.shuffles[shuffle.ID]
}

func (m *mapOutputTrackerMaster) unregister(shuffle rdd.ShuffleID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.shuffles, shuffle)
}

func (m *mapOutputTrackerMaster) set(shuffle rdd.ShuffleID, index int, output *MapStatus) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.shuffles[shuffle][index] = output
}

func (m *mapOutputTrackerMaster) lookUp(shuffle rdd.ShuffleID) []*MapStatus {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Clone(m.shuffles[shuffle])
}

// mapOutputTrackerWorker is an executor's cache of the master's answers.
type mapOutputTrackerWorker struct {
	ask func(rdd.ShuffleID) []*MapStatus

	mu       sync.Mutex
	epoch    int64
	shuffles map[rdd.ShuffleID][]*MapStatus
	// purges counts the times that entries were removed. An answer that was asked
	// for before one of them is not kept.
	purges int64
}

func newMapOutputTrackerWorker(ask func(rdd.ShuffleID) []*MapStatus) *mapOutputTrackerWorker {
	return &mapOutputTrackerWorker{ask: ask, shuffles: map[rdd.ShuffleID][]*MapStatus{}}
}

// lookUp returns a shuffle's outputs as of the given epoch or later.
func (w *mapOutputTrackerWorker) lookUp(shuffle rdd.ShuffleID, epoch int64) []*MapStatus {
	w.mu.Lock()
	if epoch > w.epoch {
		w.epoch = epoch
		w.purges++
		clear(w.shuffles)
	}
	outputs, known := w.shuffles[shuffle]
	purges := w.purges
	w.mu.Unlock()
	if known {
		return outputs
	}
	outputs = w.ask(shuffle)
	w.mu.Lock()
	defer w.mu.Unlock()
	if purges == w.purges && len(outputs) > 0 && !slices.Contains(outputs, nil) {
		w.shuffles[shuffle] = outputs
	}
	return outputs
}

func (w *mapOutputTrackerWorker) forget(shuffle rdd.ShuffleID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.purges++
	delete(w.shuffles, shuffle)
}
