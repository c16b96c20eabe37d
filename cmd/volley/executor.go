package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/cluster"
)

func executorCommand(settings *volley.Config) *cobra.Command {
	var config cluster.ExecutorConfig
	command := &cobra.Command{
		Use:   "executor --driver HOST:PORT",
		Short: "Run tasks for a driver in another process",
		Long: "Run tasks for a driver in another process. The join token comes from " +
			cluster.TokenVariable + ", or from the file that " + cluster.TokenFileVariable + " names.",
		Args: cobra.NoArgs,
		// This takes the place of the hook that makes other commands drivers.
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if settings.Executors > 0 || command.Flags().Changed("cluster-listen") {
				return errors.New("--executors and --cluster-listen are for a driver: an executor takes --threads and --listen")
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error {
			config.Slots, config.MemoryLimit, config.TempDir = cmp.Or(settings.Threads, runtime.GOMAXPROCS(0)), settings.MemoryLimit, settings.TempDir
			if !cluster.IsChild() {
				config.Log = slog.New(slog.NewTextHandler(command.ErrOrStderr(), nil))
			}
			// With every thread in a task, a peer's fetch would wait until one is preempted.
			runtime.GOMAXPROCS(config.Slots + 1)
			ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGTERM, os.Interrupt)
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal ends the process at once
			return cluster.RunExecutor(ctx, config)
		},
	}
	flags := command.Flags()
	flags.StringVar(&config.Driver, "driver", "", "join the driver at this `address`")
	flags.StringVar(&config.Listen, "listen", "", "serve other executors on this `address` (default any port on loopback)")
	flags.StringVar(&config.Advertise, "advertise", "", "have other executors use this `address` (default as the driver sees it)")
	flags.StringVar(&config.ID, "id", "", "go by this `name` (default the machine's, and the process's number)")
	flags.StringVar(&config.Host, "host", "", "count as being on the host of this `name` (default $"+cluster.HostVariable+", or the machine's)")
	flags.StringArrayVar(&config.Folders, "local-data", nil, "attract the tasks that read files in this `folder`; may be repeated")
	flags.DurationVar(&config.Grace, "grace", 25*time.Second, "after SIGTERM, finish and serve work for at most this `time`")
	return command
}
