// Command oracle records what MySQL or DuckDB answers for the calls in a file of templates.
//
//	oracle -socket PATH mysql.cases > mysql.answers
//	oracle duckdb.cases > duckdb.answers
//
// A line of the file is one of these:
//
//	$name = a | b | c         a set of arguments
//	! statement               run by the oracle
//	f($name, $other)          called with each combination of arguments
//	f($name)  ==>  g($1)      the same, where the oracle is asked an equivalent expression
//
// A call that the oracle refuses or warns about is recorded as 'an error', which its expression
// may also give where Volley's dialect wants one. Such a call with a NULL argument is left out.
package main

import (
	"bufio"
	"context"
	"database/sql"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2"
	_ "github.com/go-sql-driver/mysql"
)

var (
	socket = flag.String("socket", "", "the socket of a MySQL server; without it, DuckDB answers")
	most   = flag.Int("most", 40, "the most answers to record for one template")

	setName  = regexp.MustCompile(`\$[a-z]+`)
	position = regexp.MustCompile(`\$\d\b`)
)

// divisionByZero is the one warning of MySQL's whose answer, NULL, is Volley's too.
const divisionByZero = "1365"

func main() {
	flag.Parse()
	out := bufio.NewWriter(os.Stdout)
	if err := record(context.Background(), out, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

type oracle struct {
	conn *sql.Conn
	sets map[string][]string
	out  *bufio.Writer
}

func record(ctx context.Context, out *bufio.Writer, path string) error {
	templates, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	driver, source := "duckdb", ""
	if *socket != "" {
		driver, source = "mysql", "root@unix("+*socket+")/"
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		return err
	}
	defer db.Close()
	o := oracle{sets: map[string][]string{}, out: out}
	if o.conn, err = db.Conn(ctx); err != nil {
		return err
	}
	defer o.conn.Close()
	var version string
	if err := o.conn.QueryRowContext(ctx, "SELECT version()").Scan(&version); err != nil {
		return err
	}
	fmt.Fprintf(out, "# Recorded from %s %s by tools/oracle/record.sh.\n", driver, version)
	for line := range strings.Lines(string(templates)) {
		if err := o.follow(ctx, strings.TrimSpace(line)); err != nil {
			return fmt.Errorf("%s: %w", strings.TrimSpace(line), err)
		}
	}
	return nil
}

func (o *oracle) follow(ctx context.Context, line string) error {
	name, values, _ := strings.Cut(line, " = ")
	switch {
	case line == "" || line[0] == '#':
		return nil
	case line[0] == '!':
		_, err := o.conn.ExecContext(ctx, line[1:])
		return err
	case setName.FindString(name) == name:
		o.sets[name] = strings.Split(values, " | ")
		return nil
	}
	return o.recordTemplate(ctx, line)
}

func (o *oracle) recordTemplate(ctx context.Context, line string) error {
	ours, theirs, _ := strings.Cut(line, "  ==>  ")
	names, combinations := setName.FindAllString(ours, -1), 1
	for _, name := range names {
		combinations *= len(o.sets[name])
	}
	recorded, answered := 0, 0
	var lastErr error
	for _, number := range rand.New(rand.NewPCG(1, 1)).Perm(combinations) {
		var args []string
		call := setName.ReplaceAllStringFunc(ours, func(name string) string {
			set := o.sets[name]
			args, number = append(args, set[number%len(set)]), number/len(set)
			return args[len(args)-1]
		})
		asked := call
		if theirs != "" {
			asked = position.ReplaceAllStringFunc(theirs, func(p string) string { return args[p[1]-'1'] })
		}
		answer, err := o.ask(ctx, asked)
		switch lastErr = err; {
		case err == nil:
			answered++
		case slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "NULL") }):
			continue
		default:
			answer = `"an error"`
		}
		fmt.Fprintf(o.out, "%s\t%s\n", call, answer)
		if recorded++; recorded >= *most && answered > 0 {
			break
		}
	}
	if answered == 0 {
		return fmt.Errorf("no call was answered: %w", lastErr)
	}
	return nil
}

// ask returns NULL, or the answer in quotes.
func (o *oracle) ask(ctx context.Context, expression string) (string, error) {
	query := "SELECT " + expression
	if *socket == "" {
		query = "SELECT CAST((" + expression + ") AS VARCHAR)"
	}
	var answer sql.NullString
	if err := o.conn.QueryRowContext(ctx, query).Scan(&answer); err != nil {
		return "", err
	}
	var level, code, message string
	if *socket != "" && o.conn.QueryRowContext(ctx, "SHOW WARNINGS").Scan(&level, &code, &message) == nil && code != divisionByZero {
		return "", fmt.Errorf("%s %s: %s", level, code, message)
	}
	if !answer.Valid {
		return "NULL", nil
	}
	return strconv.Quote(answer.String), nil
}
