// Package web serves the page that shows a database's queries and executors,
// with /metrics and /healthz. The page's files are built in, and its script
// puts whatever it fetches into text nodes only. No request changes anything.
package web

import (
	"context"
	"crypto/tls"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/server/access"
	"github.com/volleysql/volley/server/monitor"
)

//go:embed static
var static embed.FS

// Serve answers browsers until ctx ends.
func Serve(ctx context.Context, listener net.Listener, database *volley.Connector, policy access.Policy, m *monitor.Monitor) error {
	server := &http.Server{Handler: handler(database, policy, m), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	if policy.TLS != nil {
		listener = tls.NewListener(listener, policy.TLS)
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func handler(database *volley.Connector, policy access.Policy, m *monitor.Monitor) http.Handler {
	files, _ := fs.Sub(static, "static") // fails only for a malformed name
	private := http.NewServeMux()
	private.Handle("GET /", http.FileServerFS(files))
	private.Handle("GET /metrics", m.Metrics(database))
	private.HandleFunc("GET /api/queries", func(w http.ResponseWriter, _ *http.Request) { sendJSON(w, m.Queries()) })
	private.HandleFunc("GET /api/executors", func(w http.ResponseWriter, _ *http.Request) { sendJSON(w, describeExecutors(database)) })
	private.HandleFunc("GET /api/queries/{id}", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // no query has the ID 0
		if detail, ok := m.Query(id); ok {
			sendJSON(w, detail)
		} else {
			http.Error(w, "This query is not among the latest, which are all that is kept.", http.StatusNotFound)
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; require-trusted-types-for 'script'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		switch user, password, _ := r.BasicAuth(); {
		case r.URL.Path == "/healthz":
			_, _ = io.WriteString(w, "ok\n")
		case policy.Admits(user, password):
			private.ServeHTTP(w, r)
		default:
			header.Set("WWW-Authenticate", `Basic realm="Volley", charset="UTF-8"`)
			http.Error(w, "Log in as "+access.User+", with the server's password.", http.StatusUnauthorized)
		}
	})
}

func sendJSON[T any](w http.ResponseWriter, value T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // fails only if the client has left
}

type executors struct {
	MemoryUsed  int64      `json:"memoryUsed"`
	MemoryLimit int64      `json:"memoryLimit"`
	Executors   []executor `json:"executors"`
}

type executor struct {
	ID          string   `json:"id"`
	Host        string   `json:"host"`
	Slots       int      `json:"slots"`
	Memory      int64    `json:"memory"`
	Leaving     bool     `json:"leaving"`
	Running     int      `json:"running"`
	Finished    int64    `json:"finished"`
	CachedBytes int64    `json:"cachedBytes"`
	Cached      []cached `json:"cached"`
}

type cached struct {
	Table  string `json:"table"`
	Held   int    `json:"held"`
	Chunks int    `json:"chunks"`
}

func describeExecutors(database *volley.Connector) (all executors) {
	all.MemoryUsed, all.MemoryLimit = database.Memory()
	tables := database.Cached()
	for _, info := range database.Executors() {
		one := executor{
			ID: string(info.ID), Host: info.Host, Slots: info.Slots, Memory: info.Memory,
			Leaving: info.Leaving, Running: info.Running, Finished: info.Finished, CachedBytes: info.CachedBytes,
		}
		for _, table := range tables {
			if held := table.Held[info.ID]; held > 0 {
				one.Cached = append(one.Cached, cached{Table: table.Name, Held: held, Chunks: table.Chunks})
			}
		}
		all.Executors = append(all.Executors, one)
	}
	return all
}
