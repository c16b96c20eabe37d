package blockstore

// Bytes returns the memory that the cache holds.
func (c *Cache) Bytes() (n int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entries := range c.entries {
		for _, e := range entries {
			for _, chunk := range e.chunks {
				n += chunk.Bytes()
			}
		}
	}
	return n
}
