package repl

import (
	"bufio"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/volleysql/volley/vector"
)

// Format is a way of printing results.
type Format string

// The formats.
const (
	Table Format = "table"
	CSV   Format = "csv"
)

// ParseFormat returns the format with the given name.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(name)); format {
	case Table, CSV:
		return format, nil
	}
	return "", fmt.Errorf("unknown format %q: the formats are table and csv", name)
}

// printer writes one result. A failed write is reported by the next one, or when out is flushed.
type printer interface {
	row(cells []cell) error
	end()
}

// cell receives one column's values as text.
type cell struct {
	isDate bool
	null   bool
	text   []byte
}

// Scan implements sql.Scanner.
func (c *cell) Scan(value any) error {
	c.null, c.text = value == nil, c.text[:0]
	switch value := value.(type) {
	case nil:
	case string:
		c.text = append(c.text, value...)
	case []byte:
		c.text = append(c.text, value...)
	case int64:
		c.text = strconv.AppendInt(c.text, value, 10)
	case float64:
		c.text = vector.DoubleType.AppendFormat(c.text, vector.Value{Float: value})
	case float32:
		c.text = vector.Type{Kind: vector.Float}.AppendFormat(c.text, vector.Value{Float: float64(value)})
	case time.Time:
		layout := time.DateTime + ".999999999"
		if c.isDate {
			layout = time.DateOnly
		}
		c.text = value.AppendFormat(c.text, layout)
	default:
		c.text = fmt.Append(c.text, value)
	}
	return nil
}

// printRows writes the result of a statement, if it has one. A query that fails
// before its first row prints nothing.
func printRows(out *bufio.Writer, rows *sql.Rows, format Format, onTerminal bool) error {
	columns, err := rows.ColumnTypes()
	if err != nil || len(columns) == 0 {
		return err
	}
	cells, targets := make([]cell, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		cells[i].isDate = column.DatabaseTypeName() == "DATE"
		targets[i] = &cells[i]
	}
	more := rows.Next()
	if err := rows.Err(); err != nil {
		return err
	}
	var p printer
	if format == CSV {
		p = newCSVPrinter(out, columns, onTerminal)
	} else {
		p = newTablePrinter(out, columns)
	}
	for ; more; more = rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := p.row(cells); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	p.end()
	return nil
}

// harmless spells out, as Go does, whatever a terminal would obey rather than show.
func harmless(text string) string { return escapeControls(text, "") }

// harmlessLines is like harmless, but keeps line breaks and tabs.
func harmlessLines(text string) string { return escapeControls(text, "\n\t") }

func escapeControls(text, keep string) string {
	var escaped strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		broken := r == utf8.RuneError && size == 1
		control := unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
		if broken || control && !strings.ContainsRune(keep, r) {
			escaped.WriteString(text[copied:i])
			escaped.WriteString(strings.Trim(strconv.QuoteToASCII(text[i:i+size]), `"`))
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return escaped.String() + text[copied:]
}
