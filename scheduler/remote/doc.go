// Package remote runs a scheduler's tasks in other processes.
//
// A [Backend] listens in the driver, and [Serve] is an executor. Both are Arrow
// Flight services. An executor keeps one DoExchange stream open to its driver,
// which carries orders one way and reports the other, and heartbeats both ways.
// Map outputs and cached partitions go from executor to executor by DoGet, as do
// the columns of tables in the driver's memory.
//
// The stream is the executor's life. When it breaks or falls silent the driver
// writes the executor off, and the executor drops all it holds and registers anew.
//
// Every connection is TLS 1.3, in which both ends prove that they hold the key
// that is derived from the join token.
package remote
