package jsontext_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/volleysql/volley/exec/function/jsontext"
)

var tokens = []string{
	"[", "[", "]", "]", "{", "}", ",", ",", ":", " ", "\n", `"a"`, `"b":`, `{"c":`, `"\\"`, `"\"]"`, `"\u00e9\ud83d\ude00"`, `"é\/"`, `"a long ]é text!#\" on"`,
	`"`, `\`, `"\u12"`, "0", "1", "-", ".5", "e+3", "true", "null", "nul", "[1,2]", "{}", "\x00",
}

// rebuild makes the tree that encoding/json would, from cursors.
func rebuild(value string) any {
	switch jsontext.KindOf(value) {
	case jsontext.Array:
		elements := []any{}
		for c := jsontext.Elements(value); c.Next(); {
			elements = append(elements, rebuild(c.Value))
		}
		return elements
	case jsontext.Object:
		members := map[string]any{}
		for c := jsontext.Members(value); c.Next(); {
			members[jsontext.Unquote(c.Key)] = rebuild(c.Value)
		}
		return members
	case jsontext.String:
		return jsontext.Unquote(value)
	case jsontext.Number:
		return json.Number(value)
	case jsontext.Boolean:
		return value == "true"
	}
	return nil
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	random, valid := rand.New(rand.NewPCG(1, 1)), 0
	path, _ := jsontext.ParsePath("$**[last].*")
	for range 200_000 {
		var text string
		for range 1 + random.IntN(7) {
			text += tokens[random.IntN(len(tokens))]
		}
		// Malformed text must be harmless too.
		got, compact := rebuild(strings.TrimSpace(text)), string(jsontext.AppendCompact(nil, text))
		_ = path.Each(text, func(string) {})
		jsontext.Member(text, "c")

		spaced, err := jsontext.Check(text)
		if (err == nil) != json.Valid([]byte(text)) {
			t.Fatalf("checking %q gave %v", text, err)
		}
		if err != nil {
			continue
		}
		valid++
		var want any
		var wantCompact bytes.Buffer
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if decoder.Decode(&want) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q was read as %v, want %v", text, got, want)
		}
		members, _ := want.(map[string]any)
		if member, found := jsontext.Member(text, "b"); len(members) == 1 && strings.Count(text, `"b"`) == 1 {
			if wantMember, has := members["b"]; found != has || !reflect.DeepEqual(rebuild(member), wantMember) {
				t.Fatalf("the member b of %q was %q", text, member)
			}
		}
		if json.Compact(&wantCompact, []byte(text)) != nil || compact != wantCompact.String() || spaced != (compact != text) {
			t.Fatalf("%q was compacted to %q, want %q", text, compact, wantCompact.String())
		}
	}
	if valid < 1000 {
		t.Errorf("only %d texts were valid", valid)
	}
}

func TestQuotingKeepsEveryCharacter(t *testing.T) {
	for r := range rune(300) {
		text := strings.Repeat("a", int(r)%11) + string(r) + "bcdefghij"
		quoted := jsontext.AppendQuoted(nil, text)
		var read string
		if err := json.Unmarshal(quoted, &read); err != nil || read != text || jsontext.Unquote(string(quoted)) != text {
			t.Errorf("%q was quoted as %s", text, quoted)
		}
	}
}
