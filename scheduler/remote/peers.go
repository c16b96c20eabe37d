package remote

import (
	"errors"
	"net"
	"sync"

	"github.com/apache/arrow/go/v17/arrow/flight"
	"google.golang.org/grpc"

	"github.com/volleysql/volley/rdd"
)

var errPeerGone = errors.New("the executor is gone")

// peers keeps an executor's connections to the others, each made when first needed.
type peers struct {
	process *process
	mu      sync.Mutex
	byID    map[rdd.ExecutorID]*peerConn // nil once closed
}

type peerConn struct {
	address string
	conn    *grpc.ClientConn
}

func (p *peerConn) hangUp() {
	if p.conn != nil {
		p.conn.Close()
		p.conn = nil
	}
}

func (p *peers) learn(addresses map[rdd.ExecutorID]string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, address := range addresses {
		if host, port, _ := net.SplitHostPort(address); host == "" {
			host, _, _ = net.SplitHostPort(p.process.Driver)
			address = net.JoinHostPort(host, port)
		}
		if known := p.byID[id]; known == nil {
			p.byID[id] = &peerConn{address: address}
		} else if known.address != address {
			known.hangUp()
			known.address = address
		}
	}
}

// client returns a peer's service, and a function that drops the connection so that the next call makes a new one.
func (p *peers) client(id rdd.ExecutorID) (_ flight.Client, redial func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	known := p.byID[id]
	if known == nil {
		return nil, nil, errPeerGone
	}
	if known.conn == nil {
		if known.conn, err = p.process.identity.dial(known.address, func() {}); err != nil {
			return nil, nil, err
		}
	}
	conn := known.conn
	return flight.NewClientFromConn(conn, nil), func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if known.conn == conn {
			known.hangUp()
		}
	}, nil
}

func (p *peers) forget(id rdd.ExecutorID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.byID[id]; known != nil {
		known.hangUp()
		delete(p.byID, id)
	}
}

func (p *peers) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, known := range p.byID {
		known.hangUp()
	}
	p.byID = nil
}
