package parquet

import (
	"bytes"
	"context"
	"io"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// Format is Parquet.
var Format = &files.Format{
	Names:      []string{"parquet"},
	Extensions: []string{".parquet", ".parq", ".pq"},
	Recognize: func(_ *files.File, head []byte) bool {
		return len(head) > len(magic) && head[len(magic)] < ' ' && // which text that begins alike would not have
			(bytes.HasPrefix(head, []byte(magic)) || bytes.HasPrefix(head, []byte(encryptedMagic)))
	},
	Inspect: inspect,
}

func inspect(ctx context.Context, file *files.File, _ files.Inspection) (*files.Layout, error) {
	handle, err := file.Open(ctx)
	if err != nil {
		return nil, files.Error(file.Name, err)
	}
	defer handle.Close()
	layout, err := readLayout(file, handle)
	if err != nil {
		return nil, files.Error(file.Name, err)
	}
	return layout, nil
}

func readLayout(file *files.File, from io.ReaderAt) (*files.Layout, error) {
	meta, err := readFooter(from, file)
	if err != nil {
		return nil, err
	}
	fields, leaves, err := readFields(meta)
	if err != nil {
		return nil, err
	}
	layout := &files.Layout{Columns: make([]files.Column, len(fields))}
	for i, f := range fields {
		layout.Columns[i] = files.Column{Field: vector.Field{Name: f.name, Type: f.sqlType, NotNull: f.root.Defined == 0}, Refusal: f.refusal}
	}
	if layout.Parts, err = readGroups(meta, file, fields, leaves); err != nil {
		return nil, err
	}
	if !file.IsRemote() { // where it would take a request for each column
		countDictionaries(from, meta, fields, layout.Parts)
	}
	return layout, nil
}
