package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/volleysql/volley/cluster"
)

func TestMain(m *testing.M) {
	if cluster.IsChild() {
		main()
	}
	m.Run()
}

func TestEveryInterfaceIsTimed(t *testing.T) {
	t.Chdir(t.TempDir())
	db, err := sql.Open("volley", "")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("COPY (SELECT n FROM range(100) AS r(n)) TO 't.parquet'"); err != nil {
		t.Fatal(err)
	}
	script := filepath.Join(t.TempDir(), "entries.sql")
	if err := os.WriteFile(script, []byte("-- odd\nUPDATE t SET n = 99 - n; SELECT n || 'x' FROM t WHERE n % 2 = 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err = run(t.Context(), []string{"--dir=.", "--load", "--cores=2", "--sql", script, "--via=shell,mysql,flight,processes,one-thread"}, &out)
	if err != nil || !regexp.MustCompile(`\n1 odd( +[\d.]+){6} +-?[\d.]+\nTotal`).MatchString(out.String()) {
		t.Errorf("got %v, and:\n%s", err, &out)
	}
}
