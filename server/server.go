// Package server offers a database over the network: to MySQL clients, to
// Flight SQL clients, and as a web page. Its sub-packages speak the protocols.
// Every listener follows one [access.Policy].
//
// Clients can do whatever SQL can, so the database must restrict their files: see
// [volley.Config.RestrictFiles].
package server

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"

	"golang.org/x/sync/errgroup"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/server/access"
	"github.com/volleysql/volley/server/flight"
	"github.com/volleysql/volley/server/monitor"
	"github.com/volleysql/volley/server/mysql"
	"github.com/volleysql/volley/server/web"
)

// Addresses says where to listen, in the form that [access.Policy.Listen] takes. An empty one is left out.
type Addresses struct{ MySQL, Flight, UI string }

// Server is a set of open listeners. Those that were not asked for are nil.
type Server struct {
	MySQL, Flight, UI net.Listener
	policy            access.Policy
}

// Listen opens the addresses. No client is answered until Serve.
func Listen(addresses Addresses, policy access.Policy) (_ *Server, err error) {
	s := &Server{policy: policy}
	listen := func(name, address string) (listener net.Listener) {
		if address != "" && err == nil {
			if listener, err = policy.Listen(address); err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
		}
		return listener
	}
	s.MySQL, s.Flight, s.UI = listen("MySQL", addresses.MySQL), listen("Flight SQL", addresses.Flight), listen("web page", addresses.UI)
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close closes the listeners. Serve does so as it returns.
func (s *Server) Close() {
	for _, listener := range []net.Listener{s.MySQL, s.Flight, s.UI} {
		if listener != nil {
			listener.Close()
		}
	}
}

// borrowed hides a connector's Close from the sql.DB that uses it.
type borrowed struct{ driver.Connector }

// Serve answers clients until drain ends, and returns when their running
// statements have finished. The end of ctx cancels those. It leaves the database open.
func (s *Server) Serve(ctx, drain context.Context, database *volley.Connector) error {
	defer s.Close()
	if !database.RestrictsFiles() {
		return errors.New("clients could reach every file of the server: set RestrictFiles or AllowPaths in the database's Config")
	}
	db := sql.OpenDB(borrowed{database})
	defer db.Close()
	db.SetMaxIdleConns(0) // no client inherits another's settings
	m := monitor.New()
	mysqlServer, err := mysql.New(db, s.policy, m)
	if err != nil {
		return err
	}

	all, ctx := errgroup.WithContext(ctx)
	drain, stopDraining := context.WithCancel(drain)
	defer stopDraining()
	context.AfterFunc(ctx, stopDraining)
	// The page outlasts the others, to show what they are waiting for.
	pageCtx, closePage := context.WithCancel(ctx)
	if s.UI != nil {
		all.Go(func() error { return web.Serve(pageCtx, s.UI, database, s.policy, m) })
	}
	all.Go(func() error {
		defer closePage()
		protocols, ctx := errgroup.WithContext(ctx)
		context.AfterFunc(ctx, stopDraining)
		if s.MySQL != nil {
			protocols.Go(func() error { return mysqlServer.Serve(ctx, drain, s.MySQL) })
		}
		if s.Flight != nil {
			protocols.Go(func() error { return flight.Serve(ctx, drain, s.Flight, db, s.policy, m) })
		}
		<-drain.Done()
		return protocols.Wait()
	})
	return all.Wait()
}
