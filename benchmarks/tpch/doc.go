// Package tpch holds a workload derived from TPC Benchmark H: its eight tables,
// a generator for them, and its 22 queries. Timings of it are not comparable to
// official TPC results; see the NOTICE file.
//
// The generator follows clause 4.2 of the specification and draws from the
// reference generator's random streams, so every column but the comments has
// the reference's values. Comments follow the specified grammar and lengths, but
// are cut from a pool of 8 MiB rather than 300 MB, so that small tables load at
// once. A row depends only on its number and the scale factor, never on how
// many threads run.
//
// Generated batches are on the Go heap, and are borrowed until the callback
// that receives them returns. Everything here may be used concurrently.
package tpch
