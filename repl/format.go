package repl

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/storage/write"
	"github.com/volleysql/volley/vector"
)

// Format is a way of printing results.
type Format string

// The formats that are the shell's own. The others are those of files.
const (
	Table    Format = "table"
	Markdown Format = "markdown"
	Vertical Format = "vertical"
)

// Formats lists every format.
var Formats = []Format{
	Table, Format(write.CSV), Format(write.TSV), Format(write.JSON), Format(write.JSONLines), Markdown, Vertical, Format(write.Spreadsheet),
}

// FormatNames lists the formats for people to read.
func FormatNames() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(Formats), "[]"), " ", ", ")
}

// ParseFormat returns the format with the given name.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); slices.Contains(Formats, format) {
		return format, nil
	}
	return "", fmt.Errorf("unknown format %q: the formats are %s", name, FormatNames())
}

// output is where results go.
type output struct {
	*bufio.Writer
	terminal bool
}

// printer writes one result. A failed write is reported by the next one, or when the output is flushed.
type printer interface {
	rows(batch *vector.Batch) error
	end()
}

// print writes the result of a statement, if it has one. A query that fails before its first row prints nothing.
func (s *Shell) print(result *volley.Batches, format Format, bar *progress) error {
	batch, err := result.Next()
	schema := result.Schema()
	if err != nil || len(schema) == 0 {
		return err
	}
	if s.out.terminal && format != Table { // rows are about to appear where the bar is
		bar.stop()
	}
	var arena vector.Arena
	defer arena.Close()
	spelling := newSpeller(&arena, schema, result.Zone())
	p, seen := s.newPrinter(format, spelling), &lastResult{schema: schema}
	for batch != nil {
		seen.add(spelling, batch)
		if err := p.rows(batch); err != nil {
			return err
		}
		if batch, err = result.Next(); err != nil {
			return err
		}
	}
	bar.stop()
	p.end()
	s.last = seen
	return nil
}

func (s *Shell) newPrinter(format Format, spelling *speller) printer {
	switch {
	case format == Table && s.out.terminal:
		return &screenTable{out: s.out, speller: spelling, most: s.mostRows, width: windowWidth()}
	case format == Table:
		return &wholeTable{out: s.out, speller: spelling}
	case format == Markdown:
		return newMarkdown(s.out, spelling)
	case format == Vertical:
		return &vertical{out: s.out, speller: spelling}
	}
	p := &textPrinter{out: s.out, encoder: write.NewEncoder(spelling.arena, spelling.schema, write.TextOptions{Format: write.Format(format)}, spelling.zone)}
	_ = p.write(p.encoder.AppendHeader(nil))
	return p
}

// textPrinter writes a format of files.
type textPrinter struct {
	out     output
	encoder *write.Encoder
	text    []byte
	started bool
}

func (p *textPrinter) rows(batch *vector.Batch) error {
	p.text, p.started = p.encoder.AppendRows(p.text[:0], batch, !p.started), true
	return p.write(p.text)
}

func (p *textPrinter) end() { _ = p.write(p.encoder.AppendFooter(nil)) }

func (p *textPrinter) write(text []byte) (err error) {
	if p.out.terminal {
		text = []byte(harmlessLines(string(text)))
	}
	_, err = p.out.Write(text)
	return err
}

// cell is one value, spelt for people.
type cell struct {
	text string
	null bool
}

// speller turns batches into rows of cells.
type speller struct {
	arena  *vector.Arena
	schema vector.Schema
	zone   *time.Location
	cells  []*write.Cells
	slicer vector.Slicer
}

func newSpeller(arena *vector.Arena, schema vector.Schema, zone *time.Location) *speller {
	s := &speller{arena: arena, schema: schema, zone: zone}
	for _, field := range schema {
		s.cells = append(s.cells, write.NewCells(arena, field.Type, zone))
	}
	return s
}

// spell returns rows start to end of a batch, with NULL and control characters spelt out.
func (s *speller) spell(batch *vector.Batch, start, end int) [][]cell {
	if start >= end {
		return nil
	}
	part, rows := s.slicer.Slice(batch.Cols, start, end), make([][]cell, end-start)
	for column, cells := range s.cells {
		cells.Set(&part.Cols[column])
		for row := range rows {
			spelt := cell{text: "NULL", null: true}
			if text, ok := cells.Cell(row); ok {
				spelt = cell{text: harmless(string(text))}
			}
			rows[row] = append(rows[row], spelt)
		}
	}
	return rows
}

func (s *speller) headings() []cell {
	headings := make([]cell, len(s.schema))
	for i, field := range s.schema {
		headings[i].text = harmless(field.Name)
	}
	return headings
}

func countRows(n int) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprint(n, " rows")
}
