package sql

import (
	"github.com/volleysql/volley/sql/syntax"
	"github.com/volleysql/volley/sql/token"
)

// Piece is one statement of a script, not yet parsed.
type Piece struct {
	// Text runs from the statement's first token to its last, without the semicolon.
	Text string
	// Offset is where Text starts in the script, in bytes.
	Offset int

	script string
}

// Parse parses the piece. Errors, from Bind too, give lines and columns of the whole script.
func (p Piece) Parse() (*Statement, error) {
	return parse(p.script, p.Offset, p.Offset+len(p.Text))
}

// Split cuts a script at its semicolons, and leaves out empty statements.
func Split(script string) (pieces []Piece) {
	start, end := 0, 0
	for tok := token.Next(script, 0); ; tok = token.Next(script, tok.End) {
		if tok.Kind != token.End && script[tok.Start] != ';' {
			if start == end {
				start = tok.Start
			}
			end = tok.End
			continue
		}
		if start < end {
			pieces = append(pieces, Piece{Text: script[start:end], Offset: start, script: script})
		}
		if start = end; tok.Kind == token.End {
			return pieces
		}
	}
}

// IsComplete reports whether text ends with a semicolon that is outside quotes and comments.
func IsComplete(text string) (complete bool) {
	for tok := token.Next(text, 0); tok.Kind != token.End; tok = token.Next(text, tok.End) {
		complete = text[tok.Start] == ';'
	}
	return complete
}

// Keywords returns the dialect's keywords, sorted and in upper case.
func Keywords() []string { return syntax.Keywords() }
