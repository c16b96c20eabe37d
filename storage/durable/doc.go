// Package durable keeps a catalog in a folder: each chunk in a Parquet file that
// never changes, under numbered manifests of which the highest is current.
// docs/storage.md describes the format.
//
// A commit is the renaming of its manifest, after that and its files have been
// flushed to disk. One process writes at a time, under a lock on a file. Each
// process holds a shared lock on the manifests that it reads, and the writer
// removes only what no locked manifest lists. The system frees both kinds of
// lock however a process ends, so a crash needs no recovery.
//
// A [Store] is safe for concurrent use.
package durable
