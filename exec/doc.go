// Package exec holds the RDDs that a query is made of: scans, filters, joins,
// aggregates, sorts, and the two ends of a shuffle.
//
// Each is plain data that encoding/gob can carry, with columns named by their
// position. Computing one gives a reader that pulls batches from its input, so
// the operators of a stage form one pipeline. A batch is borrowed until the next
// call. Working memory belongs to the task's arena, and stored columns are
// released when the task ends at the latest. Join tables and key sets are shared
// by the tasks of an executor; nothing else is.
package exec
