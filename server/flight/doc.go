// Package flight serves a database over Arrow Flight SQL.
//
// A handshake with the user and password opens a session, which is one
// connection to the database, and returns its token. GetFlightInfo starts a
// statement, so that it takes effect whether or not its rows are fetched, and
// DoGet streams those rows once.
package flight
