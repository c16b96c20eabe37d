package cluster

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"

	"github.com/volleysql/volley/dataset"
	"github.com/volleysql/volley/scheduler/remote"
)

// The join token is read from these environment variables where none is given.
const (
	TokenVariable     = "VOLLEY_CLUSTER_TOKEN"
	TokenFileVariable = "VOLLEY_CLUSTER_TOKEN_FILE"
)

// ErrNoToken is the error of a member that was given no join token.
var ErrNoToken = errors.New("a cluster needs a join token: set " + TokenVariable + " to it, or " + TokenFileVariable +
	" to a file that holds it (`openssl rand -hex 32` makes one)")

func findToken(given string) (string, error) {
	for _, token := range []string{given, os.Getenv(TokenVariable)} {
		if token != "" {
			return strings.TrimSpace(token), nil
		}
	}
	path := os.Getenv(TokenFileVariable)
	if path == "" {
		return "", ErrNoToken
	}
	text, err := os.ReadFile(path)
	if unread, ok := errors.AsType[*os.PathError](err); ok { // the path is left out, in case it is the token itself
		return "", fmt.Errorf("reading the file that %s names: %w", TokenFileVariable, unread.Err)
	}
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")), err
}

func newMember(listen, token string, log *slog.Logger) (remote.Member, error) {
	token, err := findToken(token)
	return remote.Member{Listen: listen, Token: token, Version: version(), Functions: dataset.Functions(), Log: log}, err
}

// version is that of Volley's module in this program.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if module.Path == "github.com/volleysql/volley" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
