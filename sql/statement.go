package sql

import (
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

// NumParams returns the number of ? parameters.
func (s *Statement) NumParams() int { return s.tree.Params }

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

// Bind gives a statement its meaning. params holds a literal for each ?.
func Bind(s *Statement, catalog Catalog, params []*expr.Expr, settings Settings) (Command, error) {
	b := &binder{
		catalog: catalog, params: params, settings: settings,
		tree: s.tree, ids: &plan.IDs{}, budget: baseBudget + relationCost*s.tree.Size(),
	}
	if len(params) != s.NumParams() {
		b.fail(b.word("?"), sqlerr.WrongArguments, "the statement takes %s, but got %d", plural(s.NumParams(), "parameter"), len(params))
		return nil, b.err
	}
	command := b.command()
	if b.err != nil {
		return nil, b.err
	}
	return command, nil
}
