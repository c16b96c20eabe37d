package sql

import (
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sqlerr"
)

// sessionCommand binds the statements that name no table.
func (b *binder) sessionCommand() Command {
	switch n := b.tree.Root.(type) {
	case *ast.BeginStmt:
		if n.AsOf == nil && n.Mode == "" {
			return &Begin{ReadOnly: n.ReadOnly}
		}
	case *ast.CommitStmt:
		b.refuseCompletion(n.CompletionType)
		return &Commit{}
	case *ast.RollbackStmt:
		if b.refuseCompletion(n.CompletionType); n.SavepointName != "" {
			b.refuse(b.word("TO"), "SAVEPOINT")
		}
		return &Rollback{}
	case *ast.SetStmt:
		return b.set(n)
	case *ast.UseStmt:
		return &Use{Name: n.DBName}
	case *ast.CreateDatabaseStmt:
		for _, option := range n.Options {
			if option.Tp != ast.DatabaseOptionCharset || !isUTF8(option.Value) {
				b.refuse(b.word(option.Value), "this database option")
			}
		}
		return &CreateDatabase{Name: n.Name.O, IfNotExists: n.IfNotExists}
	case *ast.DropDatabaseStmt:
		return &DropDatabase{Name: n.Name.O, IfExists: n.IfExists}
	case *ast.KillStmt:
		if n.Expr == nil {
			return &Kill{Connection: n.ConnectionID, QueryOnly: n.Query}
		}
	}
	return b.refuseStatement()
}

func (b *binder) refuseCompletion(completion ast.CompletionType) {
	if completion != ast.CompletionTypeDefault {
		b.refuse(b.word(), "AND CHAIN or RELEASE")
	}
}

func (b *binder) set(n *ast.SetStmt) Command {
	set := &Set{}
	for _, variable := range n.Variables {
		name, value := strings.ToLower(variable.Name), variable.Value
		switch {
		case variable.Name == ast.SetNames || variable.Name == ast.SetCharset:
			name = "character_set_client"
		case !variable.IsSystem:
			b.refuse(b.word("@"), "a user's variable")
		case variable.IsGlobal || variable.IsInstance:
			b.fail(b.word("GLOBAL"), sqlerr.NotSupported, "SET GLOBAL is not supported; a setting in the data source name applies to every connection")
		case name == "tx_read_only" && b.tree.Word(1) == "TRANSACTION":
			name = NextReadOnly
		}
		if word, ok := value.(*ast.ColumnNameExpr); ok { // as in autocommit = OFF
			value = &syntax.Literal{Value: word.Name.Name.O}
		}
		assignment := Assignment{Name: name}
		if !isDefault(value) && b.err == nil {
			assignment.Value = b.scalar(value)
		}
		set.Assignments = append(set.Assignments, assignment)
	}
	return set
}

// NextReadOnly is the variable that SET TRANSACTION READ ONLY and READ WRITE assign, for one transaction.
const NextReadOnly = "next transaction read only"
