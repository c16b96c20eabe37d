package text

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// JSON is the format of JSON Lines, and of files that hold one JSON array.
var JSON = &files.Format{
	Names:      []string{"json", "json_auto", "jsonl", "ndjson", "ndjson_auto"},
	Extensions: []string{".json", ".jsonl", ".ndjson"},
	Options:    jsonOptions,
	Recognize:  func(file *files.File, head []byte) bool { return startsJSON(textOf(file, head)) },
	Inspect: func(ctx context.Context, file *files.File, how files.Inspection) (*files.Layout, error) {
		return inspect(ctx, file, how, true)
	},
	ReadsWhole: true,
	Close:      dropCopies,
}

// CSV is the format of rows with separators. It recognizes any text, so it comes last in a list of formats.
var CSV = &files.Format{
	Names:      []string{"csv", "csv_auto", "tsv"},
	Extensions: []string{".csv", ".tsv", ".tab", ".psv"},
	Options:    csvOptions,
	Recognize: func(file *files.File, head []byte) bool {
		text := textOf(file, head)
		return len(text) > 0 && bytes.IndexByte(text, 0) < 0
	},
	Inspect: func(ctx context.Context, file *files.File, how files.Inspection) (*files.Layout, error) {
		return inspect(ctx, file, how, false)
	},
	ReadsWhole: true,
	Close:      dropCopies,
}

func inspect(ctx context.Context, file *files.File, how files.Inspection, isJSON bool) (*files.Layout, error) {
	o, err := parseOptions(how.Options)
	if err != nil {
		return nil, err
	}
	text, err := openContent(ctx, how.Budget, file, o.Encoding)
	if err != nil {
		return nil, files.Error(file.Name, err)
	}
	defer text.close()
	s := &surveyor{ctx: ctx, budget: how.Budget, text: text, isJSON: isJSON}
	result, err := s.inspect(file, &o, how.Threads)
	if err != nil {
		return nil, explain(file.Name, text, err)
	}
	return result, nil
}

func (s *surveyor) inspect(file *files.File, o *options, threads int) (*files.Layout, error) {
	if err := s.findLayout(file.Name, o); err != nil {
		return nil, err
	}
	pieces, err := s.cover(threads)
	if err != nil {
		return nil, err
	}
	found, err := gather(&s.layout, pieces)
	if err != nil {
		return nil, err
	}
	result := new(files.Layout)
	if result.Columns, err = found.describe(o); err != nil {
		return nil, err
	}
	common := part{File: *file, Encoding: o.Encoding, Dialect: s.dialect}
	common.Dialect.MarksNullRows = s.dialect.Width > 1 &&
		!slices.ContainsFunc(result.Columns, func(c files.Column) bool { return c.Type != vector.TextType })
	for _, c := range found.columns {
		common.Columns = append(common.Columns, c.plan(&s.dialect))
	}
	for _, x := range found.extents {
		p := common
		p.Start, p.End, p.Rows, p.Slots = x.start, x.end, x.rows, x.slots
		result.Parts = append(result.Parts, files.Part{Rows: x.rows, Source: &p})
	}
	if found.skipped == 1 {
		result.Warnings = []string{fmt.Sprintf("skipped 1 bad row of '%s'", file.Name)}
	} else if found.skipped > 1 {
		result.Warnings = []string{fmt.Sprintf("skipped %d bad rows of '%s'", found.skipped, file.Name)}
	}
	return result, nil
}

// textOf returns the start of a file's text, with padding after it.
func textOf(file *files.File, head []byte) []byte {
	text, n := make([]byte, 4<<10+padding), 0
	// What cannot be decoded is no text, and inspecting the file says why.
	_ = decoded(context.Background(), io.NewSectionReader(file, 0, file.Size()), head[:min(len(head), 4)], "", func(stream io.Reader) (err error) {
		n, err = io.ReadFull(stream, text[:len(text)-padding])
		return err
	})
	clear(text[n:])
	return text[:n]
}

// startsJSON reports whether text, which has padding, starts with an object or an array.
func startsJSON(text []byte) bool {
	data := text[:len(text)+padding]
	start := skipSpace(data, 0)
	if !opensNested(data[start]) {
		return false
	}
	inside, end := data[skipSpace(data, start+1)], skipValue(data, start, 0)
	return inside == '"' && data[start] == '{' || inside == '{' || end > 0 || ^end >= len(text)-1
}
