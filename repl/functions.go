package repl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/volleysql/volley/exec/function"
	dialect "github.com/volleysql/volley/sql"
)

func functionNames() []string { return dialect.Functions() }

func functionHelp(name string) (string, bool) {
	f := function.Lookup(name)
	aggregates, windows := dialect.Help()
	over := ""
	for _, other := range append(aggregates, windows...) {
		if other.Name == name || slices.Contains(other.Aliases, name) {
			f, over = other, "\n    over "+dialect.ExampleRows
		}
	}
	if f == nil {
		return "", false
	}
	text := fmt.Sprintf("%s\n  %s\n  %s gives %s%s\n", f.Signature(), f.Doc, f.Example.SQL, f.Example.Want, over)
	if len(f.Aliases) > 0 {
		text += fmt.Sprintf("  Names: %s, %s\n", f.Name, strings.Join(f.Aliases, ", "))
	}
	return text, true
}
