// Package storage says what a table is, and keeps the catalog of named ones.
//
// A [Table] is one immutable version: a schema and a list of chunks, each with
// summaries for pruning and a [Source] that yields its columns. Versions may be
// shared between goroutines. Sub-packages make them from files; a [Catalog]
// makes them from chunks in memory.
//
// A version in memory is counted. [Catalog.Lookup] retains it and the query
// releases it, so a query keeps its rows through any INSERT or DROP, and a
// chunk's memory is freed with the last version that lists it. A version in
// files holds no large memory, and counting it does nothing.
package storage
