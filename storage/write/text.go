package write

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	CSV Format = "csv"
	TSV Format = "tsv"
	// Spreadsheet is CSV with a byte order mark, in which text that looks like a formula stays text.
	Spreadsheet Format = "spreadsheet"
	JSONLines   Format = "jsonl"
	// JSON is one array of objects.
	JSON    Format = "json"
	Parquet Format = "parquet"
	Arrow   Format = "arrow"
)

// TextOptions describe a text format. They are plain data.
type TextOptions struct {
	Format Format
	// The rest is for CSV, TSV and Spreadsheet. An empty Delimiter is the format's own.
	Delimiter string
	NoHeader  bool
	// Null stands for NULL, and text that equals it is quoted.
	Null string
}

// Encoder writes rows as text.
type Encoder struct {
	options TextOptions
	schema  vector.Schema
	cells   []*Cells
	// before has the text that leads each field, and after the text that ends a row.
	before [][]byte
	after  string
	null   string
	// special marks the bytes that make a field need quotes.
	special [256]bool
	// marker, unless it is -1, is the column that is written "" in a row of NULLs.
	marker int
	// ambiguous is set once a row that has a value has been written as such a row is.
	ambiguous bool
}

// NewEncoder returns an encoder. zone is the one that instants are shown in, or nil for UTC with its offset.
func NewEncoder(arena *vector.Arena, schema vector.Schema, options TextOptions, zone *time.Location) *Encoder {
	e := &Encoder{options: options, schema: schema, before: make([][]byte, len(schema)), marker: -1}
	s := style{zone: zone}
	if e.isJSON() {
		s.text, s.blob, s.json = files.AppendJSONString, appendBase64, true
		e.setUpJSON()
	} else {
		s.text = e.appendField
		s.blob = func(dst []byte, b string) []byte { return e.appendField(dst, string(appendEscapedBytes(nil, b))) }
		e.setUpDelimited()
	}
	for _, field := range schema {
		e.cells = append(e.cells, newCells(arena, field.Type, s))
	}
	return e
}

func (e *Encoder) isJSON() bool { return e.options.Format == JSON || e.options.Format == JSONLines }

func (e *Encoder) setUpJSON() {
	taken := map[string]bool{}
	for i, field := range e.schema {
		name := field.Name
		for n := 2; taken[name]; n++ { // most readers keep only one of two members with a name
			name = field.Name + "_" + strconv.Itoa(n)
		}
		taken[name] = true
		e.before[i] = append(files.AppendJSONString([]byte{','}, name), ':')
		if i == 0 {
			e.before[i][0] = '{'
		}
	}
	e.null, e.after = "null", "}\n"
	if e.options.Format == JSON {
		e.before[0], e.after = append([]byte(RowSeparator), e.before[0]...), "}"
	}
}

// RowSeparator leads every row of the JSON format. Whoever joins the rows drops the first one's comma.
const RowSeparator = ",\n"

func (e *Encoder) setUpDelimited() {
	delimiter := cmp.Or(e.options.Delimiter, ",")
	if e.options.Format == TSV {
		delimiter = cmp.Or(e.options.Delimiter, "\t")
	}
	for i := range e.before[1:] {
		e.before[i+1] = []byte(delimiter)
	}
	// The usual separators are quoted too where they could be taken for the file's own.
	special := "\"\r\n" + delimiter[:1]
	if len(e.schema) == 1 {
		special += ",;\t|"
	}
	for _, b := range []byte(special) {
		e.special[b] = true
	}
	e.null, e.after = e.options.Null, "\n"
}

// KeepRowsOfNulls has a row of NULLs written so that readers do not skip it as
// blank: one of its fields is "", in a column where that can mean nothing else if there is one.
func (e *Encoder) KeepRowsOfNulls() {
	if !e.isJSON() && e.null == "" {
		e.marker = slices.IndexFunc(e.schema, func(f vector.Field) bool { return f.Type.Lane() != vector.TextLane })
		if len(e.schema) > 1 {
			e.marker = max(e.marker, 0)
		}
	}
}

var errAmbiguous = sqlerr.New(sqlerr.BadValue, `a row with nothing but NULLs and an empty string would not read back the same: name a text for NULL, as in (NULL 'NA')`)

// Ambiguity returns an error if, under KeepRowsOfNulls, some row has been written that would read back as a row of NULLs.
func (e *Encoder) Ambiguity() error {
	if e.ambiguous {
		return errAmbiguous
	}
	return nil
}

// AppendHeader appends what comes before the first row.
func (e *Encoder) AppendHeader(dst []byte) []byte {
	switch e.options.Format {
	case JSON:
		return append(dst, '[')
	case Spreadsheet:
		dst = append(dst, "\uFEFF"...)
	}
	if e.isJSON() || e.options.NoHeader {
		return dst
	}
	for i, field := range e.schema {
		dst = e.appendField(append(dst, e.before[i]...), field.Name)
	}
	return append(dst, e.after...)
}

// AppendFooter appends what comes after the last row.
func (e *Encoder) AppendFooter(dst []byte) []byte {
	if e.options.Format == JSON {
		return append(dst, "\n]\n"...)
	}
	return dst
}

// AppendRows appends the rows of a batch. first is set if no row has come before them.
func (e *Encoder) AppendRows(dst []byte, batch *vector.Batch, first bool) []byte {
	start := len(dst)
	for i, cells := range e.cells {
		cells.Set(&batch.Cols[i])
	}
	for row := range batch.Len {
		rowStart, hasValue := len(dst), false
		for i, cells := range e.cells {
			if before := e.before[i]; len(before) == 1 {
				dst = append(dst, before[0])
			} else {
				dst = append(dst, before...)
			}
			if text, ok := cells.Cell(row); ok {
				dst, hasValue = append(dst, text...), true
			} else {
				dst = append(dst, e.null...)
			}
		}
		if !hasValue && e.marker >= 0 {
			dst = slices.Insert(dst, rowStart+e.marker*len(e.before[e.marker]), '"', '"')
		}
		if hasValue && e.marker >= 0 && len(dst)-rowStart == len(`""`)+len(e.cells)-1 && dst[rowStart] == '"' && len(e.cells) > 1 {
			e.ambiguous = e.ambiguous || dst[rowStart+1] == '"' && dst[rowStart+2] != '"'
		}
		dst = append(dst, e.after...)
	}
	if first && e.options.Format == JSON {
		return slices.Delete(dst, start, start+1)
	}
	return dst
}

// appendField quotes as RFC 4180 does, and also what would read as NULL or lose its spaces.
func (e *Encoder) appendField(dst []byte, s string) []byte {
	if e.options.Format == Spreadsheet && looksLikeFormula(s) {
		s = "'" + s
	}
	quote := s == "" || s == e.null || s[0] == ' ' || s[len(s)-1] == ' '
	for i := 0; i < len(s) && !quote; i++ {
		quote = e.special[s[i]]
	}
	// A spreadsheet splits at its locale's separator, so a bare field could be cut into a formula.
	if !quote && (e.options.Format != Spreadsheet || !strings.ContainsAny(s, ";\t")) {
		return append(dst, s...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(s, `"`, `""`)...), '"')
}

func looksLikeFormula(s string) bool {
	visible := strings.TrimLeft(s, " \t\r\n")
	first, _ := utf8.DecodeRuneInString(visible)
	return strings.ContainsRune("=+-@＝＋－＠", first) || s != "" && (s[0] == '\t' || s[0] == '\r')
}
