package measure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// These few rules read SQL apart from either engine, so that an engine's
// misreading of a query cannot also excuse its answer.
var tokenPattern = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|'[^']*'|"[^"]*"|[\pL\d_]+|\S`)

type token struct {
	text  string // in lower case
	start int
}

// outerTokens returns the tokens that no parentheses enclose, without comments.
func outerTokens(sql string) []token {
	var tokens []token
	depth := 0
	for _, at := range tokenPattern.FindAllStringIndex(sql, -1) {
		text := strings.ToLower(sql[at[0]:at[1]])
		if depth == 0 && !strings.HasPrefix(text, "--") && !strings.HasPrefix(text, "/*") {
			tokens = append(tokens, token{text, at[0]})
		}
		switch text {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	return tokens
}

// Split returns the statements of a script, which semicolons separate.
func Split(script string) []string {
	var statements []string
	start := -1
	for _, t := range append(outerTokens(script), token{";", len(script)}) {
		switch {
		case t.text != ";" && start < 0:
			start = t.start
		case t.text == ";" && start >= 0:
			statements = append(statements, strings.TrimSpace(script[start:t.start]))
			start = -1
		}
	}
	return statements
}

// order is what a query fixes about its rows.
type order struct {
	keys  []int  // the columns that must agree row by row
	uncut string // the query without its LIMIT, if that may choose among rows
}

func readOrder(query string, columns []Column) order {
	var o order
	tokens := outerTokens(query)
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.text == "limit" || t.text == "offset" }); at >= 0 {
		o.uncut, tokens = query[:tokens[at].start], tokens[:at]
	}
	at := slices.IndexFunc(tokens, func(t token) bool { return t.text == "order" })
	if at < 0 || at+2 > len(tokens) {
		return o
	}
	var term []string
	for _, t := range append(tokens[at+2:], token{text: ","}) {
		switch {
		case t.text == ",":
			key := findColumn(strings.Join(term, " "), columns)
			if key < 0 {
				return strictOrder(len(columns))
			}
			o.keys, term = append(o.keys, key), nil
		case len(term) == 0 || !slices.Contains([]string{"asc", "desc", "nulls", "first", "last", ";"}, t.text):
			term = append(term, t.text)
		}
	}
	return o
}

func strictOrder(columns int) order {
	var o order
	for key := range columns {
		o.keys = append(o.keys, key)
	}
	return o
}

// findColumn returns the column that a name or position stands for, or -1.
func findColumn(term string, columns []Column) int {
	if position, err := strconv.Atoi(term); err == nil && position <= len(columns) {
		return position - 1
	}
	return slices.IndexFunc(columns, func(c Column) bool { return strings.EqualFold(c.Name, strings.Trim(term, `"`)) })
}
