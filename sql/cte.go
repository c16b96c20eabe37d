package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
)

// cte is a query that WITH has named. Through env, it links to those before it.
type cte struct {
	definition *ast.CommonTableExpression
	env        environment
	recursive  bool
	// recording, with the names of its columns, is set once every use has to replay one run.
	recording *plan.Recording
	columns   []string
}

// with returns env with the CTEs of n, which may be nil.
func (b *binder) with(n *ast.WithClause, env environment) environment {
	if n == nil {
		return env
	}
	b.checkDepth(b.word("WITH"), len(n.CTEs))
	outside := env.ctes
	for _, definition := range n.CTEs {
		name := definition.Name.O
		if b.err == nil && env.ctes.find(name) != outside.find(name) {
			b.fail(b.word("WITH", name, ",", name), sqlerr.DuplicateAlias, "WITH names %q twice", name)
		}
		env.ctes = &cte{definition: definition, env: env, recursive: n.IsRecursive}
	}
	return env
}

func (c *cte) find(name string) *cte {
	for c != nil && !sameName(c.definition.Name.O, name) {
		c = c.env.ctes
	}
	return c
}

func (c *cte) names() (names []string) {
	for ; c != nil; c = c.env.ctes {
		names = append(names, c.definition.Name.O)
	}
	return names
}

func (b *binder) expandCTE(where place, c *cte) relation {
	if c.recording != nil {
		return b.replay(c)
	}
	name, volatileCalls := c.definition.Name.O, b.volatileCalls
	r, recursed := relation{}, false
	if c.recursive {
		r, recursed = b.recursion(where, c)
	}
	if !recursed {
		r = b.renamed(b.word("WITH", name), b.query(c.definition.Query, c.env), name, spellings(c.definition.ColNameList))
	}
	switch {
	case b.volatileCalls == volatileCalls || b.tree.Mentions(name) < 2:
		return r
	case c.env.outer != nil:
		b.fail(where, sqlerr.NotSupported, "reading %q twice is not supported in a subquery, since it calls a random function; define it at the top", name)
	}
	// Uses that were computed apart would disagree.
	c.recording, c.columns = &plan.Recording{Root: r.node, Cols: r.node.Columns()}, r.names
	return b.replay(c)
}
