package write

import (
	"encoding/binary"
)

// record is a Thrift struct in the compact protocol, in which Parquet describes
// itself. Fields are added in the order of their numbers.
type record struct {
	bytes []byte
	last  int
}

const (
	thriftTrue, thriftFalse, thriftByte = 1, 2, 3
	thriftInt32, thriftInt64            = 5, 6
	thriftBytes, thriftList             = 8, 9
	thriftStruct                        = 12
)

func (r record) field(number int, kind byte) record {
	return record{bytes: append(r.bytes, byte(number-r.last)<<4|kind), last: number} // no gap here is over 15
}

func (r record) then(bytes ...byte) record {
	r.bytes = append(r.bytes, bytes...)
	return r
}

func (r record) flag(number int, value bool) record {
	if value {
		return r.field(number, thriftTrue)
	}
	return r.field(number, thriftFalse)
}

func (r record) int32(number, value int) record {
	return r.field(number, thriftInt32).then(binary.AppendVarint(nil, int64(value))...)
}

func (r record) int64(number int, value int64) record {
	return r.field(number, thriftInt64).then(binary.AppendVarint(nil, value)...)
}

func (r record) text(number int, value string) record {
	return r.field(number, thriftBytes).then(thriftText(value)...)
}

func thriftText(value string) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(value))), value...)
}

func (r record) record(number int, value record) record {
	return r.field(number, thriftStruct).then(value.end()...)
}

func (r record) list(number int, kind byte, items ...[]byte) record {
	const longest = 14 // that the first byte can count
	if r = r.field(number, thriftList); len(items) <= longest {
		r = r.then(byte(len(items))<<4 | kind)
	} else {
		r = r.then(binary.AppendUvarint([]byte{0xF0 | kind}, uint64(len(items)))...)
	}
	for _, item := range items {
		r = r.then(item...)
	}
	return r
}

func (r record) end() []byte { return append(r.bytes, 0) }
