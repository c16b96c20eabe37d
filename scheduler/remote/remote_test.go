package remote

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/flight"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

var member = Member{Token: "the token of these tests", Version: "v1.2.0", Functions: []string{"f", "g"}}

func startBackend(t *testing.T) *Backend {
	backend, err := Listen(member, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(scheduler.New(scheduler.Config{}, backend).Close)
	return backend
}

func TestARefusalNamesTheDifference(t *testing.T) {
	backend := startBackend(t)
	for want, differ := range map[string]func(*Member){
		"the driver is version v1.2.0 (protocol 1) and the executor v1.3.0": func(m *Member) { m.Version = "v1.3.0" },
		`lacks the driver's functions ["g"]`:                                func(m *Member) { m.Functions = []string{"f", "h"} },
		ErrToken.Error():                                                    func(m *Member) { m.Token += "!" },
	} {
		config := ExecutorConfig{
			Member: member, Driver: backend.Addr().String(),
			ExecutorConfig: scheduler.ExecutorConfig{ID: "a", Slots: 1, Budget: vector.NewBudget(1 << 20)},
		}
		differ(&config.Member)
		if err := Serve(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Both clients trust the server, so it is the server that tells them apart.
func TestAServerAnswersOnlyHoldersOfTheToken(t *testing.T) {
	backend := startBackend(t)
	for token, want := range map[string]codes.Code{member.Token: codes.NotFound, "the token of another cluster": codes.Unavailable} {
		id, err := newIdentity(token)
		if err != nil {
			t.Fatal(err)
		}
		id.public = backend.identity.public
		conn, err := id.dial(backend.Addr().String(), func() {})
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		stream, err := flight.NewClientFromConn(conn, nil).DoGet(t.Context(), &flight.Ticket{Ticket: []byte("{}")})
		if err == nil {
			_, err = stream.Recv()
		}
		if status.Code(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAddresses(t *testing.T) {
	for given, want := range map[string]string{"": "127.0.0.1:0", "7077": "127.0.0.1:7077", ":7077": "127.0.0.1:7077", "[::]:1": "[::]:1", "node": ""} {
		if got, _ := withHost(given); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
	for _, c := range []struct{ listening, from, want string }{
		{"127.0.0.1:5", "127.0.0.1:9", "127.0.0.1:5"},
		{"[::]:5", "192.0.2.7:9", "192.0.2.7:5"}, // a pod
		{"[::]:5", "127.0.0.1:9", ":5"},
		{"node:5", "192.0.2.7:9", "node:5"},
		{"127.0.0.1:5", "192.0.2.7:9", ""},
	} {
		if got, _ := reachableAddress(c.listening, c.from); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAnErrorKeepsItsMeaningAcrossTheWire(t *testing.T) {
	cross := func(err error) error {
		var wire bytes.Buffer
		var arrived failure
		if err := errors.Join(gob.NewEncoder(&wire).Encode(newFailure(err)), gob.NewDecoder(&wire).Decode(&arrived)); err != nil {
			t.Fatal(err)
		}
		return arrived.err()
	}
	sent := fmt.Errorf("in a join: %w and %w", sqlerr.New(sqlerr.OutOfRange, "too much"), scheduler.ErrEncoding)
	if got := cross(sent); got.Error() != sent.Error() || !sqlerr.Has(got, sqlerr.OutOfRange) || !errors.Is(got, scheduler.ErrEncoding) || errors.Is(got, scheduler.ErrTaskKilled) {
		t.Errorf("got %#v", got)
	}
	fetch := &scheduler.FetchError{Shuffle: 3, Map: 4, Executor: "a", Cause: errPeerGone}
	if got, ok := errors.AsType[*scheduler.FetchError](cross(fmt.Errorf("wrapped: %w", fetch))); !ok || got.Error() != fetch.Error() {
		t.Errorf("got %v", got)
	}
}
