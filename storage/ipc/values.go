package ipc

import (
	"math"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// appendArray copies so many rows of an array, whose SQL type is t.
func appendArray(builder *vector.Builder, from arrow.Array, rows int, t vector.Type, scratch *vector.Buffer) error {
	if from.Len() != rows {
		return damaged("a column has %d rows, and its batch %d", from.Len(), rows)
	}
	whole, shared := inPlace(from)
	cell := cellsOf(from)
	if t.Kind == vector.JSON {
		write := jsonOf(from)
		cell = func(i int) vector.Value {
			start := len(scratch.Bytes)
			scratch.Bytes = write(scratch.Bytes, i)
			text := vector.View(scratch.Bytes[start:])
			return vector.Value{Text: text, Null: text == "null"}
		}
	}
	for start := 0; start < rows; start += vector.BatchSize {
		n := min(rows-start, vector.BatchSize)
		valid := scratch.Mask.Full(n)
		var batch vector.Vector
		if scratch.Bytes = scratch.Bytes[:0]; shared {
			batch = whole.Slice(start, start+n, nil)
			for i := 0; i < n && from.NullN() > 0; i++ {
				if from.IsNull(start + i) {
					valid.Clear(i)
				}
			}
		} else {
			batch = collect(t, n, valid, scratch, func(i int) vector.Value { return cell(start + i) })
		}
		if valid.Count() < n {
			batch.Valid = valid
		}
		if err := builder.Append(&batch); err != nil {
			return err
		}
	}
	return nil
}

func collect(t vector.Type, n int, valid vector.Bitmap, scratch *vector.Buffer, cell func(i int) vector.Value) vector.Vector {
	wide, floats, strings := scratch.Wide(n), scratch.Floats(n), scratch.Strings(n)
	for i := range n {
		value := cell(i)
		if wide[i], floats[i], strings[i] = value.Int, value.Float, value.Text; value.Null {
			valid.Clear(i)
		}
	}
	switch t.Lane() {
	case vector.FloatLane:
		return vector.OfFloats(floats)
	case vector.TextLane:
		return vector.OfStrings(strings)
	}
	return vector.OfWide(wide)
}

// inPlace returns an array's values, less their validity, if they are laid out as ours are.
func inPlace(from arrow.Array) (vector.Vector, bool) {
	switch a := from.(type) {
	case *array.Int32:
		return anyInts(a.Int32Values()[:a.Len()]), true
	case *array.Date32:
		return anyInts(vector.Reinterpret[int32](a.Date32Values())[:a.Len()]), true
	case *array.Int64:
		return anyInts(a.Int64Values()[:a.Len()]), true
	case *array.Float64:
		return vector.OfFloats(a.Float64Values()[:a.Len()]), true
	case *array.Timestamp:
		return anyInts(vector.Reinterpret[int64](a.TimestampValues())[:a.Len()]), perUnit(a) == 1
	}
	return vector.Vector{}, false
}

func anyInts[T kernel.Integer](values []T) vector.Vector {
	return vector.OfInts(values, math.MinInt64, math.MaxInt64)
}

// perUnit returns how many of our units make one of a time's own.
func perUnit(a arrow.Array) int64 {
	timed, _ := a.DataType().(arrow.TemporalWithUnit)
	return max(int64(timed.TimeUnit().Multiplier())/1000, 1)
}

// cells returns the value in a row of an array.
type cells func(i int) vector.Value

func integers[T ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](value func(int) T, factor int64) cells {
	if factor == 1 {
		return func(i int) vector.Value { return vector.IntValue(int64(value(i))) }
	}
	return func(i int) vector.Value {
		product, _ := vector.Wide(int64(value(i))).MulChecked(vector.Wide(factor)) // two words hold it
		return vector.Value{Int: product}
	}
}

// indirect returns the array that a dictionary, runs or an extension stand for, and the
// row of it for each of theirs, which is -1 for NULL. Other arrays give nil.
func indirect(from arrow.Array) (arrow.Array, func(i int) int) {
	switch a := from.(type) {
	case *array.Dictionary:
		return a.Dictionary(), func(i int) int {
			if a.IsNull(i) {
				return -1
			}
			return within(a.GetValueIndex(i), a.Dictionary())
		}
	case *array.RunEndEncoded:
		return a.Values(), func(i int) int { return within(a.GetPhysicalIndex(i), a.Values()) }
	case array.ExtensionArray:
		return a.Storage(), func(i int) int { return i }
	}
	return nil, nil
}

func within(row int, a arrow.Array) int {
	if row < 0 || row >= a.Len() {
		panic("a value refers to one that does not exist")
	}
	return row
}

// cellsOf returns nil for a nested array.
func cellsOf(from arrow.Array) cells {
	if inner, rowOf := indirect(from); inner != nil {
		cell := cellsOf(inner)
		return func(i int) vector.Value {
			if row := rowOf(i); row >= 0 {
				return cell(row)
			}
			return vector.NullValue
		}
	}
	cell := storedCells(from)
	if cell == nil || from.NullN() == 0 {
		return cell
	}
	return func(i int) vector.Value {
		if from.IsNull(i) {
			return vector.NullValue
		}
		return cell(i)
	}
}

func storedCells(from arrow.Array) cells {
	switch a := from.(type) {
	case *array.Null:
		return func(int) vector.Value { return vector.NullValue }
	case *array.Boolean:
		return func(i int) vector.Value { return vector.BoolValue(a.Value(i)) }
	case *array.Int8:
		return integers(a.Value, 1)
	case *array.Int16:
		return integers(a.Value, 1)
	case *array.Int32:
		return integers(a.Value, 1)
	case *array.Int64:
		return integers(a.Value, 1)
	case *array.Uint8:
		return integers(a.Value, 1)
	case *array.Uint16:
		return integers(a.Value, 1)
	case *array.Uint32:
		return integers(a.Value, 1)
	case *array.Uint64:
		return func(i int) vector.Value { return vector.Value{Int: vector.Int128{Lo: a.Value(i)}} }
	case *array.Duration:
		return integers(a.Value, 1)
	case *array.Date32:
		return integers(a.Value, 1)
	case *array.Date64:
		const perDay = 1000 * vector.SecondsPerDay
		return integers(func(i int) arrow.Date64 { return (a.Value(i) - (a.Value(i)%perDay+perDay)%perDay) / perDay }, 1)
	case *array.Time32:
		return integers(a.Value, perUnit(a))
	case *array.Time64:
		return integers(a.Value, perUnit(a))
	case *array.Timestamp:
		return integers(a.Value, perUnit(a))
	case *array.Float16:
		return func(i int) vector.Value { return vector.Value{Float: files.HalfFloat(a.Value(i).Uint16())} }
	case *array.Float32:
		return func(i int) vector.Value { return vector.Value{Float: float64(a.Value(i))} }
	case *array.Float64:
		return func(i int) vector.Value { return vector.Value{Float: a.Value(i)} }
	case *array.Decimal128:
		return func(i int) vector.Value {
			return vector.Value{Int: vector.Int128{Lo: a.Value(i).LowBits(), Hi: a.Value(i).HighBits()}}
		}
	case *array.Decimal256:
		return func(i int) vector.Value {
			words := a.Value(i).Array()
			if sign := uint64(int64(words[1]) >> 63); words[2] != sign || words[3] != sign {
				panic("a decimal has more digits than its type")
			}
			return vector.Value{Int: vector.Int128{Lo: words[0], Hi: int64(words[1])}}
		}
	case interface{ Value(int) string }:
		return func(i int) vector.Value { return vector.Value{Text: a.Value(i)} }
	case interface{ Value(int) []byte }:
		return func(i int) vector.Value { return vector.Value{Text: vector.View(a.Value(i))} }
	}
	return nil
}
