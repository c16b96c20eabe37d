package text

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// sampleLines is how many lines the separator, the title and the header are told from.
const sampleLines = 200

// layout is how a file is written, and where its rows lie.
type layout struct {
	dialect    dialect
	names      []string // as the header has them; empty where it has none
	hasHeader  bool
	start, end int64
}

// line is a line of a sample that is not blank.
type line struct {
	start, end int
	cells      []string
	filled     int // cells that are not empty
	afterBlank bool
	tight      bool // some field follows its separator with no space
}

// trial is a sample as one separator would split it.
type trial struct {
	dialect dialect
	lines   []line // from the table's first on
	broken  error
	// agreement is the share of lines that have the commonest width, or 0 if the first has another, or if that is 1.
	agreement float64
}

var errShortSample = errors.New("the sample ends too soon")

// csvLayout works a layout out from the start of a file, which is all of it if final is set.
func csvLayout(arena *vector.Arena, sample []byte, final bool, name string, o *options) (l layout, err error) {
	start, candidates := 0, []byte(",;\t|")
	if ext := files.Extension(name); ext == ".tsv" || ext == ".tab" {
		candidates = []byte("\t,;|")
	}
	if hint := bytes.TrimPrefix(sample, []byte(`"`)); len(hint) > 5 && strings.EqualFold(string(hint[:4]), "sep=") &&
		(isLineEnd(hint[5]) || hint[5] == '"' || hint[5] == hint[4]) && hint[4] > 0 && hint[4] < 0x80 && !isLineEnd(hint[4]) {
		start, candidates = skipLines(sample, 1), []byte{hint[4]}
	}
	if start = max(start, skipLines(sample, o.Skip)); o.Delimiter != 0 {
		candidates = []byte{o.Delimiter}
	}
	var best *trial
	for _, delimiter := range candidates {
		t, err := try(arena, sample[start:], final, delimiter, o)
		if err != nil {
			return l, err
		}
		if best == nil || t.beats(best) {
			best = t
		}
	}
	switch {
	case len(best.lines) < 2 && best.broken == nil && !final:
		return l, errShortSample
	case len(best.lines) == 0:
		return layout{start: int64(len(sample))}, shifted(best.broken, int64(start))
	}
	first := best.lines[0]
	l = layout{dialect: best.dialect, names: make([]string, len(first.cells)), start: int64(start + first.start)}
	if l.dialect.Width = len(first.cells); l.dialect.Width > maxColumns {
		return l, flawAt(start+first.start, "the row has more than %d fields", maxColumns)
	}
	if l.hasHeader = o.HasHeader || !o.NoHeader && headerScore(best.lines, &l.dialect) >= 0; l.hasHeader {
		l.names, l.start = first.cells, int64(start+first.end)
		l.dialect.Spaced = o.Delimiter == 0 && first.filled > 1 && !slices.ContainsFunc(best.lines, func(l line) bool { return l.tight })
		if len(best.lines) > 1 { // a blank line under the header is no value
			l.start = int64(start + best.lines[1].start)
		}
	}
	if o.Names != "" {
		given := strings.Split(o.Names, ",")
		if len(given) > len(l.names) {
			return l, fmt.Errorf("the option names has %d names for %d columns", len(given), len(l.names))
		}
		for i, name := range given {
			l.names[i] = strings.TrimSpace(name)
		}
	}
	return l, nil
}

func skipLines(data []byte, lines int) (at int) {
	for ; lines > 0 && at < len(data); at++ {
		if data[at] == '\n' || data[at] == '\r' && !hasPrefix(data[at:], "\r\n") {
			lines--
		}
	}
	return at
}

func try(arena *vector.Arena, sample []byte, final bool, delimiter byte, o *options) (*trial, error) {
	t := &trial{dialect: dialect{Delimiter: delimiter, Null: o.Null, Decimal: o.Decimal, Order: o.DateOrder, SkipBadRows: o.SkipBadRows}}
	if d := &t.dialect; !o.NoQuote {
		if d.Quote = cmp.Or(o.Quote, '"'); o.Escape != d.Quote {
			d.Escape = o.Escape
		}
		if d.Quote == delimiter || d.Escape == delimiter {
			return nil, fmt.Errorf("%q cannot both separate fields and quote them: set delim", delimiter)
		}
	}
	if err := t.split(arena, sample, final); err != nil || len(t.lines) == 0 {
		return t, err
	}
	counts, width := map[int]int{}, 0
	for _, l := range t.lines {
		if counts[len(l.cells)]++; counts[len(l.cells)] >= counts[width] {
			width = len(l.cells)
		}
	}
	if !o.HasSkip {
		t.lines = t.lines[titleLines(t.lines, width, &t.dialect):]
	}
	if width > 1 && len(t.lines[0].cells) == width {
		t.agreement = float64(counts[width]) / float64(len(t.lines))
	}
	return t, nil
}

func (t *trial) split(arena *vector.Arena, sample []byte, final bool) error {
	s := csvSplitter{dialect: &t.dialect, arena: arena}
	defer func() { vector.Free(arena, s.starts); vector.Free(arena, s.lines) }()
	if err := s.load(sample, final); err != nil {
		return err
	}
	var room []byte
	for afterBlank := false; s.hasLine() && len(t.lines) < sampleLines; {
		first, width := s.nextLine()
		l := line{start: int(s.starts[first]), end: s.position(), afterBlank: afterBlank}
		if afterBlank = s.isBlank(sample[l.start : s.starts[first+width]-1]); afterBlank {
			continue
		}
		for i := first; i < first+min(width, maxColumns+1); i++ {
			cell := sample[s.starts[i] : s.starts[i+1]-1]
			room, l.tight = room[:0], l.tight || i > first && len(cell) > 0 && cell[0] != ' '
			text, _ := t.dialect.value(cell, &room)
			if l.cells = append(l.cells, strings.TrimSpace(string(text))); l.cells[i-first] != "" {
				l.filled++
			}
		}
		t.lines = append(t.lines, l)
	}
	if len(t.lines) < sampleLines {
		t.broken = s.broken
	}
	return nil
}

// beats reports whether t's separator is likelier than that of a trial that came before it.
func (t *trial) beats(other *trial) bool {
	switch {
	case len(t.lines) == 0 || len(t.lines[0].cells) == 1:
		return false
	case len(other.lines) == 0 || len(other.lines[0].cells) == 1:
		return true
	case (t.broken == nil) != (other.broken == nil):
		return t.broken == nil && t.agreement > 0
	case t.agreement != other.agreement:
		return t.agreement > other.agreement
	case other.dialect.Delimiter == '\t':
		return false
	}
	// Values hold commas far more often than tabs, and where semicolons part them, decimal commas.
	width, otherWidth := len(t.lines[0].cells), len(other.lines[0].cells)
	return t.dialect.Delimiter == '\t' || width > otherWidth ||
		t.dialect.Delimiter == ';' && slices.ContainsFunc(t.lines[0].cells, func(cell string) bool {
			n, ok := parseNumber([]byte(cell), ',')
			return ok && n.fraction
		})
}

// titleLines counts the lines above a table of the given width. A line is passed
// over only if the one after the title is plainly a header; otherwise it is read as a row.
func titleLines(lines []line, width int, d *dialect) int {
	const most = 20
	for n := 1; n < min(len(lines), most) && width > 1; n++ {
		above, header := lines[n-1], lines[n]
		remark := strings.HasPrefix(above.cells[0], "#") && len(above.cells) != width
		if above.filled > 1 && !remark && !isPreamble(lines[n-1:], width) {
			if 2*above.filled <= width && header.filled == width && len(header.cells) == width && headerScore(lines[n:], d) > 0 {
				return n // it names groups of columns
			}
			break
		}
		if len(header.cells) != width || header.filled < 2 || isPreamble(lines[n:], width) {
			continue
		}
		score := headerScore(lines[n:], d)
		if remark || score > 0 || score == 0 && (header.afterBlank || width > 2 && (len(above.cells) == 1 || header.filled == width && above.cells[0] != "")) {
			return n
		}
	}
	return 0
}

// isPreamble reports whether the first lines are all short of the table's width, and end at a blank line.
func isPreamble(lines []line, width int) bool {
	for i, l := range lines[:len(lines)-1] {
		if len(l.cells) == width && (l.filled > 2 || l.filled*2 > width) || len(l.cells) > width {
			return false
		}
		if lines[i+1].afterBlank {
			return true
		}
	}
	return false
}

// headerScore is positive if the first line is unlike the others, negative if it
// has values like theirs, and zero if all is text, when it is taken for a header too.
func headerScore(lines []line, d *dialect) int {
	alike, years, lastYear := 0, 0, 0
	for c, name := range lines[0].cells {
		var top, rest evidence
		top.observeText([]byte(name), d)
		for _, l := range lines[1:] {
			if len(l.cells) == len(lines[0].cells) {
				rest.observeText([]byte(l.cells[c]), d)
			}
		}
		above, below := top.family(), rest.family()
		switch {
		case above == 0:
		case above != below && below != 0 && below != sawText:
			return 1
		case above != sawText:
			alike++
			if year, _ := strconv.Atoi(name); year >= 1900 && year <= 2100 && (years == 0 || year != lastYear) {
				years, lastYear = years+1, year
			}
		}
	}
	if years >= 2 && years == alike && alike < len(lines[0].cells) { // country,2023,2024
		return 1
	}
	return -alike
}
