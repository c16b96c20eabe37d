package function_test

import (
	"database/sql"
	"strings"
	"testing"

	_ "github.com/volleysql/volley"
	"github.com/volleysql/volley/exec/function"
	binder "github.com/volleysql/volley/sql"
)

func connect(t testing.TB) *sql.Conn {
	db := must(sql.Open("volley", ""))
	conn := must(db.Conn(t.Context()))
	t.Cleanup(func() {
		conn.Close()
		db.Close()
	})
	return conn
}

// textOf returns an expression's value as a cast to text writes it, and its type.
func textOf(t testing.TB, conn *sql.Conn, expression string) (text sql.NullString, typeName string, err error) {
	err = conn.QueryRowContext(t.Context(), "SELECT CAST(("+expression+") AS VARCHAR), typeof("+expression+")").Scan(&text, &typeName)
	return text, typeName, err
}

// Each example also runs under each alias, since the grammar treats some names specially.
func TestExamples(t *testing.T) {
	conn := connect(t)
	groups, _ := binder.Reference()
	for _, group := range groups {
		for _, f := range group.Functions {
			for _, name := range append([]string{f.Name}, f.Aliases...) {
				example := f.Example.SQL
				if at := strings.Index(example, f.Name+"("); at >= 0 {
					example = example[:at] + name + example[at+len(f.Name):]
				}
				if got, _, err := textOf(t, conn, example); err != nil || got.String != f.Example.Want {
					t.Errorf("%s gave %q, %v; want %q", example, got.String, err, f.Example.Want)
				}
			}
		}
	}
}

func TestNoTwoKindsOfFunctionShareAName(t *testing.T) {
	scalar, overRows := binder.Reference()
	seen := map[string]*function.Function{}
	for _, group := range append(scalar, overRows...) {
		for _, f := range group.Functions {
			for _, name := range append([]string{f.Name}, f.Aliases...) {
				if other := seen[name]; other != nil {
					t.Errorf("%s names both %s and %s", name, other.Signature(), f.Signature())
				}
				seen[name] = f
			}
		}
	}
}

// Stored columns take other paths than constants do: dictionaries, pruning and rewritten filters.
func TestFunctionsOverATableInAZone(t *testing.T) {
	conn := connect(t)
	must(conn.ExecContext(t.Context(), `CREATE TABLE log AS SELECT timestamp_seconds(1730606400 + 60 * i) AS at,
		list_value(timestamp_seconds(1730606400 + 60 * i)) AS times,
		'{"n": ' || i % 3 || ', "tag": "t' || i % 2 || '"}' AS line FROM range(240) AS r (i)`))
	must(conn.ExecContext(t.Context(), "SET time_zone = 'America/New_York'"))
	// The rows are the minutes from 00:00 to 02:59 on a night when 01:00 to 01:59 came twice.
	for condition, want := range map[string]int{
		"at IN (SELECT unnest(times)) AND times = list_value(at)": 240,
		"hour(at) = 1": 120,
		"CAST(at AS DATETIME) < '2024-11-03 01:10:00'":              80,
		"at < '2024-11-03 01:10:00'":                                70,
		"date(at) = '2024-11-03'":                                   240,
		"date_trunc('hour', at) = TIMESTAMP '2024-11-03 06:00:00Z'": 60,
		"line->'$.n' = 2 AND line->>'$.tag' = 't1'":                 40,
		`regexp_extract(line, 't(\d)', 1) = '0'`:                    120,
	} {
		var got int
		if err := conn.QueryRowContext(t.Context(), "SELECT count(*) FROM log WHERE "+condition).Scan(&got); err != nil || got != want {
			t.Errorf("%s kept %d rows, %v; want %d", condition, got, err, want)
		}
	}
}
