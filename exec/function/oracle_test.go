package function_test

import (
	"database/sql"
	"encoding/json"
	"math"
	"math/big"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The files hold what other engines answered. tools/oracle/record.sh writes them.
func TestAnswersOfOtherEngines(t *testing.T) {
	for _, name := range []string{"mysql", "duckdb"} {
		t.Run(name, func(t *testing.T) {
			conn, count := connect(t), 0
			for line := range strings.Lines(string(must(os.ReadFile("testdata/" + name + ".answers")))) {
				call, answer, ok := strings.Cut(strings.TrimSpace(line), "\t")
				if !ok {
					continue
				}
				count++
				got, typeName, err := textOf(t, conn, call)
				if !agrees(got, typeName, err, answer) {
					t.Errorf("%s gave %+v, %v; want %s", call, got, err, answer)
				}
			}
			if count == 0 {
				t.Error("there are no answers")
			}
		})
	}
}

// agrees allows for the ways in which engines spell one value.
func agrees(got sql.NullString, typeName string, err error, answer string) bool {
	want, _ := strconv.Unquote(answer)
	switch kind, _, _ := strings.Cut(typeName, "("); {
	case err != nil || want == "an error":
		return err != nil && want == "an error"
	case !got.Valid || answer == "NULL":
		return !got.Valid && answer == "NULL"
	case got.String == want:
		return true
	case kind == "BOOLEAN":
		return got.String == map[string]string{"0": "false", "1": "true"}[want]
	case kind == "DOUBLE":
		x, y := must(strconv.ParseFloat(got.String, 64)), must(strconv.ParseFloat(want, 64))
		return x == y || math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) <= 1e-13*math.Abs(y)
	case kind == "JSON":
		var x, y any
		return json.Unmarshal([]byte(got.String), &x) == nil && json.Unmarshal([]byte(want), &y) == nil && reflect.DeepEqual(x, y)
	case strings.Contains(kind, "DATE") || strings.Contains(kind, "TIME"):
		return !readTime(want).IsZero() && readTime(got.String).Equal(readTime(want))
	case kind == "DECIMAL" || strings.Contains(kind, "INT"):
		x, _ := new(big.Rat).SetString(got.String)
		y, ok := new(big.Rat).SetString(want)
		return ok && x.Cmp(y) == 0
	}
	return false
}

func readTime(text string) time.Time {
	for _, layout := range []string{time.DateTime, time.DateOnly, time.TimeOnly} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment
		}
	}
	return time.Time{}
}

func TestAnswersOfTheDialect(t *testing.T) {
	conn := connect(t)
	for line := range strings.Lines(string(must(os.ReadFile("testdata/dialect.txt")))) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "SET ") {
			must(conn.ExecContext(t.Context(), line))
		}
		call, want, ok := strings.Cut(line, "  ==>  ")
		if !ok || line[0] == '#' {
			continue
		}
		got, _, err := textOf(t, conn, call)
		if !got.Valid {
			got.String = "NULL"
		}
		if message, fails := strings.CutPrefix(want, "error: "); fails != (err != nil) || fails && !strings.Contains(err.Error(), message) || !fails && got.String != want {
			t.Errorf("%s gave %.200s, %v; want %s", call, got.String, err, want)
		}
	}
}
