package function_test

import (
	"testing"
	"time"

	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/vector"
)

func TestPartsOfTimes(t *testing.T) {
	check(t, `
		year(DATETIME("1969-12-31 23:59:59")) -> 1969: INT
		year("2023-02-29") -> error: cannot convert '2023-02-29' to DATE
		year(NULL) -> NULL
		hour(DATETIME("1969-12-31 23:58:57.000056")) -> 23
		minute(DATETIME("1969-12-31 23:58:57.000056")) -> 58
		second(DATETIME("1969-12-31 23:58:57.000056")) -> 57
		microsecond(DATETIME("1969-12-31 23:58:57.000056")) -> 56
		microsecond(TIME9("01:02:03.123456789")) -> 123456
		hour(DATE("2024-01-01")) -> 0
		day(TIME("10:00")) -> error: must be a date, not TIME
	`)
}

func TestDateArithmetic(t *testing.T) {
	check(t, `
		DATE("2024-02-28") + 2 -> 2024-03-01: DATE
		2 + DATE("2023-02-28") -> 2023-03-02
		col(DATE("2024-01-01")) - 1 -> 2023-12-31
		DATE("2024-01-01") + NULL -> NULL: DATE
		DATE("2024-03-01") - DATE("2023-03-01") -> 366: BIGINT
		DATE("2024-03-01") - "2024-03-05" -> -4
		DATE("2024-01-01") + 1.5 -> error: cannot add DATE and DECIMAL(2,1)
		DATE("2024-01-01") + DATE("2024-01-01") -> error: cannot add DATE and DATE
		DATE("2024-01-01") * 2 -> error: cannot multiply DATE by INT
		DATETIME("2024-01-01") - 1 -> error: subtract an INTERVAL
		DATE("9999-12-31") + 1 -> error: 9999-12-31 + 1 days is out of range for DATE
		DATE("0001-01-01") - 1 -> error: out of range for DATE
		add_days("2024-01-01 10:00", 1) -> 2024-01-02 10:00:00: DATETIME
		add_days(DATETIME("2024-01-01"), BIGINT(9223372036854775807)) -> error: out of range
		add_months("2023-01-31", 1) -> 2023-02-28: DATE
		add_months("2024-02-29", 12) -> 2025-02-28
		add_months("2024-03-31", -13) -> 2023-02-28
		add_months(DATETIME("1969-12-31 23:00"), 2) -> 1970-02-28 23:00:00
		add_months("9999-12-01", 1) -> error: out of range for DATE
		add_months("2024-01-01", BIGINT(-9223372036854775808)) -> error: out of range for DATE
		add_microseconds(TIME("23:59:59"), 999999) -> 23:59:59.999999
		add_microseconds(TIME("23:59:59"), 1000000) -> error: out of range for TIME
		add_microseconds(DATETIME9("2024-01-01 00:00:00.000000001"), 1) -> 2024-01-01 00:00:00.000001001
		datediff("2024-01-02 00:00:01", "2024-01-01 23:59:59") -> 1
		datediff("day", "2024-01-01", "2024-01-02") -> error: write datediff(end, start)
		date_trunc("YEAR", "2024-05-17 10:20:30") -> 2024-01-01 00:00:00
		date_trunc("month", "1969-05-17") -> 1969-05-01: DATE
		date_trunc("week", "2024-06-02") -> 2024-05-27
		date_trunc("hour", "1969-12-31 23:59:59") -> 1969-12-31 23:00:00
		date_trunc("hour", "1969-12-31") -> 1969-12-31
		date_trunc("milliseconds", "2024-01-01 00:00:00.123987") -> 2024-01-01 00:00:00.123
		date_trunc("year", DATETIME9("1677-12-01")) -> error: out of range for DATETIME(9)
		date_trunc("fortnight", "2024-01-01") -> error: has no unit 'fortnight'
		date_trunc(col("day"), "2024-01-01") -> error: must be a constant
	`)
}

// The calendar repeats every 400 years. Short batches meet each edge of a fast path.
func TestCalendarAgreesWithGo(t *testing.T) {
	day := func(year int, month time.Month, day int) int {
		return int(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / 86400)
	}
	parts := map[string]func(time.Time) int{
		"year": time.Time.Year, "day": time.Time.Day, "dayofyear": time.Time.YearDay,
		"month":     func(d time.Time) int { return int(d.Month()) },
		"quarter":   func(d time.Time) int { return (int(d.Month())-1)/3 + 1 },
		"dayofweek": func(d time.Time) int { return int(d.Weekday()) + 1 },
		"isodow":    func(d time.Time) int { return (int(d.Weekday())+6)%7 + 1 },
		"week":      func(d time.Time) int { _, week := d.ISOWeek(); return week },
		"last_day":  func(d time.Time) int { return day(d.Year(), d.Month()+1, 0) },
	}
	var out vector.Buffer
	for name, want := range parts {
		kernel := must(function.Resolve(name, []function.Arg{{Type: vector.DateType}})).NewKernel()
		for _, years := range [][2]int{{1, 5}, {1800, 2200}, {9995, 9999}} {
			for first := int64(day(years[0], 1, 1)); first < int64(day(years[1], 12, 31)); first += 3 {
				days := []int64{first, first + 1, first + 2}
				got := must(kernel(&out, []*vector.Vector{new(vector.OfUnboundedInts(days))}, len(days)))
				for i, d := range days {
					if date := time.Unix(d*86400, 0).UTC(); got.Value(i) != vector.IntValue(int64(want(date))) {
						t.Fatalf("%s(%s) gave %s, want %d", name, date.Format(time.DateOnly), got.Value(i).Int, want(date))
					}
				}
			}
		}
	}
}
