package scheduler

import (
	"slices"
	"sync"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/blockstore"
)

// cacheTracker knows what each live executor has in its cache.
type cacheTracker struct {
	mu    sync.RWMutex
	hosts map[rdd.ExecutorID]string
	// Each list is replaced and never changed, so that it can be handed out.
	holders map[blockstore.Key][]rdd.Location
}

func newCacheTracker() *cacheTracker {
	return &cacheTracker{hosts: map[rdd.ExecutorID]string{}, holders: map[blockstore.Key][]rdd.Location{}}
}

func partitionKey(id rdd.ID, part int) blockstore.Key {
	return blockstore.Key{RDD: int64(id), Partition: part}
}

func (c *cacheTracker) addExecutor(info ExecutorInfo) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hosts[info.ID] = info.Host
}

func (c *cacheTracker) removeExecutor(id rdd.ExecutorID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.hosts, id)
	for key := range c.holders {
		c.forget(id, key)
	}
}

func (c *cacheTracker) update(id rdd.ExecutorID, key blockstore.Key, held bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forget(id, key)
	if host, live := c.hosts[id]; live && held {
		c.holders[key] = append(slices.Clip(c.holders[key]), rdd.Location{Host: host, Executor: id})
	}
}

func (c *cacheTracker) forget(id rdd.ExecutorID, key blockstore.Key) {
	holders := c.holders[key]
	switch i := slices.IndexFunc(holders, func(l rdd.Location) bool { return l.Executor == id }); {
	case i < 0:
	case len(holders) == 1:
		delete(c.holders, key)
	default:
		c.holders[key] = slices.Concat(holders[:i], holders[i+1:])
	}
}

func (c *cacheTracker) locate(key blockstore.Key) []rdd.Location {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.holders[key]
}

// holdsAll reports whether every partition of an RDD is cached somewhere.
func (c *cacheTracker) holdsAll(id rdd.ID, partitions int) bool {
	for part := range partitions {
		if c.locate(partitionKey(id, part)) == nil {
			return false
		}
	}
	return true
}

func partitionKeys(id rdd.ID, partitions int) []blockstore.Key {
	keys := make([]blockstore.Key, partitions)
	for part := range keys {
		keys[part] = partitionKey(id, part)
	}
	return keys
}
