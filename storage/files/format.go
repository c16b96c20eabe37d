package files

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// Format is one way to lay rows out in a file.
type Format struct {
	// Names follow read_ in the names of its functions. The first is its own.
	Names []string
	// Extensions are in lower case, with their dots, and without that of a compression.
	Extensions []string
	// Options lists the options that it takes, besides those that every format does.
	Options []string
	// Recognize, if set, reports whether a file whose name says nothing is in
	// this format. head is its first bytes. Formats are asked in order.
	Recognize func(file *File, head []byte) bool
	// Inspect says what a file holds. It is called for many files at once, and
	// once for each version and set of options. Errors name the file: see [Error].
	Inspect func(ctx context.Context, file *File, how Inspection) (*Layout, error)
	// ReadsWhole is set when Inspect goes through all of a file, so that remembering what it found is caching.
	ReadsWhole bool
	// Close, if set, frees what the format keeps between statements.
	Close func()
}

// Inspection is what a format is told besides the file.
type Inspection struct {
	Options Options
	// Threads is how many goroutines the file may keep busy.
	Threads int
	// Budget pays for working memory, and has the folder for temporary files.
	Budget *vector.Budget
}

// Layout is what one file holds. It never changes once it is returned.
type Layout struct {
	// Columns have names that differ in more than letter case: see [UniqueName].
	Columns []Column
	Parts   []Part
	// Warnings are for the user of each statement that opens the file.
	Warnings []string
}

// Column is a column of one file.
type Column struct {
	vector.Field
	// Refusal, if set, is why it cannot be read.
	Refusal string
	// Guess is set when the type was worked out from text. Such a column is
	// read straight in the table's type. Any other is read in its own, and then widened.
	Guess Guess
}

// Guess is what was seen of a column's values in one file or several.
type Guess interface {
	// Merge returns a guess that covers both, and changes neither. other is from the same format.
	Merge(other Guess) Guess
	Type() vector.Type
}

// Part is a run of a file's rows, which becomes a chunk.
type Part struct {
	Rows int
	// Source numbers columns as the Layout does. It may be a [storage.SparseSource]
	// or a [storage.RowSource]. Its errors name the file: see [ColumnError].
	Source storage.Source
	// Summaries, if set, has an entry for each column, in that column's own type.
	// A column with a Guess may only claim its counts.
	Summaries []vector.Summary
	// Distinct, if set, counts each column's distinct values, with 0 for unknown.
	Distinct []int64
}

// UniqueName numbers a name that a file has twice, as SQL sees letter case, and adds it to taken.
func UniqueName(name string, taken map[string]bool) string {
	unique := name
	for n := 1; taken[storage.Fold(unique)]; n++ {
		unique = fmt.Sprintf("%s_%d", name, n)
	}
	taken[storage.Fold(unique)] = true
	return unique
}

// Options are the named arguments of a reader function. Names are in lower case, and values are text.
type Options map[string]string

// Bool returns an option that is true or false, or else fallback if it is not set.
func (o Options) Bool(name string, fallback bool) (bool, error) {
	text, ok := o[name]
	if !ok {
		return fallback, nil
	}
	value, err := strconv.ParseBool(text)
	if err != nil {
		return false, sqlerr.New(sqlerr.WrongArguments, "the option %s is true or false, not '%s'", name, text)
	}
	return value, nil
}

// The options that every format takes.
const (
	filenameOption   = "filename"
	partitionsOption = "hive_partitioning"
	byNameOption     = "union_by_name"
)

// ownOptions checks options, and returns those that are for the format.
func (f *Format) ownOptions(options Options) (Options, error) {
	if byName, err := options.Bool(byNameOption, true); !byName {
		return nil, cmp.Or[error](err, sqlerr.New(sqlerr.NotSupported, "union_by_name=false is not supported: columns are always matched by name"))
	}
	own := maps.Clone(options)
	for _, name := range []string{filenameOption, partitionsOption, byNameOption} {
		delete(own, name)
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if !slices.Contains(f.Options, name) {
			known := slices.Sorted(slices.Values(append([]string{filenameOption, partitionsOption}, f.Options...)))
			return nil, sqlerr.New(sqlerr.WrongArguments, "read_%s has no option %s: its options are %s", f.Names[0], name, strings.Join(known, ", "))
		}
	}
	return own, nil
}

// Extension returns that of a file's name in lower case, passing over one for gzip or zstd.
func Extension(name string) string {
	name = strings.ToLower(name)
	extension := filepath.Ext(name)
	if slices.Contains([]string{".gz", ".gzip", ".zst", ".zstd"}, extension) {
		return filepath.Ext(strings.TrimSuffix(name, extension))
	}
	return extension
}
