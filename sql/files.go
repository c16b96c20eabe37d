package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
)

// Files is a table that a statement names by its paths.
type Files struct {
	// Reader is the table function, such as read_csv, or empty to go by the paths.
	Reader string
	Paths  []string
	// Options has each value as text. A list has several, and a struct its names and values in turn.
	Options map[string][]string
}

// FileOpener is a [Catalog] that takes reader functions, lists of paths, and options.
type FileOpener interface {
	OpenFiles(Files) (*storage.Table, error)
}

func (b *binder) fileRequest(n *syntax.File) Files {
	return Files{Reader: n.Reader, Paths: b.texts(n.Paths), Options: b.options(n.Options)}
}

func (b *binder) options(given []syntax.Option) map[string][]string {
	options := map[string][]string{}
	for _, option := range given {
		if options[option.Name] != nil {
			b.fail(func() syntax.Position { return option.At }, sqlerr.WrongArguments, "the option %s is given twice", option.Name)
		}
		options[option.Name] = b.texts(option.Values)
	}
	return options
}

func (b *binder) texts(nodes []ast.ExprNode) []string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		value := (&scope{binder: b}).expr(n)
		if value.Value.Null {
			b.fail(b.at(n), sqlerr.WrongArguments, "a path or an option cannot be NULL")
		}
		texts[i] = value.Type.Format(value.Value)
	}
	return texts
}

func (b *binder) file(where place, files Files) relation {
	if b.err != nil {
		return b.standIn()
	}
	var table *storage.Table
	var err error
	switch opener, ok := b.catalog.(FileOpener); {
	case ok:
		table, err = opener.OpenFiles(files)
	case len(files.Paths) > 1 || len(files.Options) > 0 || files.Reader != "" && files.Reader != "read_parquet" && files.Reader != "parquet_scan":
		err = sqlerr.New(sqlerr.NotSupported, "%s with these arguments is not supported", files.Reader)
	default:
		table, err = b.catalog.Open(files.Paths[0])
	}
	if b.report(where, err); err != nil {
		return b.standIn()
	}
	return b.scan(where, table)
}
