package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// Reader opens tables, and remembers the layouts of files that have not changed.
// Its fields are set before its first use, and it has to be closed.
type Reader struct {
	Formats []*Format
	// Budget pays for inspecting files, and has the folder for temporary ones.
	Budget *vector.Budget
	// Stdin is what the path "-" stands for. It is read to its end on first use.
	Stdin io.Reader
	// Threads is how many files are inspected at once. Zero is one for each core.
	Threads int
	// NoCache has each statement go through text files afresh. Footers are still remembered.
	NoCache bool

	layouts cache[inspected]
	tables  cache[openedTable]

	mu     sync.Mutex
	spools map[string]*spool
}

// Request asks for a table.
type Request struct {
	// Paths are files, folders and globs, or "-" for standard input.
	Paths []string
	// Format is what follows read_ in the function's name, or empty to go by the files.
	Format  string
	Options Options
	Policy  *Policy
	// Warn, if set, hears what the user should know, such as how many rows were skipped.
	Warn func(message string)
}

// Key is equal for requests that ask for the same table.
func (q *Request) Key() string { return fmt.Sprintf("%q %q %q", q.Paths, q.Format, q.Options) }

type inspected struct {
	file   File
	layout *Layout
}

type openedTable struct {
	members []member
	layouts []*Layout
	table   *storage.Table
}

// Open returns the current version of a table. It is shared with other callers, and must not be changed.
func (r *Reader) Open(ctx context.Context, q Request) (*storage.Table, error) {
	members, err := r.members(ctx, &q)
	if err != nil {
		return nil, err
	}
	format, err := r.chooseFormat(q.Format, members)
	if err != nil {
		return nil, err
	}
	options, err := format.ownOptions(q.Options)
	if err != nil {
		return nil, err
	}
	reading := fmt.Sprintf("%s %q", format.Names[0], options)
	layouts, err := r.inspect(ctx, format, options, reading, members)
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(layouts) && q.Warn != nil; i++ {
		for _, warning := range layouts[i].Warnings {
			q.Warn(warning)
		}
	}
	key := q.Key()
	if opened, ok := r.tables.get(key); ok && slices.Equal(opened.layouts, layouts) && slices.Equal(opened.members, members) {
		return opened.table, nil
	}
	columns, err := matchColumns(members, layouts, q.Options)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, Error(members[0].Name, errors.New("it has no columns"))
	}
	table := newTable(strings.Join(q.Paths, ", "), reading, members, layouts, columns)
	if r.remembers(format) {
		r.tables.put(key, openedTable{members, layouts, table}, len(members)+len(table.Chunks)*len(table.Schema))
	}
	return table, nil
}

func (r *Reader) remembers(format *Format) bool { return !r.NoCache || !format.ReadsWhole }

// members lists a table's files. Those of no bytes are left out, unless there are no others.
func (r *Reader) members(ctx context.Context, q *Request) (members []member, _ error) {
	for _, path := range q.Paths {
		var found []member
		var err error
		if path == stdinPath || q.Policy == nil && isPipe(path) {
			found, err = r.spooled(ctx, path, q.Policy)
		} else {
			found, err = r.list(ctx, path, q.Policy)
		}
		if err != nil {
			return nil, err
		}
		members = append(members, found...)
	}
	if len(members) == 0 {
		return nil, sqlerr.New(sqlerr.WrongArguments, "the list of files is empty")
	}
	first := members[0]
	if members = slices.DeleteFunc(members, func(m member) bool { return m.Size() == 0 }); len(members) == 0 {
		members = append(members, first)
	}
	return members, nil
}

// inspect returns the layout of each file. reading stands for the format and its options.
func (r *Reader) inspect(ctx context.Context, format *Format, options Options, reading string, members []member) ([]*Layout, error) {
	layouts := make([]*Layout, len(members))
	key := func(i int) string { return reading + members[i].Name + "\x00" + members[i].Path }
	var missing []int
	for i := range members {
		if known, ok := r.layouts.get(key(i)); ok && known.file == members[i].File {
			layouts[i] = known.layout
		} else {
			missing = append(missing, i)
		}
	}
	var bytes int64
	for _, i := range missing {
		bytes += members[i].Size()
	}
	workers := r.workers(&members[0].File)
	if format.ReadsWhole {
		workers = r.threads()
	}
	return layouts, inParallel(ctx, len(missing), workers, func(n int) (err error) {
		i := missing[n]
		file := members[i].File
		share := int(math.Ceil(float64(r.threads()) * float64(file.Size()+1) / float64(bytes+1)))
		how := Inspection{Options: options, Threads: share, Budget: r.Budget}
		if layouts[i], err = format.Inspect(ctx, &file, how); err != nil {
			if _, refusal := headOf(&file); sqlerr.Has(refusal, sqlerr.NotSupported) {
				return refusal
			}
			return err
		}
		if r.remembers(format) {
			r.layouts.put(key(i), inspected{file, layouts[i]}, (1+len(layouts[i].Parts))*(1+len(layouts[i].Columns)))
		}
		return nil
	})
}

// Close removes temporary files, such as the copy of standard input.
func (r *Reader) Close() {
	r.removeSpools()
	for _, format := range r.Formats {
		if format.Close != nil {
			format.Close()
		}
	}
}
