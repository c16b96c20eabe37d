package mysql

import (
	"bytes"
	"context"
	"io"
	"net"
)

// watched is a connection that is read ahead, so that a client's leaving is seen while its query runs.
type watched struct {
	net.Conn
	ctx, drain context.Context
	arrived    chan []byte
	unread     []byte
}

func watch(ctx, drain context.Context, conn net.Conn, left func()) net.Conn {
	// There is room for what a client says as it leaves.
	w := &watched{Conn: conn, ctx: ctx, drain: drain, arrived: make(chan []byte, 4)}
	go func() {
		defer left()
		space := make([]byte, 32<<10)
		for {
			n, err := conn.Read(space)
			if err != nil {
				return
			}
			select {
			case w.arrived <- bytes.Clone(space[:n]):
			case <-ctx.Done():
				return
			}
		}
	}()
	return w
}

// Read is called only between statements, so it is where a draining server lets a client go.
func (w *watched) Read(p []byte) (int, error) {
	if len(w.unread) == 0 {
		select {
		case w.unread = <-w.arrived:
		case <-w.ctx.Done():
			return 0, io.EOF
		case <-w.drain.Done():
			return 0, io.EOF
		}
	}
	n := copy(p, w.unread)
	w.unread = w.unread[n:]
	return n, nil
}
