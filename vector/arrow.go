package vector

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/volleysql/volley/vector/kernel"
)

// Arrow views the column as an Arrow array of its stored form, not of its
// logical type: a DATE may be an int16 array. Nothing is copied, so the array
// lasts only as long as the caller's reference to the column.
func (c *Column) Arrow() arrow.Array {
	data := arrowData(&c.Vector, c.Type, int(c.Summary.Nulls))
	defer data.Release()
	return array.MakeFromData(data)
}

func arrowData(v *Vector, t Type, nulls int) *array.Data {
	var stored arrow.DataType
	buffers := []*memory.Buffer{nil, nil}
	if v.Valid != nil {
		buffers[0] = arrowBuffer(v.Valid)
	}
	switch v.Form {
	case I8:
		stored, buffers[1] = arrow.PrimitiveTypes.Int8, arrowBuffer(Values[int8](v))
	case I16:
		stored, buffers[1] = arrow.PrimitiveTypes.Int16, arrowBuffer(Values[int16](v))
	case I32:
		stored, buffers[1] = arrow.PrimitiveTypes.Int32, arrowBuffer(Values[int32](v))
	case I64:
		stored, buffers[1] = arrow.PrimitiveTypes.Int64, arrowBuffer(Values[int64](v))
	case I128:
		stored, buffers[1] = &arrow.Decimal128Type{Precision: MaxPrecision, Scale: int32(t.Scale)}, arrowBuffer(Values[Int128](v))
	case F64:
		stored, buffers[1] = arrow.PrimitiveTypes.Float64, arrowBuffer(Values[float64](v))
	default:
		offsets, text := v.Packed()
		stored, buffers = arrow.BinaryTypes.String, append(buffers[:1], arrowBuffer(offsets), arrowBuffer(text))
		if t.Kind == Binary {
			stored = arrow.BinaryTypes.Binary
		}
	}
	if v.Dict == nil {
		return array.NewData(stored, v.Len, buffers, nil, nulls, 0)
	}
	entries := arrowData(&v.Dict.Entries, t, 0)
	defer entries.Release()
	coded := &arrow.DictionaryType{IndexType: stored, ValueType: entries.DataType()}
	return array.NewDataWithDictionary(coded, v.Len, buffers, nulls, 0, entries)
}

func arrowBuffer[T Plain](values []T) *memory.Buffer {
	return memory.NewBufferBytes(Reinterpret[byte](values))
}

// fromArrow undoes arrowData, for an array that has rows and is not a slice of
// another. It checks all that reading the vector safely depends on.
func fromArrow(data arrow.ArrayData) (Vector, error) {
	v, err := arrowStored(data)
	if err != nil {
		return v, err
	}
	if data.NullN() > 0 {
		bits := arrowValues[byte](data, 0)
		if 8*len(bits) < v.Len {
			return v, errShortBuffer
		}
		v.Valid = make(Bitmap, Words(v.Len)) // Arrow's need not end at a whole word
		copy(Reinterpret[byte](v.Valid), bits)
	}
	if data.DataType().ID() != arrow.DICTIONARY {
		return v, nil
	}
	entries, err := fromArrow(data.Dictionary())
	if err != nil {
		return v, err
	}
	if entries.Form != Packed || entries.Valid != nil {
		return v, errors.New("its dictionary holds something other than strings")
	}
	if !allBelow(&v, entries.Len) {
		return v, errors.New("a code lies outside its dictionary")
	}
	v.Dict, v.Min, v.Max = &Dictionary{Entries: entries}, 0, int64(entries.Len-1)
	return v, nil
}

var errShortBuffer = errors.New("a buffer is too short for its rows")

// arrowStored returns an array's values, or its codes.
func arrowStored(data arrow.ArrayData) (v Vector, err error) {
	stored := data.DataType()
	if coded, ok := stored.(*arrow.DictionaryType); ok {
		stored = coded.IndexType
	}
	switch stored.ID() {
	case arrow.INT8:
		v = arrowInts[int8](data)
	case arrow.INT16:
		v = arrowInts[int16](data)
	case arrow.INT32:
		v = arrowInts[int32](data)
	case arrow.INT64:
		v = arrowInts[int64](data)
	case arrow.DECIMAL128:
		v = OfWide(arrowValues[Int128](data, 1))
	case arrow.FLOAT64:
		v = OfFloats(arrowValues[float64](data, 1))
	case arrow.STRING, arrow.BINARY:
		return arrowText(data)
	default:
		return v, fmt.Errorf("no column is stored as Arrow's %s", stored)
	}
	if v.Len < data.Len() {
		return v, errShortBuffer
	}
	return v.Slice(0, data.Len(), nil), nil
}

func arrowInts[T kernel.Integer](data arrow.ArrayData) Vector {
	return OfInts(arrowValues[T](data, 1), math.MinInt64, math.MaxInt64)
}

func arrowText(data arrow.ArrayData) (Vector, error) {
	n, offsets, text := data.Len(), arrowValues[int32](data, 1), arrowValues[byte](data, 2)
	if len(offsets) <= n {
		return Vector{}, errShortBuffer
	}
	if offsets[0] < 0 || int(offsets[n]) > len(text) || !slices.IsSorted(offsets[:n+1]) {
		return Vector{}, errors.New("its offsets do not ascend within its text")
	}
	return OfPacked(offsets[:n+1], text), nil
}

// allBelow reports whether every stored integer of v is at least zero and below limit.
func allBelow(v *Vector, limit int) bool {
	var ints [BatchSize]int64
	all := true
	v.eachBatch(func(_ int, part *Vector) {
		part.CopyInts(ints[:part.Len])
		lo, hi := kernel.MinMax(ints[:part.Len])
		all = all && lo >= 0 && hi < int64(limit)
	})
	return all
}

func arrowValues[T Plain](data arrow.ArrayData, buffer int) []T {
	if b := data.Buffers()[buffer]; b != nil {
		return Reinterpret[T](b.Bytes())
	}
	return nil
}

// Allocator lets Arrow's own code draw on a budget. Arrow has no way to hear a
// refusal, so what the budget refuses comes from the Go heap, and the caller
// checks Err after each step. It is safe for concurrent use.
type Allocator struct {
	arena   *Arena
	refusal atomic.Pointer[error]
}

var _ memory.Allocator = (*Allocator)(nil)

// Allocator returns a new Arrow allocator, which the caller closes.
func (b *Budget) Allocator() *Allocator { return &Allocator{arena: NewArena(b)} }

// Allocate returns size zeros.
func (a *Allocator) Allocate(size int) []byte {
	block, err := MakeZeroed[byte](a.arena, size)
	if err != nil {
		a.refusal.CompareAndSwap(nil, &err)
		return memory.NewGoAllocator().Allocate(size)
	}
	return block
}

// Reallocate returns block cut or extended with zeros to size bytes.
func (a *Allocator) Reallocate(size int, block []byte) []byte {
	if size <= len(block) {
		return block[:size]
	}
	grown := a.Allocate(size)
	copy(grown, block)
	a.Free(block)
	return grown
}

// Free returns a block ahead of Close.
func (a *Allocator) Free(block []byte) { Free(a.arena, block) }

// Err returns the budget's first refusal, if there was one.
func (a *Allocator) Err() error {
	if err := a.refusal.Load(); err != nil {
		return *err
	}
	return nil
}

// Close frees whatever Arrow has not.
func (a *Allocator) Close() { a.arena.Close() }
