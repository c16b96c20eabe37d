// Package storage says what a table is, and keeps the catalog of named ones.
//
// A [Table] is one immutable version: a schema and a list of chunks, each with
// summaries for pruning and a [Source] that yields its columns. Versions may be
// shared between goroutines. Sub-packages make them from files; a [Catalog]
// makes them from chunks in memory. A change makes a new version, which shares
// the chunks and columns that it leaves alone, and obeys the table's [Rules].
//
// A catalog is read and changed through a [Tx], which belongs to one goroutine.
// With a [Store], each commit is saved before anyone else sees it.
//
// A catalog's versions are counted. [Tx.Lookup] retains one and the query
// releases it, so a query keeps its rows through any change, and a chunk's
// memory is freed with the last version that lists it. A version in a user's
// files holds no large memory, and counting it does nothing.
package storage
