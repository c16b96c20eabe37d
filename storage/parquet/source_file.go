package parquet

// File returns the path that the row group is read from, so that a task can be placed on a host that holds it.
func (s *source) File() string { return s.Path }
