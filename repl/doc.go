// Package repl is Volley's shell. It reads statements and dot commands from a
// terminal or a script, runs them through database/sql, and prints the results.
//
// The terminal is in raw mode only while a line is being edited. Data is printed
// exactly as CSV into a file or a pipe; everywhere else its control characters
// are spelt out. A [Shell] belongs to one goroutine.
package repl
