package ipc

import (
	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/volleysql/volley/storage/files"
)

// jsonWriter appends a row of an array as JSON.
type jsonWriter func(dst []byte, i int) []byte

// longestRow stops a damaged list of NULLs, which takes no room in the file, from having no end.
const longestRow = 1 << 30

func jsonOf(from arrow.Array) jsonWriter {
	inner, rowOf := indirect(from)
	var write jsonWriter
	if inner != nil {
		write = jsonOf(inner)
	} else {
		write, rowOf = storedJSON(from), func(i int) int {
			if from.IsNull(within(i, from)) {
				return -1
			}
			return i
		}
	}
	return func(dst []byte, i int) []byte {
		if row := rowOf(i); row >= 0 {
			return write(dst, row)
		}
		return append(dst, "null"...)
	}
}

func storedJSON(from arrow.Array) jsonWriter {
	switch a := from.(type) {
	case *array.Map:
		key, value := jsonOf(a.Keys()), jsonOf(a.Items())
		return entries(a, "{}", func(dst []byte, i int) []byte {
			return value(append(files.QuoteKey(key(dst, i), len(dst)), ':'), i)
		})
	case array.ListLike:
		return entries(a, "[]", jsonOf(a.ListValues()))
	case *array.Struct:
		t, _ := a.DataType().(*arrow.StructType)
		names, members := make([][]byte, a.NumField()), make([]jsonWriter, a.NumField())
		for m := range members {
			names[m], members[m] = append(files.AppendJSONString(nil, t.Field(m).Name), ':'), jsonOf(a.Field(m))
		}
		return func(dst []byte, i int) []byte {
			return joined(dst, "{}", 0, len(members), func(dst []byte, m int) []byte { return members[m](append(dst, names[m]...), i) })
		}
	}
	t, _ := sqlType(from.DataType())
	cell := storedCells(from)
	return func(dst []byte, i int) []byte { return files.AppendJSON(dst, t, cell(i)) }
}

func entries(list array.ListLike, brackets string, entry jsonWriter) jsonWriter {
	return func(dst []byte, i int) []byte {
		start, end := list.ValueOffsets(i)
		if start > end || end-start > longestRow/4 {
			panic("a list's offsets are out of order")
		}
		return joined(dst, brackets, int(start), int(end), entry)
	}
}

func joined(dst []byte, brackets string, start, end int, entry jsonWriter) []byte {
	dst = append(dst, brackets[0])
	for i := start; i < end; i++ {
		if i > start {
			dst = append(dst, ',')
		}
		dst = entry(dst, i)
	}
	return append(dst, brackets[1])
}
