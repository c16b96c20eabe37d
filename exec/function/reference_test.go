package function_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/volleysql/volley/exec/function"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

const referencePath = "../../docs/functions.md"

const referenceIntro = `# Functions

<!-- Generated from exec/function by "go generate ./exec/function". -->

These are the scalar functions. Their names match in any letter case, and arguments in brackets are optional.

- A function gives NULL when any argument is NULL, unless its entry says otherwise.
- A result that does not fit its type, or text that does not convert, is an error that names the value. Nothing wraps.
- Positions and lengths count characters, from 1. Text is compared byte by byte, so case matters.
- Where a date or a time is wanted, ISO text such as '2024-03-01 17:45:09' serves too.
`

func reference() string {
	var page strings.Builder
	page.WriteString(referenceIntro)
	for _, group := range function.Groups() {
		fmt.Fprintf(&page, "\n## %s\n\n| Function | Meaning | Example | Result |\n| --- | --- | --- | --- |\n", group.Title)
		for _, f := range group.Functions {
			meaning := f.Doc
			if len(f.Aliases) > 0 {
				meaning += " Also named `" + strings.Join(f.Aliases, "` or `") + "`."
			}
			for _, cell := range []string{"`" + f.Signature() + "`", meaning, "`" + f.Example.SQL + "`", "`" + f.Example.Want + "`"} {
				fmt.Fprintf(&page, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
			}
			page.WriteString("|\n")
		}
	}
	return page.String()
}

func TestReferenceIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(referencePath, []byte(reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(page), "\r\n", "\n") != reference() {
		t.Error("docs/functions.md is out of date: run go generate ./exec/function")
	}
}

func TestEachNameHasOneFunction(t *testing.T) {
	count := 0
	for _, f := range function.All() {
		for _, name := range append([]string{f.Name}, f.Aliases...) {
			if count++; function.Lookup(name) != f {
				t.Errorf("%s does not lead to %s", name, f.Signature())
			}
		}
	}
	if len(function.Names()) != count {
		t.Errorf("there are %d names, want %d", len(function.Names()), count)
	}
}
