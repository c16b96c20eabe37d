// Package vector holds Volley's data: logical types, columns in Arrow's memory
// layout, the batches that operators pass along, and the memory under them.
//
// A [Type] says what values mean. A [Form] says how one vector happens to keep
// them, and may change from batch to batch: a DECIMAL(38,2) whose values are
// small arrives as 16-bit integers. Arithmetic is written for three lanes only
// (int64, [Int128] and float64), into which [Buffer.Flatten] widens any form.
//
// Data has one of three lifetimes:
//
//   - A [Batch] and its vectors are borrowed until the next call to whatever
//     produced them, and are never written by the borrower.
//   - A [Column] or [Chunk] is immutable and counted: whoever retains it
//     releases it. It may be shared between goroutines.
//   - Whatever reaches a user's code is copied to the Go heap first, because
//     strings here are views of memory that the collector does not manage.
//
// Large memory comes from one pool outside the Go heap, through a [Budget].
// The invariants build poisons freed memory and varies stored widths.
package vector
