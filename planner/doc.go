// Package planner turns a logical plan into RDD lineage.
//
// First it rewrites the plan, by the rules that optimize lists. Then it lowers
// it from the bottom up. Each time it reaches a shuffle it has the caller run
// that as a job, and goes on from what was measured: real sizes settle the order
// of the joins that are left, the side that each builds, broadcast or
// partitioned, and the number of reducers; real keys filter the scans to come.
//
//	lineage, err := planner.Lower(query, env, runShuffle) // runs every shuffle
//	// run lineage.Result with &exec.Collect{...}, delivering up to lineage.Limit rows
//	lines := lineage.Explain(metrics)                     // metrics is nil for a plain EXPLAIN
//
// The planner holds no Arrow memory, and never changes the plan that it is given.
package planner
