package rdd

import "time"

// StageMetrics is what a stage cost. A partition counts once, by its first
// attempt to succeed, however often it runs.
type StageMetrics struct {
	// Tasks counts finished partitions, and Failures the attempts that failed.
	Tasks, Failures int
	// Elapsed runs from the stage's submission to its last result. TaskTime adds up the tasks.
	Elapsed, TaskTime time.Duration
	ShuffledBytes     int64
	// These count the tasks that ran on a preferred executor, on a preferred
	// host, and elsewhere, and those that could run anywhere.
	ExecutorLocal, HostLocal, NonLocal, NoPreference int
	// CacheHits and CacheMisses count columns and partitions asked of the cache.
	CacheHits, CacheMisses int64
	// Rows counts what each RDD yielded.
	Rows map[ID]int64
}
