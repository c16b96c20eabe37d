package kernel

import (
	"strings"
	"testing"
	"unsafe"
)

func (t *trial) text(bytes []byte) string {
	return unsafe.String(unsafe.SliceData(guarded(t, bytes)), len(bytes))
}

func TestIndex(t *testing.T) {
	eachTrial(t, func(t *trial) {
		for range 8 {
			t, letters := new(*t), 1+t.IntN(4) // few, so that near misses are common
			letter := func(int) byte { return "\x00a\xffb"[t.IntN(letters)] }
			text, needle := fill(t.n, letter), fill(t.IntN(2+t.IntN(80)), letter)
			if spare := t.n - len(needle); spare >= 0 && len(needle) > 0 {
				at := []int{spare, t.IntN(spare + 1)}[t.IntN(2)]
				copy(text[at:], needle)
				needle[t.IntN(len(needle))] ^= byte(t.IntN(2))
			}
			if got, want := Index(t.text(text), t.text(needle)), strings.Index(string(text), string(needle)); got != want {
				t.Fatalf("Index(%q, %q) = %d, want %d", text, needle, got, want)
			}
		}
	})
}
