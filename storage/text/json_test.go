package text

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/volleysql/volley/vector"
)

func TestJSON(t *testing.T) {
	const clean = "a BIGINT, b TEXT / 1|'x' / 2|NULL"
	skip := with{"skip_bad_rows": "true"}
	checkExamples(t, "f.json", []example{
		{`{"a":1,"b":"x"}` + "\n" + `{"a":2}` + "\n", clean, nil},
		{"\uFEFF\r\n" + `{ "a" : 1 , "b": "x" }` + "\r\n\r\n" + `{"b":null,"\u0061":2}`, clean, nil},
		{`[{"a":1,"b":"x"},{"a":2}]`, clean, nil},
		{"[\n {\n  \"a\": 1,\n  \"b\": \"x\"\n },\n {\n  \"a\": 2\n }\n]\n", clean, nil},
		{"{\n\"a\":1,\n\"b\":\"x\"}{\"a\":2}", clean, nil},
		{`{"a":"\u00e9\ud83d\ude00\n\"\\\/"} {"a":""} {}`, "a TEXT / 'é😀\n\"\\/' / '' / NULL", nil},
		{`{"a":9007199254740993,"b":"12","c":true,"d":"2024-03-04"}`, "a BIGINT, b TEXT, c BOOLEAN, d DATE / 9007199254740993|'12'|true|2024-03-04", nil},
		{`{"a":1} {"a":1.7} {"a":"NaN"} {"a":-Infinity}`, "a DOUBLE / 1 / 1.7 / NaN / -Inf", nil},
		{`{"a":1.50} {"a":"x"}`, "a TEXT / '1.50' / 'x'", nil},
		{`{"a":"x"} {"a":[1, {"b": "c d"}]} {"a":2} {"a":null}`, `a JSON / "x" / [1,{"b":"c d"}] / 2 / NULL`, nil},
		{`{"a":1,"A":2,"":3}`, "a BIGINT, A_1 BIGINT, column2 BIGINT / 1|2|3", nil},
		{`{"a":1,"b":"x"} {"a":2} {"a":3,"b":"y"}`, clean + " / 3|'y'", nil},
		{`{} {"a":1}`, "a BIGINT / NULL / 1", nil},
		{`{"a":":x","b":1} {"a":"\":","b":null}`, `a TEXT, b BIGINT / ':x'|1 / '":'|NULL`, nil},
		{`{":a" :1,"b":2} {":a" :3,"b":4}`, ":a BIGINT, b BIGINT / 1|2 / 3|4", nil},
		{`{"a":":","":1} {"a":"::","":2}`, "a TEXT, column1 BIGINT / ':'|1 / '::'|2", nil},
		{`{"a": ":","": 1} {"a": ":x","": 2}`, "a TEXT, column1 BIGINT / ':'|1 / ':x'|2", nil},
		{"[1, null, 3]", "value BIGINT / 1 / NULL / 3", nil},
		{"[1,2]\n[3]\n", "value JSON / [1,2] / [3]", nil},
		{"[]", "", nil},
		{"{\"a\":1}\n{\"a\":01}\n", "error: 'f.json', line 2 & not valid & skip_bad_rows", nil},
		{"{\"a\":1}\n7\n", "error: line 2 & must be a JSON object", nil},
		{"{\"a\":1}\n{\"a\":2", "error: line 2 & cut short", nil},
		{"{\"a\":1,\"a\":2}", `error: line 1 & "a" twice`, nil},
		{"{\"a\":\"\xe9\"}", "error: line 1 & encoding", nil},
		{`[{"a":1},{"a":2}`, "error: never closed", nil},
		{`[{"a":1} {"a":2}]`, "error: not valid", nil},
		{`{"a":` + strings.Repeat("[", 257) + strings.Repeat("]", 257) + "}", "error: more than 256 deep", nil},
		{"{\"a\":1}\n{\"z\":\"x\",\"a\":\n{\"a\":2}\noops\n{\"a\":3} x\n{\"a\":4", "a BIGINT / 1 / 2 / skipped 4 bad rows of 'f.json'", skip},
	})
}

func TestValuesAreCheckedAsEncodingJSONDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, scraps := range [][]string{{"0", "1", "234", ".", "-", "e", "é"}, {`"`, "abcdefg", "x", `\`, "\t", "é", "u00e9"}} {
		for range 1500 {
			value := scraps[0]
			for range random.IntN(6) {
				value += scraps[random.IntN(len(scraps))]
			}
			for _, row := range []string{`{"a":` + value + `,"b":1}`, `{"a":` + value[1:] + `,"b":1}`, `{"a":` + value + `","b":1}`} {
				if _, err := readText(t, "f.json", row, nil); (err == nil) != json.Valid([]byte(row)) {
					t.Fatalf("%s: got %v", row, err)
				}
			}
		}
	}
}

func TestShapes(t *testing.T) {
	point := vector.StructOf(vector.Schema{{Name: "x", Type: vector.DoubleType}, {Name: "tags", Type: vector.ListOf(vector.TextType)}})
	for contents, want := range map[string]vector.Type{
		`{"a":{"x":1}} {"a":null} {"a":{"tags":["p"],"x":2.5}} {"a":{"tags":[]}}`: point,
		`{"a":[1,2]} {"a":[null]}`: vector.ListOf(vector.BigIntType),
		`{"a":[1,"x"]}`:            vector.ListOf(vector.JSONType),
		`{"a":[1]} {"a":{"x":1}}`:  vector.JSONType,
	} {
		withSeams(5, 9, func() {
			if got, err := readText(t, "f.json", strings.ReplaceAll(contents, "} {", "}\n{"), nil); err != nil || got.schema[0].Type != want {
				t.Errorf("%s: got %#v, %v", contents, got, err)
			}
		})
	}
}

func TestAnyChangeToUniformRowsIsNoticed(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var clean []byte
	for r := range 60 {
		clean = fmt.Appendf(clean, `{"n": %d, "a rather long key, of over three words": "s%d:", "x": %s}`+"\r\n", r*r-9, r, []string{"0.5", "null", "-1e3"}[r%3])
	}
	for round := range 1500 {
		const bytesToTry = "\"\\,:{}[]0.-e \t\n\x01x"
		at := len(clean)/2 + random.IntN(200)
		text := slices.Concat(clean[:at], []byte{bytesToTry[random.IntN(len(bytesToTry))]}[:min(round%3, 1)], clean[at+1-round%3/2:])
		var together, apart string
		withSeams(1000, 1<<20, func() { together = outcome(t, "f.json", string(text), nil) })
		withSeams(1, 1<<20, func() { apart = outcome(t, "f.json", string(text), nil) })
		// An error quotes only as much as the window holds.
		if quoting := regexp.MustCompile(`(at|with) ".*`); quoting.ReplaceAllString(together, "") != quoting.ReplaceAllString(apart, "") {
			t.Fatalf("with %q, a large window gives\n%s\nand a small one\n%s", text[at-20:at+20], together, apart)
		}
		var wrong error
		for values := json.NewDecoder(bytes.NewReader(text)); wrong == nil; {
			wrong = values.Decode(new(map[string]json.RawMessage))
		}
		withSeams(1000, 1<<20, func() {
			if _, err := readText(t, "f.json", string(text), nil); (err == nil) != errors.Is(wrong, io.EOF) {
				t.Fatalf("with %q, got %v, where encoding/json gives %v", text[at-20:at+20], err, wrong)
			}
		})
	}
}

func TestSplittingAgreesWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	keys := []string{"a", "b", "a key that is longer than three words", "a key that is longer than three worms", `"`}
	scraps := []string{"x", "é", `"},{"a":"x"},{"`, "\n", `\`, "\u2028", "😀"}
	for round := range 100 {
		rows := make([]map[string]any, 1+random.IntN(600))
		var lines []byte
		for r := range rows {
			rows[r] = map[string]any{"n": []map[string]int{{"a": r}, {"a": 1}, {"b": 2}}}
			for range random.IntN(6) {
				rows[r][keys[random.IntN(len(keys))]] = "k" + scraps[random.IntN(len(scraps))] + scraps[random.IntN(len(scraps))]
			}
			line, _ := json.Marshal(rows[r])
			lines = append(append(lines, line...), '\n')
		}
		array, _ := json.Marshal(rows)
		indented, _ := json.MarshalIndent(rows, "", " ")
		withSeams(1+random.IntN(3000), 300+random.IntN(9000), func() {
			got, err := readText(t, "f.json", string([][]byte{lines, array, indented}[round%3]), nil)
			if err != nil || len(got.rows) != len(rows) {
				t.Fatalf("round %d: %v", round, err)
			}
			for r, row := range rows {
				for c, field := range got.schema {
					want, present := row[field.Name].(string)
					if field.Name == "n" {
						nested, _ := json.Marshal(row["n"])
						want, present = string(nested), true
					}
					if cell := got.rows[r][c]; present != (cell != nil) || present && *cell != want {
						t.Fatalf("round %d: row %d has the wrong %s", round, r, field.Name)
					}
				}
			}
		})
	}
}
