package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/repl"
)

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) (status int) {
	var config volley.Config
	root := shellCommand(&config)
	root.AddCommand(benchCommand(&config), serveCommand(&config))
	addSettings(root, &config)
	addCluster(root, &config)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\n%s --help lists the flags", err, command.CommandPath())
	})
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(in)
	root.SetOut(out)
	root.SetErr(errOut)
	if err := root.ExecuteContext(ctx); err != nil {
		repl.PrintError(errOut, err)
		return 1
	}
	return 0
}
