package eval

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
)

// in compiles "x IN (constants) IS want".
func (s *scope) in(e *expr.Expr, want bool) test {
	values := make([]vector.Value, 0, len(e.Args)-1)
	for _, item := range e.Args[1:] {
		value, err := Fold(item)
		switch {
		case err != nil:
			return failing(err)
		case !value.Null:
			values = append(values, value)
		case !want: // beside a NULL, a value that is not found is unknown
			return func(mask vector.Bitmap) error { clear(mask); return nil }
		}
	}
	input, keep := s.dense(e.Args[0]), memberTest(e.Args[0].Type, values, s.arena.Buffer())
	found := func(mask vector.Bitmap) error {
		v, err := input.get()
		if err == nil {
			keep(mask, v)
		}
		return err
	}
	return all([]test{s.isNull(e.Args[0], false), whether(found, want)})
}

// failing raises err only if some row reaches it.
func failing(err error) test {
	return func(mask vector.Bitmap) error {
		if mask.Any() {
			return err
		}
		return nil
	}
}

func memberTest(t vector.Type, values []vector.Value, buf *vector.Buffer) func(vector.Bitmap, *vector.Vector) {
	switch {
	case t.Lane() == vector.TextLane:
		return textMemberTest(values, buf)
	case t.MayBeWide():
		return lookUp(values, func(v vector.Value) vector.Int128 { return v.Int }, buf.ReadWide)
	case t.Lane() == vector.FloatLane:
		return lookUp(values, func(v vector.Value) int64 { return vector.FloatKey(v.Float) }, buf.ReadKeys)
	}
	const widestBitmap = 1 << 20
	values = slices.DeleteFunc(values, func(v vector.Value) bool { return !v.Int.FitsInt64() })
	if len(values) > 0 {
		lo, hi := slices.MinFunc(values, vector.Value.Compare).Int.Int64(), slices.MaxFunc(values, vector.Value.Compare).Int.Int64()
		if span := uint64(hi - lo); span < widestBitmap {
			set := make(vector.Bitmap, span/64+1)
			for _, v := range values {
				set.Set(int(v.Int.Int64() - lo))
			}
			return func(mask vector.Bitmap, v *vector.Vector) { KeepMembers(mask, v, set, lo) }
		}
	}
	return lookUp(values, func(v vector.Value) int64 { return v.Int.Int64() }, buf.ReadInts)
}

// textMemberTest matches strings of up to seven bytes as integers, which is several times faster.
func textMemberTest(values []vector.Value, buf *vector.Buffer) func(vector.Bitmap, *vector.Vector) {
	const fewValues = 16
	if len(values) > fewValues || slices.ContainsFunc(values, func(v vector.Value) bool { return len(v.Text) > 7 }) {
		return lookUp(values, func(v vector.Value) string { return v.Text }, buf.ReadStrings)
	}
	var openSpace, equalSpace vector.Mask
	return func(mask vector.Bitmap, v *vector.Vector) {
		strings := buf.ReadStrings(v)
		words := buf.Ints(v.Len)
		for i, s := range strings {
			words[i] = shortTextWord(s)
		}
		packed, open := vector.OfInts(words, -1, expr.Everything.Hi), openSpace.CopyOf(mask)
		for _, value := range values {
			equal := equalSpace.CopyOf(open)
			KeepInterval(equal, &packed, expr.Equal.Interval(shortTextWord(value.Text)))
			open.AndNot(equal)
		}
		mask.AndNot(open)
	}
}

// shortTextWord is different for any two strings of up to seven bytes, and -1 for longer ones.
func shortTextWord(s string) int64 {
	if len(s) > 7 {
		return -1
	}
	word := int64(len(s))
	for i := range len(s) {
		word = word<<8 | int64(s[i])
	}
	return word
}

func lookUp[K comparable](values []vector.Value, key func(vector.Value) K, read func(*vector.Vector) []K) func(vector.Bitmap, *vector.Vector) {
	set := make(map[K]bool, len(values))
	for _, v := range values {
		set[key(v)] = true
	}
	return func(mask vector.Bitmap, v *vector.Vector) {
		keys := read(v)
		keepWhere(mask, func(i int) bool { return set[keys[i]] })
	}
}
