package token

import (
	"slices"
	"testing"
)

func TestNext(t *testing.T) {
	type piece struct {
		kind Kind
		text string
	}
	for text, want := range map[string][]piece{
		"t.größe<=>1.5e-3":   {{Word, "t"}, {Symbol, "."}, {Word, "größe"}, {Symbol, "<=>"}, {Number, "1.5e-3"}},
		`'it''s\' "a""b"`:    {{String, `'it''s\'`}, {Quoted, `"a""b"`}},
		"x'ff'::`n`":         {{String, "x'ff'"}, {Symbol, "::"}, {Quoted, "`n`"}},
		"1--2\r.5/*!3*/1_0a": {{Number, "1"}, {Number, ".5"}, {Number, "1_0a"}},
		"a\u00a0'b":          {{Word, "a"}, {Unclosed, "'b"}},
		"/*/":                {{Unclosed, "/*/"}},
	} {
		var got []piece
		for tok := Next(text, 0); tok.Kind != End; tok = Next(text, tok.End) {
			got = append(got, piece{tok.Kind, text[tok.Start:tok.End]})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave %v, want %v", text, got, want)
		}
	}
}
