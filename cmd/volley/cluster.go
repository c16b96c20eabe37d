package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/cluster"
)

// addCluster adds `volley executor`, and makes any other command a driver if its flags say so.
func addCluster(root *cobra.Command, settings *volley.Config) {
	var config cluster.Config
	root.AddCommand(executorCommand(settings))
	flags := root.PersistentFlags()
	flags.StringVar(&config.Listen, "cluster-listen", "", "run tasks on the executors that join at this `address`; loopback unless it has a host")
	flags.Lookup("executors").Usage = "start this `number` of executor processes, which share the threads and half the memory"
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		switch {
		case config.Listen != "":
			config.Log = slog.New(slog.NewTextHandler(command.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
		case settings.Executors > 0:
			config.Token = rand.Text() // nobody else is to join
		default:
			return nil
		}
		children, err := childCommands(settings)
		if err != nil {
			return err
		}
		config.OnStart = func(driver *cluster.Driver) error { return driver.Spawn(command.Context(), children...) }
		settings.Cluster, err = cluster.Listen(config)
		return err
	}
}

// childCommands returns the executors that settings ask for, and leaves in settings the driver's share.
func childCommands(settings *volley.Config) (children []*exec.Cmd, err error) {
	n := settings.Executors
	if n == 0 {
		return nil, nil
	}
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	threads := max(cmp.Or(settings.Threads, runtime.GOMAXPROCS(0)), n)
	settings.MemoryLimit, settings.Executors = max(cmp.Or(settings.MemoryLimit, volley.DefaultMemoryLimit())/2, 1), 0
	for i := range n {
		child := exec.Command(program, "executor",
			fmt.Sprint("--threads=", (threads+i)/n), fmt.Sprint("--memory-limit=", max(settings.MemoryLimit/int64(n), 1)))
		if settings.TempDir != "" {
			child.Args = append(child.Args, "--temp-dir="+settings.TempDir)
		}
		child.Stderr = os.Stderr
		children = append(children, child)
	}
	return children, nil
}
