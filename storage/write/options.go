package write

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/files"
)

// Existing says what to do with output that is already there.
type Existing string

// The choices, by the names of their options.
const (
	Refuse              Existing = ""
	Append              Existing = "append"
	Overwrite           Existing = "overwrite"
	OverwritePartitions Existing = "overwrite_partitions"
)

// Options describe the files that COPY writes.
type Options struct {
	TextOptions
	Codec    Codec
	Existing Existing
}

var formatsByExtension = map[string]Format{
	".csv": CSV, ".tsv": TSV, ".jsonl": JSONLines, ".ndjson": JSONLines, ".json": JSONLines,
	".parquet": Parquet, ".arrow": Arrow, ".feather": Arrow, ".ipc": Arrow,
}

var codecsByName = map[string]Codec{"none": Uncompressed, "uncompressed": Uncompressed, "snappy": Snappy, "gzip": Gzip, "zstd": Zstd}

var codecExtensions = map[Codec]string{Gzip: ".gz", Zstd: ".zst"}

func (o *Options) isText() bool { return o.Format != Parquet && o.Format != Arrow }

// extension returns that of the files in a folder.
func (o *Options) extension() string {
	switch {
	case !o.isText():
		return "." + string(o.Format)
	case o.Format == Spreadsheet:
		return ".csv" + codecExtensions[o.Codec]
	}
	return "." + string(o.Format) + codecExtensions[o.Codec]
}

func badOption(format string, args ...any) error {
	return sqlerr.New(sqlerr.WrongArguments, format, args...)
}

// ParseOptions reads the options of COPY. What they leave out goes by the path's extension, and a folder holds Parquet.
func ParseOptions(path string, isFolder bool, given map[string][]string) (o Options, err error) {
	values := map[string]string{}
	for name, list := range given {
		if values[name] = strings.Join(list, ""); len(list) != 1 {
			return o, badOption("the option %s takes one value", name)
		}
	}
	if err := o.chooseFormat(path, isFolder, values); err != nil {
		return o, err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := o.set(name, values[name]); err != nil {
			return o, err
		}
	}
	if strings.ContainsAny(o.Null, "\"\r\n,\t"+o.Delimiter) {
		return o, badOption("the text for NULL cannot hold a quote, a line break or a separator")
	}
	return o, nil
}

func (o *Options) chooseFormat(path string, isFolder bool, values map[string]string) error {
	name := strings.ToLower(values["format"])
	switch o.Format = formatsByExtension["."+name]; {
	case name == string(Spreadsheet):
		o.Format = Spreadsheet
	case name != "" && o.Format == "":
		return badOption("unknown format %q: the formats are parquet, csv, tsv, jsonl, arrow and spreadsheet", name)
	case name == "":
		if o.Format = formatsByExtension[files.Extension(path)]; o.Format == "" && !isFolder {
			return badOption("the name %q does not say which format to write: end it in .parquet, .csv, .tsv, .jsonl or .arrow, or give FORMAT", path)
		}
	}
	if o.Format == "" || o.Format == Parquet {
		o.Format, o.Codec = Parquet, Snappy
	}
	for codec, extension := range codecExtensions {
		if o.isText() && strings.HasSuffix(strings.ToLower(path), extension) {
			o.Codec = codec
		}
	}
	delete(values, "format")
	return nil
}

func (o *Options) set(name, value string) error {
	delimited := o.isText() && o.Format != JSONLines && o.Format != JSON
	on, notBool := strconv.ParseBool(strings.ToLower(value))
	switch existing := Existing(name); {
	case name == "compression" || name == "codec":
		codec, ok := codecsByName[strings.ToLower(value)]
		if o.Codec = codec; !ok || codec == Snappy && o.Format != Parquet || codec == Gzip && o.Format == Arrow {
			return badOption("%s cannot be compressed with %q", o.Format, value)
		}
	case delimited && (name == "delimiter" || name == "delim" || name == "sep"):
		if o.Delimiter = strings.ReplaceAll(value, `\t`, "\t"); utf8.RuneCountInString(o.Delimiter) != 1 || !strings.ContainsAny(o.Delimiter, ",;\t|^~#\x01\x1f") {
			return badOption("a separator is one of , ; | ^ ~ # and the tab, not %q", value)
		}
	case delimited && (name == "null" || name == "nullstr"):
		o.Null = value
	case !slices.Contains([]Existing{Append, Overwrite, OverwritePartitions}, existing) && (name != "header" || !delimited) && (name != "array" || o.Format != JSONLines):
		return badOption("COPY to %s has no option %s", o.Format, name)
	case notBool != nil:
		return badOption("the option %s is true or false, not %q", name, value)
	case name == "header":
		o.NoHeader = !on
	case !on:
	case name == "array":
		o.Format = JSON
	case o.Existing != Refuse:
		return badOption("%s and %s contradict each other", o.Existing, name)
	default:
		o.Existing = existing
	}
	return nil
}
