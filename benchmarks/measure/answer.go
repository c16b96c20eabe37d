package measure

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Answer is the result of a query, as its driver gave it.
type Answer struct {
	Columns []Column
	Rows    [][]any
}

// Column is a result column. Type is the database's name for its type.
type Column struct{ Name, Type string }

// String returns a line for each row, in a form that does not depend on the
// driver: decimals in full, and floating-point numbers to ten digits.
func (a *Answer) String() string {
	var text strings.Builder
	for _, r := range a.rows() {
		text.WriteString(r.format(10) + "\n")
	}
	return text.String()
}

// tolerance is the relative difference allowed between floating-point numbers,
// whose sums depend on the order of their terms.
const tolerance = 1e-11

// noise is allowed on top, for results such as a correlation near zero, in which large terms cancel.
const noise = 1e-18

type kind uint8

const (
	null kind = iota
	number
	text
)

// cell is a value in a form that every driver's values convert to.
type cell struct {
	kind  kind
	text  string // of a number, set only if it is exact
	float float64
}

type row []cell

func (a *Answer) rows() []row {
	rows := make([]row, len(a.Rows))
	for i, values := range a.Rows {
		rows[i] = make(row, len(values))
		for j, v := range values {
			rows[i][j] = newCell(v, a.Columns[j])
		}
	}
	return rows
}

func newCell(value any, column Column) cell {
	switch v := value.(type) {
	case nil:
		return cell{}
	case float64:
		return cell{kind: number, float: v}
	case float32:
		return cell{kind: number, float: float64(v)}
	case int8, int16, int32, int64, uint8, uint16, uint32, uint64, *big.Int:
		return exact(fmt.Sprint(v))
	case time.Time:
		return cell{kind: text, text: strings.TrimSuffix(v.UTC().Format("2006-01-02 15:04:05.999999999"), " 00:00:00")}
	case []byte:
		value = string(v)
	}
	if strings.HasPrefix(column.Type, "DECIMAL") {
		return exact(fmt.Sprint(value))
	}
	return cell{kind: text, text: fmt.Sprint(value)}
}

func exact(digits string) cell {
	float, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return cell{kind: text, text: digits}
	}
	if strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return cell{kind: number, text: digits, float: float}
}

// compare orders cells, and returns 0 for those that agree.
func (c cell) compare(other cell) int {
	if c.kind == number && other.kind == number && (c.text == "" || other.text == "") {
		if math.Abs(c.float-other.float) <= noise+tolerance*min(math.Abs(c.float), math.Abs(other.float)) {
			return 0
		}
		return cmp.Compare(c.float, other.float)
	}
	return cmp.Or(cmp.Compare(c.kind, other.kind), cmp.Compare(c.float, other.float), cmp.Compare(c.text, other.text))
}

func (r row) String() string { return r.format(-1) }

func (r row) format(floatDigits int) string {
	fields := make([]string, len(r))
	for i, c := range r {
		switch {
		case c.kind == null:
			fields[i] = "NULL"
		case c.kind == number && c.text == "":
			fields[i] = strconv.FormatFloat(c.float, 'g', floatDigits, 64)
		default:
			fields[i] = c.text
		}
	}
	return strings.Join(fields, "|")
}
