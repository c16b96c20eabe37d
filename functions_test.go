package volley_test

import (
	"database/sql"
	"testing"

	_ "github.com/volleysql/volley"
	"github.com/volleysql/volley/exec/function"
)

func TestFunctionExamples(t *testing.T) {
	db, err := sql.Open("volley", "")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for _, f := range function.All() {
		var got string
		err := db.QueryRowContext(t.Context(), "SELECT CAST(("+f.Example.SQL+") AS VARCHAR)").Scan(&got)
		if err != nil || got != f.Example.Want {
			t.Errorf("%s gave %q, %v; want %q", f.Example.SQL, got, err, f.Example.Want)
		}
	}
}
