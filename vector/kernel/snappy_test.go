package kernel

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/snappy"
)

// mixedText compresses to every kind of element: short and long, near and far.
func mixedText(random *rand.Rand, size, longest int) []byte {
	text := []byte("x")
	for len(text) < size {
		n, offset := 1+random.IntN(1<<random.IntN(longest)), 1+random.IntN(min(len(text), 1<<random.IntN(17)))
		literal := random.IntN(3) == 0
		for range n {
			next := text[len(text)-offset]
			if literal {
				next = byte(random.Uint32())
			}
			text = append(text, next)
		}
	}
	return text
}

func smallIntegers(random *rand.Rand, size int) (text []byte) {
	bits, sorted := 1+random.IntN(30), random.IntN(2)
	for last := 0; len(text) < size; {
		last = last*sorted + random.IntN(1<<bits)
		text = binary.LittleEndian.AppendUint64(text, uint64(last))
	}
	return text
}

func TestUnsnappyAgreesWithTheLibrary(t *testing.T) {
	pens := [][]byte{guardedMemory(t, 256<<10), guardedMemory(t, 256<<10)}
	atEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(9, 10))
		for round := range 1000 {
			size := 1 + random.IntN(1<<(1+round%17))
			text := mixedText(random, size, 4+round%6)
			if round%5 == 0 {
				text = smallIntegers(random, size)
			}
			src := snappy.Encode(nil, text)
			for range round % 2 * (1 + random.IntN(3)) {
				src[random.IntN(len(src))] = []byte{0, 0xff, 0xf0, byte(random.Uint32())}[random.IntN(4)]
			}
			var want []byte
			claimed, err := snappy.DecodedLen(src)
			if err == nil && claimed == len(text) {
				want, err = snappy.DecodeStrict(nil, src)
			}
			edges := &trial{pens: pens, atEnd: random.IntN(3) > 0}
			got := guarded(edges, make([]byte, len(text)))
			if ok := Unsnappy(got, guarded(edges, src)); ok != (err == nil && claimed == len(text)) || ok && !bytes.Equal(got, want) {
				t.Fatalf("round %d: reported %t, and the library %v", round, ok, err)
			}
		}
	})
	far := make([]byte, 7) // no encoder here writes four-byte offsets
	if !Unsnappy(far, []byte{7, 1 << 2, 'a', 'b', 4<<2 | 3, 2, 0, 0, 0}) || string(far) != "abababa" {
		t.Errorf("got %q", far)
	}
}

func FuzzUnsnappy(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	f.Add(snappy.Encode(nil, mixedText(random, 3000, 5)))
	f.Add(snappy.Encode(nil, smallIntegers(random, 3000)))
	f.Fuzz(func(t *testing.T, src []byte) {
		if size, err := snappy.DecodedLen(src); err == nil && size < 1<<20 {
			want, err := snappy.DecodeStrict(nil, src)
			if got := make([]byte, size); Unsnappy(got, src) != (err == nil) || err == nil && !bytes.Equal(got, want) {
				t.Errorf("the library differs, with the error %v", err)
			}
		}
	})
}
