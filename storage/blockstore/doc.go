// Package blockstore holds what an executor keeps between tasks: a [Cache] of
// decoded columns and computed partitions, and the map outputs in [Shuffles].
//
// Both are safe for concurrent use. What is put in belongs to the store from
// then on, even if it is turned away. What is taken out comes with a reference
// that the caller releases, so it outlasts eviction and the store itself.
package blockstore
