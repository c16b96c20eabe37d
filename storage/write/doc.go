// Package write turns batches into files and streams.
//
// [Copy] writes a file or a folder in any format, whole or not at all. Parquet is
// encoded here rather than by Arrow, whose writer cannot make one file's row
// groups side by side.
//
// [Cells] and [Encoder] make text: they borrow each batch only for the call, and
// belong to one goroutine.
package write
