package text

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/volleysql/volley/vector"
)

// values is a one-column file with tabs for separators. want is its type and its values.
func values(cells, want string, options with) example {
	if options == nil {
		options = with{}
	}
	options["delim"], options["header"] = "\t", "true"
	if !strings.HasPrefix(want, "error") {
		want = "v " + want
	}
	return example{"v\n" + strings.ReplaceAll(cells, " / ", "\n"), want, options}
}

func TestNumbers(t *testing.T) {
	checkExamples(t, "f.csv", []example{
		values("1 / -20 / +3 / 9223372036854775807 / -9223372036854775808", "BIGINT / 1 / -20 / 3 / 9223372036854775807 / -9223372036854775808", nil),
		values("1 / 9223372036854775808", "DECIMAL(19,0) / 1 / 9223372036854775808", nil),
		values("1 / 007", "TEXT / '1' / '007'", nil),
		values("1.5 / 2.5 / -01.5", "TEXT / '1.5' / '2.5' / '-01.5'", nil),
		values("+4712345678", "TEXT / '+4712345678'", nil),
		values("2 / .5 / 1e3 / 10.357019999999999 / -Infinity / NaN", "DOUBLE / 2 / 0.5 / 1000 / 10.357019999999999 / -Inf / NaN", nil),
		values("0.5 / 9007199254740993", "DECIMAL(17,1) / 0.5 / 9007199254740993.0", nil),
		values("1.5 / 12345678901234567.80", "DECIMAL(19,2) / 1.50 / 12345678901234567.80", nil),
		values("1 / "+strings.Repeat("9", 39), "TEXT / '1' / '"+strings.Repeat("9", 39)+"'", nil),
		values("1e30 / 0.1234567890123456789", "TEXT / '1e30' / '0.1234567890123456789'", nil),
		values("0.0010200100000000001 / 0", "DECIMAL(19,19) / 0.0010200100000000001 / 0.0000000000000000000", nil),
		values("1 / 1e999", "TEXT / '1' / '1e999'", nil),
		values("NA / 1 / n/a / #N/A / NULL", "BIGINT / NULL / 1 / NULL / NULL / NULL", nil),
		values("NA / US", "TEXT / 'NA' / 'US'", nil),
		values("NA", "TEXT / 'NA'", nil),
		values("true / FALSE", "BOOLEAN / true / false", nil),
		values("Yes / No", "TEXT / 'Yes' / 'No'", nil),
		values("true / 1", "TEXT / 'true' / '1'", nil),
		values("1 / -999", "BIGINT / 1 / NULL", with{"nullstr": "-999"}),
		values("1 / 2.50", "TEXT / '1' / '2.50'", with{"all_varchar": "true"}),
		values("007 / 2.0", "INT / 7 / 2", with{"types": "V int"}),
		values("1.5 / 2", "DECIMAL(4,2) / 1.50 / 2.00", with{"types": "v DECIMAL(4, 2)"}),
		values("1 / 2.5", `error: line 3 & "2.5" & BIGINT`, with{"types": "v BIGINT"}),
		values("1 / 100", `error: line 3 & "100"`, with{"types": "v DECIMAL(4,2)"}),
		values("1", `error: "w" & columns are v`, with{"types": "w TEXT"}),
	})
}

func TestDecimalSeparators(t *testing.T) {
	checkExamples(t, "f.csv", []example{
		{"a;b\n1,5;1.234\n2;7\n1.000,25;8\n", "a DOUBLE, b BIGINT / 1.5|1234 / 2|7 / 1000.25|8", nil},
		{"1,5;2,5\n3,5;4,5\n", "column0 DOUBLE, column1 DOUBLE / 1.5|2.5 / 3.5|4.5", nil},
		{"a;b\n1,234;x\n", "a DOUBLE, b TEXT / 1.234|'x'", nil},
		{"a;b\n1.5;1.234\n", "a DOUBLE, b DOUBLE / 1.5|1.234", nil},
		{"a;b\n1.234;x\n", `error: "1.234" & decimal_separator`, nil},
		{"a;b\n1.234;x\n", "a BIGINT, b TEXT / 1234|'x'", with{"decimal_separator": ","}},
		{"a;b\n1.5;x\n2,5;y\n", "a TEXT, b TEXT / '1.5'|'x' / '2,5'|'y'", nil},
		{"a;b\n192.168.100.200;x\n", "a TEXT, b TEXT / '192.168.100.200'|'x'", nil},
		{"a,b\n\"1,234\",\"1,234.5\"\n", "a BIGINT, b DOUBLE / 1234|1234.5", nil},
		{"a,b\n\"1,5\",1.234\n", `error: "1,5" & decimal_separator`, nil},
		{"a,b\n\"1,5\",1.234\n", "a TEXT, b DOUBLE / '1,5'|1.234", with{"decimal_separator": "."}},
		{"a;b\n1\u00a0234,5;x\n", "a DOUBLE, b TEXT / 1234.5|'x'", nil},
		values("1,234", `error: "1,234" & decimal_separator`, nil),
		values("1,5", "DOUBLE / 1.5", with{"decimal_separator": ","}),
	})
}

func TestDates(t *testing.T) {
	checkExamples(t, "f.csv", []example{
		values("2024-03-04 / 2024/3/4 / 04.03.2024 / 4 Mar 2024 / 04-MAR-2024 / March 4, 2024 / NA", "DATE"+strings.Repeat(" / 2024-03-04", 6)+" / NULL", nil),
		values("03/04/2024 / 13/04/2024", "DATE / 2024-04-03 / 2024-04-13", nil),
		values("03/04/2024 / 4/13/2024", "DATE / 2024-03-04 / 2024-04-13", nil),
		values("01/01/2024 / 03/04/2024", `error: "03/04/2024" & date_order='dmy'`, nil),
		values("03/04/2024 / 3/4/99", "DATE / 2024-03-04 / 1999-03-04", with{"date_order": "mdy"}),
		values("13/04/2024 / 04/13/2024", "TEXT / '13/04/2024' / '04/13/2024'", nil),
		values("2024-02-29 / 2023-02-29", "TEXT / '2024-02-29' / '2023-02-29'", nil),
		values("2024-03-04 / 2024-03-04T05:06 / 3/14/2024 12:06:07 AM", "DATETIME / 2024-03-04 00:00:00 / 2024-03-04 05:06:00 / 2024-03-14 00:06:07", nil),
		values("2024-03-04 05:06:07Z / 2024-03-04 05:06:07-0130", "TIMESTAMP / 2024-03-04 05:06:07 / 2024-03-04 06:36:07", nil),
		values("2024-03-04 05:06:07.123456789", "DATETIME(9) / 2024-03-04 05:06:07.123456789", nil),
		values("2024-03-04 05:06Z / 2024-03-04 05:06", "TEXT / '2024-03-04 05:06Z' / '2024-03-04 05:06'", nil),
		values("5:06:07 / 23:59:59", "TIME / 05:06:07 / 23:59:59", nil),
		values("2024.1.5 / 1.2.3", "TEXT / '2024.1.5' / '1.2.3'", nil),
	})
}

func TestDatesAgreeWithPackageTime(t *testing.T) {
	text := make([]byte, 0, 32)
	for day := time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 10000; day = day.AddDate(0, 0, 11) {
		if got, ok := civilDays(isoFields((*[10]byte)(day.AppendFormat(text, time.DateOnly)))); !ok || got != day.Unix()/vector.SecondsPerDay {
			t.Fatalf("%v is day %d, %t", day, got, ok)
		}
	}
	for _, bad := range []string{"1900-02-29", "2024-04-31", "2024-13-01", "2024-00-10", "2024-01-00", "0000-01-01", "2024-01-1x", "2024,01,10"} {
		if _, ok := civilDays(isoFields((*[10]byte)([]byte(bad)))); ok {
			t.Errorf("%s is taken for a date", bad)
		}
	}
}

// Whatever type a column gets, each value prints as a number equal to the one that was written.
func TestNumbersKeepTheirDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	digits := func(most int) string {
		return fmt.Sprintf("%019d%019d", random.Uint64N(1e19), random.Uint64N(1e19))[:1+random.IntN(most)]
	}
	for range 400 {
		most, cells := 1+random.IntN(19), make([]string, 20)
		for i := range cells {
			whole, _ := new(big.Int).SetString(digits(most), 10)
			if cells[i] = []string{"", "-"}[random.IntN(2)] + whole.String(); most%4 > 0 && random.IntN(3) > 0 {
				cells[i] += "." + digits(most)
			}
			if most == 3 && i%2 == 0 {
				cells[i] = strconv.FormatFloat(math.Float64frombits(random.Uint64N(0x7ff<<52)), 'g', -1, 64)
			}
		}
		got, err := readText(t, "f.csv", "v\n"+strings.Join(cells, "\n"), nil)
		if err != nil || !got.schema[0].Type.IsNumeric() {
			t.Fatalf("%v: got %v, %v", cells, got, err)
		}
		for i, cell := range cells {
			want, _ := new(big.Rat).SetString(cell)
			if value, ok := new(big.Rat).SetString(*got.rows[i][0]); !ok || value.Cmp(want) != 0 {
				t.Fatalf("%s became %s as %s", cell, *got.rows[i][0], got.schema[0].Type)
			}
		}
	}
}
