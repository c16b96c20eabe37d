package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/benchmarks/tpch"
	"github.com/volleysql/volley/repl"
	dialect "github.com/volleysql/volley/sql"
)

// session is what the flags ask of the shell.
type session struct {
	scripts []script // from -e and -f, in the order given
	data    []string
	scale   float64 // of the TPC-H tables, or 0 for none
	format  repl.Format
	params  []sql.NamedArg

	scriptOnStdin bool
}

type script func(context.Context, *repl.Shell) error

func shellCommand(config *volley.Config) *cobra.Command {
	s := &session{format: repl.Table}
	command := &cobra.Command{
		Use:   "volley [folder]",
		Short: "Volley is an analytical SQL engine. With no -e or -f, it prompts on a terminal or runs standard input.",
		Example: `  volley --tpch 1
  volley -e "SELECT count(*) FROM 'trips/*.parquet'"
  volley --data warehouse --format csv -f report.sql > report.csv`,
		Args: checkFolder,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				config.Folder = args[0]
			}
			// Standard input is data only when the statements come from elsewhere.
			if len(s.scripts) > 0 && !s.scriptOnStdin {
				config.Stdin = command.InOrStdin()
			}
			return s.run(command, *config)
		},
	}
	flags := command.Flags()
	flags.FuncP("execute", "e", "run this `SQL`; may be repeated", func(text string) error {
		s.scripts = append(s.scripts, func(ctx context.Context, shell *repl.Shell) error {
			return shell.RunScript(ctx, strings.NewReader(text))
		})
		return nil
	})
	flags.FuncP("file", "f", "run the SQL in this `file`, or - for standard input; may be repeated", func(path string) error {
		s.scriptOnStdin = s.scriptOnStdin || path == "-"
		s.scripts = append(s.scripts, func(ctx context.Context, shell *repl.Shell) error {
			return runFile(ctx, shell, path, command.InOrStdin())
		})
		return nil
	})
	s.addTableFlags(command)
	addUIFlag(command)
	flags.Func("format", "print results in this `format`: "+repl.FormatNames()+" (default table)", func(name string) (err error) {
		s.format, err = repl.ParseFormat(name)
		return err
	})
	flags.Func("param", "bind the parameter :NAME to some text, given as `NAME=VALUE`; may be repeated", func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			return errors.New("a parameter is written NAME=VALUE")
		}
		s.params = append(s.params, sql.Named(strings.TrimPrefix(name, ":"), value))
		return nil
	})
	return command
}

func (s *session) addTableFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&s.data, "data", nil, "make a table of `[NAME=]PATH`, or of each file and sub-folder of an unnamed folder")
	flags.Func("tpch", "generate the TPC-H tables at this scale `factor`", func(text string) (err error) {
		if s.scale, err = strconv.ParseFloat(text, 64); err != nil {
			return errors.New("the scale factor is a number, such as 0.1 or 10")
		}
		return tpch.CheckScale(s.scale)
	})
}

// checkFolder keeps a statement, or the name of a script or a data file, from becoming a new database.
func checkFolder(_ *cobra.Command, args []string) error {
	for i, arg := range args {
		info, err := os.Stat(arg)
		word, _, spaced := strings.Cut(arg, " ")
		statement := spaced && slices.Contains(dialect.Keywords(), strings.ToUpper(word))
		if i > 0 || err == nil && !info.IsDir() || err != nil && (statement || volley.IsDataFile(arg) || filepath.Ext(arg) == ".sql") {
			return fmt.Errorf("%q is no command and no database folder: use --data for data files, -f for a script or -e for SQL", arg)
		}
	}
	return nil
}

func (s *session) run(command *cobra.Command, config volley.Config) error {
	ctx := command.Context()
	connector := volley.NewConnector(config)
	db := sql.OpenDB(connector)
	defer db.Close()
	if err := s.addTables(ctx, connector); err != nil {
		return err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	options := repl.Options{
		Out: command.OutOrStdout(), Err: command.ErrOrStderr(), Format: s.format,
		HistoryFile: historyFile(), Params: s.params,
	}
	page, err := addPage(command, connector, &options)
	if err != nil {
		return err
	}
	defer page.close()
	shell := repl.New(conn, options)
	if err = s.runInput(ctx, shell, command.InOrStdin(), command.OutOrStdout()); errors.Is(err, repl.ErrQuit) {
		err = nil
	}
	return cmp.Or(err, shell.Close())
}

func (s *session) addTables(ctx context.Context, connector *volley.Connector) error {
	for _, value := range s.data {
		if err := addFileTables(connector, value); err != nil {
			return fmt.Errorf("--data %s: %w", value, err)
		}
	}
	if s.scale == 0 {
		return nil
	}
	return tpch.Load(ctx, connector, s.scale)
}

func (s *session) runInput(ctx context.Context, shell *repl.Shell, in io.Reader, out io.Writer) error {
	if len(s.scripts) == 0 {
		if repl.IsTerminal(in) && repl.IsTerminal(out) {
			// Ending in good order is what puts the terminal back as it was.
			ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			return shell.Interact(ctx)
		}
		return shell.RunScript(ctx, in)
	}
	for _, script := range s.scripts {
		if err := script(ctx, shell); err != nil {
			return err
		}
	}
	return nil
}

func runFile(ctx context.Context, shell *repl.Shell, path string, stdin io.Reader) error {
	if path == "-" {
		return shell.RunScript(ctx, stdin)
	}
	return shell.RunFile(ctx, path)
}

func historyFile() string {
	if path, set := os.LookupEnv("VOLLEY_HISTORY"); set {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".volley_history")
}
