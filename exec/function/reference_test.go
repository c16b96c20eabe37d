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

Names match in any letter case, and arguments in brackets are optional.

- A scalar function gives NULL when any argument is NULL, unless its entry says otherwise.
- A result that does not fit its type, or text that does not convert, is an error that names the value. Nothing wraps.
- Positions and lengths count characters, from 1. Text is compared byte by byte, so case matters.
- Where a date or a time is wanted, ISO text such as '2024-03-01 17:45:09' serves too.
`

// referenceEnd describes what the binder states in terms of the registry's functions. Quotes stand for backticks.
const referenceEnd = `
## Conditions and the clock

| Function | Meaning |
| --- | --- |
| "coalesce(x, ...)" | The first argument that is not NULL. With two arguments, also named "ifnull" or "nvl". |
| "nullif(x, y)" | NULL if x equals y, and otherwise x. |
| "if(condition, x, y)" | x if condition is true, and otherwise y. Also named "iff". |
| "isnull(x)" | Whether x is NULL. |
| "date_part(unit, date)" | The same as "EXTRACT(unit FROM date)". Also named "datepart". |
| "date_add(date, INTERVAL n unit)" | The same as "date + INTERVAL n unit". Also "adddate", or "timestampadd(unit, n, date)". |
| "date_sub(date, INTERVAL n unit)" | The same as "date - INTERVAL n unit". Also named "subdate". |
| "now()" | The TIMESTAMP at which the statement began. Also named "current_timestamp". |
| "localtimestamp()" | That moment as a DATETIME. Also named "localtime" or "utc_timestamp". |
| "current_date()" | Its DATE. Also named "curdate", "today" or "utc_date". |
| "current_time()" | Its TIME. Also named "curtime" or "utc_time". |

## Aggregates

Aggregates skip NULLs. Over no values, the counts give 0 and the others NULL.

| Function | Meaning |
| --- | --- |
| "count(*)", "count(x)" | The number of rows, or of values. |
| "count_if(condition)" | The number of rows in which condition is true. |
| "sum(x)" | The total: a DECIMAL of 38 digits for integers and decimals, and otherwise a DOUBLE. |
| "avg(x)" | The mean, as a DOUBLE. Also named "mean". |
| "min(x)", "max(x)" | The least value, or the greatest. |
| "bool_and(condition)", "bool_or(condition)" | Whether condition is true in every row, or in some row. |
| "any_value(x)" | The value in some row. This one does not skip NULLs. |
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
	return page.String() + strings.ReplaceAll(referenceEnd, `"`, "`")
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
