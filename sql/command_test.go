package sql_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

func TestCommands(t *testing.T) {
	db := sampleDatabase(t)
	dept := &sql.Describe{Schema: vector.Schema{{Name: "dept", Type: vector.IntType}, {Name: "title", Type: vector.TextType}}}
	for text, want := range map[string]sql.Command{
		"CREATE TABLE IF NOT EXISTS T (a INT NOT NULL, key STRING DEFAULT NULL, d DECIMAL, u INT UNSIGNED, f FLOAT, INDEX i (a)) ENGINE=InnoDB": &sql.CreateTable{
			Name: "T", IfNotExists: true, Schema: vector.Schema{
				{Name: "a", Type: vector.IntType, NotNull: true}, {Name: "key", Type: vector.TextType}, {Name: "d", Type: vector.DecimalType(38, 9)},
				{Name: "u", Type: vector.Type{Kind: vector.UInt}}, {Name: "f", Type: vector.DoubleType},
			}, Rules: storage.Rules{Indexes: []storage.Index{{Name: "i", Columns: []int{0}}}},
		},
		`CREATE OR REPLACE TABLE "my table" (b BOOLEAN)`: &sql.CreateTable{
			Name: "my table", OrReplace: true, Schema: vector.Schema{{Name: "b", Type: vector.BoolType}},
		},
		"CREATE OR REPLACE VIEW v (n) AS SELECT x::INT /* kept */ FROM a; -- dropped": &sql.CreateView{
			Name: "v", OrReplace: true, View: &sql.View{Query: "SELECT x::INT /* kept */ FROM a", Columns: []string{"n"}},
		},
		"CREATE VIEW IF NOT EXISTS v AS SELECT 1": &sql.CreateView{Name: "v", IfNotExists: true, View: &sql.View{Query: "SELECT 1"}},

		"DROP TABLE a, B":          &sql.Drop{Names: []string{"a", "B"}},
		"DROP VIEW IF EXISTS gone": &sql.Drop{Names: []string{"gone"}, View: true, IfExists: true},
		"CACHE TABLE emp":          &sql.Cache{Name: "emp"},
		"uncache table emp;":       &sql.Cache{Name: "emp", Uncache: true},

		"DESCRIBE dept":                         dept,
		"DESC TABLE dept":                       dept,
		"DESCRIBE 'data/dept.parquet'":          dept,
		"DESCRIBE SELECT dept, TITLE FROM dept": dept,
		"DESCRIBE emp":                          &sql.Describe{Schema: db.relations["emp"].Table.Schema},
		"DESCRIBE paid": &sql.Describe{Schema: vector.Schema{
			{Name: "who", Type: vector.TextType}, {Name: "amount", Type: vector.DecimalType(8, 2)},
		}},
	} {
		if got, err := db.bind(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s\n got %+v, %v\nwant %+v", text, got, err, want)
		}
	}
}

func TestExplain(t *testing.T) {
	db := sampleDatabase(t)
	for text, analyze := range map[string]bool{
		"EXPLAIN SELECT x FROM a": false, "EXPLAIN WITH w AS (SELECT 1 x) SELECT x FROM w UNION SELECT 2": false,
		"EXPLAIN ANALYZE SELECT x FROM a": true, "EXPLAIN (ANALYZE) (SELECT x FROM a)": true,
	} {
		command, err := db.bind(text)
		if got, ok := command.(*sql.Explain); !ok || got.Analyze != analyze || !slices.Equal(got.Query.Names, []string{"x"}) {
			t.Errorf("%s gave %+v, %v", text, command, err)
		}
	}
}

func TestHeadings(t *testing.T) {
	db := sampleDatabase(t)
	for text, want := range map[string][]string{
		`SELECT ID, e.Name, pay AS "Net Pay", id n, count(*), id+ 1 FROM emp e GROUP BY ALL`: {"id", "name", "Net Pay", "n", "count(*)", "id+ 1"},

		"SELECT x::TEXT || 'a', CAST(x AS INT), k IS DISTINCT FROM 1, FROM a": {"x::TEXT || 'a'", "CAST(x AS INT)", "k IS DISTINCT FROM 1"},
		"SELECT (SELECT max(x) FROM a), CASE WHEN true THEN 1 END":            {"(SELECT max(x) FROM a)", "CASE WHEN true THEN 1 END"},
		"SELECT 1, 'a' UNION SELECT 2 AS n, 'b'":                              {"1", "'a'"},
		"SELECT total FROM (SELECT sum(x) AS Total FROM a) t":                 {"Total"},
		"SELECT * FROM a FULL JOIN b USING (K)":                               {"k", "x", "y"},
	} {
		command, err := db.bind(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := command.(*sql.Select).Query.Names; !slices.Equal(got, want) {
			t.Errorf("%s is headed %q, want %q", text, got, want)
		}
	}
}

func number(n int64) *expr.Expr { return expr.Literal(vector.BigIntType, vector.IntValue(n)) }

func text(s string) *expr.Expr { return expr.Literal(vector.TextType, vector.Value{Text: s}) }

func TestParameters(t *testing.T) {
	db := sampleDatabase(t)
	for _, c := range []struct {
		sql    string
		params []*expr.Expr
		want   string
	}{
		{"SELECT ?, '?', ? /* ? */", []*expr.Expr{number(1), text("it's")}, "1|?|it's"},
		{"SELECT x FROM a WHERE x > ? ORDER BY x LIMIT ? OFFSET ?", []*expr.Expr{number(10), number(1), number(2)}, "30"},
		{"SELECT x FROM a ORDER BY x OFFSET ? LIMIT ?", []*expr.Expr{number(2), number(1)}, "21"},
		{"SELECT ?::INT + z FROM read_parquet(?) WHERE k = ?", []*expr.Expr{text("1"), text("data/c.parquet"), number(3)}, "9"},
		{"WITH w AS (SELECT ? v) SELECT p.v + q.v - ? FROM w p, w q", []*expr.Expr{number(5), number(1)}, "9"},
		{"SELECT INTERVAL ? DAY + CAST(? AS DATE)", []*expr.Expr{number(2), text("2024-02-28")}, "2024-03-01"},
		{"SELECT trim(? FROM ?), CASE WHEN ? THEN ? END", []*expr.Expr{text("x"), text("xa"), expr.True, number(4)}, "a|4"},
		{"SELECT id FROM emp WHERE hired < ? AND dept IN (?, ?)", []*expr.Expr{text("2020-01-01"), number(10), number(20)}, "3"},
	} {
		if got := strings.Join(db.exec(t, c.sql, c.params...), "\n"); got != c.want {
			t.Errorf("%s gave %q, want %q", c.sql, got, c.want)
		}
	}
	for statement, param := range map[string]*expr.Expr{
		"SELECT 1 LIMIT ?": number(-1), "SELECT 1 LIMIT 1 OFFSET ?": text("1.5"), "SELECT x FROM a ORDER BY ?": number(1),
		"SELECT 1 FROM a GROUP BY ?": number(1), "CREATE VIEW v AS SELECT ?": number(1),
		"SELECT 1": number(1),
	} {
		if _, err := db.bind(statement, param); !sqlerr.Has(err, sqlerr.WrongArguments) && !sqlerr.Has(err, sqlerr.NotSupported) {
			t.Errorf("%s with %s gave %v", statement, param, err)
		}
	}
}

func TestBrokenViewIsShownWhereItIsUsed(t *testing.T) {
	db := sampleDatabase(t)
	db.exec(t, "CREATE VIEW outermost AS SELECT * FROM paid; CREATE OR REPLACE TABLE emp (name TEXT, pays INT)")
	_, err := db.bind("SELECT 1\nFROM outermost")
	want := `line 2, column 6: in view "outermost": in view "paid": unknown column "pay"; did you mean "pays"?` + "\nFROM outermost\n     ^"
	if err == nil || err.Error() != want {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestEveryFunctionExampleBinds(t *testing.T) {
	db := newDatabase()
	for _, f := range function.All() {
		if got := db.exec(t, "SELECT "+f.Example.SQL); !slices.Equal(got, []string{f.Example.Want}) {
			t.Errorf("%s gave %q, want %q", f.Example.SQL, got, f.Example.Want)
		}
	}
}

// The parser takes some names for keywords, so each must be seen to reach the binder.
func TestEveryFunctionNameParses(t *testing.T) {
	db := newDatabase()
	for _, name := range sql.Functions() {
		parses := func(args string) bool {
			_, err := db.bind("SELECT " + name + args)
			return !sqlerr.Has(err, sqlerr.Syntax) && !sqlerr.Has(err, sqlerr.UnknownFunction)
		}
		if !slices.ContainsFunc([]string{"()", "(1)", "(1, 1)", "(1, 1, 1)", "(DAY, 1, 1)"}, parses) {
			t.Errorf("%s cannot be called", name)
		}
	}
}

func TestStatementIsShared(t *testing.T) {
	db := sampleDatabase(t)
	statement, err := sql.Parse("WITH w AS (SELECT * FROM paid) SELECT who, sum(amount + ?) FROM w GROUP BY 1 ORDER BY 2")
	if err != nil {
		t.Fatal(err)
	}
	commands, errs := make([]sql.Command, 8), make([]error, 8)
	var group sync.WaitGroup
	for i := range commands {
		group.Go(func() { commands[i], errs[i] = sql.Bind(statement, db, []*expr.Expr{number(1)}, testSettings) })
	}
	group.Wait()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	for _, command := range commands {
		if !reflect.DeepEqual(command, commands[0]) {
			t.Error("one statement was bound in two ways")
		}
	}
}
