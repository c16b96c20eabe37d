// Package monitor remembers the statements that are running and the latest that
// have ended, with their stages and tasks, and counts them for Prometheus. It
// keeps text and numbers only, within fixed bounds, and never a query's rows.
// A Monitor is safe for concurrent use, and hands out copies.
package monitor
