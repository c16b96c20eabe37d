package repl

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/volleysql/volley"
	dialect "github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
)

// Options configure a shell.
type Options struct {
	// Out receives results, and Err the timer and an interactive shell's errors.
	Out, Err io.Writer
	Format   Format
	// HistoryFile keeps what is typed at the prompt. If empty, nothing is kept.
	HistoryFile string
	// Params are the values of the statements' named parameters.
	Params []sql.NamedArg
	// Observe, if set, returns the context to run a statement under, and what to tell how it ended.
	Observe func(ctx context.Context, statement string) (_ context.Context, ended func(error))
	// ServeUI, if set, starts the web page for .ui, and returns where to find it.
	ServeUI func() (string, error)
}

// Shell runs statements on one connection to a database.
type Shell struct {
	options Options
	conn    *sql.Conn
	out     output
	// file is where .output sends results, if anywhere, and written has every file that it has.
	file    *os.File
	written map[string]bool

	timer     bool
	mostRows  int
	scripts   int // that are running, one inside another
	past      *history
	lastTyped string
	last      *lastResult
}

// ErrQuit is returned by a script that ends with .quit.
var ErrQuit = errors.New("quit")

// New returns a shell over conn, which the caller closes.
func New(conn *sql.Conn, options Options) *Shell {
	const usualRows = 40
	s := &Shell{options: options, conn: conn, written: map[string]bool{}, mostRows: usualRows, past: new(history)}
	_ = s.Close() // there is no file yet
	return s
}

const outputBuffer = 64 << 10

// Close closes the file that .output opened, and has results go to Out.
func (s *Shell) Close() (err error) {
	if s.file != nil {
		err = cmp.Or(s.out.Flush(), s.file.Close())
	}
	s.file, s.out = nil, output{Writer: bufio.NewWriterSize(s.options.Out, outputBuffer), terminal: IsTerminal(s.options.Out)}
	return err
}

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// PrintError writes err for a person to read.
func PrintError(w io.Writer, err error) {
	message := err.Error()
	if errors.Is(err, context.Canceled) {
		message = "interrupted"
	}
	fmt.Fprintln(w, "Error:", harmlessLines(message))
}

// RunFile runs the script in a file.
func (s *Shell) RunFile(ctx context.Context, path string) error {
	const mostNested = 20
	if s.scripts >= mostNested {
		return fmt.Errorf("scripts read each other more than %d deep", mostNested)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	s.scripts++
	defer func() { s.scripts-- }()
	if err := s.RunScript(ctx, file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// RunScript runs each statement as soon as it has been read, and stops at the
// first error, which names the script's line.
func (s *Shell) RunScript(ctx context.Context, script io.Reader) error {
	lines := bufio.NewReader(transform.NewReader(script, unicode.BOMOverride(transform.Nop)))
	var pending draft
	for number := 1; ; number++ {
		line, err := lines.ReadString('\n')
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err
		}
		if pending.add(line) || last {
			first := number - pending.lines + 1
			if err := s.run(ctx, pending.take(), first); err != nil || last {
				return err
			}
		}
	}
}

// draft collects lines until they can be run.
type draft struct {
	text  strings.Builder
	lines int
}

// mayEnd spares a long statement from being read again at each of its lines.
var mayEnd = regexp.MustCompile(`;\s*(--|#|$)|\*/`)

// add reports whether the draft is now a dot command, or nothing but whole statements and comments.
func (d *draft) add(line string) bool {
	d.text.WriteString(line)
	d.lines++
	if d.lines == 1 && isCommand(line) {
		return true
	}
	if _, downwards := cutVertical(line); downwards {
		text, _ := cutVertical(d.text.String())
		return dialect.IsComplete(text + ";")
	}
	return (d.lines == 1 || mayEnd.MatchString(line)) && dialect.IsComplete(";"+d.text.String())
}

// cutVertical takes off the \G that ends a statement in place of a semicolon.
func cutVertical(text string) (_ string, found bool) {
	if before, found := strings.CutSuffix(strings.TrimRight(text, "; \t\r\n"), `\G`); found {
		return before, true
	}
	return text, false
}

func (d *draft) take() string {
	text := d.text.String()
	*d = draft{}
	return text
}

// run runs a finished draft that starts on the given line of a script, or on line 0 at the prompt.
func (s *Shell) run(ctx context.Context, text string, firstLine int) error {
	if isCommand(text) {
		return locate(s.runCommand(ctx, text), firstLine, "")
	}
	text, downwards := cutVertical(text)
	pieces := dialect.Split(text)
	for i, piece := range pieces {
		format := s.options.Format
		if downwards && i == len(pieces)-1 {
			format = Vertical
		}
		if err := s.runStatement(ctx, piece.Text, format); err != nil {
			return locate(err, firstLine, text[:piece.Offset])
		}
	}
	return nil
}

// locate turns a place in a statement into a place in the script. before is
// the text from the start of firstLine up to the statement.
func locate(err error, firstLine int, before string) error {
	if err == nil || firstLine == 0 {
		return err
	}
	line := firstLine + strings.Count(before, "\n")
	mistake, ok := errors.AsType[*sqlerr.Error](err)
	if !ok || mistake.Line == 0 {
		return fmt.Errorf("line %d: %w", line, err)
	}
	moved := *mistake
	moved.Line += line - 1
	if mistake.Line == 1 {
		moved.Column += utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	}
	return &moved
}

func (s *Shell) runStatement(ctx context.Context, text string, format Format) (err error) {
	start := time.Now()
	if s.options.Observe != nil {
		var ended func(error)
		ctx, ended = s.options.Observe(ctx, text)
		defer func() { ended(err) }()
	}
	params := make([]any, len(s.options.Params))
	for i, param := range s.options.Params {
		params[i] = param
	}
	ctx, bar := s.showProgress(ctx)
	defer bar.stop()
	err = volley.QueryBatches(ctx, s.conn, text, params, func(result *volley.Batches) error {
		return s.print(result, format, bar)
	})
	bar.stop()
	err = cmp.Or(err, s.out.Flush())
	if state, unknown := volley.StateOf(s.conn); err == nil && unknown == nil {
		for _, warning := range state.Warnings {
			fmt.Fprintln(s.options.Err, "Warning:", harmless(warning))
		}
	}
	if err == nil && s.timer {
		fmt.Fprintf(s.options.Err, "Time: %.3f s\n", time.Since(start).Seconds())
	}
	return err
}
