package files

import "sync"

// cacheCapacity counts column chunks, each of which takes about 200 bytes.
const cacheCapacity = 256 << 10

// cache is a map that forgets entries at random once it is full, which serves
// repeated passes over too many files better than forgetting the oldest.
type cache[V any] struct {
	mu      sync.Mutex
	entries map[string]cacheEntry[V]
	weight  int
}

type cacheEntry[V any] struct {
	value  V
	weight int
}

func (c *cache[V]) get(key string) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.entries[key]
	return entry.value, ok
}

func (c *cache[V]) put(key string, value V, weight int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[string]cacheEntry[V]{}
	}
	c.weight += weight - c.entries[key].weight
	c.entries[key] = cacheEntry[V]{value, weight}
	for other, entry := range c.entries {
		if c.weight <= cacheCapacity {
			break
		}
		if other != key {
			c.weight -= entry.weight
			delete(c.entries, other)
		}
	}
}
