package syntax

// statementTriggers lists the rules for statements other than queries.
var statementTriggers = []trigger{
	{"CREATE", lowerCreate},
	{"ALTER", lowerColumnDefinitions},
	{"DROP", lowerDrop},
	{"REPLACE", lowerReplace},
	{"INSERT", lowerInsertOr},
	{"DUPLICATE", lowerOnDuplicate},
	{"SET UPDATE", quoteAssigned},
	{"DROP COLUMN TO AFTER", quoteAltered},
	{"BEGIN COMMIT ROLLBACK", lowerTransaction},
	{"SET", lowerSet},
	{"EXECUTORS", lowerShowExecutors},
	{"CACHE UNCACHE", lowerCache},
	{"DESCRIBE DESC", lowerDescribe},
	{"EXPLAIN", lowerExplainOptions},
}

var statementRefusals = []refusal{
	{"RETURNING", func(s items, i int) bool {
		return s.is(0, "INSERT", "UPDATE", "DELETE") && !s.wantsOperand(i) && !s.is(i+1, "=")
	}, "%s is not supported"},
	{"CONFLICT", func(s items, i int) bool { return s.is(0, "INSERT") && s.reads(i-2, ")", "ON") }, "ON %s is not supported"},
	{"FROM", func(s items, i int) bool { return s.is(0, "UPDATE") && s.atTop(i) && !s.is(i-1, "DISTINCT") },
		"UPDATE ... %s is not supported; write UPDATE a JOIN b ON ... SET ..."},
	{"MERGE", isFirst, "%s is not supported; use INSERT ... ON DUPLICATE KEY UPDATE"},
	{"PRAGMA ATTACH INSTALL VACUUM", isFirst, "%s is not supported"},
}

// atTop reports whether i is outside all parentheses.
func (s items) atTop(i int) bool {
	at := 0
	for at < i {
		at = s.after(at)
	}
	return at == i
}
