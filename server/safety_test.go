package server_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-sql-driver/mysql"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/server"
	"github.com/volleysql/volley/server/access"
)

func TestEveryListenerNeedsThePassword(t *testing.T) {
	s := start(t)
	client := s.dialFlight(insecure.NewCredentials())
	for _, login := range [][2]string{{"root", ""}, {"root", "wrong"}, {"admin", password}, {"", ""}} {
		for _, options := range []string{"tls=false", "tls=skip-verify"} {
			expectCode(t, s.mysqlClient(options, func(c *mysql.Config) { c.User, c.Passwd = login[0], login[1] }).Ping(), 1045)
		}
		_, err := client.Client.AuthenticateBasicToken(t.Context(), login[0], login[1])
		expect(t, status.Code(err), codes.Unauthenticated)
		for _, path := range []string{"/", "/main.js", "/metrics", "/api/queries", "/api/executors", "/healthz/../metrics"} {
			code, _ := fetch(http.DefaultClient, s.pageURL(url.UserPassword(login[0], login[1]), path))
			expect(t, code, http.StatusUnauthorized)
		}
	}
	for _, header := range []string{"", "Bearer", "Bearer ", "Bearer wrong", "Basic"} {
		ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", header)
		_, err := client.Execute(ctx, "SELECT 1")
		expect(t, status.Code(err), codes.Unauthenticated)
	}
	_, health := fetch(http.DefaultClient, s.pageURL(nil, "/healthz"))
	expect(t, health, "ok\n")
}

func TestOnlyLoopbackGoesWithoutTLS(t *testing.T) {
	policy := access.Policy{Password: password}
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "[]:0"} {
		if _, err := policy.Listen(address); err == nil {
			t.Fatalf("%s was opened", address)
		} else {
			expectWithin(t, err.Error(), "needs TLS")
		}
	}
	for _, address := range []string{"0", ":0", "127.0.0.1:0"} {
		listener := must(policy.Listen(address))
		expect(t, listener.Addr().String(), "127.0.0.1:"+port(listener))
		listener.Close()
	}
	_, err := access.Policy{}.Listen("0")
	expectWithin(t, err.Error(), "needs a password")
}

func TestACertificateMakesTLSRequired(t *testing.T) {
	serving, trusting := certificates()
	s := startWith(t, volley.Config{RestrictFiles: true}, serving)

	expect(t, one[int](s.mysqlClient("", func(c *mysql.Config) { c.TLS = trusting }), "SELECT 7"), 7)
	expectCode(t, s.mysqlClient("").Ping(), 3159)

	must(s.dialFlight(credentials.NewTLS(trusting)).Client.AuthenticateBasicToken(t.Context(), "root", password))
	_, err := s.dialFlight(insecure.NewCredentials()).Client.AuthenticateBasicToken(t.Context(), "root", password)
	expect(t, status.Code(err), codes.Unavailable)

	_, health := fetch(&http.Client{Transport: &http.Transport{TLSClientConfig: trusting}}, "https://"+s.UI.Addr().String()+"/healthz")
	expect(t, health, "ok\n")
	code, _ := fetch(http.DefaultClient, s.pageURL(root, "/"))
	expect(t, code, http.StatusBadRequest)
}

func TestADatabaseThatReachesAllFilesIsNotServed(t *testing.T) {
	connector := volley.NewConnector(volley.Config{})
	defer connector.Close()
	err := must(server.Listen(server.Addresses{MySQL: "0"}, access.Policy{Password: password})).Serve(t.Context(), t.Context(), connector)
	expectWithin(t, err.Error(), "RestrictFiles")
}

func TestClientsReachOnlyTheirPaths(t *testing.T) {
	top := t.TempDir()
	for _, folder := range []string{"data", "open", "open-not", "private"} {
		check(os.Mkdir(filepath.Join(top, folder), 0o700))
		check(os.WriteFile(filepath.Join(top, folder, "t.csv"), []byte("x\n1\n"), 0o600))
	}
	check(os.Symlink(filepath.Join(top, "private"), filepath.Join(top, "open", "link")))
	config := volley.Config{Folder: filepath.Join(top, "open", "db")}
	check(config.Set("allow_path", filepath.Join(top, "open")))
	s := startWith(t, config, nil)
	check(s.connector.CreateFileTable("t", filepath.Join(top, "data", "t.csv")))
	db := s.mysqlClient("")

	must(db.Exec("COPY (SELECT * FROM t) TO '" + top + "/open/out.csv'"))
	expect(t, one[int](db, "SELECT x FROM '"+top+"/open/out.csv'"), 1)
	refused := func(statement string) {
		t.Helper()
		if _, err := db.Exec(statement); err == nil {
			t.Errorf("%s ran", statement)
		} else {
			expectWithin(t, err.Error(), "allow_path")
		}
	}
	for _, path := range []string{"/private/t.csv", "/open-not/t.csv", "/open/../private/t.csv", "/open/link/t.csv", "/*/t.csv", "/open/db/t.csv"} {
		refused("SELECT * FROM '" + top + path + "'")
		refused("SELECT * FROM read_csv('" + top + path + "')")
		refused("COPY t TO '" + top + path + "'")
	}
	refused("COPY (SELECT 2) TO '" + top + "/data/t.csv'")
	refused("SELECT * FROM '" + s.pageURL(nil, "/t.csv") + "'")
	refused("SELECT * FROM read_csv('-')")
	if _, err := db.Exec("SET allow_path = '" + top + "'"); err == nil {
		t.Error("a client set allow_path")
	}
}

func TestReadOnly(t *testing.T) {
	s := startWith(t, volley.Config{RestrictFiles: true, ReadOnly: true}, nil)
	db, c := s.mysqlClient(""), s.flightClient()
	for _, attempt := range []string{"SET read_only = 0", "SET transaction_read_only = 0", "START TRANSACTION READ WRITE"} {
		_, _ = db.Exec(attempt) // refusing it and ignoring it are both right
		_, err := db.Exec("CREATE TABLE t (x INT)")
		expectCode(t, err, 1290)
	}
	_, err := c.ExecuteUpdate(c.ctx, "CREATE TABLE t (x INT)")
	expect(t, status.Code(err), codes.PermissionDenied)
}

func TestDrainingLetsRunningQueriesFinish(t *testing.T) {
	s := start(t)
	idle, c := s.mysqlClient(""), s.flightClient()
	check(idle.Ping())
	rows, info := must(s.mysqlClient("").Query(manyRows)), must(c.Execute(c.ctx, manyRows))
	s.drain()

	count := int64(0)
	for rows.Next() {
		count++
	}
	check(rows.Err())
	reader := must(c.DoGet(c.ctx, info.Endpoint[0].Ticket))
	for reader.Next() {
		count += reader.Record().NumRows()
	}
	check(reader.Err())
	expect(t, count, 400000)
	check(s.wait())
	expect(t, idle.Ping() != nil, true)
}
