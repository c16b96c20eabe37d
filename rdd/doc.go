// Package rdd describes distributed datasets. It knows neither SQL nor the
// scheduler, and is the contract between the two.
//
// An [RDD] is a recipe for some partitions of rows. Its dependencies are its
// lineage: a [Narrow] parent is computed in the same task, and a [ShuffleRead]
// takes the stored output of an earlier stage, which a [ShuffleDependency]
// ends. An [Action] says what the last stage does with its rows.
//
// RDDs, shuffle writers and actions are plain data. They never change once
// submitted, any number of tasks may use one at a time, and encoding/gob can
// carry them to another process. Whatever a computation changes lives in its
// [BatchReader] or comes from its [TaskContext], which frees it when the task ends.
package rdd
