package repl

import (
	"bufio"
	"database/sql"
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// pageRows bounds the rows that are held to measure their widths. A longer result prints as several tables.
const pageRows = 10_000

type tablePrinter struct {
	out  *bufio.Writer
	page table.Writer
	rows int
}

func newTablePrinter(out *bufio.Writer, columns []*sql.ColumnType) *tablePrinter {
	page := table.NewWriter()
	page.SetStyle(table.StyleLight)
	page.Style().Format.Header = text.FormatDefault
	header, configs := make(table.Row, len(columns)), make([]table.ColumnConfig, len(columns))
	for i, column := range columns {
		align := text.AlignLeft
		if isNumeric(column.DatabaseTypeName()) {
			align = text.AlignRight
		}
		header[i] = harmless(column.Name())
		configs[i] = table.ColumnConfig{Number: i + 1, Align: align, AlignHeader: align}
	}
	page.AppendHeader(header)
	page.SetColumnConfigs(configs)
	return &tablePrinter{out: out, page: page}
}

func isNumeric(typeName string) bool {
	return strings.Contains(typeName, "INT") || typeName == "DECIMAL" || typeName == "FLOAT" || typeName == "DOUBLE"
}

func (p *tablePrinter) row(cells []cell) (err error) {
	if p.page.Length() == pageRows {
		_, err = fmt.Fprintln(p.out, p.page.Render())
		p.page.ResetRows()
	}
	row := make(table.Row, len(cells))
	for i := range cells {
		row[i] = "NULL"
		if !cells[i].null {
			row[i] = harmless(string(cells[i].text))
		}
	}
	p.page.AppendRow(row)
	p.rows++
	return err
}

func (p *tablePrinter) end() {
	fmt.Fprintln(p.out, p.page.Render())
	if p.rows == 1 {
		fmt.Fprintln(p.out, "1 row")
	} else {
		fmt.Fprintln(p.out, p.rows, "rows")
	}
}
