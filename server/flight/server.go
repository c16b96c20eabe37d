package flight

import (
	"context"
	"database/sql"
	"encoding/base64"
	"errors"
	"log/slog"
	"net"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/apache/arrow/go/v17/arrow/flight"
	"github.com/apache/arrow/go/v17/arrow/flight/flightsql"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/server/access"
	"github.com/volleysql/volley/server/monitor"
	"github.com/volleysql/volley/sqlerr"
)

const maxMessage = 64 << 20

// service answers the calls of Flight SQL.
type service struct {
	flightsql.BaseServer
	ctx     context.Context
	db      *sql.DB
	policy  access.Policy
	monitor *monitor.Monitor

	sessions handles[*session]

	mu       sync.Mutex
	draining bool
	running  sync.WaitGroup
}

// Serve answers clients until drain ends, and returns when their running
// statements have finished. The end of ctx cancels those. db must keep no idle connections.
func Serve(ctx, drain context.Context, listener net.Listener, db *sql.DB, policy access.Policy, m *monitor.Monitor) error {
	ctx, endSessions := context.WithCancel(ctx)
	defer endSessions()
	s := &service{ctx: ctx, db: db, policy: policy, monitor: m}
	if err := s.describeServer(); err != nil {
		return err
	}
	options := []grpc.ServerOption{
		grpc.UnaryInterceptor(s.guardCall), grpc.StreamInterceptor(s.guardStream),
		grpc.MaxRecvMsgSize(maxMessage), grpc.WriteBufferSize(1 << 20),
	}
	if policy.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(policy.TLS)))
	}
	server := grpc.NewServer(options...)
	flight.RegisterFlightServiceServer(server, &transport{FlightServer: flightsql.NewFlightServer(s), service: s})
	context.AfterFunc(ctx, server.Stop)
	defer context.AfterFunc(drain, func() {
		s.mu.Lock()
		s.draining = true
		s.mu.Unlock()
		s.running.Wait() // a statement that has started may still need a call, to fetch its rows
		server.GracefulStop()
	})()
	if err := server.Serve(listener); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// transport takes over the calls for which the library's way does not serve.
type transport struct {
	flight.FlightServer
	service *service
}

// Handshake opens a session.
func (t *transport) Handshake(stream flight.FlightService_HandshakeServer) error {
	// Some clients pad their base64, and some do not.
	login, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(authorization(stream.Context(), "Basic "), "="))
	if user, password, _ := strings.Cut(string(login), ":"); !t.service.policy.Admits(user, password) {
		return status.Error(codes.Unauthenticated, "the user or the password is wrong")
	}
	token, err := t.service.openSession()
	if err != nil {
		return err
	}
	bearer := metadata.Pairs("authorization", "Bearer "+token)
	stream.SetTrailer(bearer) // clients differ in where they look
	return stream.SendHeader(bearer)
}

// DoGet streams a statement's rows without the library's channel, so that one record's memory serves for all.
func (t *transport) DoGet(ticket *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	if statement, err := flightsql.GetStatementQueryTicket(ticket); err == nil {
		return sessionOf(stream.Context()).fetch(string(statement.GetStatementHandle()), stream)
	}
	return t.FlightServer.DoGet(ticket, stream)
}

func authorization(ctx context.Context, scheme string) string {
	for _, header := range metadata.ValueFromIncomingContext(ctx, "authorization") {
		if value, ok := strings.CutPrefix(header, scheme); ok {
			return value
		}
	}
	return ""
}

// guard runs a call within its session, and gives its error a status.
func (s *service) guard(ctx context.Context, method string, call func(context.Context) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("serving a Flight SQL client", "panic", cause, "stack", string(debug.Stack()))
			err = status.Errorf(codes.Internal, "the request could not be read: %v", cause)
		}
	}()
	if !strings.HasSuffix(method, "/Handshake") {
		own := s.sessions.find(authorization(ctx, "Bearer "))
		if own == nil {
			return status.Error(codes.Unauthenticated, "there is no session, or it has ended: connect with the user and password")
		}
		own.calls.Add(1)
		defer own.rest()
		ctx = context.WithValue(ctx, sessionKey{}, own)
	}
	return withStatus(call(ctx))
}

func (s *service) guardCall(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (response any, err error) {
	err = s.guard(ctx, info.FullMethod, func(ctx context.Context) (err error) {
		response, err = handler(ctx, request)
		return err
	})
	return response, err
}

func (s *service) guardStream(server any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	return s.guard(stream.Context(), info.FullMethod, func(ctx context.Context) error {
		return handler(server, sessionStream{stream, ctx})
	})
}

type sessionStream struct {
	grpc.ServerStream
	ctx context.Context
}

func (s sessionStream) Context() context.Context { return s.ctx }

func withStatus(err error) error {
	mistake, ok := errors.AsType[*volley.Error](err)
	if !ok {
		return err
	}
	code := codes.InvalidArgument
	switch mistake.Code {
	case sqlerr.UnknownTable, sqlerr.FileNotFound:
		code = codes.NotFound
	case sqlerr.TableExists:
		code = codes.AlreadyExists
	case sqlerr.OutOfMemory:
		code = codes.ResourceExhausted
	case sqlerr.ReadOnly:
		code = codes.PermissionDenied
	}
	return status.Error(code, err.Error())
}
