package repl

import (
	"context"
	"database/sql"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	prompt "github.com/c-bata/go-prompt"

	dialect "github.com/volleysql/volley/sql"
)

// go-prompt looks for a separator byte by byte, so they are all ASCII.
const wordSeparators = " ,.;()=<>+-*/%|'\"`"

// completer suggests words. It learns the catalog's names while the user
// types, since describing a table of many files takes a while.
type completer struct {
	conn                *sql.Conn
	keywords, functions []string
	// earlier returns the statement's lines before the one being edited.
	earlier func() string
	tables  atomic.Pointer[map[string][]string] // with their columns
	files   map[string][]string                 // the same, for the paths typed so far
	// stop ends the reading of the catalog, and leaves the connection idle.
	stop func()
}

func newCompleter(conn *sql.Conn, earlier func() string) *completer {
	c := &completer{conn: conn, keywords: dialect.Keywords(), functions: functionNames(), earlier: earlier, stop: func() {}}
	c.tables.Store(new(map[string][]string))
	return c
}

func (c *completer) refresh(ctx context.Context) {
	c.stop()
	c.files = map[string][]string{}
	ctx, cancel := context.WithCancel(ctx)
	finished := make(chan struct{})
	c.stop = func() {
		cancel()
		<-finished
	}
	go func() {
		defer close(finished)
		tables := map[string][]string{}
		names, _ := readColumn(ctx, c.conn, "SHOW TABLES", 0)
		for _, name := range names {
			tables[name], _ = readColumn(ctx, c.conn, "DESCRIBE "+quote(name), 0) // one that cannot be read just offers no columns
		}
		if ctx.Err() == nil {
			c.tables.Store(&tables)
		}
	}()
}

func readColumn(ctx context.Context, conn *sql.Conn, query string, column int) (values []string, err error) {
	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, _ := rows.Columns()
	var value string
	targets := slices.Repeat([]any{new(sql.NullString)}, len(columns))
	for targets[column] = &value; rows.Next(); values = append(values, value) {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
	}
	return values, rows.Err()
}

var (
	plainName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	// These need only find likely names in a statement that is not yet valid.
	anyName  = regexp.MustCompile("[\\pL_][\\pL\\pN_]*|\"[^\"]+\"|`[^`]+`")
	filePath = regexp.MustCompile(`(?i)\b(?:from|join)\s+('[^']+')`)
)

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func (c *completer) complete(line prompt.Document) (found []prompt.Suggest) {
	before, word := line.TextBeforeCursor(), line.GetWordBeforeCursorUntilSeparator(wordSeparators)
	seen := map[string]bool{}
	offer := func(name, text, kind string) {
		if key := strings.ToLower(text); strings.HasPrefix(strings.ToLower(name), strings.ToLower(word)) && !seen[key] {
			seen[key], found = true, append(found, prompt.Suggest{Text: text, Description: kind})
		}
	}
	offerNames := func(names []string, kind string) {
		for _, name := range names {
			if plainName.MatchString(name) {
				offer(name, name, kind)
			} else {
				offer(name, quote(name), kind)
			}
		}
	}
	switch name, argument, _ := strings.Cut(before, " "); {
	case before == "."+word:
		for _, command := range commands() {
			offer(command.name[1:], command.name[1:], command.help)
		}
		return found
	case name == ".read" || name == ".output":
		return completePath(argument, word)
	case !dialect.IsComplete(c.earlier() + before + ";"):
		if opening := strings.LastIndexByte(before, '\''); opening >= 0 && opening < len(before)-1 {
			return completePath(before[opening+1:], word)
		}
		return nil
	case word == "":
		return nil
	}
	tables := *c.tables.Load()
	offerNames(c.columnsIn(c.earlier()+line.Text, tables), "column")
	offerNames(slices.Sorted(maps.Keys(tables)), "table")
	for _, keyword := range c.keywords {
		if word == strings.ToLower(word) {
			keyword = strings.ToLower(keyword)
		}
		offer(keyword, keyword, "keyword")
	}
	offerNames(c.functions, "function")
	return found
}

// columnsIn returns the columns of the tables and files that a statement names, or of all tables while it names none.
func (c *completer) columnsIn(statement string, tables map[string][]string) (columns []string) {
	named := map[string]bool{}
	for _, name := range anyName.FindAllString(statement, -1) {
		named[strings.ToLower(unquote(name))] = true
	}
	var others []string
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		if named[strings.ToLower(table)] {
			columns = append(columns, tables[table]...)
		}
		others = append(others, tables[table]...)
	}
	for _, match := range filePath.FindAllStringSubmatch(statement, -1) {
		columns = append(columns, c.columnsOfFile(match[1])...)
	}
	if columns == nil {
		return others
	}
	return columns
}

// columnsOfFile looks only at local files, and not for long: the user is typing.
func (c *completer) columnsOfFile(literal string) []string {
	columns, known := c.files[literal]
	if !known && literal != "'-'" && !strings.Contains(literal, "://") {
		ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
		defer cancel()
		columns, _ = readColumn(ctx, c.conn, "DESCRIBE SELECT * FROM "+literal, 0)
		c.files[literal] = columns
	}
	return columns
}

// completePath offers the files that typed may be the start of. Each replaces only word, the end of typed.
func completePath(typed, word string) (found []prompt.Suggest) {
	folder, start := filepath.Split(typed)
	entries, _ := os.ReadDir(folder + ".")
	for _, entry := range entries {
		rest, ok := strings.CutPrefix(entry.Name(), start)
		if !ok || start == "" && rest[0] == '.' {
			continue
		}
		if rest = strings.ReplaceAll(rest, "'", "''"); entry.IsDir() {
			found = append(found, prompt.Suggest{Text: word + rest + "/", Description: "folder"})
		} else {
			found = append(found, prompt.Suggest{Text: word + rest, Description: "file"})
		}
	}
	return found
}
