package function_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/vector"
)

func TestCastsBetweenNumbers(t *testing.T) {
	check(t, `
		INT(2.5) -> 3
		INT(-2.5) -> -3
		INT(2.5e0) -> 3
		INT(-2.49) -> -2
		TINYINT(127.4) -> 127
		TINYINT(127.5) -> error: 127.5 is out of range for TINYINT
		TRY_TINYINT(128) -> NULL: TINYINT
		UTINYINT(-1) -> error: -1 is out of range for TINYINT UNSIGNED
		UTINYINT(-0.4) -> 0
		BIGINT(UBIGINT(9223372036854775808)) -> error: out of range for BIGINT
		BIGINT(-9223372036854775808e0) -> -9223372036854775808
		BIGINT(9223372036854775808e0) -> error: out of range for BIGINT
		INT(DOUBLE("NaN")) -> error: cannot convert NaN to INT
		TRY_INT(DOUBLE("inf")) -> NULL
		DECIMAL(9.995, 3, 2) -> error: 9.995 is out of range for DECIMAL(3,2)
		DECIMAL(-9.994, 3, 2) -> -9.99
		DECIMAL(1.005e0, 5, 2) -> 1.01
		DECIMAL(0.1e0, 38, 30) -> 0.100000000000000000000000000000
		DECIMAL(1, 38, 38) -> error: out of range
		DECIMAL(BIGINT(9223372036854775807), 38, 9) -> 9223372036854775807.000000000
		DOUBLE(0.1) -> 0.1
		FLOAT(0.1) -> 0.1: FLOAT
		FLOAT(1e39) -> error: out of range for FLOAT
		BOOLEAN(0.01) -> true
		BOOLEAN(0e0) -> false
		DECIMAL(TRUE, 3, 1) -> 1.0
		INT(NULL) -> NULL: INT
	`)
}

func TestCastsFromAndToText(t *testing.T) {
	check(t, `
		INT(" +12 ") -> 12
		INT("12.5") -> 13
		INT("1.2e3") -> 1200
		INT("12abc") -> error: cannot convert '12abc' to INT
		INT("") -> error: cannot convert '' to INT
		INT(".") -> error: cannot convert
		INT("1e") -> error: cannot convert
		INT("1 2") -> error: cannot convert
		INT("0e999999999999") -> 0
		INT("1e-999999999999") -> 0
		INT("1e999999999999") -> error: out of range for INT
		INT("000000000000000000000000000000000000000000007") -> 7
		TRY_INT("12abc") -> NULL
		BIGINT("9007199254740993") -> 9007199254740993
		DECIMAL(".005", 3, 2) -> 0.01
		DECIMAL("-.0049", 3, 2) -> 0.00
		DECIMAL("99999999999999999999999999999999999999.4", 38, 0) -> 99999999999999999999999999999999999999
		DECIMAL("99999999999999999999999999999999999999.5", 38, 0) -> error: out of range
		DOUBLE("0x10") -> error: cannot convert '0x10' to DOUBLE
		DOUBLE("1e999") -> error: out of range for DOUBLE
		DOUBLE(DOUBLE("-Infinity")) < -1e308 -> true
		BOOLEAN(" TRUE") -> true
		BOOLEAN("0") -> false
		BOOLEAN("maybe") -> error: cannot convert 'maybe' to BOOLEAN
		VARCHAR(-0.50) -> -0.50
		VARCHAR(TRUE) -> true
		VARCHAR(NULL) -> NULL: VARCHAR
		VARCHAR(BLOB("añb")) -> añb
		VARCHAR(BLOB("\xff\x00")) -> error: cannot convert x'FF00' to VARCHAR: it is not UTF-8
		INT(repeat("x", 1000)) -> error: xxx'... to INT
	`)
}

func TestCastsOfDatesAndTimes(t *testing.T) {
	check(t, `
		DATE("2024-2-9") -> 2024-02-09
		DATE("0001-01-01") -> 0001-01-01
		DATE("2024-02-29 23:59:59") -> 2024-02-29
		DATE("2023-02-29") -> error: cannot convert '2023-02-29' to DATE: expected a real date
		DATE("1900-02-29") -> error: cannot convert
		DATE("0000-00-00") -> error: cannot convert
		DATE("03/04/2024") -> error: YYYY-MM-DD
		DATE("24-03-04") -> error: YYYY-MM-DD
		DATE("2024-03-041") -> error: YYYY-MM-DD
		TRY_DATE("2024-13-01") -> NULL
		DATE(20240101) -> error: cannot cast INT to DATE
		INT(DATE("2024-01-01")) -> error: cannot cast DATE to INT
		DATE(TIME("10:00")) -> error: cannot cast TIME to DATE
		DATE(DATETIME("1969-12-31 23:59:59.999999")) -> 1969-12-31
		DATETIME(DATE("9999-12-31")) -> 9999-12-31 00:00:00
		DATETIME("2024-01-01T10:20") -> 2024-01-01 10:20:00
		DATETIME("2024-01-01 10:20:30.1234561") -> 2024-01-01 10:20:30.123456
		DATETIME("2024-01-01 24:00:01") -> error: YYYY-MM-DD HH:MM:SS
		DATETIME9("2024-01-01 10:20:30.123456789") -> 2024-01-01 10:20:30.123456789
		DATETIME9("2300-01-01") -> error: out of range for DATETIME(9)
		DATETIME9(DATE("1500-01-01")) -> error: 1500-01-01 is out of range for DATETIME(9)
		TIMESTAMP("2025-03-01 09:00:00+09:00") -> 2025-03-01 00:00:00
		TIMESTAMP("2024-12-31T23:30:00-0130") -> 2025-01-01 01:00:00
		TIMESTAMP("2024-01-01T00:00:00Z") -> 2024-01-01 00:00:00
		TIMESTAMP("9999-12-31 23:00:00-05") -> error: out of range
		TIME("7:05:09.5") -> 07:05:09.5
		TIME("12:60") -> error: HH:MM:SS
		TIME(DATETIME("1969-07-20 20:17:40")) -> 20:17:40
		TIME(DATETIME9("1969-07-20 20:17:40.000001002")) -> 20:17:40.000001
		TIME9(TIME("23:59:59.999999")) -> 23:59:59.999999
	`)
}

func TestDecimalBecomesTheNearestDouble(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		digits := []byte("-")[:random.IntN(2)]
		for range 1 + random.IntN(vector.MaxPrecision) {
			digits = append(digits, '0'+byte(random.IntN(10)))
		}
		from := vector.DecimalType(vector.MaxPrecision, random.IntN(vector.MaxPrecision+1))
		text := string(digits) + "e-" + strconv.Itoa(int(from.Scale))
		got := must(function.CastValue(must(function.ParseValue(text, from)), from, vector.DoubleType))
		if want := must(strconv.ParseFloat(text, 64)); got.Float != want {
			t.Fatalf("%s became %v, want %v", text, got.Float, want)
		}
	}
}

func TestDoublesRoundAsTheyPrint(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	round := must(function.Resolve("round", []function.Arg{{Type: vector.DoubleType}, {Type: vector.IntType}}))
	for range 20000 {
		// A tie, or one of its neighbours.
		digits := 1 + random.IntN(12)
		f := must(strconv.ParseFloat(strconv.FormatInt(random.Int64()>>(10+random.IntN(53)), 10)+"5e-"+strconv.Itoa(digits+1), 64))
		f = math.Nextafter(f, f*float64(random.IntN(3))) * float64(1-2*random.IntN(2))
		printed, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64))
		want := printed.FloatString(digits)

		if got := must(round.Apply(vector.Value{Float: f}, vector.IntValue(int64(digits)))); got.Float != must(strconv.ParseFloat(want, 64)) {
			t.Fatalf("round(%v, %d) gave %v, want %s", f, digits, got.Float, want)
		}
		count, _ := new(big.Int).SetString(strings.Replace(want, ".", "", 1), 10)
		if got := must(function.CastValue(vector.Value{Float: f}, vector.DoubleType, vector.DecimalType(38, digits))); got.Int.Big().Cmp(count) != 0 {
			t.Fatalf("%v at scale %d became %s, want %s", f, digits, got.Int, count)
		}
	}
}

func TestBytesThatAreNotUTF8AreNotJSON(t *testing.T) {
	for _, to := range []vector.Type{vector.JSONType, vector.ListOf(vector.TextType)} {
		for text, valid := range map[string]bool{`["é"]`: true, "[\"\xff\"]": false} {
			if _, err := function.CastValue(vector.Value{Text: text}, vector.BinaryType, to); (err == nil) != valid {
				t.Errorf("%q as %s gave the error %v", text, to, err)
			}
		}
	}
}
