package syntax

import (
	"strings"

	"github.com/volleysql/volley/sql/token"
)

// functionTriggers lists the rules for scalar functions that TiDB's grammar treats specially.
var functionTriggers = []trigger{
	{"EXTRACT", lowerExtract},
	{"DATE_ADD DATE_SUB", lowerDateAdd},
	{"TRIM POSITION", lowerCommaForm},
	{"DIV FIRST LAST MODE HASH LIST RANGE CHAR INSERT TRUNCATE WEEK TIMESTAMP UNICODE SPLIT CARDINALITY", quoteFunction},
	{"TIMESTAMPDIFF DATE_DIFF GET_FORMAT", lowerUnitArgument},
	{"ARRAY", quoteArrayCall},
	{"DATEADD", lowerSparkDateAdd},
	{"OVERLAY", lowerOverlay},
	{"TIME_BUCKET", lowerBucketWidth},
}

// lowerUnitArgument makes a call whose first argument is a bare word an ordinary one, with that word as text.
func lowerUnitArgument(l *lowering, i int) {
	s := l.items
	if !s.is(i+1, "(") || !s.wantsOperand(i) {
		return
	}
	if l.quote(i); s.at(i+2).Kind == token.Word && s.is(i+3, ",") {
		l.replace(i+2, "'"+strings.TrimPrefix(strings.ToLower(l.text(i+2)), "sql_tsi_")+"'")
	}
}

// lowerOverlay puts commas in OVERLAY(a PLACING b FROM c FOR d).
func lowerOverlay(l *lowering, i int) {
	s := l.items
	for at := i + 2; s.is(i+1, "(") && at < int(s[i+1].partner); at = s.after(at) {
		if s.is(at, "PLACING", "FROM", "FOR") && !s.wantsOperand(at) && !s.is(at-1, "DISTINCT") {
			l.replace(at, ",")
		}
	}
}

// lowerBucketWidth turns the constant INTERVAL that time_bucket takes into text, since an INTERVAL is not a value.
func lowerBucketWidth(l *lowering, i int) {
	s := l.items
	if !s.reads(i+1, "(", "INTERVAL") || !l.isPlainString(i+3) && s.at(i+3).Kind != token.Number {
		return
	}
	if _, named := UnitNamed(s.at(i + 4).key); named {
		l.replaceRange(i+2, i+5, "'"+strings.Trim(l.text(i+3), "'")+" "+l.text(i+4)+"'")
	} else {
		l.replace(i+2, "")
	}
}

// quoteArrayCall leaves ARRAY(SELECT ...) alone, which is not a list of one subquery's value.
func quoteArrayCall(l *lowering, i int) {
	if !l.items.is(i+2, "SELECT", "WITH") {
		quoteFunction(l, i)
	}
}

// lowerSparkDateAdd reads DATEADD(unit, count, date) as TIMESTAMPADD, and any other as ADDDATE.
func lowerSparkDateAdd(l *lowering, i int) {
	s := l.items
	if !s.is(i+1, "(") || !s.wantsOperand(i) {
		return
	}
	commas := 0
	for at := i + 2; at < int(s[i+1].partner); at = s.after(at) {
		if s.is(at, ",") {
			commas++
		}
	}
	if l.replace(i, "ADDDATE"); commas == 2 {
		l.replace(i, "TIMESTAMPADD")
	}
}
