package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
)

// These tell a child process where to join, as whom, and where to listen.
const (
	driverVariable = "VOLLEY_CHILD_DRIVER"
	idVariable     = "VOLLEY_CHILD_ID"
	listenVariable = "VOLLEY_CHILD_LISTEN"
)

type child struct {
	command *exec.Cmd
	// lifeline is the child's standard input, which the system closes however this process ends.
	lifeline io.Closer
	ended    chan struct{}
}

func (c *child) end() {
	_ = c.command.Process.Kill() // it may have ended already; it keeps nothing that outlives it
	<-c.ended
	c.lifeline.Close()
}

// Spawn starts commands as executors on this machine, and returns once they have
// joined. Each has to call [RunExecutor], and ends when this process does,
// even if it is killed. The database has to be open.
func (d *Driver) Spawn(ctx context.Context, commands ...*exec.Cmd) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("the executors did not join within a minute"))
	defer cancel()
	var awaited []rdd.ExecutorID
	for _, command := range commands {
		id, err := d.spawn(command, fail)
		if err != nil {
			return fmt.Errorf("starting an executor: %w", err)
		}
		awaited = append(awaited, id)
	}
	return d.waitUntil(ctx, func(all []scheduler.ExecutorStatus) bool {
		for _, e := range all {
			awaited = slices.DeleteFunc(awaited, func(id rdd.ExecutorID) bool { return id == e.ID })
		}
		return len(awaited) == 0
	})
}

func (d *Driver) spawn(command *exec.Cmd, ended func(error)) (_ rdd.ExecutorID, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.scheduler == nil || d.closed {
		return "", errors.New("the driver's database is not open")
	}
	// A child is open to whoever the driver is open to.
	address := *d.Addr().(*net.TCPAddr)
	listen := net.JoinHostPort(address.IP.String(), "0")
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	id := "local-" + strconv.Itoa(len(d.children))
	command.Env = append(command.Environ(),
		TokenVariable+"="+d.config.Token, driverVariable+"="+address.String(), idVariable+"="+id, listenVariable+"="+listen)
	c := &child{command: command, ended: make(chan struct{})}
	if c.lifeline, err = command.StdinPipe(); err != nil {
		return "", err
	}
	if err := command.Start(); err != nil {
		return "", err
	}
	d.children = append(d.children, c)
	go func() {
		defer close(c.ended)
		_ = command.Wait() // its state says the same
		ended(fmt.Errorf("executor %s ended before it had joined (%s)", id, command.ProcessState))
	}()
	return rdd.ExecutorID(id), nil
}

// IsChild reports whether [Driver.Spawn] started this process, which should then call [RunExecutor].
func IsChild() bool { return os.Getenv(driverVariable) != "" }

// followParent takes the parent's settings, and ends this process when the parent ends.
func followParent(config *ExecutorConfig) {
	config.Driver, config.ID, config.Listen = os.Getenv(driverVariable), os.Getenv(idVariable), os.Getenv(listenVariable)
	config.Token = os.Getenv(TokenVariable)
	signal.Ignore(os.Interrupt, syscall.SIGHUP) // a terminal sends these to the whole family, and they are the parent's to act on
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
}
