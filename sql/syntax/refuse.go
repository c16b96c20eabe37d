package syntax

import "github.com/volleysql/volley/sql/token"

// refusal is a construct that TiDB would misread, or call a mere syntax error.
type refusal struct {
	// keys set the refusal off, if applies agrees or is nil.
	keys    string
	applies func(s items, i int) bool
	// message has %s for the key.
	message string
}

var refusals = []refusal{
	{"^", nil, "%s is a power in some dialects and exclusive or in others; write power(x, y) for a power"},
	{"[ {", nil, "lists, structs and subscripts (%s) are not supported"},
	{"-> ->>", nil, "the JSON operator %s is not supported"},
	{"@ :=", nil, "variables (%s) are not supported"},
	{":", func(s items, i int) bool { return s.wantsOperand(i) && s.isName(i+1) }, "named parameters (%sname) are not supported; write ?"},
	{"COLLATE", nil, "%s is not supported: text compares byte by byte"},
	{"OVER", func(s items, i int) bool { return s.is(i-1, ")", "NULLS") }, "window functions (%s) are not supported"},
	{"QUALIFY", func(s items, i int) bool {
		return !s.wantsOperand(i) && s[i].clause > selectList && !s.is(i+1, ",", ")") && s[i+1].Kind != token.End
	}, "%s is not supported"},
	{"ORDER", items.inArguments, "%s BY among a function's arguments is not supported"},
	{"WITHIN", followedBy("GROUP"), "%s GROUP is not supported"},
	{"ROLLUP CUBE", func(s items, i int) bool {
		return s[i].clause == laterClause && (s.is(i-1, "WITH") || s.is(i+1, "("))
	}, "%s is not supported"},
	{"GROUPING", followedBy("SETS"), "%s SETS is not supported"},
	{"DISTINCT", followedBy("ON"), "%s ON is not supported"},
	{"RECURSIVE", nil, "WITH %s is not supported"},
	{"WITH", func(s items, i int) bool { return s.reads(i-2, ")", "(") && !s.is(0, "INSERT", "CREATE") },
		"a %s in parentheses directly after another is not supported; make one list of the two"},
	{"ASOF POSITIONAL", func(s items, i int) bool {
		return !s.wantsOperand(i) && s.is(i+1, "JOIN", "LEFT", "RIGHT", "FULL", "INNER", "SEMI", "ANTI")
	}, "%s JOIN is not supported"},
	{"PIVOT UNPIVOT", func(s items, i int) bool {
		return i == 0 || s[i].clause == fromClause && !s.wantsOperand(i) && s.is(i+1, "(")
	},
		"%s is not supported; use aggregates with FILTER (WHERE ...) to pivot, and UNION ALL to unpivot"},
	{"TABLESAMPLE", nil, "%s is not supported"},
	{"SIMILAR", followedBy("TO"), "%s TO is not supported"},
	{"AT", followedBy("TIME", "ZONE"), "%s TIME ZONE is not supported"},
	{"BY", func(s items, i int) bool { return s.is(i-1, "UNION", "ALL") && s.is(i+1, "NAME") }, "UNION %s NAME is not supported"},
	{"RETURNING", func(s items, i int) bool { return s.is(0, "INSERT") && s.is(i-1, ")") }, "%s is not supported"},
	{"CONFLICT", func(s items, i int) bool { return s.is(0, "INSERT") && s.reads(i-2, ")", "ON") }, "ON %s is not supported"},
	{"COPY MERGE PRAGMA ATTACH INSTALL SUMMARIZE VACUUM", func(_ items, i int) bool { return i == 0 }, "%s is not supported"},
}

// inArguments reports whether i is directly inside the parentheses of a call.
func (s items) inArguments(i int) bool {
	open := i - 1
	for open > 0 && s[open].clause == noClause && s[open].key != "(" {
		open = min(open, int(s[open].partner)) - 1
	}
	return s.is(open, "(") && s.isName(open-1) && !reserved[s.at(open-1).key] && !s.startsQuery(open+1)
}

func followedBy(keys ...string) func(items, int) bool {
	return func(s items, i int) bool { return s.reads(i+1, keys...) }
}

// refusalTriggers makes a rule of each refusal.
func refusalTriggers() (triggers []trigger) {
	for _, r := range refusals {
		triggers = append(triggers, trigger{r.keys, func(l *lowering, i int) {
			if r.applies == nil || r.applies(l.items, i) {
				l.refuse(i, r.message, l.items[i].key)
			}
		}})
	}
	return triggers
}
