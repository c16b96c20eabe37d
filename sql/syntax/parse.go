package syntax

import (
	"sync"

	"github.com/pingcap/tidb/pkg/parser"
	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/mysql"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Tree is a parsed statement.
type Tree struct {
	Root ast.StmtNode
	// Params is the number of parameters. ParamNames has the name of each, which is empty for a question mark.
	Params     int
	ParamNames []string

	// What TiDB's statements have no field for.
	OrReplace, IfNotExists bool
	// Describe is set when Root is a query whose columns are wanted, not its rows.
	Describe bool
	// Summarize is set when Root is a query whose columns are to be profiled.
	Summarize bool
	// Target is set when Root is a query whose rows COPY writes there.
	Target *File
	// ColumnTypes has the type of each column of a CREATE TABLE.
	ColumnTypes []vector.Type
	// ViewQuery is the text of a CREATE VIEW's query.
	ViewQuery string

	script string
	items  items
}

// Parse parses the one statement in script[start:end].
func Parse(script string, start, end int) (*Tree, error) {
	tree, failure := parse(script, start, end)
	if failure != nil {
		return nil, failure.explain(tree, start, end)
	}
	return tree, nil
}

func parse(script string, start, end int) (*Tree, *failure) {
	l := &lowering{Tree: &Tree{script: script}}
	for _, step := range [...]func(){func() { l.scan(start, end) }, l.outline, l.applyRules} {
		if step(); l.failure != nil {
			return l.Tree, l.failure
		}
	}
	lowered := l.render()
	root, err := runParser(lowered)
	if err != nil {
		return l.Tree, l.parserFailure(lowered, err)
	}
	if l.Params = len(l.params); l.marked || l.Params > 0 {
		root.Accept(decoder{l})
	}
	if l.Root = root; l.target != nil {
		l.Target = decoder{l}.decodeTarget()
	}
	return l.Tree, l.failure
}

const sqlMode = mysql.ModeANSIQuotes | mysql.ModePipesAsConcat | mysql.ModeNoBackslashEscapes | mysql.ModeIgnoreSpace

var parsers = sync.Pool{New: func() any { return parser.New() }}

func runParser(text string) (ast.StmtNode, error) {
	p := parsers.Get().(*parser.Parser)
	p.SetSQLMode(sqlMode)
	statements, _, err := p.ParseSQL(text)
	var root ast.StmtNode
	switch {
	case len(statements) == 1:
		root = statements[0]
	case err == nil:
		err = sqlerr.New(sqlerr.Syntax, "expected one statement")
	}
	// Otherwise the next parse would write positions into the nodes left on the parser's stack.
	p.Reset()
	clear(statements)
	parsers.Put(p)
	return root, err
}
