package planner_test

import (
	"database/sql"
	"testing"

	_ "github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/measure"
)

func open(t testing.TB, statements ...string) *sql.DB {
	db, err := sql.Open("volley", "?threads=1")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	return db
}

func ask(t testing.TB, db *sql.DB, query string) *measure.Answer {
	t.Helper()
	answer, _, err := measure.Query(t.Context(), db, query)
	if err != nil {
		t.Fatalf("%.300s: %.300v", query, err)
	}
	return answer
}
