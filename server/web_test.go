package server_test

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/volleysql/volley/server/monitor"
)

func (s *running) pageURL(user *url.Userinfo, path string) string {
	return (&url.URL{Scheme: "http", User: user, Host: s.UI.Addr().String()}).String() + path
}

func fetch(client *http.Client, address string) (status int, body string) {
	response := must(client.Get(address))
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

var root = url.UserPassword("root", password)

func (s *running) get(path string) string {
	_, body := fetch(http.DefaultClient, s.pageURL(root, path))
	return body
}

// awaitQuery returns once the page lists a statement in a state, and with a stage.
func (s *running) awaitQuery(text string, state monitor.State) monitor.Summary {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		var queries []monitor.Summary
		check(json.Unmarshal([]byte(s.get("/api/queries")), &queries))
		if at := slices.IndexFunc(queries, func(q monitor.Summary) bool { return q.SQL == text && q.State == state && q.Tasks > 0 }); at >= 0 {
			return queries[at]
		}
	}
	s.t.Fatalf("%s was never %s", text, state)
	return monitor.Summary{}
}

func expectWithin(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

const (
	markup   = "<img src=x onerror=alert(1)>"
	shuffled = "SELECT i % 5 AS k, count(*) FROM generate_series(1, 300000) AS s(i) WHERE CAST(i AS VARCHAR) <> '" + markup + "' GROUP BY k"
)

func TestStagesAndTasksAreRecorded(t *testing.T) {
	s := start(t)
	must(s.mysqlClient("").Exec(shuffled))
	var query monitor.Detail
	check(json.Unmarshal([]byte(s.get(fmt.Sprint("/api/queries/", s.awaitQuery(shuffled, "finished").ID))), &query))
	first, last := query.Stages[0], query.Stages[len(query.Stages)-1]
	if len(query.Stages) != 2 || !slices.Contains(last.Reads, first.Writes) || first.ShuffledBytes == 0 || last.Writes != 0 {
		t.Errorf("want a stage that shuffles to the last, got %+v", query.Stages)
	}
	expectWithin(t, strings.Join(first.Operators, "\n"), "Series", markup)
	expect(t, len(query.Attempts), query.Tasks)
	expect(t, query.TasksDone, query.Tasks)
	expectWithin(t, s.get("/metrics"), `volley_statements_total{source="mysql",state="finished"} 1`, "volley_executors 1", "volley_statements_running 0")
}

func TestOnlyTheLatestStatementsAreKept(t *testing.T) {
	m := monitor.New()
	m.Begin(t.Context(), "test", "still running")
	for range 500 {
		_, ended := m.Begin(t.Context(), "test", strings.Repeat("é", 1000))
		ended(nil)
	}
	queries := m.Queries()
	expect(t, len(queries), 201)
	expect(t, queries[0].ID, 501)
	expect(t, queries[200].SQL, "still running")
}

func TestPageInChromium(t *testing.T) {
	chromium := program(t, "chromium")
	s := start(t)
	db := s.mysqlClient("")
	must(db.Exec(shuffled))
	if _, err := db.Exec("SELECT CAST('" + markup + "' AS INT)"); err == nil {
		t.Fatal("the cast did not fail")
	}
	escaped := html.EscapeString(markup)
	for page, parts := range map[string][]string{
		"/":           {escaped, "finished", "failed"},
		"/#queries/1": {escaped, `class="stage"`, `class="edge"`, `class="task c`, "Executor 0", "Skew"},
		"/#queries/2": {escaped, `<pre class="failed">`},
		"/#executors": {"localhost", "Cached"},
	} {
		browser := exec.CommandContext(t.Context(), chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
			"--disable-background-networking", "--disable-component-update", "--disable-sync", "--user-data-dir="+t.TempDir(),
			"--virtual-time-budget=800", "--dump-dom", s.pageURL(root, page))
		if os.Geteuid() == 0 {
			browser.Args = append(browser.Args, "--no-sandbox")
		}
		shown := string(must(browser.Output()))
		expectWithin(t, shown, parts...)
		expect(t, strings.Contains(shown, "<img"), false)
	}
}
