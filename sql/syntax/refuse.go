package syntax

import "slices"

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
	{":=", func(s items, _ int) bool { return !s.is(0, "SET") }, "assignment (%s) is not supported"},
	{"COLLATE", func(s items, _ int) bool { return !s.is(0, "SET") }, "%s is not supported: text compares byte by byte"},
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
}

func isFirst(_ items, i int) bool { return i == 0 }

func followedBy(keys ...string) func(items, int) bool {
	return func(s items, i int) bool { return s.reads(i+1, keys...) }
}

// refusalTriggers makes a rule of each refusal.
func refusalTriggers() (triggers []trigger) {
	for _, r := range slices.Concat(refusals, statementRefusals) {
		triggers = append(triggers, trigger{r.keys, func(l *lowering, i int) {
			if r.applies == nil || r.applies(l.items, i) {
				l.refuse(i, r.message, l.items[i].key)
			}
		}})
	}
	return triggers
}
