package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"math"

	format "github.com/apache/arrow/go/v17/parquet"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// converter turns batches of values as a file stores them into values of their SQL type.
type converter struct {
	from *storedType
	// raw is for the converter's input, own for what they mean, and out for microseconds.
	raw, own, out *vector.Buffer
}

// newConverter takes its room from arena, or from the Go heap if that is nil.
func newConverter(arena *vector.Arena) *converter {
	if arena == nil {
		return &converter{raw: new(vector.Buffer), own: new(vector.Buffer), out: new(vector.Buffer)}
	}
	return &converter{raw: arena.Buffer(), own: arena.Buffer(), out: arena.Buffer()}
}

type convertedValues struct {
	raw       values
	converter *converter
}

func (c *converter) converted(raw values) values { return convertedValues{raw, c} }

func (c convertedValues) next(n int) (vector.Vector, error) {
	raw, err := c.raw.next(n)
	if err != nil {
		return raw, err
	}
	return c.converter.convert(raw)
}

func (c *converter) convert(raw vector.Vector) (vector.Vector, error) {
	v, err := c.interpret(&raw)
	if err != nil || !c.from.Millis {
		return v, err
	}
	return files.Widen(&v, vector.Type{Kind: c.from.Type.Kind, Scale: 3}, c.from.Type, c.out)
}

// interpret gives stored values the meaning that their own file declares.
func (c *converter) interpret(raw *vector.Vector) (vector.Vector, error) {
	switch t := c.from; {
	case t.isUnsigned():
		return c.unsigned(raw), nil
	case t.Type.Kind == vector.Float:
		return c.floats(raw), nil
	case t.Type.Kind == vector.Decimal && t.isBytes():
		return c.decimals(c.own.ReadStrings(raw))
	case t.Physical == format.Types.Int96:
		return c.int96s(vector.Values[string](raw))
	case t.Type.Kind == vector.JSON:
		return *raw, checkJSON(c.own.ReadStrings(raw))
	case t.UUID:
		return c.uuids(vector.Values[string](raw)), nil
	}
	return *raw, nil
}

func (c *converter) errRange() error { return files.RangeError(c.from.Type) }

// checkJSON keeps other text out of a type whose values are written out unquoted.
func checkJSON(values []string) error {
	for _, value := range values {
		if !json.Valid([]byte(value)) {
			return errors.New("it is marked as JSON, but holds a value that is not")
		}
	}
	return nil
}

func (c *converter) unsigned(raw *vector.Vector) vector.Vector {
	ints := c.own.Ints(raw.Len)
	raw.CopyInts(ints)
	if c.from.Physical == format.Types.Int32 {
		for i := range ints {
			ints[i] &= math.MaxUint32
		}
		return anyInts(ints)
	}
	if lo, _ := kernel.MinMax(ints); lo >= 0 {
		return anyInts(ints)
	}
	wide := c.own.Wide(raw.Len)
	for i, bits := range ints {
		wide[i] = vector.Int128{Lo: uint64(bits)}
	}
	return vector.OfWide(wide)
}

func (c *converter) floats(raw *vector.Vector) vector.Vector {
	floats := c.own.Floats(raw.Len)
	if raw.Form == vector.I32 {
		for i, bits := range vector.Values[int32](raw) {
			floats[i] = float64(math.Float32frombits(uint32(bits)))
		}
	} else {
		for i, s := range vector.Values[string](raw) {
			floats[i] = files.HalfFloat(uint16(s[0]) | uint16(s[1])<<8)
		}
	}
	return vector.OfFloats(floats)
}

// decimals reads big-endian two's complement integers of any length.
func (c *converter) decimals(strings []string) (vector.Vector, error) {
	wide := c.own.Wide(len(strings))
	for i, s := range strings {
		if s == "" {
			return vector.Vector{}, damaged("a decimal has no digits")
		}
		value := vector.Wide(int64(int8(s[0])))
		if len(s) == 16 {
			value = vector.Int128{Hi: int64(binary.BigEndian.Uint64([]byte(s[:8]))), Lo: binary.BigEndian.Uint64([]byte(s[8:]))}
		} else {
			for _, b := range []byte(s[1:]) {
				if value.Hi<<8>>8 != value.Hi {
					return vector.Vector{}, c.errRange()
				}
				value = vector.Int128{Hi: value.Hi<<8 | int64(value.Lo>>56), Lo: value.Lo<<8 | uint64(b)}
			}
		}
		wide[i] = value
	}
	return vector.OfWide(wide), nil
}

// int96s reads nanoseconds into a day, and then its Julian number, as microseconds.
func (c *converter) int96s(strings []string) (vector.Vector, error) {
	const (
		epochDay     = 2440588
		microsPerDay = vector.SecondsPerDay * 1_000_000
		farthestDay  = (math.MaxInt64 - math.MaxInt64/1000) / microsPerDay // leaves room for any nanoseconds
	)
	micros := c.own.Ints(len(strings))
	for i, s := range strings {
		nanos := int64(binary.LittleEndian.Uint64([]byte(s[:8])))
		day := int64(int32(binary.LittleEndian.Uint32([]byte(s[8:])))) - epochDay
		if day < -farthestDay || day > farthestDay {
			return vector.Vector{}, c.errRange()
		}
		micros[i] = day*microsPerDay + nanos/1000
	}
	return anyInts(micros), nil
}

func (c *converter) uuids(raw []string) vector.Vector {
	const length = 36
	text := c.own.Bytes[:0]
	for _, s := range raw {
		for _, size := range [...]int{4, 2, 2, 2} {
			text, s = append(hex.AppendEncode(text, []byte(s[:size])), '-'), s[size:]
		}
		text = hex.AppendEncode(text, []byte(s))
	}
	c.own.Bytes = text
	strings := c.own.Strings(len(raw))
	for i := range strings {
		strings[i] = vector.View(text[i*length:][:length])
	}
	return vector.OfStrings(strings)
}
