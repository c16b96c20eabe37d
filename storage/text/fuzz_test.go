package text

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/volleysql/volley/vector"
)

// fuzzReader checks that a file reads the same wherever it is cut, and that every value fits the type that the survey chose.
func fuzzReader(f *testing.F, name string, choices []with, seeds ...string) {
	for i, seed := range seeds {
		f.Add(seed, uint8(i), uint8(5*i))
	}
	f.Fuzz(func(t *testing.T, contents string, choice, seam uint8) {
		options := choices[int(choice)%len(choices)]
		whole, err := readText(t, name, contents, options)
		if err != nil {
			for _, bug := range []string{"internal error", "file changed", "cannot be kept exactly"} {
				if strings.Contains(err.Error(), bug) && !strings.Contains(contents, bug) {
					t.Fatal(err)
				}
			}
		}
		withSeams(1+int(seam%16), 1+int(seam)+len(contents)/16, func() {
			cut, cutErr := readText(t, name, contents, options)
			if (err == nil) != (cutErr == nil) || err == nil && cut.String() != whole.String() {
				t.Fatalf("whole: %v, %v\ncut: %v, %v", whole, err, cut, cutErr)
			}
		})
		for r := 0; err == nil && r < len(whole.rows); r++ {
			for c, cell := range whole.rows[r] {
				if cell != nil && whole.schema[c].Type.Kind == vector.JSON && !json.Valid([]byte(*cell)) {
					t.Fatalf("%q is not JSON", *cell)
				}
			}
		}
	})
}

func FuzzCSV(f *testing.F) {
	fuzzReader(f, "f.csv", []with{nil, {"skip_bad_rows": "true"}, {"escape": `\`}, {"date_order": "mdy", "decimal_separator": ","}, {"quote": "", "header": "false"}},
		"a,b\r\n1,\"x\"\"\ny\"\r\n2.5,NA\r\n", "Title\n\na;b\n1,5;13/04/2024\n1.000,25;2024-03-04 05:06:07.123\n", "n\n1\n\n-1e5\n12345678901234567890.5\n",
		"sep=|\na|b\ntrue|4 Mar 2024 5:06 PM +01:00\n", "a\tb\n12:00:01\t\"\\\"\"\n")
}

func FuzzJSON(f *testing.F) {
	fuzzReader(f, "f.json", []with{nil, {"skip_bad_rows": "true"}, {"all_varchar": "true"}},
		"{\"a\":1,\"b\":\"\\u00e9\\n\"}\n{\"b\":null,\"a\":-2.5e3}\n", `[{"a":{"b":[1,true]}},{"a":NaN,"c":"2024-03-04T05:06:07Z"}]`, "[1,2]\n[3]\n",
		strings.Repeat(`{"a": 1, "b": "x", "c": null}`+"\n", 4))
}
