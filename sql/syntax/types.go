package syntax

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

var typesByName = func() map[string]vector.Type {
	types := map[string]vector.Type{}
	for names, t := range map[string]vector.Type{
		"BOOLEAN BOOL":                      vector.BoolType,
		"TINYINT INT1":                      {Kind: vector.TinyInt},
		"SMALLINT INT2 SHORT":               {Kind: vector.SmallInt},
		"INT INTEGER INT4 MEDIUMINT":        vector.IntType,
		"BIGINT INT8 LONG SIGNED":           vector.BigIntType,
		"UTINYINT":                          {Kind: vector.UTinyInt},
		"USMALLINT":                         {Kind: vector.USmallInt},
		"UINTEGER":                          {Kind: vector.UInt},
		"UBIGINT UNSIGNED":                  {Kind: vector.UBigInt},
		"HUGEINT":                           vector.DecimalType(vector.MaxPrecision, 0),
		"DECIMAL DEC NUMERIC":               vector.DecimalType(vector.MaxPrecision, 9),
		"DOUBLE FLOAT REAL FLOAT4 FLOAT8":   vector.DoubleType,
		"DATE":                              vector.DateType,
		"TIME":                              vector.TimeType,
		"DATETIME TIMESTAMP_NTZ":            vector.DatetimeType,
		"TIMESTAMP TIMESTAMPTZ":             vector.TimestampType,
		"VARCHAR CHAR CHARACTER STRING":     vector.TextType,
		"NVARCHAR NCHAR":                    vector.TextType,
		"TEXT TINYTEXT MEDIUMTEXT LONGTEXT": vector.TextType,
		"BLOB TINYBLOB MEDIUMBLOB LONGBLOB": vector.BinaryType,
		"JSON":                              vector.JSONType,
		"BINARY VARBINARY BYTEA":            vector.BinaryType,
	} {
		for name := range strings.FieldsSeq(names) {
			types[name] = t
		}
	}
	return types
}()

// typeEnd returns the item after the type that starts at i.
func (s items) typeEnd(i int) int {
	name := s.at(i).key
	i++
	if name == "DOUBLE" && s.is(i, "PRECISION") || s.is(i, "VARYING") || strings.HasSuffix(name, "SIGNED") && s.is(i, "INT", "INTEGER") {
		i++
	}
	if s.is(i, "(") {
		i = s.after(i)
	}
	if s.is(i, "WITH", "WITHOUT") && s.reads(i+1, "TIME", "ZONE") {
		return i + 3
	}
	if s.is(i, "SIGNED", "UNSIGNED") {
		i++
	}
	return i
}

// readType reads the type that starts at i, and returns the item after it.
// The length of a text type, like the width of an integer, is no part of the type.
func (l *lowering) readType(i int) (t vector.Type, end int) {
	s := l.items
	t, known := typesByName[s.at(i).key]
	if !known {
		if s.isName(i) {
			l.refuse(i, "the type %s is not supported%s", l.text(i), spelling.Hint(l.value(i), slices.Sorted(maps.Keys(typesByName))))
		}
		l.fail(i, sqlerr.Syntax, "%s: expected a type", l.syntaxErrorAt(i))
		return t, i
	}
	end = s.typeEnd(i)
	for at := i + 1; at < end; at = s.after(at) {
		switch key := s[at].key; {
		case key == "(":
			t = l.applySizes(t, at)
		case key == "UNSIGNED" && t.Kind >= vector.TinyInt && t.Kind <= vector.BigInt:
			t.Kind += vector.UTinyInt - vector.TinyInt
		case key == "WITHOUT" && t.Kind == vector.Timestamp:
			t.Kind = vector.Datetime
		case key == "UNSIGNED" || key == "WITH" && t.Kind != vector.Timestamp:
			l.refuse(i, "the type %s is not supported", l.script[s[i].Start:s[end-1].End])
		}
	}
	if s.is(end, "[", "ARRAY") {
		l.refuse(end, "list types are not supported")
	}
	return t, end
}

// applySizes applies the (precision) or (precision, scale) that opens at i.
func (l *lowering) applySizes(t vector.Type, i int) vector.Type {
	var sizes []int
	for at := i + 1; at < int(l.items[i].partner) || len(sizes) == 0; at += 2 {
		size, err := strconv.Atoi(l.text(at))
		if err != nil || l.items.at(at).Kind != token.Number || !l.items.is(at+1, ",", ")") || len(sizes) == 2 {
			l.unexpected(at)
			return t
		}
		sizes = append(sizes, size)
	}
	switch precision := sizes[0]; {
	case t.Kind == vector.Decimal:
		scale := append(sizes, 0)[1]
		if precision < 1 || precision > vector.MaxPrecision || scale > precision {
			l.fail(i+1, sqlerr.OutOfRange, "a DECIMAL has 1 to %d digits, and no more than those after the point", vector.MaxPrecision)
		}
		return vector.DecimalType(precision, scale)
	case len(sizes) > 1:
		l.refuse(i, "a scale is not supported on %s; use DECIMAL", t)
	case t.IsTemporal() && t.Kind != vector.Date && (precision == 6 || precision == 9):
		t.Scale = uint8(precision)
	case t.IsTemporal():
		l.refuse(i+1, "%s(%d) is not supported; a time has 6 or 9 digits after the point", t.Kind, precision)
	}
	return t
}
