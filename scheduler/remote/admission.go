package remote

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow/flight"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/volleysql/volley/scheduler"
)

// driverService is what the driver offers to executors.
type driverService struct {
	flight.BaseFlightServer
	backend *Backend
}

// DoGet serves a column of a table in memory.
func (d *driverService) DoGet(request *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	return serveTicket(request, stream, func(t *ticket, out *bufio.Writer) error {
		if t.Run != d.backend.run || d.backend.Tables == nil {
			return errNotHeld
		}
		data, err := d.backend.Tables.FetchColumn(t.Chunk, t.Column)
		if err != nil {
			return err
		}
		return writeFrame(out, data)
	})
}

// DoExchange lasts as long as an executor is in the cluster.
func (d *driverService) DoExchange(stream flight.FlightService_DoExchangeServer) error {
	b := d.backend
	ctx, fail := context.WithCancelCause(stream.Context())
	defer fail(nil)
	from, _ := peer.FromContext(ctx)
	s := &session{backend: b, link: newLink[order, report](ctx, fail, stream), tasks: map[scheduler.TaskID]*pendingTask{}}
	if err := b.admit(s, from.Addr); err != nil {
		b.member.Log.Warn("refused an executor", "from", from.Addr.String(), "reason", status.Convert(err).Message())
		return err
	}
	b.member.Log.Info("an executor joined", "id", s.info.ID, "host", s.info.Host, "slots", s.info.Slots)
	go s.link.transmit()
	go s.listen()
	err := s.link.watch(b.timeout, func() *order { return new(order) })
	if errors.Is(err, context.Canceled) || status.Code(err) == codes.Canceled {
		err = errors.New("its connection closed")
	}
	if s.end(); s.leaving.Load() || b.stopped.Load() {
		b.member.Log.Info("an executor left", "id", s.info.ID)
	} else {
		b.member.Log.Warn("lost an executor", "id", s.info.ID, "reason", status.Convert(err).Message())
	}
	return status.Errorf(codes.Aborted, "the driver has written this executor off: %v", err)
}

// admit registers an executor. A refusal that trying again cannot mend has the code FailedPrecondition.
func (b *Backend) admit(s *session, from net.Addr) error {
	ours, theirs := fullVersion(b.member.Version), strings.Join(metadata.ValueFromIncomingContext(s.link.ctx, versionHeader), "")
	if ours != theirs {
		return status.Errorf(codes.FailedPrecondition, "the driver is version %s and the executor %s", ours, theirs)
	}
	first, err := s.link.receive()
	if err != nil || first.Hello == nil {
		return status.Errorf(codes.InvalidArgument, "the executor did not introduce itself: %v", err)
	}
	missing := slices.DeleteFunc(slices.Clone(b.member.Functions), func(name string) bool { return slices.Contains(first.Hello.Functions, name) })
	if len(missing) > 0 {
		return status.Errorf(codes.FailedPrecondition, "the executor lacks the driver's functions %q: run the same program as both", missing)
	}
	s.info = first.Hello.Info
	if s.address, err = reachableAddress(first.Hello.Address, from.String()); err != nil {
		return err
	}
	s.link.post(&order{Welcome: &welcome{Run: b.run, Timeout: b.timeout}})
	b.mu.Lock()
	taken := b.sessions[s.info.ID] != nil
	if !taken {
		b.sessions[s.info.ID] = s
	}
	b.mu.Unlock()
	if taken {
		return status.Errorf(codes.AlreadyExists, "there is already an executor %q", s.info.ID)
	}
	if err := b.driver.ExecutorAdded(s.info); err != nil {
		s.end()
		return status.Error(codes.Unavailable, err.Error())
	}
	return nil
}

// reachableAddress returns where peers find an executor that listens on one address and has connected from another.
func reachableAddress(listening, from string) (string, error) {
	host, port, err := net.SplitHostPort(listening)
	if err != nil {
		return "", status.Errorf(codes.FailedPrecondition, "the executor's address: %v", err)
	}
	ip, _ := netip.ParseAddr(host) // the zero value for a name
	source, _ := netip.ParseAddrPort(from)
	switch local := source.Addr().IsLoopback(); {
	case ip.IsLoopback() && !local:
		return "", status.Error(codes.FailedPrecondition,
			"the executor listens on loopback, where other hosts cannot fetch from it: give it an address to listen on, such as 0.0.0.0:7078")
	case ip.IsUnspecified() && local:
		host = ""
	case ip.IsUnspecified():
		host = source.Addr().Unmap().String()
	}
	return net.JoinHostPort(host, port), nil
}
