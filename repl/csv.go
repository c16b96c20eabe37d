package repl

import (
	"bufio"
	"bytes"
	"database/sql"
)

// csvPrinter streams RFC 4180 records. encoding/csv cannot write the empty
// string differently from NULL.
type csvPrinter struct {
	out        *bufio.Writer
	onTerminal bool
	record     []byte
}

func newCSVPrinter(out *bufio.Writer, columns []*sql.ColumnType, onTerminal bool) *csvPrinter {
	p := &csvPrinter{out: out, onTerminal: onTerminal}
	header := make([]cell, len(columns))
	for i, column := range columns {
		header[i].text = []byte(column.Name())
	}
	_ = p.row(header) // out remembers a failure
	return p
}

func (p *csvPrinter) row(cells []cell) error {
	record := p.record[:0]
	for i := range cells {
		if i > 0 {
			record = append(record, ',')
		}
		if !cells[i].null {
			record = appendField(record, cells[i].text)
		}
	}
	record = append(record, '\n')
	p.record = record
	if p.onTerminal {
		p.record = []byte(harmlessLines(string(p.record)))
	}
	_, err := p.out.Write(p.record)
	return err
}

func (*csvPrinter) end() {}

func appendField(record, text []byte) []byte {
	if len(text) > 0 && !bytes.ContainsAny(text, ",\"\r\n") {
		return append(record, text...)
	}
	record = append(record, '"')
	for _, b := range text {
		if b == '"' {
			record = append(record, '"')
		}
		record = append(record, b)
	}
	return append(record, '"')
}
