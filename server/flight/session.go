package flight

import (
	"context"
	"crypto/rand"
	"database/sql"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apache/arrow/go/v17/arrow/flight"

	"github.com/volleysql/volley"
)

// A client may vanish without a word, so what it holds is given up after a time without calls.
const (
	idleSession     = 24 * time.Hour
	idleTransaction = 10 * time.Minute
	idleResult      = time.Minute
)

type session struct {
	ctx   context.Context
	end   context.CancelFunc
	conn  *sql.Conn
	calls atomic.Int32
	idle  *time.Timer

	prepared handles[*prepared]
	results  handles[*result]
}

type sessionKey struct{}

func sessionOf(ctx context.Context) *session { return ctx.Value(sessionKey{}).(*session) }

func (s *service) openSession() (token string, err error) {
	own := &session{}
	if own.conn, err = s.db.Conn(s.ctx); err != nil {
		return "", err
	}
	own.ctx, own.end = context.WithCancel(s.ctx)
	own.idle = time.AfterFunc(idleSession, func() {
		if own.calls.Load() == 0 {
			own.end()
		}
	})
	token = s.sessions.add(own)
	context.AfterFunc(own.ctx, func() {
		s.sessions.take(token)
		own.idle.Stop()
		own.conn.Close()
	})
	return token, nil
}

// rest follows each call.
func (s *session) rest() {
	if s.calls.Add(-1) > 0 {
		return
	}
	switch state, err := volley.StateOf(s.conn); {
	case err != nil: // it has ended
	case state.InTransaction:
		s.idle.Reset(idleTransaction)
	default:
		s.idle.Reset(idleSession)
	}
}

// CloseSession implements flightsql.Server.
func (*service) CloseSession(ctx context.Context, _ *flight.CloseSessionRequest) (*flight.CloseSessionResult, error) {
	sessionOf(ctx).end()
	return &flight.CloseSessionResult{Status: flight.CloseSessionResultClosed}, nil
}

// handles gives values names that cannot be guessed. It is safe for concurrent use.
type handles[T any] struct {
	mu     sync.Mutex
	values map[string]T
}

func (h *handles[T]) add(value T) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.values == nil {
		h.values = map[string]T{}
	}
	handle := rand.Text()
	h.values[handle] = value
	return handle
}

func (h *handles[T]) find(handle string) T {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.values[handle]
}

func (h *handles[T]) take(handle string) T {
	h.mu.Lock()
	defer h.mu.Unlock()
	defer delete(h.values, handle)
	return h.values[handle]
}
