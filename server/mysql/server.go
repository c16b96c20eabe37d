package mysql

import (
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"log/slog"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/packet"
	wire "github.com/go-mysql-org/go-mysql/server"

	"github.com/volleysql/volley/server/access"
	"github.com/volleysql/volley/server/monitor"
)

const (
	version = "8.0.40-Volley"
	// A client that has not logged in gets little time and memory.
	loginTime   = 10 * time.Second
	loginPacket = 64 << 10
)

// Server answers MySQL clients.
type Server struct {
	db      *sql.DB
	policy  access.Policy
	monitor *monitor.Monitor
	tls     *tls.Config
}

// New returns a server of db, which must keep no idle connections.
func New(db *sql.DB, policy access.Policy, m *monitor.Monitor) (*Server, error) {
	s := &Server{db: db, policy: policy, monitor: m, tls: policy.TLS}
	if s.tls != nil {
		return s, nil
	}
	// TLS is on offer even on loopback, since MySQL 9's clients cannot all log in without it.
	certificate, err := access.SelfSigned()
	s.tls = &tls.Config{Certificates: []tls.Certificate{certificate}}
	return s, err
}

// Serve answers clients until drain ends, and returns when their running
// statements have finished. The end of ctx cancels those.
func (s *Server) Serve(ctx, drain context.Context, listener net.Listener) error {
	var sessions sync.WaitGroup
	defer sessions.Wait()
	defer context.AfterFunc(drain, func() { listener.Close() })()
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			sessions.Go(func() { s.serveClient(ctx, drain, conn) })
		case errors.Is(err, net.ErrClosed):
			return nil
		default: // such as too many open files, which passes
			slog.Warn("accepting a MySQL client", "error", err)
			time.Sleep(100 * time.Millisecond)
		}
	}
}

func (s *Server) serveClient(ctx, drain context.Context, conn net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { conn.Close() })
	defer hangUp()
	client := &session{server: s, ctx: ctx}
	defer client.close()
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("serving a MySQL client", "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	timeout := time.AfterFunc(loginTime, hangUp)
	loggedIn, err := client.protocol().NewCustomizedConn(watch(ctx, drain, conn, hangUp), client, client)
	if timeout.Stop(); err != nil {
		return
	}
	loggedIn.MaxAllowedPacket = packet.DefaultMaxAllowedPacket
	for err == nil && !loggedIn.Closed() && drain.Err() == nil && client.alive() {
		err = loggedIn.HandleCommand()
	}
}

// protocol describes the server to go-mysql. Each client has its own, which is how it learns whether that one chose TLS.
func (s *session) protocol() *wire.Server {
	config := s.server.tls.Clone()
	verify := config.VerifyConnection
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if s.encrypted = true; verify != nil {
			return verify(state)
		}
		return nil
	}
	protocol := wire.NewServer(version, utf8Collation, mysql.AUTH_NATIVE_PASSWORD, nil, config)
	protocol.MaxAllowedPacket = loginPacket
	protocol.SetCursorsEnabled(false) // a result streams anyway
	// These fail only for other flags.
	_ = protocol.SetCapability(mysql.CLIENT_MULTI_STATEMENTS | mysql.CLIENT_FOUND_ROWS)
	_ = protocol.SetInitialStatus(mysql.SERVER_STATUS_AUTOCOMMIT)
	return protocol
}

const errNeedsTLS = 3159

// GetCredential implements wire.AuthenticationHandler.
func (s *session) GetCredential(user string) (wire.Credential, bool, error) {
	// Without TLS, caching_sha2_password needs an exchange of RSA keys that most clients refuse by default.
	credential := wire.Credential{Passwords: []string{s.server.policy.Password}, AuthPluginName: mysql.AUTH_NATIVE_PASSWORD}
	switch {
	case s.encrypted:
		credential.AuthPluginName = mysql.AUTH_CACHING_SHA2_PASSWORD
	case s.server.policy.TLS != nil:
		return credential, false, mysql.NewError(errNeedsTLS, "this server accepts only connections that use TLS")
	}
	return credential, user == access.User && s.server.policy.Password != "", nil
}

// OnAuthSuccess implements wire.AuthenticationHandler.
func (s *session) OnAuthSuccess(conn *wire.Conn) error {
	if s.wire != nil {
		return nil // a change of user, which has its own handler
	}
	s.wire = conn
	return s.open()
}

// OnAuthFailure implements wire.AuthenticationHandler.
func (*session) OnAuthFailure(*wire.Conn, error) {}
