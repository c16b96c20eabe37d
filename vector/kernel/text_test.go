package kernel

import (
	"strings"
	"testing"
)

func TestPlaceAndSwapCase(t *testing.T) {
	eachTrial(t, func(t *trial) {
		const alphabet = "@AZ[`az{ é€\x7f"
		var size int32
		parts := fill(min(t.n, 300), func(int) string { return strings.Repeat(alphabet, 12)[:t.IntN(2)*t.IntN(140)] })
		at := fill(len(parts), func(i int) int32 { size += int32(len(parts[i])); return size - int32(len(parts[i])) })
		text, want := guarded(t, make([]byte, size)), strings.Join(parts, "")
		if Place(text, at, parts); string(text) != want || len(at) > 0 && at[len(at)-1] != size {
			t.Fatalf("placed %q, want %q", text, want)
		}
		isASCII := SwapCase(text, 'a')
		if string(text) != strings.NewReplacer("a", "A", "z", "Z").Replace(want) || isASCII != !strings.Contains(want, "\xc3") {
			t.Fatalf("%q became %q, and ASCII is %v", want, text, isASCII)
		}
	})
}

func TestCountStops(t *testing.T) {
	eachTrial(t, func(t *trial) {
		const stops, others = "\"\\\x00\n\x1f", " !#[]a\x7f\x80\xa2\xff"
		want := 0
		text := guarded(t, fill(t.n, func(int) byte {
			at := t.IntN(len(stops + others))
			if at < len(stops) {
				want++
			}
			return (stops + others)[at]
		}))
		checkEqual(t, []int{CountStops(text)}, []int{want})
	})
}
