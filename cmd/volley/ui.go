package main

import (
	"cmp"
	"context"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/repl"
	"github.com/volleysql/volley/server/access"
	"github.com/volleysql/volley/server/monitor"
	"github.com/volleysql/volley/server/web"
)

func addUIFlag(shell *cobra.Command) {
	shell.Flags().String("ui", "", "show the queries on a web page at this `port` of loopback, as .ui does")
}

// shellPage is the web page of a shell.
type shellPage struct {
	database *volley.Connector
	monitor  *monitor.Monitor
	address  string
	// listener is nil until the page is asked for.
	listener net.Listener
	where    string
}

// addPage gives a shell its web page, which starts now if --ui says so. The caller closes it.
func addPage(shell *cobra.Command, database *volley.Connector, options *repl.Options) (*shellPage, error) {
	p := &shellPage{database: database, monitor: monitor.New(), address: shell.Flag("ui").Value.String()}
	options.ServeUI = p.serve
	options.Observe = func(ctx context.Context, statement string) (context.Context, func(error)) {
		return p.monitor.Begin(ctx, "shell", statement)
	}
	if p.address == "" {
		return p, nil
	}
	where, err := p.serve()
	if err != nil {
		return nil, fmt.Errorf("--ui: %w", err)
	}
	fmt.Fprintln(options.Err, where)
	return p, nil
}

func (p *shellPage) serve() (where string, err error) {
	if p.listener != nil {
		return p.where, nil
	}
	policy, generated := newPolicy()
	if p.listener, err = policy.Listen(cmp.Or(p.address, "0")); err != nil {
		return "", err
	}
	password := "in " + passwordVariable
	if generated {
		password = policy.Password
	}
	p.where = fmt.Sprintf("http://%s (user %s, password %s)", p.listener.Addr(), access.User, password)
	go func() { _ = web.Serve(context.Background(), p.listener, p.database, policy, p.monitor) }() // until close
	return p.where, nil
}

func (p *shellPage) close() {
	if p.listener != nil {
		p.listener.Close()
	}
}
