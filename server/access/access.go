// Package access holds the rules that every listener of a server follows: one
// user with a password, and TLS on any address but loopback. A Policy may be
// shared between goroutines.
package access

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"
)

// User is the name that clients log in with.
const User = "root"

// Policy says who may connect, and how.
type Policy struct {
	// Password must not be empty.
	Password string
	// TLS, if set, protects every connection. Without it only loopback is served.
	TLS *tls.Config
}

// Admits reports whether a client gave the right user and password.
func (p Policy) Admits(user, password string) bool {
	given, wanted := sha256.Sum256([]byte(password)), sha256.Sum256([]byte(p.Password))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && user == User && password != ""
}

// Listen opens a TCP address. A lone port, as in "3306" or ":3306", is on loopback.
func (p Policy) Listen(address string) (net.Listener, error) {
	if p.Password == "" {
		return nil, errors.New("a server needs a password")
	}
	if port := strings.TrimPrefix(address, ":"); !strings.Contains(port, ":") {
		if port == "" || strings.Trim(port, "0123456789") != "" {
			return nil, fmt.Errorf("%q is neither a port nor HOST:PORT", address)
		}
		address = net.JoinHostPort("127.0.0.1", port)
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	if p.TLS == nil && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("other machines can reach %s, so it needs TLS: give --tls-cert and --tls-key, or listen on 127.0.0.1", address)
	}
	return net.Listen("tcp", resolved.String())
}

// SelfSigned returns a new certificate for loopback.
func SelfSigned() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "Volley"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(10, 0, 0),
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}, err
}
