package files

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/volleysql/volley/sqlerr"
)

// foreignFormat is one that is refused by name.
type foreignFormat struct {
	name, advice string
	extensions   []string
	magic        []string
}

const (
	convertIt = "convert it to Parquet"
	unpackIt  = "unpack it, or compress it with gzip or zstd"
)

var foreignFormats = []foreignFormat{
	{"ORC", convertIt, []string{".orc"}, []string{"ORC\n"}},
	{"Avro", convertIt, []string{".avro"}, []string{"Obj\x01"}},
	{"Excel", "save the sheet as CSV", []string{".xlsx", ".xlsm", ".xlsb", ".xls"}, []string{"\xd0\xcf\x11\xe0"}},
	{"OpenDocument", "save the sheet as CSV", []string{".ods"}, nil},
	{"Zip and Excel", "unpack it, or save the sheet as CSV", []string{".zip"}, []string{"PK\x03\x04"}},
	{"bzip2", unpackIt, []string{".bz2"}, nil},
	{"xz", unpackIt, []string{".xz"}, []string{"\xfd7zXZ"}},
	{"tar", "unpack it", []string{".tar", ".tgz"}, nil},
	{"SQLite", "export its tables as CSV", []string{".sqlite", ".sqlite3"}, []string{"SQLite format 3\x00"}},
}

func refuseForeign(file *File, matches func(*foreignFormat) bool) error {
	for i := range foreignFormats {
		if foreign := &foreignFormats[i]; matches(foreign) {
			return Error(file.Name, sqlerr.New(sqlerr.NotSupported, "%s files are not supported: %s", foreign.name, foreign.advice))
		}
	}
	return nil
}

// FormatNamed returns the format that the function read_name reads, or nil.
func (r *Reader) FormatNamed(name string) *Format {
	return r.formatWhere(func(f *Format) bool { return slices.Contains(f.Names, strings.ToLower(name)) })
}

// FormatOf returns the format that a file's name claims, or nil.
func (r *Reader) FormatOf(name string) *Format {
	extension := Extension(name)
	return r.formatWhere(func(f *Format) bool { return slices.Contains(f.Extensions, extension) })
}

func (r *Reader) formatWhere(matches func(*Format) bool) *Format {
	if i := slices.IndexFunc(r.Formats, matches); i >= 0 {
		return r.Formats[i]
	}
	return nil
}

// chooseFormat returns the format of a table's files: the one named, or the one
// that their extensions agree on, or else the one that the first file is in.
func (r *Reader) chooseFormat(named string, members []member) (*Format, error) {
	var chosen *Format
	var chosenBy *File
	for i := range members {
		file := &members[i].File
		extension := Extension(file.Name)
		if err := refuseForeign(file, func(f *foreignFormat) bool { return slices.Contains(f.extensions, extension) }); err != nil {
			return nil, err
		}
		switch format := r.FormatOf(file.Name); {
		case named != "" || format == nil:
		case chosen == nil:
			chosen, chosenBy = format, file
		case format != chosen:
			return nil, sqlerr.New(sqlerr.BadFile, "'%s' and '%s' are in different formats: choose one with a glob, such as *%s",
				chosenBy.Name, file.Name, Extension(chosenBy.Name))
		}
	}
	if named != "" {
		if chosen = r.FormatNamed(named); chosen == nil {
			return nil, sqlerr.New(sqlerr.UnknownFunction, "there is no function read_%s: use %s", named, r.functions())
		}
	}
	if chosen != nil {
		return chosen, nil
	}
	return r.recognize(&members[0].File)
}

func (r *Reader) recognize(file *File) (*Format, error) {
	head, err := headOf(file)
	if err != nil {
		return nil, err
	}
	if format := r.formatWhere(func(f *Format) bool { return f.Recognize != nil && f.Recognize(file, head) }); format != nil {
		return format, nil
	}
	if len(head) == 0 {
		return nil, Error(file.Name, errors.New("the file is empty"))
	}
	return nil, sqlerr.New(sqlerr.BadFile, "cannot tell the format of '%s': name it with %s", file.Name, r.functions())
}

// headOf returns a file's first bytes, or a refusal if they are those of a foreign format.
func headOf(file *File) ([]byte, error) {
	head := make([]byte, min(file.Size(), 4<<10))
	if _, err := file.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, Error(file.Name, err)
	}
	return head, refuseForeign(file, func(f *foreignFormat) bool {
		return slices.ContainsFunc(f.magic, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
	})
}

func (r *Reader) functions() string {
	names := make([]string, len(r.Formats))
	for i, format := range r.Formats {
		names[i] = "read_" + format.Names[0]
	}
	return strings.Join(names, ", ")
}
