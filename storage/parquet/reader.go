package parquet

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
)

// Reader opens tables, and remembers the footers of files that have not changed.
// The zero value is ready for use.
type Reader struct {
	footers cache[*footer]
	tables  cache[openedTable]
}

type openedTable struct {
	files []file
	table *storage.Table
}

// file is one version of a file of a table.
type file struct {
	location
	version version
}

// Open returns the current version of the table at path, which is a file, a
// folder or a glob. The table is shared with other callers, and must not be changed.
func (r *Reader) Open(path string) (*storage.Table, error) {
	locations, err := list(path)
	if err != nil {
		return nil, err
	}
	files, footers := make([]file, len(locations)), make([]*footer, len(locations))
	for i, at := range locations {
		if footers[i], err = r.footer(at.absolute); err != nil {
			return nil, fileError(at.name, err)
		}
		files[i] = file{at, footers[i].version}
	}
	if opened, ok := r.tables.get(path); ok && slices.Equal(opened.files, files) {
		return opened.table, nil
	}
	table := newTable(path, files, footers)
	r.tables.put(path, openedTable{files, table}, len(files)+len(table.Chunks)*len(table.Schema))
	return table, nil
}

func (r *Reader) footer(path string) (*footer, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	current, err := versionOf(f)
	if err != nil {
		return nil, err
	}
	if known, ok := r.footers.get(path); ok && known.version == current {
		return known, nil
	}
	current.settle()
	parsed, err := readFooter(f, current.Size)
	if changed := current.check(f); changed != nil {
		return nil, changed
	}
	if err != nil {
		return nil, err
	}
	parsed.version = current
	r.footers.put(path, parsed, (1+len(parsed.groups))*len(parsed.fields))
	return parsed, nil
}

// fileError says which file err is about.
func fileError(name string, err error) error { return readError("'"+name+"'", err) }

func readError(what string, err error) error {
	code := sqlerr.BadFile
	if errors.Is(err, fs.ErrNotExist) {
		code = sqlerr.FileNotFound
	}
	if known, ok := errors.AsType[*sqlerr.Error](err); ok {
		code = known.Code
	}
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return sqlerr.New(code, "cannot read %s: %v", what, err)
}
