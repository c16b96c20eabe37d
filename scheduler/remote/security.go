package remote

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
)

const (
	shortestToken = 16
	// window is the most bytes of a stream that are sent and not yet read.
	window = 4 << 20
)

// ErrToken is wrapped by the error of an executor whose driver has another join token.
var ErrToken = errors.New("the join tokens differ")

// identity is the key that all members of a cluster hold.
type identity struct {
	certificate tls.Certificate
	public      ed25519.PublicKey
}

func newIdentity(token string) (*identity, error) {
	if len(token) < shortestToken {
		return nil, fmt.Errorf("the join token needs at least %d characters: `openssl rand -hex 32` makes a good one", shortestToken)
	}
	// Anyone who connects sees the public key, so each guess at the token has to cost something.
	seed, err := pbkdf2.Key(sha256.New, token, []byte("volley cluster key"), 1<<16, ed25519.SeedSize)
	if err != nil {
		return nil, err
	}
	key := ed25519.NewKeyFromSeed(seed)
	public, _ := key.Public().(ed25519.PublicKey)
	template := new(x509.Certificate)
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, key)
	return &identity{tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, public}, err
}

// credentials accept a peer by its key alone, which the handshake has it prove
// that it holds. They call refused for any other.
func (id *identity) credentials(refused func()) credentials.TransportCredentials {
	return credentials.NewTLS(&tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{id.certificate}, SessionTicketsDisabled: true,
		ClientAuth: tls.RequireAnyClientCert, InsecureSkipVerify: true, DynamicRecordSizingDisabled: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) > 0 && id.public.Equal(state.PeerCertificates[0].PublicKey) {
				return nil
			}
			refused()
			return ErrToken
		},
	})
}

// serve answers members on listener until the server is stopped. It hangs up on one that is silent for twice patience.
func (id *identity) serve(listener net.Listener, service flight.FlightServer, patience time.Duration) *grpc.Server {
	server := grpc.NewServer(
		grpc.Creds(id.credentials(func() {})), grpc.ConnectionTimeout(patience), grpc.WaitForHandlers(true),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: patience, Timeout: patience}),
		grpc.InitialWindowSize(window), grpc.InitialConnWindowSize(4*window),
		grpc.ReadBufferSize(pieceSize), grpc.WriteBufferSize(pieceSize),
	)
	flight.RegisterFlightServiceServer(server, service)
	go func() { _ = server.Serve(listener) }() // it ends when stopped
	return server
}

func (id *identity) dial(address string, refused func()) (*grpc.ClientConn, error) {
	return grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(id.credentials(refused)),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { // and so never through a proxy
			return new(net.Dialer).DialContext(ctx, "tcp", address)
		}),
		grpc.WithInitialWindowSize(window), grpc.WithInitialConnWindowSize(4*window),
		grpc.WithReadBufferSize(pieceSize), grpc.WithWriteBufferSize(pieceSize),
	)
}

// withHost reads "HOST:PORT", ":PORT", "PORT" or "". No host means loopback, and no port any that is free.
func withHost(address string) (string, error) {
	if !strings.Contains(address, ":") && strings.Trim(address, "0123456789") == "" {
		address = ":" + cmp.Or(address, "0")
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", fmt.Errorf("%q is not an address such as 10.0.0.5:7077", address)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port), nil
}

func listen(address string) (net.Listener, error) {
	address, err := withHost(address)
	if err != nil {
		return nil, err
	}
	return net.Listen("tcp", address)
}
