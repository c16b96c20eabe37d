package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sqlerr"
)

// cte is a query that WITH has named. Through env, it links to those before it.
type cte struct {
	definition *ast.CommonTableExpression
	env        environment
	used       bool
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
		env.ctes = &cte{definition: definition, env: env}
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
	name, volatileCalls := c.definition.Name.O, b.volatileCalls
	r := b.query(c.definition.Query, c.env)
	// Each use is computed apart, so the uses would disagree.
	if c.used && b.volatileCalls > volatileCalls {
		b.fail(where, sqlerr.NotSupported, "reading %q twice is not supported, since it calls a random function; store it with CREATE TABLE AS", name)
	}
	c.used = true
	return b.renamed(b.word("WITH", name), r, name, spellings(c.definition.ColNameList))
}
