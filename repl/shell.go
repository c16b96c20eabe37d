package repl

import (
	"bufio"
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
	// Functions are offered for completion.
	Functions []string
}

// Shell runs statements on one connection to a database.
type Shell struct {
	options Options
	conn    *sql.Conn
	out     *bufio.Writer
	timer   bool
}

// ErrQuit is returned by a script that ends with .quit.
var ErrQuit = errors.New("quit")

// New returns a shell over conn, which the caller closes.
func New(conn *sql.Conn, options Options) *Shell {
	return &Shell{options: options, conn: conn, out: bufio.NewWriterSize(options.Out, 64<<10)}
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
	return (d.lines == 1 || mayEnd.MatchString(line)) && dialect.IsComplete(";"+d.text.String())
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
	for _, piece := range dialect.Split(text) {
		if err := s.runStatement(ctx, piece.Text); err != nil {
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

func (s *Shell) runStatement(ctx context.Context, text string) error {
	start := time.Now()
	rows, err := s.conn.QueryContext(ctx, text)
	if err != nil {
		return err
	}
	defer rows.Close()
	err = printRows(s.out, rows, s.options.Format, IsTerminal(s.options.Out))
	if flushErr := s.out.Flush(); err == nil {
		err = flushErr
	}
	if err == nil && s.timer {
		fmt.Fprintf(s.options.Err, "Time: %.3f s\n", time.Since(start).Seconds())
	}
	return err
}
