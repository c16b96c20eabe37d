// Package randomsql makes small tables, and random queries on them, from a seed.
//
// Every query has one right answer, which Volley's dialect and DuckDB's agree on
// once NULLs sort first. So a LIMIT or a window that depends on the order of rows
// sorts by every column, doubles are halves, whose sums are exact, and nothing
// divides, overflows or converts text. A Generator is for one goroutine.
package randomsql
