package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// A rule looks at the item i and its neighbors, and edits them if it applies.
type rule func(l *lowering, i int)

// rulesByKey lists every rule, under the keys that set it off.
var rulesByKey = indexRules([]trigger{
	{"SUMMARIZE", lowerSummarize},
	{"COPY", lowerCopy},
	{"MATERIALIZED", dropMaterialized},
	{"JOIN", lowerJoin},
	{"VALUES", lowerValues},
	{"(", lowerColumnAliases},
	{"LATERAL", nameLateral},
	{",", dropTrailingComma},
	{"*", lowerExclude},
	{"ALL", lowerByAll},
	{"NULLS", lowerNullsOrder},
	{"OFFSET", lowerOffset},
	{"LIMIT", lowerLimitAll},
	{"WITH GROUPING ROLLUP CUBE (", lowerGroupingSets},
	{"DISTINCT", lowerDistinctOn},
	{"WINDOW", lowerWindowClause},
	{"QUALIFY", lowerQualify},
	{"(", lowerBracket},
	{"(", lowerCall},
	{"-> ->>", lowerArrow},
	{".", lowerMember},

	{"CAST TRY_CAST CONVERT", lowerCast},
	{"::", lowerPostfixCast},
	{"DATETIME TIMESTAMPTZ TIMESTAMP DECIMAL NUMERIC INT INTEGER BIGINT DOUBLE BOOLEAN VARCHAR", lowerTypedLiteral},
	{"||", lowerConcat},
	{"LIKE ILIKE REGEXP RLIKE", enclosePattern},
	{"==", lowerDoubleEquals},
	{"IS", lowerDistinctFrom},
	{"ISNULL NOTNULL", lowerPostfixNullTest},
	{"FILTER", lowerFilter},
	{"INTERVAL", lowerSeriesStep},
	{"INTERVAL", lowerInterval},
	{plainWords, quotePlainWord},
}, functionTriggers, statementTriggers, refusalTriggers())

type trigger struct {
	keys string
	rule rule
}

func indexRules(triggers ...[]trigger) map[string][]rule {
	index := map[string][]rule{}
	for _, t := range slices.Concat(triggers...) {
		for key := range setOf(t.keys) {
			index[key] = append(index[key], t.rule)
		}
	}
	return index
}

// lowering is the state of one Parse.
type lowering struct {
	*Tree
	edits   []edit
	failure *failure
	// marked is set once a marker is planted. Markers refer by index to the lists below.
	marked  bool
	types   []vector.Type
	aliases []tableAlias
	files   []fileSource
	target  *fileSource // of COPY
	params  []int       // the item of each question mark
}

type tableAlias struct {
	name    ast.CIStr
	columns []ast.CIStr
}

// edit is what TiDB is shown in place of an item.
type edit struct {
	before, text, after string
	replaced            bool
}

func (l *lowering) applyRules() {
	for i := 0; i < len(l.items)-1 && l.failure == nil; i++ {
		it := &l.items[i]
		if it.table {
			lowerFile(l, i)
		}
		if it.Kind == token.Word && !l.replaced(i) {
			quoteName(l, i)
		}
		for _, apply := range rulesByKey[it.key] {
			if !l.replaced(i) {
				apply(l, i)
			}
		}
	}
}

func (l *lowering) edit(i int) *edit {
	it := l.items.at(i)
	if it.edit == 0 {
		l.edits = append(l.edits, edit{})
		it.edit = int32(len(l.edits))
	}
	return &l.edits[it.edit-1]
}

func (l *lowering) replaced(i int) bool {
	return l.items[i].edit != 0 && l.edits[l.items[i].edit-1].replaced
}

func (l *lowering) replace(i int, text string) {
	e := l.edit(i)
	e.text, e.replaced = text, true
}

// replaceRange puts text in the place of the items [from, to).
func (l *lowering) replaceRange(from, to int, text string) {
	for i := from; i < to; i++ {
		l.replace(i, text)
		text = ""
	}
}

func (l *lowering) insertBefore(i int, text string) { l.edit(i).before += text + " " }

func (l *lowering) insertAfter(i int, text string) { l.edit(i).after += " " + text }

// quote makes a word a name, whatever TiDB takes it for.
func (l *lowering) quote(i int) {
	if l.items.at(i).Kind == token.Word && !l.replaced(i) {
		l.replace(i, "`"+l.text(i)+"`")
	}
}

// render returns the text for TiDB, and records where each item is in it.
func (l *lowering) render() string {
	var out strings.Builder
	out.Grow(l.items.at(-1).End - l.items[0].Start + len(l.items) + 16*len(l.edits))
	for i := range l.items {
		it := &l.items[i]
		if i > 0 && it.key != "." && !l.items.is(i-1, ".", "@") || l.replaced(i) && it.key == "." {
			out.WriteByte(' ')
		}
		it.lowered = int32(out.Len())
		var e edit
		if it.edit != 0 {
			e = l.edits[it.edit-1]
		}
		if !e.replaced {
			e.text = l.script[it.Start:it.End]
		}
		out.WriteString(e.before)
		out.WriteString(e.text)
		out.WriteString(e.after)
	}
	return out.String()
}

// fail records the first mistake found.
func (l *lowering) fail(i int, code sqlerr.Code, format string, args ...any) {
	if l.failure == nil {
		l.failure = &failure{item: min(i, len(l.items)-1), code: code, message: fmt.Sprintf(format, args...)}
	}
}

func (l *lowering) refuse(i int, format string, args ...any) {
	l.fail(i, sqlerr.NotSupported, format, args...)
}
