package sql

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/volleysql/volley/sql/token"
)

// Mode has the ways in which sql_mode can change how text is read. The zero Mode is the dialect's own.
type Mode struct {
	DoubleQuotedText, PipesAsOr, BackslashEscapes bool
}

// ParseIn is Parse under a mode.
func ParseIn(text string, mode Mode) (*Statement, error) { return Parse(mode.Normalize(text)) }

// SplitIn is Split under a mode. The pieces are in the dialect's own.
func SplitIn(script string, mode Mode) []Piece { return Split(mode.Normalize(script)) }

// Normalize returns text that means in the zero Mode what the given text means
// in m. So a view keeps its meaning for connections in other modes.
func (m Mode) Normalize(text string) string {
	if m == (Mode{}) {
		return text
	}
	var out strings.Builder
	copied := 0
	for tok := token.Next(text, 0); tok.Kind != token.End; tok = token.Next(text, tok.End) {
		quote := tok.Start
		if tok.Kind != token.Word && quote+1 < tok.End && text[quote+1] == '\'' && !strings.ContainsAny(text[quote:quote+1], "'\"`") {
			quote++ // past a prefix, as in x'ff'
		}
		switch {
		case text[quote] == '\'' || text[quote] == '"' && m.DoubleQuotedText:
			value, size, closed := m.readText(text[quote:])
			out.WriteString(text[copied:quote])
			if m.BackslashEscapes && quote == tok.Start && !utf8.ValidString(value) { // PyMySQL sends bytes so
				out.WriteString(" x'" + hex.EncodeToString([]byte(value)))
			} else {
				out.WriteString("'" + strings.ReplaceAll(value, "'", "''"))
			}
			if tok.End, copied = quote+size, quote+size; closed {
				out.WriteByte('\'')
			}
		case m.PipesAsOr && text[tok.Start:tok.End] == "||":
			out.WriteString(text[copied:tok.Start] + " OR ")
			copied = tok.End
		}
	}
	return out.String() + text[copied:]
}

// readText returns what the string at the start of text stands for, and its length there.
func (m Mode) readText(text string) (_ string, size int, closed bool) {
	var value []byte
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && m.BackslashEscapes && i+1 < len(text):
			i++
			if at := strings.IndexByte("0bnrtZ", text[i]); at >= 0 {
				value = append(value, "\x00\b\n\r\t\x1a"[at])
			} else if text[i] == '%' || text[i] == '_' {
				value = append(value, c, text[i])
			} else {
				value = append(value, text[i])
			}
		case c != text[0]:
			value = append(value, c)
		case i+1 < len(text) && text[i+1] == c:
			value, i = append(value, c), i+1
		default:
			return string(value), i + 1, true
		}
	}
	return string(value), len(text), false
}
