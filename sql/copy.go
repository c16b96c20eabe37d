package sql

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
)

// Copy writes the rows of a query to files.
type Copy struct {
	// Query yields the rows of each partition together.
	Query *plan.Query
	Path  string
	// PartitionBy has positions among the query's columns.
	PartitionBy []int
	Options     map[string][]string
}

func (*Copy) command() {}

func (b *binder) copyTo(target *syntax.File) Command {
	r := b.query(b.tree.Root, environment{})
	b.checkUnique(r.schema())
	command := &Copy{Path: b.texts(target.Paths)[0], Options: b.options(target.Options)}
	var keys []plan.SortKey
	for _, name := range command.Options["partition_by"] {
		switch at := indexOfName(r.names, name); {
		case at < 0:
			b.fail(b.word("PARTITION_BY", name), sqlerr.UnknownColumn, "unknown column %q%s", name, spelling.Hint(name, r.names))
		case !slices.Contains(command.PartitionBy, at):
			command.PartitionBy, keys = append(command.PartitionBy, at), append(keys, plan.SortKey{Column: r.node.Columns()[at]})
		}
	}
	if delete(command.Options, "partition_by"); len(keys) == len(r.names) {
		b.fail(b.word("PARTITION_BY"), sqlerr.WrongArguments, "PARTITION_BY leaves no column for the files")
	}
	if keys != nil {
		r.node = sortedFirstBy(r.node, keys)
	}
	command.Query = b.result(r)
	return command
}

// sortedFirstBy keeps the order that a query asks for within each value of keys.
func sortedFirstBy(n plan.Node, keys []plan.SortKey) plan.Node {
	own := n
	if project, ok := n.(*plan.Project); ok && slices.EqualFunc(project.Exprs, project.Cols, hasID) {
		if inner, ok := project.Input.(*plan.Sort); ok {
			return &plan.Project{Input: sortedFirstBy(inner, keys), Cols: project.Cols, Exprs: project.Exprs}
		}
	}
	if limit, ok := n.(*plan.Limit); ok {
		own = limit.Input
	}
	if sorted, ok := own.(*plan.Sort); ok {
		keys = append(keys, sorted.Keys...)
	}
	return &plan.Sort{Input: n, Keys: keys}
}

func hasID(e *expr.Expr, c expr.Column) bool { return isColumn(e, c.ID) }
