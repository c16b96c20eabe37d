package syntax

import (
	"strconv"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/sql/token"
	"github.com/volleysql/volley/sqlerr"
)

// fileSource is the items that give a file table's paths and options.
type fileSource struct {
	reader  string
	paths   []int
	options [][2]int // a name, and the start of its value
}

// lowerFile puts a marker in the place of 'path' or read_parquet('path', name = value).
func lowerFile(l *lowering, i int) {
	s := l.items
	file, end := fileSource{paths: []int{i}}, i+1
	switch {
	case l.isPlainString(i):
	case s[i].Kind != token.Word || !s.is(i+1, "(") || s.startsQuery(i) || s.is(i, "LATERAL"):
		return
	case s.is(i, "GENERATE_SERIES", "RANGE", "UNNEST", "EXPLODE"):
		lowerGenerator(l, i)
		return
	case !strings.HasPrefix(s[i].key, "READ_") && !s.is(i, "PARQUET_SCAN"):
		l.refuse(i, "the table function %s is not supported", l.text(i))
	default:
		file, end = l.readFileArguments(i), s.after(i+1)
	}
	if s.is(end, ".") {
		l.unexpected(end)
	}
	l.replaceRange(i, end, l.plant(fileMarker+marker(strconv.Itoa(len(l.files)))))
	l.files = append(l.files, file)
}

func (l *lowering) readFileArguments(i int) fileSource {
	s := l.items
	file, closing := fileSource{reader: strings.ToLower(s[i].key)}, int(s[i+1].partner)
	for at := i + 2; at < closing || len(file.paths) == 0; at++ {
		switch {
		case at == i+2:
			for _, path := range l.listedItems(at) {
				if file.paths = append(file.paths, path); !l.isPlainString(path) && !s.is(path, "?") {
					l.fail(path, sqlerr.Syntax, "%s takes a path in single quotes, or a list of them", l.text(i))
				}
			}
		case s.isName(at) && s.is(at+1, "=", ":="):
			file.options, at = append(file.options, [2]int{at, at + 2}), at+2
		default:
			l.fail(at, sqlerr.Syntax, "an option of %s is written name = value", l.text(i))
		}
		if at = s.after(at); l.failure != nil || len(file.paths) == 0 || at < closing && !s.is(at, ",") {
			l.unexpected(at)
			break
		}
	}
	return file
}

// listedItems returns the items of the [a, b] or {a: b} that opens at i, or else i itself.
func (l *lowering) listedItems(i int) (listed []int) {
	if !l.items.is(i, "(") {
		return []int{i}
	}
	for at := i + 1; at < int(l.items[i].partner); at += 2 {
		if listed = append(listed, at); !l.items.is(at+1, ",", ":", ")") || l.items.is(at, "(") {
			l.unexpected(at + 1)
		}
	}
	return listed
}

func (d decoder) file(name *ast.TableName, source fileSource) *File {
	value := func(at int) ast.ExprNode {
		var value ast.ExprNode = &Literal{Value: d.value(at)}
		if d.items.is(at, "?") {
			value = &Param{Index: d.paramIndex(at)}
		}
		value.SetOriginTextPosition(int(d.items[at].lowered))
		return value
	}
	file := &File{TableName: name, Reader: source.reader}
	for _, at := range source.paths {
		file.Paths = append(file.Paths, value(at))
	}
	for _, option := range source.options {
		decoded := Option{Name: strings.ToLower(d.value(option[0])), At: Position(option[0])}
		for _, at := range d.listedItems(option[1]) {
			decoded.Values = append(decoded.Values, value(at))
		}
		file.Options = append(file.Options, decoded)
	}
	return file
}

// lowerGenerator makes a subquery of a function in FROM that yields rows:
//
//	unnest(a)  =>  LATERAL (SELECT unnest(a) AS unnest) unnest
func lowerGenerator(l *lowering, i int) {
	s := l.items
	name, end := strings.ToLower(s[i].key), s.after(i+1)
	if !s.is(i-1, "LATERAL") {
		l.insertBefore(i, "LATERAL")
	}
	l.insertBefore(i, "(SELECT")
	l.quote(i)
	l.insertAfter(end-1, "AS `"+name+"`)")
	if s.reads(end, "WITH", "ORDINALITY") {
		l.refuse(end, "WITH ORDINALITY is not supported")
	}
	if !s.is(end, "AS") && (!s.isName(end) || reserved[s[end].key] || s.is(end, "FULL", "SEMI", "ANTI", "QUALIFY") || s.startsOffset(end)) {
		l.insertAfter(end-1, l.plantAlias(tableAlias{name: ast.NewCIStr(name)}))
	}
}

// lowerSeriesStep gives the INTERVAL of generate_series a marker to be added to, since TiDB knows none by itself.
func lowerSeriesStep(l *lowering, i int) {
	s := l.items
	if !s.is(i-1, ",") {
		return
	}
	open := i - 1
	for open > 0 && !s.is(open, "(") {
		open = min(open, int(s[open].partner)) - 1
	}
	if s.is(open-1, "GENERATE_SERIES", "RANGE") {
		l.insertBefore(i, l.plant(stepMarker)+" +")
	}
}

// IsStep reports whether n is the stand-in that the INTERVAL of a series is added to.
func IsStep(n ast.ExprNode) bool { return markerOf(n) == stepMarker }

// lowerBracket makes a call of a list in brackets.
func lowerBracket(l *lowering, i int) {
	s := l.items
	switch bracket := l.text(i); {
	case bracket == "(":
	case bracket == "{":
		l.refuse(i, "a struct in braces is not supported; write json_object(name, value, ...)")
	case s.is(i-1, "ARRAY"):
		l.replace(i-1, "")
		fallthrough
	case s.wantsOperand(i):
		l.replace(i, "`list_value`(")
		l.replace(int(s[i].partner), ")")
	default:
		l.refuse(i, "subscripts count from 0 in some dialects and from 1 in others; write x->'$[0]' for the first element")
	}
}

// lowerArrow carries x -> path and x ->> path as postfix markers.
func lowerArrow(l *lowering, i int) {
	m := extractMarker
	if l.items.is(i, "->>") {
		m = extractTextMarker
	}
	l.replace(i, "|| "+l.plant(m)+"(")
	if l.items.is(i+1, "-") {
		i++
	}
	l.insertAfter(l.items.after(i+1)-1, ")")
}

// lowerMember carries the parts of a name after the third, and a member of anything in parentheses, as postfix markers.
func lowerMember(l *lowering, i int) {
	s := l.items
	if s.isName(i+1) && (s.is(i-1, ")") || s.is(i-2, ".") && (s.is(i-4, ".") || l.replaced(i-2))) {
		l.replace(i, " || "+l.plant(memberMarker)+"(")
		l.replace(i+1, "'"+strings.ReplaceAll(l.value(i+1), "'", "''")+"')")
	}
}

// lowerGroupingSets makes calls of ROLLUP, CUBE, GROUPING SETS and the empty set.
func lowerGroupingSets(l *lowering, i int) {
	s := l.items
	switch {
	case s.reads(i, "WITH", "CUBE"):
		l.refuse(i, "WITH CUBE is not supported; write GROUP BY CUBE (a, b)")
	case s.reads(i, "GROUPING", "SETS", "("):
		l.replaceRange(i, i+2, l.plant(setsMarker))
	case s.is(i, "ROLLUP", "CUBE") && s.is(i+1, "(") && s.wantsOperand(i):
		l.replace(i, l.plant(marker(s[i].key)))
	case s.reads(i, "(", ")") && l.text(i) == "(" && (s.is(i-1, "BY") || s.is(i-1, ",", "(") && !s.is(0, "INSERT")):
		l.insertBefore(i, l.plant(emptySetMarker))
	}
}

// lowerDistinctOn makes a first field of the list in DISTINCT ON (a, b).
func lowerDistinctOn(l *lowering, i int) {
	if s := l.items; s.reads(i-1, "SELECT", "DISTINCT", "ON", "(") {
		l.replaceRange(i, i+2, l.plant(distinctOnMarker))
		l.insertAfter(int(s[i+2].partner), ",")
	}
}

// lowerSummarize leaves the query of SUMMARIZE query, and makes TABLE t of SUMMARIZE t.
func lowerSummarize(l *lowering, i int) {
	if i == 0 {
		lowerDescribe(l, i)
		l.Describe, l.Summarize = false, true
	}
}
