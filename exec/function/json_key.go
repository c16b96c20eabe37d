package function

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/volleysql/volley/exec/function/jsontext"
)

// appendSortKey appends bytes that compare as JSON values do: by kind, and then numbers by
// value, strings by text, arrays element by element, and objects whatever their members' order.
func appendSortKey(dst []byte, value string) ([]byte, error) {
	if err := checkDepth(value); err != nil {
		return nil, err
	}
	return appendValueKey(dst, strings.TrimSpace(value)), nil
}

func appendValueKey(dst []byte, value string) []byte {
	kind := jsontext.KindOf(value)
	dst = append(dst, byte(kind))
	switch kind {
	case jsontext.Number:
		return appendNumberKey(dst, value)
	case jsontext.String:
		return append(append(dst, strings.ReplaceAll(jsontext.Unquote(value), "\x00", "\x00\xff")...), 0, 0)
	case jsontext.Array:
		for c := jsontext.Elements(value); c.Next(); {
			dst = appendValueKey(dst, c.Value)
		}
		return append(dst, 0)
	case jsontext.Object:
		var members []string
		for c := jsontext.Members(value); c.Next(); {
			members = append(members, string(appendValueKey(appendValueKey(nil, c.Key), c.Value)))
		}
		slices.Sort(members)
		return append(append(dst, strings.Join(members, "")...), 0)
	}
	return append(dst, byte(boolInt(value == "true")))
}

// appendNumberKey appends the sign, the power of ten and the digits, the last two inverted for a negative number.
func appendNumberKey(dst []byte, value string) []byte {
	n, _ := scanNumeral(value)
	digits := strings.TrimLeft(n.whole+n.fraction, "0")
	if digits == "" {
		return append(dst, 1)
	}
	dst = append(dst, byte(2*boolInt(!n.negative)))
	start, power := len(dst), int64(len(digits)-len(n.fraction))+int64(n.exponent)
	dst = binary.BigEndian.AppendUint64(dst, uint64(power)^1<<63)
	dst = append(append(dst, strings.TrimRight(digits, "0")...), 0)
	for i := start; n.negative && i < len(dst); i++ {
		dst[i] = ^dst[i]
	}
	return dst
}

// sameJSON reports whether two values are equal, however they are spelled.
func sameJSON(a, b string) (bool, error) {
	if a == b || jsontext.KindOf(a) != jsontext.KindOf(b) {
		return a == b, nil
	}
	if jsontext.KindOf(a) == jsontext.String {
		return jsontext.Unquote(a) == jsontext.Unquote(b), nil
	}
	var first, second [64]byte
	x, err := appendSortKey(first[:0], a)
	if err != nil {
		return false, err
	}
	y, err := appendSortKey(second[:0], b)
	return string(x) == string(y), err
}

// checkDepth guards a recursive walk. Values that were built or read from a file have not been through a cast.
func checkDepth(value string) error {
	if len(value) > jsontext.MaxDepth && jsontext.Depth(value) > jsontext.MaxDepth+1 {
		return depthError(errTooDeep)
	}
	return nil
}
