package text

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// options override what is worked out from a file. The zero value overrides nothing.
type options struct {
	// Encoding is the name that web browsers know it by. The default is UTF-8.
	Encoding string
	// Delimiter, Quote, Escape and Decimal are single characters.
	Delimiter, Quote, Escape, Decimal byte
	NoQuote                           bool
	HasHeader, NoHeader               bool
	// Skip, if HasSkip is set, is the number of lines above the table.
	Skip    int
	HasSkip bool
	// Null is one more spelling of NULL, in every column.
	Null      string
	DateOrder dateOrder
	// Names is a list such as "a, b".
	Names       string
	Types       vector.Schema
	AllText     bool
	SkipBadRows bool
}

var (
	jsonOptions = []string{"all_varchar", "date_order", "encoding", "ignore_errors", "skip_bad_rows", "types"}
	csvOptions  = slices.Concat(jsonOptions,
		[]string{"decimal_separator", "delim", "delimiter", "escape", "header", "names", "nullstr", "quote", "sep", "skip"})
	optionAliases = map[string]string{"sep": "delim", "delimiter": "delim", "ignore_errors": "skip_bad_rows"}
)

func parseOptions(values files.Options) (o options, _ error) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name := key
		if usual, ok := optionAliases[name]; ok {
			name = usual
		}
		if err := o.set(name, values[key]); err != nil {
			return o, sqlerr.New(sqlerr.WrongArguments, "cannot use the option %s=%q: %v", key, values[key], err)
		}
	}
	return o, nil
}

func (o *options) set(name, value string) (err error) {
	switch name {
	case "encoding":
		if _, err := htmlindex.Get(value); err != nil {
			return errors.New("write a name such as 'utf-8', 'windows-1252', 'utf-16le' or 'shift_jis'")
		}
		o.Encoding = value
	case "date_order":
		order := slices.Index([]string{"", "dmy", "mdy"}, strings.ToLower(value))
		if order <= 0 {
			return errors.New("write 'dmy' or 'mdy'")
		}
		o.DateOrder = dateOrder(order)
	case "types":
		o.Types, err = parseTypes(value)
	case "all_varchar":
		o.AllText, err = parseSwitch(value)
	case "skip_bad_rows":
		o.SkipBadRows, err = parseSwitch(value)
	default:
		return o.setForCSV(name, value)
	}
	return err
}

func (o *options) setForCSV(name, value string) (err error) {
	switch name {
	case "delim":
		o.Delimiter, err = parseCharacter(strings.ReplaceAll(value, `\t`, "\t"))
	case "quote":
		if o.NoQuote = value == ""; !o.NoQuote {
			o.Quote, err = parseCharacter(value)
		}
	case "escape":
		o.Escape, err = parseCharacter(value)
	case "decimal_separator":
		if value != "." && value != "," {
			return errors.New("write '.' or ','")
		}
		o.Decimal = value[0]
	case "header":
		o.HasHeader, err = parseSwitch(value)
		o.NoHeader = !o.HasHeader
	case "skip":
		if o.Skip, err = strconv.Atoi(value); err != nil || o.Skip < 0 {
			return errors.New("write a number of lines")
		}
		o.HasSkip = true
	case "nullstr":
		o.Null = value
	case "names":
		o.Names = value
	}
	return err
}

func parseSwitch(value string) (bool, error) {
	on, err := strconv.ParseBool(strings.ToLower(value))
	if err != nil {
		return false, errors.New("write true or false")
	}
	return on, nil
}

func parseCharacter(value string) (byte, error) {
	if len(value) != 1 || value[0] == 0 || value[0] > 0x7f || isLineEnd(value[0]) {
		return 0, errors.New("write one ASCII character")
	}
	return value[0], nil
}

var typeNames = map[string]vector.Type{
	"TEXT": vector.TextType, "VARCHAR": vector.TextType, "STRING": vector.TextType, "JSON": vector.JSONType,
	"BOOLEAN": vector.BoolType, "BOOL": vector.BoolType,
	"TINYINT": {Kind: vector.TinyInt}, "SMALLINT": {Kind: vector.SmallInt},
	"INT": vector.IntType, "INTEGER": vector.IntType, "BIGINT": vector.BigIntType,
	"DOUBLE": vector.DoubleType, "FLOAT": vector.DoubleType, "REAL": vector.DoubleType, "DECIMAL": vector.DecimalType(38, 9),
	"DATE": vector.DateType, "TIME": vector.TimeType, "DATETIME": vector.DatetimeType, "TIMESTAMP": vector.TimestampType,
}

var typeEntry = regexp.MustCompile(`^\s*(?:"([^"]+)"|([^,]+?))\s+(\w+)\s*(?:\(\s*(\d{1,2})\s*(?:,\s*(\d{1,2})\s*)?\)\s*)?(?:,|$)`)

func parseTypes(list string) (fields vector.Schema, _ error) {
	for strings.TrimSpace(list) != "" {
		entry := typeEntry.FindStringSubmatch(list)
		if entry == nil {
			return nil, errors.New("write a list such as 'zip TEXT, price DECIMAL(9,2)'")
		}
		t, known := typeNames[strings.ToUpper(entry[3])]
		if !known {
			return nil, fmt.Errorf("%s is not one of %s", entry[3], strings.Join(slices.Sorted(maps.Keys(typeNames)), ", "))
		}
		if entry[4] != "" {
			precision, _ := strconv.Atoi(entry[4])
			scale, _ := strconv.Atoi(entry[5])
			if t.Kind != vector.Decimal || precision < max(scale, 1) || precision > vector.MaxPrecision {
				return nil, errors.New("only DECIMAL takes a size, of 1 to 38 digits")
			}
			t = vector.DecimalType(precision, scale)
		}
		fields, list = append(fields, vector.Field{Name: entry[1] + entry[2], Type: t}), list[len(entry[0]):]
	}
	return fields, nil
}
