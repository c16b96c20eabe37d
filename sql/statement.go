package sql

import (
	"strings"
	"time"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
)

// Statement is one parsed statement. It never changes, so it may be bound many times, from any goroutine.
type Statement struct {
	text string
	tree *syntax.Tree
}

// NumParams returns the number of parameters.
func (s *Statement) NumParams() int { return s.tree.Params }

// ParamNames returns the name of each parameter, in order. That of a ? is empty, and one written :name or @name may repeat.
func (s *Statement) ParamNames() []string { return s.tree.ParamNames }

// Text returns the statement as it was typed.
func (s *Statement) Text() string { return s.text }

// Parse parses text, which holds one statement.
func Parse(text string) (*Statement, error) { return parse(text, 0, len(text)) }

func parse(script string, start, end int) (*Statement, error) {
	tree, err := syntax.Parse(script, start, end)
	if err != nil {
		return nil, err
	}
	return &Statement{text: script[start:end], tree: tree}, nil
}

// Settings hold what a statement's meaning depends on, apart from the catalog.
type Settings struct {
	// Now is the value of now() throughout the statement.
	Now time.Time
	// Zone is the connection's time zone. Nil is UTC.
	Zone *time.Location
	// LooseGrouping is set when ONLY_FULL_GROUP_BY is off.
	LooseGrouping bool
	// Variable, if set, returns the value of @@name, or of a function of the connection such as "database()".
	Variable func(name string) (*expr.Expr, bool)
	// Interrupted, if set, is called often, and stops the binding by returning an error.
	Interrupted func() error
}

// Qualify returns the name by which a [Catalog] knows a table in a schema, which may be empty.
func Qualify(schema, name string) string {
	if schema == "" {
		return name
	}
	return schema + "\x00" + name
}

// SplitName undoes [Qualify].
func SplitName(qualified string) (schema, name string) {
	if schema, name, found := strings.Cut(qualified, "\x00"); found {
		return schema, name
	}
	return "", qualified
}

// Bind gives a statement its meaning. params holds a literal for each parameter.
func Bind(s *Statement, catalog Catalog, params []*expr.Expr, settings Settings) (Command, error) {
	b := &binder{
		catalog: catalog, params: params, settings: settings,
		tree: s.tree, ids: &plan.IDs{}, budget: baseBudget + relationCost*s.tree.Size(),
	}
	if len(params) != s.NumParams() {
		b.fail(b.word("?"), sqlerr.WrongArguments, "the statement takes %s, but got %d", plural(s.NumParams(), "parameter"), len(params))
		return nil, b.err
	}
	var command Command
	if s.tree.Target != nil {
		command = b.copyTo(s.tree.Target)
	} else {
		command = b.command()
	}
	if b.err != nil {
		return nil, b.err
	}
	return command, nil
}
