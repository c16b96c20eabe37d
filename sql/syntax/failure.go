package syntax

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
)

// failure is the first mistake in a statement.
type failure struct {
	item    int
	code    sqlerr.Code
	message string
}

// TiDB tells where it stopped only by quoting the rest of the text, or giving its length.
var parserMessage = regexp.MustCompile(`(?s)^line \d+ column \d+ near "(.*)"([^"]*?) (?:\(total length (\d+)\))?$`)

func (l *lowering) parserFailure(lowered string, err error) *failure {
	parts := parserMessage.FindStringSubmatch(err.Error())
	if parts == nil {
		message := err.Error()
		if _, rest, coded := strings.Cut(message, "]"); coded {
			message = rest
		}
		if strings.Contains(message, markerPrefix) {
			message = "the statement is malformed"
		}
		return &failure{code: sqlerr.Syntax, message: "syntax error: " + message}
	}
	remaining, err := strconv.Atoi(parts[3])
	if err != nil {
		remaining = len(parts[1])
	}
	at := l.itemAt(len(lowered) - remaining)
	return &failure{item: at, code: sqlerr.Syntax, message: l.syntaxErrorAt(at)}
}

func (t *Tree) syntaxErrorAt(i int) string {
	if t.items.at(i).Kind == token.End {
		return "syntax error at the end of the statement"
	}
	return fmt.Sprintf("syntax error at %.40q", t.text(i))
}

// maxRepairBytes bounds the statements that are parsed again in search of a hint.
const maxRepairBytes = 1 << 16

// explain places the failure. If respelling or quoting a word at or just before
// it lets the parser get further, that word is the cause, and the error says so.
func (f *failure) explain(t *Tree, start, end int) *sqlerr.Error {
	mends := func(i int, word string) bool {
		text := t.script[start:t.items[i].Start] + word + t.script[t.items[i].End:end]
		_, next := parse(text, 0, len(text))
		return next == nil || next.item > f.item+1
	}
	for i := f.item; f.code == sqlerr.Syntax && end-start < maxRepairBytes && i >= max(0, f.item-2); i-- {
		it, hint := t.items[i], ""
		if it.Kind != token.Word {
			continue
		}
		if reserved[it.key] {
			if quoted := `"` + t.text(i) + `"`; i >= f.item-1 && !operandLeaders[it.key] && mends(i, quoted) {
				hint = fmt.Sprintf("; it is a reserved word, so write %s to use it as a name", quoted)
			}
		} else if keyword, found := mendingKeyword(it.key, func(word string) bool { return mends(i, word) }); found {
			hint = "; did you mean " + keyword + "?"
		}
		if hint != "" {
			return t.Place(sqlerr.New(f.code, "%s%s", t.syntaxErrorAt(i), hint), Position(i))
		}
	}
	return t.Place(sqlerr.New(f.code, "%s", f.message), Position(f.item))
}

// mendingKeyword returns the keyword nearest to word for which mends holds.
func mendingKeyword(word string, mends func(string) bool) (string, bool) {
	var candidates []string
	for _, keyword := range keywords {
		if _, near := spelling.Nearest(word, []string{keyword}); near && keyword != word && mends(keyword) {
			candidates = append(candidates, keyword)
		}
	}
	return spelling.Nearest(word, candidates)
}
