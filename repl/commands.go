package repl

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/volleysql/volley/sql/spelling"
)

type command struct {
	name, arguments, help string
	run                   func(s *Shell, ctx context.Context, arguments string) error
}

// commands is a function because .help and .read refer to it.
func commands() []command {
	plain := func(run func(*Shell, string) error) func(*Shell, context.Context, string) error {
		return func(s *Shell, _ context.Context, arguments string) error { return run(s, arguments) }
	}
	return []command{
		{".chart", "[bar|line] [COLUMN]", "Draw the last result", plain((*Shell).chart)},
		{".edit", "", "Edit the last statement in $EDITOR, and run it", (*Shell).edit},
		{".format", "NAME", "Print results as " + FormatNames(), plain((*Shell).setFormat)},
		{".help", "[FUNCTION]", "Show this text, or what a function does", plain((*Shell).help)},
		{".maxrows", "N", "Show at most N rows of a table on the terminal", plain((*Shell).setMostRows)},
		{".output", "[FILE]", "Send results to a file, or back to the screen", plain((*Shell).redirect)},
		{".read", "FILE", "Run a script", func(s *Shell, ctx context.Context, path string) error { return s.RunFile(ctx, unquote(path)) }},
		{".schema", "[TABLE]", "Show how the tables and views were defined", (*Shell).schema},
		{".tables", "", "List the tables and views", func(s *Shell, ctx context.Context, _ string) error {
			return s.runStatement(ctx, "SHOW FULL TABLES", s.options.Format)
		}},
		{".timer", "[on|off]", "Show how long each statement takes", plain((*Shell).setTimer)},
		{".ui", "", "Serve a web page that shows the queries and their stages", plain((*Shell).serveUI)},
		{".quit", "", "Leave the shell, as Ctrl-D and .exit do", plain(func(*Shell, string) error { return ErrQuit })},
	}
}

func isCommand(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), ".") }

func (s *Shell) runCommand(ctx context.Context, line string) error {
	name, arguments, _ := strings.Cut(strings.Trim(strings.ReplaceAll(line, "\t", " "), "; \r\n"), " ")
	if name = strings.ToLower(name); name == ".exit" {
		name = ".quit"
	}
	all := commands()
	at := slices.IndexFunc(all, func(c command) bool { return c.name == name })
	switch arguments = strings.TrimSpace(arguments); {
	case at < 0:
		return fmt.Errorf("unknown command %q: .help lists the commands", name)
	case arguments != "" && all[at].arguments == "" || arguments == "" && all[at].arguments != "" && all[at].arguments[0] != '[':
		return fmt.Errorf("usage: %s %s", name, all[at].arguments)
	}
	err := all[at].run(s, ctx, arguments)
	return cmp.Or(err, s.out.Flush())
}

// unquote takes off the quotes that a name or a path may be typed in.
func unquote(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && strings.ContainsAny(text[:1], "'\"`") {
		return text[1:last]
	}
	return text
}

const keyHelp = `
A statement ends with a semicolon, or with \G to list its columns downwards, and may take several lines.
Tab completes a word or a path, Up recalls a statement, and Ctrl-C drops or stops one.
`

func (s *Shell) help(topic string) error {
	if topic == "" {
		for _, c := range commands() {
			fmt.Fprintf(s.out, "%-28s%s\n", c.name+" "+c.arguments, c.help)
		}
		fmt.Fprint(s.out, keyHelp)
		return nil
	}
	topic = strings.ToLower(strings.TrimSuffix(topic, "()"))
	if text, ok := functionHelp(topic); ok {
		fmt.Fprint(s.out, text)
		return nil
	}
	if near, ok := spelling.Nearest(topic, functionNames()); ok {
		return fmt.Errorf("there is no function %q; did you mean %q?", topic, near)
	}
	return fmt.Errorf("there is no function %q", topic)
}

func (s *Shell) setFormat(name string) error {
	format, err := ParseFormat(name)
	if err == nil {
		s.options.Format = format
	}
	return err
}

func (s *Shell) setMostRows(text string) error {
	most, err := strconv.Atoi(text)
	if err != nil || most < 2 {
		return errors.New("usage: .maxrows N, where N is at least 2")
	}
	s.mostRows = most
	return nil
}

func (s *Shell) setTimer(state string) error {
	if state = strings.ToLower(state); state != "" && state != "on" && state != "off" {
		return errors.New("usage: .timer [on|off]")
	}
	s.timer = state != "off"
	return nil
}

// redirect never replaces a file that has something in it: a slip of the hand would lose that.
func (s *Shell) redirect(path string) error {
	var file *os.File
	if path = unquote(path); path != "" && path != "stdout" {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !s.written[path] {
			return fmt.Errorf("%s exists: remove it first, or choose another name", path)
		}
		var err error
		if file, err = os.Create(path); err != nil {
			return err
		}
		s.written[path] = true
	}
	err := s.Close()
	if s.file = file; file != nil {
		s.out = output{Writer: bufio.NewWriterSize(file, outputBuffer), terminal: IsTerminal(file)}
	}
	return err
}

func (s *Shell) schema(ctx context.Context, table string) error {
	tables := []string{unquote(table)}
	if table == "" {
		var err error
		if tables, err = readColumn(ctx, s.conn, "SHOW TABLES", 0); err != nil {
			return err
		}
	}
	for _, table := range tables {
		definitions, err := readColumn(ctx, s.conn, "SHOW CREATE TABLE "+quote(table), 1)
		if err != nil {
			return err
		}
		for _, definition := range definitions {
			if s.out.terminal {
				definition = harmlessLines(definition)
			}
			fmt.Fprintf(s.out, "%s;\n", definition)
		}
	}
	return nil
}

func (s *Shell) edit(ctx context.Context, _ string) error {
	file, err := os.CreateTemp("", "volley-*.sql")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(s.lastTyped)
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	usual := "vi"
	if runtime.GOOS == "windows" {
		usual = "notepad"
	}
	words := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), usual))
	editor := exec.Command(words[0], append(words[1:], file.Name())...) // not under ctx: Ctrl-C there is the editor's
	editor.Stdin, editor.Stdout, editor.Stderr = os.Stdin, s.options.Out, s.options.Err
	if err := editor.Run(); err != nil {
		return fmt.Errorf("the editor, %s: %w", words[0], err)
	}
	edited, err := os.ReadFile(file.Name())
	if err != nil {
		return err
	}
	s.remember(string(edited))
	return s.RunScript(ctx, strings.NewReader(string(edited)))
}

func (s *Shell) serveUI(string) error {
	if s.options.ServeUI == nil {
		return errors.New("this shell has no web page")
	}
	address, err := s.options.ServeUI()
	if err == nil {
		fmt.Fprintln(s.options.Err, address)
	}
	return err
}
