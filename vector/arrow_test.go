package vector

import (
	"bytes"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
)

// arrowValue reads a row with Arrow's own accessors.
func arrowValue(values arrow.Array, i int) Value {
	if values.IsNull(i) {
		return NullValue
	}
	switch a := values.(type) {
	case *array.Int8:
		return IntValue(int64(a.Value(i)))
	case *array.Int16:
		return IntValue(int64(a.Value(i)))
	case *array.Int32:
		return IntValue(int64(a.Value(i)))
	case *array.Int64:
		return IntValue(a.Value(i))
	case *array.Decimal128:
		return Value{Int: Int128{a.Value(i).LowBits(), a.Value(i).HighBits()}}
	case *array.Float64:
		return Value{Float: a.Value(i)}
	case *array.String:
		return Value{Text: a.Value(i)}
	case *array.Binary:
		return Value{Text: a.ValueString(i)}
	case *array.Dictionary:
		return arrowValue(a.Dictionary(), a.GetValueIndex(i))
	}
	panic(values.DataType())
}

func TestColumnsAreArrowArrays(t *testing.T) {
	eachType(t, 15, func(m model, typ Type) {
		rows := m.mixedRows(typ)
		col := m.column(typ, oneOf(m, Transient, Lasting), rows)
		defer col.Release()
		values := col.Arrow()
		defer values.Release()
		if values.Len() != len(rows) || int64(values.NullN()) != col.Summary.Nulls {
			m.Fatalf("%d rows with %d NULLs, want %d with %d", values.Len(), values.NullN(), len(rows), col.Summary.Nulls)
		}
		for i, want := range rows {
			if got := arrowValue(values, i); !identical(got, want) {
				m.Fatalf("row %d is %+v as %s, want %+v", i, got, values.DataType(), want)
			}
		}
		for _, buffer := range values.Data().Buffers() {
			if buffer != nil && buffer.Len() > 0 {
				if offset := address(buffer.Bytes()) - address(col.memory); offset >= uintptr(col.Bytes()) || offset%64 != 0 {
					m.Fatalf("a buffer lies at offset %d of the column's %d bytes", offset, col.Bytes())
				}
			}
		}
	})
}

func TestAllocator(t *testing.T) {
	budget := NewBudget(4096)
	allocator := budget.Allocator()
	block := allocator.Reallocate(10, Fill(allocator.Allocate(100), 1))
	block = allocator.Reallocate(1024, block)
	want := append(bytes.Repeat([]byte{1}, 10), make([]byte, 8192)...)
	if !bytes.Equal(block, want[:1024]) || budget.Used() != 1024 || allocator.Err() != nil {
		t.Errorf("within the budget: %d bytes in use, error %v, contents %v", budget.Used(), allocator.Err(), block)
	}
	block = allocator.Reallocate(8192, block)
	if !bytes.Equal(block, want[:8192]) || budget.Used() != 0 || !isOutOfMemory(allocator.Err()) {
		t.Errorf("over the budget: %d bytes in use, error %v", budget.Used(), allocator.Err())
	}
	allocator.Free(block)
	allocator.Allocate(1)
	if allocator.Close(); budget.Used() != 0 {
		t.Errorf("%d bytes are in use after Close", budget.Used())
	}
}
