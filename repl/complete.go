package repl

import (
	"context"
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	prompt "github.com/c-bata/go-prompt"

	dialect "github.com/volleysql/volley/sql"
)

// go-prompt looks for a separator byte by byte, so they are all ASCII.
const wordSeparators = " ,.;()=<>+-*/%|'\"`"

// completer suggests words. It learns the catalog's names while the user
// types, since describing a table of many files takes a while.
type completer struct {
	conn      *sql.Conn
	keywords  []string
	functions []string
	names     atomic.Pointer[[]prompt.Suggest]
	// stop ends the reading of the catalog, and leaves the connection idle.
	stop func()
}

func newCompleter(conn *sql.Conn, functions []string) *completer {
	c := &completer{conn: conn, keywords: dialect.Keywords(), functions: functions, stop: func() {}}
	c.names.Store(new([]prompt.Suggest))
	return c
}

func (c *completer) refresh(ctx context.Context) {
	c.stop()
	ctx, cancel := context.WithCancel(ctx)
	finished := make(chan struct{})
	c.stop = func() {
		cancel()
		<-finished
	}
	go func() {
		defer close(finished)
		if names := c.readNames(ctx); ctx.Err() == nil {
			c.names.Store(&names)
		}
	}()
}

func (c *completer) readNames(ctx context.Context) (names []prompt.Suggest) {
	tables := c.firstColumn(ctx, "SHOW TABLES")
	for _, table := range tables {
		names = append(names, prompt.Suggest{Text: table, Description: "table"})
	}
	for _, table := range tables {
		for _, column := range c.firstColumn(ctx, "DESCRIBE "+quote(table)) {
			names = append(names, prompt.Suggest{Text: column, Description: "column"})
		}
	}
	return names
}

// firstColumn returns what it can: a table that cannot be read just offers no columns.
func (c *completer) firstColumn(ctx context.Context, query string) (values []string) {
	rows, err := c.conn.QueryContext(ctx, query)
	if err != nil {
		return nil
	}
	defer rows.Close()
	columns, _ := rows.Columns()
	var first, ignored cell
	targets := append([]any{&first}, slices.Repeat([]any{&ignored}, max(0, len(columns)-1))...)
	for rows.Next() && rows.Scan(targets...) == nil {
		values = append(values, string(first.text))
	}
	return values
}

var plainName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func (c *completer) complete(line prompt.Document) (found []prompt.Suggest) {
	before, word := line.TextBeforeCursor(), line.GetWordBeforeCursorUntilSeparator(wordSeparators)
	typed := strings.ToLower(word)
	matches := func(text string) bool { return strings.HasPrefix(strings.ToLower(text), typed) }
	if before == "."+word {
		for _, command := range commands {
			if matches(command.name[1:]) {
				found = append(found, prompt.Suggest{Text: command.name[1:], Description: command.help})
			}
		}
		return found
	}
	if insideQuotes := !dialect.IsComplete(before + ";"); word == "" || insideQuotes {
		return nil
	}
	seen := map[string]bool{}
	offer := func(text, kind string) {
		if key := strings.ToLower(text); !seen[key] {
			seen[key] = true
			found = append(found, prompt.Suggest{Text: text, Description: kind})
		}
	}
	for _, name := range *c.names.Load() {
		if matches(name.Text) && plainName.MatchString(name.Text) {
			offer(name.Text, name.Description)
		} else if matches(name.Text) {
			offer(quote(name.Text), name.Description)
		}
	}
	for _, keyword := range c.keywords {
		if matches(keyword) && word == typed {
			offer(strings.ToLower(keyword), "keyword")
		} else if matches(keyword) {
			offer(keyword, "keyword")
		}
	}
	for _, function := range c.functions {
		if matches(function) {
			offer(function, "function")
		}
	}
	return found
}
