package main

import (
	"strings"
	"testing"

	"github.com/volleysql/volley/cluster"
)

// With --executors, it is the test binary that gets started as an executor.
func init() {
	if cluster.IsChild() {
		main()
	}
}

func TestClusterFlags(t *testing.T) {
	t.Setenv(cluster.TokenVariable, "")
	t.Setenv(cluster.TokenFileVariable, "")
	for want, args := range map[string][]string{
		"local-1":                    {"--executors", "2", "-e", "SHOW EXECUTORS"},
		"needs a join token":         {"--cluster-listen", ":0", "-e", "SELECT 1"},
		"needs its driver's address": {"executor"},
		"are for a driver":           {"executor", "--executors", "2"},
	} {
		var out strings.Builder
		if run(t.Context(), args, strings.NewReader(""), &out, &out); !strings.Contains(out.String(), want) {
			t.Errorf("%v: no %q in %s", args, want, &out)
		}
	}
}
