//go:build unix

package main

import (
	"bufio"
	"database/sql"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	_ "github.com/go-sql-driver/mysql"
)

func TestServeRunsUntilItsQueriesEndAfterSIGTERM(t *testing.T) {
	t.Setenv(passwordVariable, "")
	data := filepath.Join(t.TempDir(), "towns.csv")
	if err := os.WriteFile(data, []byte("name\nOslo\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	printed, log := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer log.Close()
		status <- run(t.Context(), []string{"serve", "--data", data, "--mysql", "0", "--ui", "0"}, nil, log, log)
	}()
	lines := bufio.NewScanner(printed)
	readUntil := func(start string) (text string) {
		for lines.Scan() {
			if text += lines.Text() + "\n"; strings.HasPrefix(lines.Text(), start) {
				return text
			}
		}
		t.Fatalf("no line starts with %q:\n%s", start, text)
		return ""
	}
	login := regexp.MustCompile(`Password +(\w{20,}).*\nMySQL +(127\.0\.0\.1:\d+)`).FindStringSubmatch(readUntil("Ready"))
	db, err := sql.Open("mysql", "root:"+login[1]+"@tcp("+login[2]+")/")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("SELECT * FROM read_csv('serve.go')"); err == nil || !strings.Contains(err.Error(), "allow_path") {
		t.Errorf("reading a file outside --data: %v", err)
	}
	rows, err := db.Query("SELECT repeat(name, 50) FROM towns, generate_series(1, 200000)")
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(os.Getpid(), syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	readUntil("Stopping")
	count := 0
	for rows.Next() {
		count++
	}
	if rest, _ := io.ReadAll(printed); count != 200000 || rows.Err() != nil || <-status != 0 {
		t.Errorf("got %d rows, %v and %s", count, rows.Err(), rest)
	}
}

func TestServeAndUIFlags(t *testing.T) {
	t.Setenv(passwordVariable, "sesame")
	for args, want := range map[string]string{
		"serve":                             "--mysql 3306",
		"serve --mysql 0.0.0.0:0":           "needs TLS",
		"serve --flight 0 --ui 0.0.0.0:0":   "needs TLS",
		"serve --mysql localhost":           "HOST:PORT",
		"serve --mysql 0 --tls-key key.pem": "go together",
		"--ui 0.0.0.0:0 -e .ui":             "needs TLS",
		"-e .ui":                            "password in VOLLEY_PASSWORD",
	} {
		var printed strings.Builder
		run(t.Context(), strings.Fields(args), nil, &printed, &printed)
		if !strings.Contains(printed.String(), want) || strings.Contains(printed.String(), "sesame") {
			t.Errorf("volley %s: got %q, want %q", args, &printed, want)
		}
	}
}
