package vector

import (
	"math"
	"unsafe"

	"github.com/volleysql/volley/vector/kernel"
)

// Form is how a vector keeps its values.
type Form uint8

// The forms. Integer forms come first, narrowest first.
const (
	I8 Form = iota
	I16
	I32
	I64
	I128
	F64
	Views  // Go strings that point into some other memory
	Packed // Arrow's string layout: int32 offsets into one run of bytes
)

// Vector is a sequence of values, each of which may be NULL. It does not own
// its memory, and is cheap to copy.
//
// The stored value under a NULL is arbitrary but well formed: it lies within
// Min and Max, or is some string. So kernels that cannot fail may ignore Valid.
type Vector struct {
	Form Form
	Len  int
	// Rows, when set, picks the vector's rows from the stored values, which are
	// then gathered only if something reads them.
	Rows []uint32
	// Valid has a bit for each stored value, clear for NULL. Nil means no NULLs.
	Valid Bitmap
	// Dict, when set, makes this a text vector whose stored integers are codes.
	Dict *Dictionary
	// Min and Max bound the stored values in the forms I8 to I64. They need not be tight.
	Min, Max int64

	data unsafe.Pointer
	size int   // stored values
	text *byte // of a Packed vector
}

// Dictionary is a list of strings, none NULL and not necessarily distinct. It
// never changes, so its address can key a cache of work done on its entries.
type Dictionary struct {
	Entries Vector
}

// Element lists the Go types that a vector stores.
type Element interface {
	kernel.Integer | Int128 | float64 | string
}

// Values returns v's stored values, ignoring Rows. T must match v.Form.
func Values[T Element](v *Vector) []T { return unsafe.Slice((*T)(v.data), v.size) }

func over[T Element](form Form, values []T) Vector {
	return Vector{Form: form, Len: len(values), data: unsafe.Pointer(unsafe.SliceData(values)), size: len(values)}
}

// OfInts returns a vector over values, which all lie between lo and hi.
func OfInts[T kernel.Integer](values []T, lo, hi int64) Vector {
	v := over([...]Form{1: I8, 2: I16, 4: I32, 8: I64}[sizeOf[T]()], values)
	v.Min, v.Max = lo, hi
	return v
}

// OfUnboundedInts returns a vector over values, measuring their bounds.
func OfUnboundedInts(values []int64) Vector {
	lo, hi := kernel.MinMax(values)
	return OfInts(values, lo, hi)
}

// OfWide returns a vector over 128-bit values.
func OfWide(values []Int128) Vector {
	v := over(I128, values)
	v.Min, v.Max = math.MinInt64, math.MaxInt64
	return v
}

// OfFloats returns a vector over values.
func OfFloats(values []float64) Vector { return over(F64, values) }

// OfStrings returns a vector over values.
func OfStrings(values []string) Vector { return over(Views, values) }

// OfPacked returns a vector whose row i is text[offsets[i]:offsets[i+1]].
func OfPacked(offsets []int32, text []byte) Vector {
	v := over(Packed, offsets[:len(offsets)-1])
	v.data, v.text = unsafe.Pointer(&offsets[0]), unsafe.SliceData(text)
	return v
}

// OfCodes returns a text vector whose row i is entry codes[i] of dict, which is not empty.
func OfCodes[T kernel.Integer](codes []T, dict *Dictionary) Vector {
	v := OfInts(codes, 0, int64(dict.Entries.Len-1))
	v.Dict = dict
	return v
}

// Packed returns the stored strings of a Packed vector, ignoring Rows.
func (v *Vector) Packed() (offsets []int32, text []byte) {
	offsets = unsafe.Slice((*int32)(v.data), v.size+1)
	return offsets, unsafe.Slice(v.text, offsets[v.size])
}

// Lane returns the lane that the vector's values flatten into.
func (v *Vector) Lane() Lane {
	switch {
	case v.Dict != nil || v.Form >= Views:
		return TextLane
	case v.Form == F64:
		return FloatLane
	}
	return IntLane
}

// Codes returns a dictionary vector's codes as an integer vector.
func (v *Vector) Codes() Vector {
	codes := *v
	codes.Dict = nil
	return codes
}

// Pick returns the given rows of v, which has no Rows of its own.
func (v *Vector) Pick(rows []uint32) Vector {
	picked := *v
	picked.Rows, picked.Len = rows, len(rows)
	return picked
}

var formSizes = [...]int{I8: 1, I16: 2, I32: 4, I64: 8, I128: 16, F64: 8, Views: int(unsafe.Sizeof("")), Packed: 4}

// Slice returns rows start to end, at least one and at most BatchSize of them.
// space holds their validity if it has to be shifted.
func (v *Vector) Slice(start, end int, space *Mask) Vector {
	part := *v
	part.Len = end - start
	if v.Rows != nil {
		part.Rows = v.Rows[start:end]
		return part
	}
	part.data, part.size = unsafe.Add(v.data, start*formSizes[v.Form]), part.Len
	if v.Valid != nil {
		if start%64 == 0 {
			part.Valid = v.Valid[start/64 : Words(end)]
		} else {
			part.Valid = space[:Words(part.Len)]
			part.Valid.CopyRange(v.Valid, start)
		}
	}
	return part
}

// Value returns row i. Its text is a view of the vector's memory. Operators
// read whole vectors instead: this is for the edges of the engine.
func (v *Vector) Value(i int) Value {
	if v.Rows != nil {
		i = int(v.Rows[i])
	}
	switch {
	case v.Valid != nil && !v.Valid.Get(i):
		return NullValue
	case v.Dict != nil:
		return Value{Text: v.Dict.Entries.StoredText(int(v.storedInt(i)))}
	case v.Form <= I64:
		return IntValue(v.storedInt(i))
	case v.Form == I128:
		return Value{Int: Values[Int128](v)[i]}
	case v.Form == F64:
		return Value{Float: Values[float64](v)[i]}
	}
	return Value{Text: v.StoredText(i)}
}

func (v *Vector) storedInt(i int) int64 {
	switch v.Form {
	case I8:
		return int64(Values[int8](v)[i])
	case I16:
		return int64(Values[int16](v)[i])
	case I32:
		return int64(Values[int32](v)[i])
	default:
		return Values[int64](v)[i]
	}
}

// StoredText returns stored value i of a Views or Packed vector.
func (v *Vector) StoredText(i int) string {
	if v.Form == Views {
		return Values[string](v)[i]
	}
	offsets, text := v.Packed()
	return View(text[offsets[i]:offsets[i+1]])
}

// View returns b as a string without copying it.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Adjoining returns strings as one, if each begins in memory where the one before it ends.
//
//go:nocheckptr
func Adjoining(strings []string) (all string, ok bool) {
	var first *byte
	size := 0
	for _, s := range strings {
		switch {
		case size == 0:
			first = unsafe.StringData(s)
		case s != "" && uintptr(unsafe.Pointer(unsafe.StringData(s))) != uintptr(unsafe.Pointer(first))+uintptr(size):
			return "", false
		}
		size += len(s)
	}
	return unsafe.String(first, size), true
}
