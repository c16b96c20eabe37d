package repl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/volleysql/volley/vector"
)

// drawTable draws rows under headings, with numbers to the right.
func drawTable(types []vector.Type, headings []cell, rows [][]cell) string {
	page := table.NewWriter()
	page.SetStyle(table.StyleLight)
	page.Style().Format.Header = text.FormatDefault
	configs := make([]table.ColumnConfig, len(types))
	for i, t := range types {
		if configs[i] = (table.ColumnConfig{Number: i + 1, Align: text.AlignLeft, AlignHeader: text.AlignLeft}); t.IsNumeric() {
			configs[i].Align, configs[i].AlignHeader = text.AlignRight, text.AlignRight
		}
	}
	page.SetColumnConfigs(configs)
	convert := func(cells []cell) table.Row {
		row := make(table.Row, len(cells))
		for i, c := range cells {
			row[i] = c.text
		}
		return row
	}
	page.AppendHeader(convert(headings))
	for _, row := range rows {
		page.AppendRow(convert(row))
	}
	return page.Render()
}

// wholeTable prints every row in full. It measures a page at a time, so a long result prints as several tables.
type wholeTable struct {
	out output
	*speller
	page  [][]cell
	count int
}

func (t *wholeTable) rows(batch *vector.Batch) (err error) {
	const pageRows = 10_000
	if len(t.page) >= pageRows {
		_, err = fmt.Fprintln(t.out, drawTable(t.schema.Types(), t.headings(), t.page))
		t.page = nil
	}
	t.page, t.count = append(t.page, t.spell(batch, 0, batch.Len)...), t.count+batch.Len
	return err
}

func (t *wholeTable) end() {
	fmt.Fprintln(t.out, drawTable(t.schema.Types(), t.headings(), t.page))
	fmt.Fprintln(t.out, countRows(t.count))
}

// screenTable shows the first and last rows of a result, in as many columns as fit a terminal.
type screenTable struct {
	out output
	*speller
	most, width int
	head, tail  [][]cell
	count       int
}

func (t *screenTable) rows(batch *vector.Batch) error {
	inHead := min(t.most-t.most/2-len(t.head), batch.Len)
	t.head = append(t.head, t.spell(batch, 0, inHead)...)
	t.tail = append(t.tail, t.spell(batch, max(inHead, batch.Len-t.most/2), batch.Len)...)
	t.tail, t.count = t.tail[max(len(t.tail)-t.most/2, 0):], t.count+batch.Len
	return nil
}

const ellipsis = "…"

func (t *screenTable) end() {
	rows, notes := slices.Concat([][]cell{t.headings()}, t.head), []string(nil)
	if shown := len(t.head) + len(t.tail); shown < t.count {
		rows = append(rows, slices.Repeat([]cell{{text: "⋮"}}, len(t.schema)))
		notes = append(notes, fmt.Sprintf("%d shown: see .maxrows", shown))
	}
	rows = append(rows, t.tail...)
	types := t.schema.Types()
	widths := fitColumns(types, rows, t.width)
	if shown := len(widths); shown < len(types) {
		notes = append(notes, fmt.Sprintf(`%d of %d columns shown: end the statement with \G for all`, shown, len(types)))
	}
	for i, row := range rows {
		rows[i] = row[:len(widths)]
		for column, c := range rows[i] {
			if row[column].text = text.Snip(c.text, widths[column], ellipsis); c.null {
				row[column].text = text.Faint.Sprint(c.text) // unlike the text 'NULL'
			}
		}
	}
	fmt.Fprintln(t.out, drawTable(types[:len(widths)], rows[0], rows[1:]))
	if fmt.Fprint(t.out, countRows(t.count)); len(notes) > 0 {
		fmt.Fprintf(t.out, " (%s)", strings.Join(notes, "; "))
	}
	fmt.Fprintln(t.out)
}

// fitColumns returns the width of each of the first columns, as many as fit. It
// cuts the widest text first, and never a number or a date. rows[0] is the headings.
func fitColumns(types []vector.Type, rows [][]cell, screen int) []int {
	const leastText, border = 12, 3
	widths, least := make([]int, len(types)), make([]int, len(types))
	room := screen - 1
	for column, t := range types {
		for i, row := range rows {
			width := text.StringWidthWithoutEscSequences(row[column].text)
			if widths[column] = max(widths[column], width); i == 0 || t.Lane() == vector.TextLane {
				width = min(width, leastText)
			}
			least[column] = max(least[column], width)
		}
		if column > 0 && room < least[column]+border {
			widths, least = widths[:column], least[:column]
			break
		}
		room -= least[column] + border
	}
	for grew := true; grew; {
		grew = false
		for column := range least {
			if room > 0 && least[column] < widths[column] {
				least[column], room, grew = least[column]+1, room-1, true
			}
		}
	}
	return least
}

// vertical prints each row as a list of its columns.
type vertical struct {
	out output
	*speller
	count int
}

func (v *vertical) rows(batch *vector.Batch) (err error) {
	headings, width := v.headings(), 0
	for _, heading := range headings {
		width = max(width, text.StringWidthWithoutEscSequences(heading.text))
	}
	for _, row := range v.spell(batch, 0, batch.Len) {
		v.count++
		_, err = fmt.Fprintf(v.out, "── row %d ──\n", v.count)
		for i, c := range row {
			fmt.Fprintf(v.out, "%s: %s\n", text.AlignRight.Apply(headings[i].text, width), c.text)
		}
	}
	return err
}

func (v *vertical) end() { fmt.Fprintln(v.out, countRows(v.count)) }

// markdown prints a table in which no value is taken for markup.
type markdown struct {
	out output
	*speller
}

var escapeMarkup = func() *strings.Replacer {
	var pairs []string
	for _, special := range "\\`*_[]<>|~&$" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	return strings.NewReplacer(pairs...)
}()

func newMarkdown(out output, spelling *speller) *markdown {
	m := &markdown{out: out, speller: spelling}
	_ = m.row(m.headings())
	for _, field := range m.schema {
		if field.Type.IsNumeric() {
			fmt.Fprint(out, "| ---: ")
		} else {
			fmt.Fprint(out, "| --- ")
		}
	}
	fmt.Fprintln(out, "|")
	return m
}

func (m *markdown) row(cells []cell) error {
	for _, c := range cells {
		fmt.Fprint(m.out, "| ", escapeMarkup.Replace(c.text), " ")
	}
	_, err := fmt.Fprintln(m.out, "|")
	return err
}

func (m *markdown) rows(batch *vector.Batch) (err error) {
	for _, row := range m.spell(batch, 0, batch.Len) {
		err = m.row(row)
	}
	return err
}

func (*markdown) end() {}
