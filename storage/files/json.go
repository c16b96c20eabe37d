package files

import (
	"encoding/base64"
	"math"
	"strings"

	"github.com/volleysql/volley/vector"
)

// AppendJSON appends a value as it stands inside a nested column. Numbers are bare,
// a BLOB is in base64, and NaN, the infinities, dates and times are strings.
func AppendJSON(dst []byte, t vector.Type, v vector.Value) []byte {
	switch {
	case v.Null:
		return append(dst, "null"...)
	case t.Kind == vector.Text:
		return AppendJSONString(dst, v.Text)
	case t.Kind == vector.Binary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), []byte(v.Text)), '"')
	case math.IsInf(v.Float, 1):
		return append(dst, `"Infinity"`...)
	case math.IsInf(v.Float, -1):
		return append(dst, `"-Infinity"`...)
	case t.Kind == vector.Timestamp: // without an offset, it would be read in the connection's zone
		return append(t.AppendFormat(append(dst, '"'), v), `+00:00"`...)
	case t.IsTemporal() || math.IsNaN(v.Float):
		return append(t.AppendFormat(append(dst, '"'), v), '"')
	}
	return t.AppendFormat(dst, v)
}

// AppendJSONString is what encoding/json does for a string, without an allocation for each.
func AppendJSONString(dst []byte, s string) []byte {
	const digits = "0123456789abcdef"
	dst = append(dst, '"')
	copied := 0
	for i := range len(s) {
		b := s[i]
		if b >= ' ' && b != '"' && b != '\\' {
			continue
		}
		dst, copied = append(dst, s[copied:i]...), i+1
		if short := strings.IndexByte("\"\\\n\r\t\b\f", b); short >= 0 {
			dst = append(dst, '\\', `"\nrtbf`[short])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', digits[b>>4], digits[b&15])
		}
	}
	return append(append(dst, s[copied:]...), '"')
}

// QuoteKey makes a JSON string of the value at dst[start:], if it is not one, so that it can be a map's key.
func QuoteKey(dst []byte, start int) []byte {
	if dst[start] == '"' {
		return dst
	}
	return AppendJSONString(dst[:start], string(dst[start:]))
}

// JSONColumn returns a column of type t whose rows write appends in turn. A row that is a JSON null is NULL.
func JSONColumn(arena *vector.Arena, t vector.Type, rows int, use vector.Use, write func(dst []byte, row int) ([]byte, error)) (*vector.Column, error) {
	const batchBytes = 1 << 20
	builder, scratch := vector.NewBuilder(arena, t, use), arena.Buffer()
	for builder.Len() < rows {
		n := min(rows-builder.Len(), vector.BatchSize)
		text, valid := scratch.Bytes[:0], scratch.Mask.Full(n)
		offsets := vector.Reinterpret[int32](scratch.Rows(n + 1))[:1]
		offsets[0] = 0
		for i := 0; i < n && len(text) < batchBytes; i++ {
			var err error
			if text, err = write(text, builder.Len()+i); err != nil {
				return nil, err
			}
			if len(text) > math.MaxInt32 {
				return nil, RangeError(t)
			}
			if string(text[offsets[i]:]) == "null" {
				valid.Clear(i)
			}
			offsets = append(offsets, int32(len(text)))
		}
		batch := vector.OfPacked(offsets, text)
		scratch.Bytes, batch.Valid = text, valid[:vector.Words(batch.Len)]
		if err := builder.Append(&batch); err != nil {
			return nil, err
		}
	}
	return builder.Finish(nil)
}
