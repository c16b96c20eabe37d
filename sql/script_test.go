package sql_test

import (
	"slices"
	"testing"

	"github.com/volleysql/volley/sql"
)

func TestSplit(t *testing.T) {
	for script, want := range map[string][]string{
		"":                                nil,
		" ;; -- nothing\n":                nil,
		"SELECT 1":                        {"SELECT 1"},
		"\uFEFFSELECT 1;\r\nSELECT 2;":    {"SELECT 1", "SELECT 2"},
		"a ';' \";\" `;` /*;*/ b; --;\nc": {"a ';' \";\" `;` /*;*/ b", "c"},
		`SELECT 'C:\'; SELECT ''';'`:      {`SELECT 'C:\'`, `SELECT ''';'`},
		"a; 'open; b":                     {"a", "'open; b"},
	} {
		var got []string
		for _, piece := range sql.Split(script) {
			if got = append(got, piece.Text); script[piece.Offset:piece.Offset+len(piece.Text)] != piece.Text {
				t.Errorf("%q is not at offset %d of %q", piece.Text, piece.Offset, script)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, want %q", script, got, want)
		}
	}
}

func TestIsComplete(t *testing.T) {
	for script, want := range map[string]bool{
		"": false, "SELECT 1": false, "SELECT ';": false, "SELECT 1 -- ;": false, "SELECT 1; SELECT": false, "SELECT 1; /*": false,
		";": true, "SELECT 1;\n": true, "SELECT ';'; -- done": true,
	} {
		if sql.IsComplete(script) != want {
			t.Errorf("IsComplete(%q) = %v", script, !want)
		}
	}
}

func TestKeywordsAreSorted(t *testing.T) {
	if keywords := sql.Keywords(); !slices.IsSorted(keywords) || !slices.Contains(keywords, "SELECT") {
		t.Errorf("got %q", keywords)
	}
}

func TestErrorsPointIntoTheScript(t *testing.T) {
	db := sampleDatabase(t)
	for script, want := range map[string]string{
		"SELECT 1;\r\nSELECT 2; SELECT x::INT, zzz FROM a": "line 2, column 26: unknown column \"zzz\"\nSELECT 2; SELECT x::INT, zzz FROM a\n                         ^",
		"SELECT '日本', zzz":                                 "line 1, column 14: unknown column \"zzz\"\nSELECT '日本', zzz\n               ^",
		"SELECT 1;\n\tSELECT 1 +;":                         "line 2, column 12: syntax error at the end of the statement\n SELECT 1 +;\n           ^",
	} {
		pieces := sql.Split(script)
		statement, err := pieces[len(pieces)-1].Parse()
		if err == nil {
			_, err = sql.Bind(statement, db, nil, testSettings)
		}
		if err == nil || err.Error() != want {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}
