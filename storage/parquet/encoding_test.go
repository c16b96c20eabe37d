package parquet

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/pierrec/lz4/v4"

	"github.com/volleysql/volley/vector"
)

func packBits(values []uint64, width int) []byte {
	packed := make([]byte, (len(values)*width+7)/8)
	for bit := range len(values) * width {
		packed[bit/8] |= byte(values[bit/width]>>(bit%width)&1) << (bit % 8)
	}
	return packed
}

func randomBits(random *rand.Rand, n, width int) []uint64 {
	values := make([]uint64, n)
	for i := range values {
		values[i] = random.Uint64() >> (64 - width)
	}
	return values
}

func TestUnpackEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for width := range 65 {
		for _, n := range []int{8, 40, 1200} {
			want := randomBits(random, n, width)
			wide := make([]int64, n)
			unpackWide(wide, packBits(want, width), width)
			for i := range want {
				if uint64(wide[i]) != want[i] {
					t.Fatalf("value %d of %d at width %d is %d, want %d", i, n, width, wide[i], want[i])
				}
			}
		}
	}
}

func TestHybridReadsEndAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for width := range 32 {
		var data []byte
		var want []uint64
		for run := range 9 {
			n := 1 + random.IntN(40)
			if run%2 == 1 {
				value := randomBits(random, 1, width)
				data = append(binary.AppendUvarint(data, uint64(n<<1)), packBits(value, width)...)
				want = append(want, slices.Repeat(value, n)...)
				continue
			}
			values := randomBits(random, 8*n-run/8*3, width) // the last run has no padding
			data = append(binary.AppendUvarint(data, uint64(n<<1|1)), packBits(values, width)...)
			want = append(want, values...)
		}
		h := hybrid{data: data, width: width}
		for len(want) > 0 {
			got := make([]uint32, 1+random.IntN(min(len(want), 30)))
			must(t, h.read(got, 1<<width))
			if !slices.EqualFunc(got, want[:len(got)], func(a uint32, b uint64) bool { return uint64(a) == b }) {
				t.Fatalf("width %d: got %v, want %v", width, got, want[:len(got)])
			}
			want = want[len(got):]
		}
		if h.read(make([]uint32, 8), 1<<width) == nil {
			t.Errorf("width %d: read past the end", width)
		}
	}
	if (&hybrid{data: []byte{2, 5}, width: 3}).read(make([]uint32, 1), 5) == nil {
		t.Error("read a value that is not below the limit")
	}
}

// mixedText compresses to every kind of element: short and long, near and far.
func mixedText(random *rand.Rand, size int) []byte {
	text := []byte("x")
	for len(text) < size {
		n, offset := 1+random.IntN(1<<random.IntN(9)), 1+random.IntN(min(len(text), 1<<random.IntN(17)))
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

func TestBothFramingsOfLZ4(t *testing.T) {
	text := mixedText(rand.New(rand.NewPCG(11, 12)), 3000)
	block := make([]byte, lz4.CompressBlockBound(len(text)))
	n, err := lz4.CompressBlock(text, block, nil)
	must(t, err)
	framed := append(binary.BigEndian.AppendUint64(nil, uint64(len(text))<<32|uint64(n)), block[:n]...)
	pages := pageReader{arena: vector.NewArena(vector.NewBudget(1 << 20)), codec: compress.Codecs.Lz4}
	defer pages.arena.Close()
	for copies, stored := range map[int][]byte{1: block[:n], 2: slices.Repeat(framed, 2)} {
		got, err := pages.decompress(stored, copies*len(text))
		if err != nil || !bytes.Equal(got, slices.Repeat(text, copies)) {
			t.Errorf("%d blocks: %v", copies, err)
		}
	}
}
