// Package volley is an analytical SQL engine, used through database/sql:
//
//	db, err := sql.Open("volley", "?memory_limit=2GB")
//	rows, err := db.Query("SELECT city, avg(km) FROM 'trips/*.parquet' GROUP BY city")
//
// One sql.DB is one database, in memory or in a folder, shared by all its connections.
// Closing it stops its queries and frees its memory. [NewConnector] opens one from a
// [Config], and can load tables without SQL.
//
// Rows are streamed. A query reads the version of each table that was current
// when it began, and holds that version until its rows are closed. Every value
// that it returns is on the Go heap, and may be kept.
//
// This is where the planner and the scheduler meet. A statement is parsed once
// and bound at each run. Each shuffle that the planner lowers is run as a job,
// and what it turns out to hold is fed back, until the job that yields the
// result can be submitted.
package volley
