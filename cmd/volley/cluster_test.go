package main

import "github.com/volleysql/volley/cluster"

// With --executors, it is the test binary that gets started as an executor.
func init() {
	if cluster.IsChild() {
		main()
	}
}
