package sql_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/volleysql/volley/sqlerr"
)

var update = flag.Bool("update", false, "rewrite the messages in testdata/errors")

// testCase is a paragraph of a file in testdata: SQL, a line of ----, and what is expected.
type testCase struct {
	sql  string
	want []string
	// ordered is set by "---- ordered".
	ordered bool
}

func readCases(t testing.TB, pattern string) map[string][]testCase {
	paths, err := filepath.Glob(pattern)
	if err != nil || paths == nil {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	files := map[string][]testCase{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(content)), "\n\n") {
			text, rest, _ := strings.Cut(paragraph, "\n----")
			lines := strings.Split(rest, "\n")
			files[path] = append(files[path], testCase{text, lines[1:], lines[0] == " ordered"})
		}
	}
	return files
}

func TestAnswers(t *testing.T) {
	for path, cases := range readCases(t, "testdata/answers/*.txt") {
		for i, c := range cases {
			t.Run(fmt.Sprintf("%s/%d", filepath.Base(path), i+1), func(t *testing.T) {
				t.Log(c.sql)
				got := sampleDatabase(t).exec(t, c.sql)
				if !c.ordered {
					slices.Sort(got)
				}
				if !slices.EqualFunc(got, c.want, sameLine) {
					t.Errorf("got %q\nwant %q", got, c.want)
				}
			})
		}
	}
}

// sameLine lets a number be written with more or fewer zeros.
func sameLine(a, b string) bool {
	return slices.EqualFunc(strings.Split(a, "|"), strings.Split(b, "|"), func(a, b string) bool {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		return a == b || errX == nil && errY == nil && math.Abs(x) < 1e9 && math.Abs(x-y) < 1e-12
	})
}

func TestErrors(t *testing.T) {
	db := sampleDatabase(t)
	for path, cases := range readCases(t, "testdata/errors/*.txt") {
		var rewritten []string
		for _, c := range cases {
			_, err := db.bind(c.sql)
			mistake, ok := errors.AsType[*sqlerr.Error](err)
			if !ok {
				t.Errorf("%s\ngave %v, want a user's error", c.sql, err)
				continue
			}
			got := fmt.Sprintf("%d at %d:%d: %s", mistake.Code, mistake.Line, mistake.Column, mistake.Message)
			if want := strings.Join(c.want, "\n"); got != want && !*update {
				t.Errorf("%s\n got %s\nwant %s", c.sql, got, want)
			}
			rewritten = append(rewritten, c.sql+"\n----\n"+got+"\n")
		}
		if *update && !t.Failed() {
			if err := os.WriteFile(path, []byte(strings.Join(rewritten, "\n")), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}
