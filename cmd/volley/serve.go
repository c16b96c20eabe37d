package main

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/server"
	"github.com/volleysql/volley/server/access"
)

const passwordVariable = "VOLLEY_PASSWORD"

// service is what the flags ask of `volley serve`.
type service struct {
	addresses        server.Addresses
	certificate, key string
	tables           session
}

func serveCommand(config *volley.Config) *cobra.Command {
	s := &service{}
	command := &cobra.Command{
		Use:   "serve [folder]",
		Short: "Answer MySQL and Flight SQL clients, and show their queries on a web page",
		Long: "Answer MySQL and Flight SQL clients, and show their queries on a web page.\n\n" +
			"Clients log in as " + access.User + ", with the password in " + passwordVariable + " or else one that is printed at the start.\n" +
			"An address is HOST:PORT, or a port on loopback. Any other host needs --tls-cert and --tls-key.",
		Example: `  volley serve --tpch 1 --mysql 3306 --ui 4040
  volley serve --data warehouse --read-only --flight 0.0.0.0:32010 --tls-cert cert.pem --tls-key key.pem`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				config.Folder = args[0]
			}
			return s.run(command.Context(), *config, command.ErrOrStderr())
		},
	}
	flags := command.Flags()
	flags.StringVar(&s.addresses.MySQL, "mysql", "", "speak the MySQL protocol at this `address`")
	flags.StringVar(&s.addresses.Flight, "flight", "", "speak Arrow Flight SQL at this `address`")
	flags.StringVar(&s.addresses.UI, "ui", "", "serve the web page, /metrics and /healthz at this `address`")
	flags.StringVar(&s.certificate, "tls-cert", "", "require TLS, with the certificate in this PEM `file`")
	flags.StringVar(&s.key, "tls-key", "", "read the certificate's key from this PEM `file`")
	s.tables.addTableFlags(command)
	return command
}

// newPolicy reports whether it had to make a password up.
func newPolicy() (_ access.Policy, generated bool) {
	if password := os.Getenv(passwordVariable); password != "" {
		return access.Policy{Password: password}, false
	}
	return access.Policy{Password: rand.Text()}, true
}

func (s *service) loadTLS() (*tls.Config, error) {
	if s.certificate == "" && s.key == "" {
		return nil, nil
	}
	if s.certificate == "" || s.key == "" {
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	pair, err := tls.LoadX509KeyPair(s.certificate, s.key)
	if err != nil {
		return nil, fmt.Errorf("reading --tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}

func (s *service) run(ctx context.Context, config volley.Config, log io.Writer) (err error) {
	if s.addresses.MySQL == "" && s.addresses.Flight == "" {
		return errors.New("say where clients connect: --mysql 3306, --flight 32010 or both")
	}
	policy, generated := newPolicy()
	if policy.TLS, err = s.loadTLS(); err != nil {
		return err
	}
	listeners, err := server.Listen(s.addresses, policy)
	if err != nil {
		return err
	}
	defer listeners.Close()

	config.RestrictFiles = true
	connector := volley.NewConnector(config)
	db := sql.OpenDB(connector)
	defer db.Close()
	if err := db.PingContext(ctx); err != nil {
		return err
	}
	if err := s.tables.addTables(ctx, connector); err != nil {
		return err
	}

	ctx, drain, stop := watchSignals(ctx, log)
	defer stop()
	if generated {
		fmt.Fprintf(log, "Password    %s (set %s to choose one)\n", policy.Password, passwordVariable)
	}
	announce(log, listeners, policy)
	if err := listeners.Serve(ctx, drain, connector); err != nil {
		return err
	}
	return db.Close()
}

// watchSignals ends drain at the first signal, and ctx at the second.
func watchSignals(parent context.Context, log io.Writer) (ctx, drain context.Context, stop func()) {
	ctx, abort := context.WithCancel(parent)
	drain, startDraining := context.WithCancel(ctx)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGTERM, os.Interrupt)
	go func() {
		if _, ok := <-signals; ok {
			fmt.Fprintln(log, "Stopping when the running queries have finished. Another signal cancels them.")
		}
		startDraining()
		<-signals
		abort()
	}()
	return ctx, drain, func() {
		signal.Stop(signals)
		close(signals)
	}
}

func announce(log io.Writer, listeners *server.Server, policy access.Policy) {
	web, grpc := "http", "grpc"
	if policy.TLS != nil {
		web, grpc = "https", "grpc+tls"
	}
	if listeners.MySQL != nil {
		fmt.Fprintf(log, "MySQL       %s\n", listeners.MySQL.Addr())
	}
	if listeners.Flight != nil {
		fmt.Fprintf(log, "Flight SQL  %s://%s\n", grpc, listeners.Flight.Addr())
	}
	if listeners.UI != nil {
		fmt.Fprintf(log, "Web page    %s://%s\n", web, listeners.UI.Addr())
	}
	fmt.Fprintf(log, "Ready for the user %s.\n", access.User)
}
