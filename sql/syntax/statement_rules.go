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
	{"MERGE", isFirst, "%s is not supported; use INSERT ... ON DUPLICATE KEY UPDATE"},
	{"PRAGMA ATTACH INSTALL VACUUM", isFirst, "%s is not supported"},
}
