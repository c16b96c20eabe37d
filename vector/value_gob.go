package vector

import (
	"encoding/binary"
	"errors"
	"math"
)

const valueHeader = 25 // Null, Int and Float

// GobEncode implements gob.GobEncoder. Left to itself, or given a receiver that
// is no pointer, gob takes -0 for zero and leaves it out.
func (v *Value) GobEncode() ([]byte, error) {
	data := make([]byte, 1, valueHeader+len(v.Text))
	if v.Null {
		data[0] = 1
	}
	for _, word := range [...]uint64{v.Int.Lo, uint64(v.Int.Hi), math.Float64bits(v.Float)} {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	return append(data, v.Text...), nil
}

// GobDecode implements gob.GobDecoder.
func (v *Value) GobDecode(data []byte) error {
	if len(data) < valueHeader {
		return errors.New("an encoded value is cut short")
	}
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(data[1+8*i:]) }
	*v = Value{Null: data[0] != 0, Int: Int128{Lo: word(0), Hi: int64(word(1))}, Float: math.Float64frombits(word(2)), Text: string(data[valueHeader:])}
	return nil
}
