package exec

// Spills tells a driver that it too may put the chunks on disk, as they arrive from another process.
func (c *Collect) Spills() bool { return c.Spill }
