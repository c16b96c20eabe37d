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
	scalar, overRows := dialect.Reference()
	f, over := findFunction(scalar, name), ""
	if f == nil {
		f, over = findFunction(overRows, name), "\n    over "+dialect.ExampleRows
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

func findFunction(groups []function.Group, name string) *function.Function {
	for _, group := range groups {
		for _, f := range group.Functions {
			if f.Name == name || slices.Contains(f.Aliases, name) {
				return f
			}
		}
	}
	return nil
}
