package repl

import (
	"context"
	"fmt"
	"strings"
)

var commands = []struct{ name, arguments, help string }{
	{".help", "", "Show this text"},
	{".tables", "", "List the tables and views"},
	{".timer", "[on|off]", "Show how long each statement takes"},
	{".quit", "", "Leave the shell, as Ctrl-D and .exit do"},
}

const keyHelp = `
A statement ends with a semicolon, and may take several lines.
Tab completes a word, Up recalls a statement, and Ctrl-C drops or stops one.
`

func isCommand(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), ".") }

func (s *Shell) runCommand(ctx context.Context, line string) error {
	command := strings.Join(strings.Fields(strings.TrimRight(line, "; \t\r\n")), " ")
	switch strings.ToLower(command) {
	case ".help":
		for _, c := range commands {
			fmt.Fprintf(s.out, "%-18s%s\n", c.name+" "+c.arguments, c.help)
		}
		fmt.Fprint(s.out, keyHelp)
		return s.out.Flush()
	case ".tables":
		return s.runStatement(ctx, "SHOW TABLES")
	case ".timer", ".timer on":
		s.timer = true
	case ".timer off":
		s.timer = false
	case ".quit", ".exit":
		return ErrQuit
	default:
		return fmt.Errorf("unknown command %q: .help lists the commands", command)
	}
	return nil
}
