package files

import (
	"math"
	"slices"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// CommonType returns a type that holds the values of both a and b.
func CommonType(a, b vector.Type) (vector.Type, bool) {
	if a.Kind == vector.JSON && b.Kind == vector.JSON {
		return commonShape(a, b), true
	}
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b || a == vector.NullType:
		return b, true
	case a.Kind == vector.Text && b.Kind == vector.Binary:
		return b, true
	case a.IsTemporal() && a.Kind == b.Kind:
		return vector.Type{Kind: a.Kind, Scale: max(a.Scale, b.Scale)}, true
	case b.Lane() == vector.FloatLane:
		return vector.DoubleType, a.IsInteger() || a.Kind == vector.Float
	case !a.IsNumeric() || !b.IsNumeric():
		return a, false
	}
	for kind := vector.TinyInt; b.IsInteger() && kind <= vector.UBigInt; kind++ {
		if t := (vector.Type{Kind: kind}); holds(t, a) && holds(t, b) {
			return t, true
		}
	}
	scale := int(max(a.Scale, b.Scale))
	precision := max(wholeDigits(a), wholeDigits(b)) + scale
	return vector.DecimalType(precision, scale), precision <= vector.MaxPrecision
}

// commonShape keeps what two JSON types agree on. Their values are text, and need no change.
func commonShape(a, b vector.Type) vector.Type {
	inside := func(a, b vector.Type) vector.Type {
		common, ok := CommonType(a, b)
		// Bytes are written in another way than text, and a DOUBLE would round large integers.
		if !ok || a != b && a != vector.NullType && b != vector.NullType && (common.Kind == vector.Binary || common.Kind == vector.Double) {
			return vector.JSONType
		}
		return common
	}
	if a == b {
		return a
	}
	if x, ok := a.Element(); ok {
		if y, ok := b.Element(); ok {
			return vector.ListOf(inside(x, y))
		}
	}
	if x, ok := a.MapValue(); ok {
		if y, ok := b.MapValue(); ok {
			return vector.MapOf(inside(x, y))
		}
	}
	members, others := a.Members(), b.Members()
	if members == nil || others == nil {
		return vector.JSONType
	}
	for _, other := range others {
		if i := slices.IndexFunc(members, func(f vector.Field) bool { return f.Name == other.Name }); i >= 0 {
			members[i].Type = inside(members[i].Type, other.Type)
		} else {
			members = append(members, other)
		}
	}
	return vector.StructOf(members)
}

func holds(outer, inner vector.Type) bool {
	lo, hi := inner.Limits()
	return Within(outer, lo, hi)
}

// Within reports whether a type in the integer lane holds lo and hi. Any other holds them.
func Within(t vector.Type, lo, hi vector.Int128) bool {
	if t.Lane() != vector.IntLane {
		return true
	}
	least, greatest := t.Limits()
	return least.Compare(lo) <= 0 && hi.Compare(greatest) <= 0
}

func wholeDigits(t vector.Type) int {
	_, hi := t.Limits()
	return len(hi.String()) - int(t.Scale)
}

// RangeError is the error of a value that its column's type cannot hold.
func RangeError(t vector.Type) error {
	return sqlerr.New(sqlerr.OutOfRange, "it holds a value that is out of range for its type, %s", t)
}

// Finish returns a builder's column, once it has checked what the rest of the
// engine takes for granted: a file can put any INT32 in a TINYINT.
func Finish(builder *vector.Builder) (*vector.Column, error) {
	c, err := builder.Finish(nil)
	if err != nil || c.Type.Lane() != vector.IntLane {
		return c, err
	}
	fits := c.Form == vector.I128 || Within(c.Type, vector.Wide(c.Min), vector.Wide(c.Max))
	if c.Form == vector.I128 {
		lo, hi := c.Type.Limits()
		fits = !slices.ContainsFunc(vector.Values[vector.Int128](&c.Vector), func(v vector.Int128) bool {
			return v.Compare(lo) < 0 || v.Compare(hi) > 0
		})
	}
	if !fits {
		defer c.Release()
		return nil, RangeError(c.Type)
	}
	return c, nil
}

func widenColumn(budget *vector.Budget, narrow *vector.Column, t vector.Type, use vector.Use) (*vector.Column, error) {
	arena := vector.NewArena(budget)
	defer arena.Close()
	builder, scratch := vector.NewBuilder(arena, t, use), arena.Buffer()
	var validity vector.Mask
	for start := 0; start < narrow.Len; start += vector.BatchSize {
		batch := narrow.Slice(start, min(start+vector.BatchSize, narrow.Len), &validity)
		widened, err := Widen(&batch, narrow.Type, t, scratch)
		if err != nil {
			return nil, err
		}
		widened.Valid = batch.Valid
		if err := builder.Append(&widened); err != nil {
			return nil, err
		}
	}
	return Finish(builder)
}

// Widen converts a batch of values to a type that [CommonType] chose for theirs,
// or that differs from it by a greater scale. The result may lack v's validity.
func Widen(v *vector.Vector, from, to vector.Type, out *vector.Buffer) (vector.Vector, error) {
	switch {
	case to.Scale > from.Scale:
		return rescale(v, vector.Pow10(int(to.Scale-from.Scale)), to, out)
	case to.Lane() == vector.FloatLane && v.Form != vector.F64:
		return toFloats(v, out)
	}
	return *v, nil
}

func rescale(v *vector.Vector, factor vector.Int128, to vector.Type, out *vector.Buffer) (vector.Vector, error) {
	if v.Form != vector.I128 && factor.FitsInt64() {
		ints, limit := out.Ints(v.Len), math.MaxInt64/factor.Int64()
		v.CopyInts(ints)
		if lo, hi := kernel.MinMax(ints); lo >= -limit && hi <= limit {
			for i := range ints {
				ints[i] *= factor.Int64()
			}
			return vector.OfInts(ints, lo*factor.Int64(), hi*factor.Int64()), nil
		}
	}
	wide := out.Wide(v.Len)
	for i, value := range out.ReadWide(v) {
		var fits bool
		if wide[i], fits = value.MulChecked(factor); !fits {
			return vector.Vector{}, RangeError(to)
		}
	}
	return vector.OfWide(wide), nil
}

// toFloats is for a column that holds integers in this file, and floats in another.
func toFloats(v *vector.Vector, out *vector.Buffer) (vector.Vector, error) {
	wide := out.ReadWide(v)
	floats := out.Floats(v.Len)
	for i, value := range wide {
		floats[i] = value.Float64()
		if size := math.Abs(floats[i]); size >= 1<<64 || uint64(size) != value.Abs().Lo {
			return vector.Vector{}, sqlerr.New(sqlerr.OutOfRange, "other files make it a DOUBLE, which cannot hold %s exactly", value)
		}
	}
	return vector.OfFloats(floats), nil
}
