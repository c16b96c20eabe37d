package planner_test

import (
	"path/filepath"
	"strings"
	"testing"
)

// A file's footer counts the values of a column that has a dictionary, and a key has none.
func TestAKeyInAFileIsTakenForOne(t *testing.T) {
	dir := strings.ReplaceAll(filepath.ToSlash(t.TempDir()), "'", "''")
	db := open(t, "COPY (SELECT i AS id FROM generate_series(1, 5000) g (i)) TO '"+dir+"/days.parquet'",
		"CREATE TABLE sales AS SELECT 1 + i % 10 * 500 AS day FROM generate_series(1, 300000) g (i)")
	plan := ask(t, db, "EXPLAIN SELECT median(day) FROM sales JOIN '"+dir+"/days.parquet' ON day = id").String()
	if !strings.Contains(plan, "about 300000 rows") {
		t.Errorf("each sale has one day, but the plan is:\n%s", plan)
	}
}
