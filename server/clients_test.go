package server_test

import (
	"cmp"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// program finds another program, for the tests that VOLLEY_TEST_CLIENTS turns on.
func program(t *testing.T, name string) string {
	if os.Getenv("VOLLEY_TEST_CLIENTS") == "" {
		t.Skip("set VOLLEY_TEST_CLIENTS=1 to test with " + name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skip(err)
	}
	return path
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var problems strings.Builder
	command.Env, command.Stderr = append(os.Environ(), "VOLLEY_PASSWORD="+password, "MYSQL_PWD="+password), &problems
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s%s", err, printed, &problems)
	}
	return string(printed)
}

func port(listener net.Listener) string {
	_, number, _ := net.SplitHostPort(listener.Addr().String())
	return number
}

func TestCommandLineClients(t *testing.T) {
	for _, name := range []string{"mysql", "mariadb"} {
		t.Run(name, func(t *testing.T) {
			client := exec.Command(program(t, name), "--no-defaults", "-h127.0.0.1", "-P"+port(start(t).MySQL), "-uroot", "--raw", "--skip-column-names",
				"--loose-commands") // without which MySQL 9 sends a script's "status" to the server
			client.Stdin = strings.NewReader(`CREATE DATABASE shop;
				USE shop;
				CREATE TABLE t (x INT, note TEXT);
				INSERT INTO t VALUES (1, 'it\'s é \\'), (2, NULL);
				SELECT * FROM t ORDER BY x;
				SHOW TABLES;
				status`)
			expectWithin(t, output(t, client), "1\tit's é \\\n2\tNULL\nt\n", "8.0.40-Volley", "shop")
		})
	}
}

func TestPyMySQLAndSQLAlchemyAndPandas(t *testing.T) {
	python := program(t, cmp.Or(os.Getenv("VOLLEY_TEST_PYTHON"), "/usr/bin/python3"))
	if exec.Command(python, "-c", "import pymysql, sqlalchemy, pandas").Run() != nil {
		t.Skip(python + " lacks PyMySQL, SQLAlchemy or pandas")
	}
	expect(t, output(t, exec.Command(python, "testdata/python_client.py", port(start(t).MySQL))), "ok\n")
}

func TestJDBC(t *testing.T) {
	const driver = "/usr/share/java/mariadb-java-client.jar"
	java := program(t, "java")
	if _, err := os.Stat(driver); err != nil {
		t.Skip(err)
	}
	expect(t, output(t, exec.Command(java, "-cp", driver, "testdata/JdbcClient.java", start(t).MySQL.Addr().String())), "ok\n")
}

func TestADBC(t *testing.T) {
	expectWithin(t, output(t, exec.Command(program(t, "go"), "run", "-C", "testdata/adbc", ".", start(t).Flight.Addr().String())),
		"inserted 2\n"+`{"id":1,"note":"it's \\' OR 1 -- \\"}`+"\nabsent: Not Found\ncolumn id int32\ncolumn note utf8\n",
		`{"table_type":"VIEW"}`, `"Volley"`, `"table_name":"notes"`, `"column_name":"note"`)
}
