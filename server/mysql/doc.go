// Package mysql serves a database over the MySQL protocol. go-mysql reads the
// commands and checks passwords; this package runs the statements, and spells
// the engine's batches as rows. Each client has one goroutine and one
// connection to the database.
package mysql
