package vector

import (
	"cmp"
	"math"
	"testing"
)

func TestLimits(t *testing.T) {
	for typ, want := range map[Type]string{
		BoolType:          "0 1",
		{Kind: TinyInt}:   "-128 127",
		{Kind: SmallInt}:  "-32768 32767",
		IntType:           "-2147483648 2147483647",
		BigIntType:        "-9223372036854775808 9223372036854775807",
		{Kind: UTinyInt}:  "0 255",
		{Kind: USmallInt}: "0 65535",
		{Kind: UInt}:      "0 4294967295",
		{Kind: UBigInt}:   "0 18446744073709551615",
		DecimalType(4, 2): "-9999 9999",
	} {
		lo, hi := typ.Limits()
		if got := lo.String() + " " + hi.String(); got != want || typ.MayBeWide() == hi.FitsInt64() {
			t.Errorf("%s: limits %s, want %s; MayBeWide is %t", typ, got, want, typ.MayBeWide())
		}
	}
}

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		typ   Type
		value Value
		want  string
	}{
		{IntType, NullValue, "NULL"},
		{BoolType, BoolValue(true), "true"},
		{DecimalType(5, 2), IntValue(-5), "-0.05"},
		{Type{Kind: Float}, Value{Float: float64(float32(0.1))}, "0.1"},
		{DoubleType, Value{Float: 1e21}, "1e+21"},
		{DoubleType, Value{Float: 123456789}, "123456789"},
		{DateType, IntValue(-1), "1969-12-31"},
		{DateType, IntValue(11016), "2000-02-29"},
		{TimeType, IntValue(3_723_500_000), "01:02:03.5"},
		{DatetimeType, IntValue(-1), "1969-12-31 23:59:59.999999"},
		{Type{Kind: Timestamp, Scale: 9}, IntValue(1e18 + 1), "2001-09-09 01:46:40.000000001"},
	} {
		if got := c.typ.Format(c.value); got != c.want {
			t.Errorf("%s %+v is %q, want %q", c.typ, c.value, got, c.want)
		}
	}
}

func TestFloatsCompareAsInSQL(t *testing.T) {
	const tiny = math.SmallestNonzeroFloat64
	ranks := [][]float64{
		{math.Inf(-1)}, {-math.MaxFloat64}, {-1}, {-tiny}, {0, math.Copysign(0, -1)}, {tiny}, {1}, {math.Inf(1)},
		{math.NaN(), math.Copysign(math.NaN(), -1)},
	}
	for i, equals := range ranks {
		for _, a := range equals {
			if back := FloatFromKey(FloatKey(a)); cmp.Compare(back, a) != 0 {
				t.Errorf("%g comes back from its key as %g", a, back)
			}
			if NullValue.Compare(Value{Float: a}) >= 0 {
				t.Errorf("NULL is not below %g", a)
			}
			for j, others := range ranks {
				if got := (Value{Float: a}).Compare(Value{Float: others[0]}); got != cmp.Compare(i, j) {
					t.Errorf("comparing %g with %g gives %d", a, others[0], got)
				}
			}
		}
	}
}
