package measure

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"
)

// letters makes an answer with the columns k and v from rows such as "1a 1b 2c".
func letters(rows string) *Answer {
	answer := &Answer{Columns: []Column{{"k", "VARCHAR"}, {"v", "VARCHAR"}}}
	for r := range strings.FieldsSeq(rows) {
		answer.Rows = append(answer.Rows, []any{r[:1], r[1:]})
	}
	return answer
}

func TestAgreeOnRows(t *testing.T) {
	const table = "1a 1b 2c 2d 2e"
	for _, c := range []struct {
		tail, got, want string
		agree           bool
	}{
		{"", "2c 1a 1b", "1a 1b 2c", true},
		{"", "1a 1a 1b", "1a 1b 1b", false},
		{"", "1a", "1a 1b", false},
		{"", "", "", true},
		{"ORDER BY k", "1b 1a 2c", "1a 1b 2c", true},
		{"ORDER BY k", "2c 1a 1b", "1a 1b 2c", false},
		{"ORDER BY k", "1a 1b 2d", "1a 1b 2c", false},
		{`ORDER BY "K" DESC NULLS LAST;`, "2c 1b 1a", "2c 1a 1b", true},
		{"ORDER BY k, 2", "1b 1a", "1a 1b", false},
		{"ORDER BY ALL", "1b 1a", "1a 1b", false},
		{"ORDER BY k, hidden", "1b 1a", "1a 1b", false},
		{"ORDER BY hidden LIMIT 1", "1b", "1a", false},
		{"WHERE v IN (SELECT v FROM t ORDER BY v LIMIT 2) -- ORDER BY v", "1b 1a", "1a 1b", true},
		{"WHERE v <> ' limit '", "1b", "1a", false},
		{"ORDER BY k LIMIT 3", "1b 1a 2e", "1a 1b 2c", true},
		{"ORDER BY k LIMIT 3", "1a 1b 2x", "1a 1b 2c", false},
		{"ORDER BY k LIMIT 3", "1a 2c 2d", "1a 1b 2c", false},
		{"ORDER BY k LIMIT 4", "1a 1b 2e 2e", "1a 1b 2c 2d", false},
		{"ORDER BY k LIMIT 2 OFFSET 1", "1a 2d", "1b 2c", true},
		{"LIMIT 1", "2e", "1a", true},
	} {
		err := Agree("SELECT k, v FROM t "+c.tail, letters(c.got), letters(c.want), func(query string) (*Answer, error) {
			if strings.Contains(query, "LIMIT") {
				t.Errorf("%q still has its LIMIT", query)
			}
			return letters(table), nil
		})
		if (err == nil) != c.agree {
			t.Errorf("%q with %q against %q: got %v, want agreement %v", c.tail, c.got, c.want, err, c.agree)
		}
	}
}

func TestAgreeOnValues(t *testing.T) {
	one := func(columnType string, v any) *Answer {
		return &Answer{Columns: []Column{{"x", columnType}}, Rows: [][]any{{v}}}
	}
	decimal := func(digits string) *Answer { return one("DECIMAL(38,4)", digits) }
	double := func(f float64) *Answer { return one("DOUBLE", f) }
	noon := time.Date(1995, 3, 15, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		got, want *Answer
		agree     bool
	}{
		{decimal("100.5000"), decimal("100.5"), true},
		{decimal("100.0000"), one("HUGEINT", big.NewInt(100)), true},
		{decimal("100"), decimal("1"), false},
		{decimal("123456789012345678901.0001"), decimal("123456789012345678901.0002"), false},
		{one("BIGINT", int64(1<<62)), one("BIGINT", int64(1<<62+1)), false},
		{one("BIGINT", int64(7)), one("INTEGER", int32(7)), true},
		{double(0.30000000000000004), double(0.3), true},
		{double(0.3000000001), double(0.3), false},
		{double(0.25), decimal("0.25"), true},
		{double(math.NaN()), double(math.NaN()), true},
		{double(math.NaN()), double(1), false},
		{double(math.Inf(1)), double(1), false},
		{double(math.Inf(1)), double(math.Inf(1)), true},
		{double(0), one("DOUBLE", nil), false},
		{one("VARCHAR", "NULL"), one("VARCHAR", nil), false},
		{one("VARCHAR", "1.0"), one("VARCHAR", "1"), false},
		{one("VARCHAR", []byte("a ")), one("VARCHAR", "a "), true},
		{one("TIMESTAMP", noon), one("DATE", noon.Add(-12*time.Hour)), false},
		{one("VARCHAR", "1"), letters("1a"), false},
	} {
		if err := Agree("SELECT x FROM t", c.got, c.want, nil); (err == nil) != c.agree {
			t.Errorf("%v against %v: got %v, want agreement %v", c.got.Rows, c.want.Rows, err, c.agree)
		}
	}
}

func TestSplit(t *testing.T) {
	got := Split("-- one; two\nSELECT ';', 'it''s';; /* ; */ (SELECT 2)\n; SELECT 3 \n")
	if want := []string{"SELECT ';', 'it''s'", "(SELECT 2)", "SELECT 3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAverages(t *testing.T) {
	if odd, even := Median([]time.Duration{9, 1, 4}), Median([]time.Duration{9, 1, 4, 2}); odd != 4 || even != 3 {
		t.Errorf("got the medians %d and %d, want 4 and 3", odd, even)
	}
	if got := GeometricMean([]float64{0.5, 4, 32}); math.Abs(got-4) > 1e-12 {
		t.Errorf("got the geometric mean %v, want 4", got)
	}
}
