package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/parquet/compress"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

func fixtureBytes(t testing.TB, name string) []byte {
	data, err := os.ReadFile(fixture(name))
	must(t, err)
	return data
}

// decodeChunk requires an error or all the rows, each of them readable.
func decodeChunk(t *testing.T, data []byte, src *source, column int, needed vector.Bitmap) error {
	budget := vector.NewBudget(4 << 20)
	arena := vector.NewArena(budget)
	load := func(at extent) ([]byte, error) { return slices.Clone(data[at.Offset:][:at.Size]), nil }
	root, rows := &src.Columns[column], src.Rows
	if needed != nil && root.Kind == leafNode {
		rows = needed.Count()
	}
	decoded, err := src.decode(arena, load, root, root.sqlType(), vector.Lasting, needed)
	arena.Close()
	if err == nil {
		if decoded.Len != rows {
			t.Fatalf("%d rows of %d", decoded.Len, rows)
		}
		for row := range rows {
			value := decoded.Value(row)
			if text := decoded.Type.Format(value); decoded.Type.Kind == vector.JSON && !value.Null && !json.Valid([]byte(text)) {
				t.Fatalf("%q is not JSON", text)
			}
		}
		decoded.Release()
	}
	if budget.Used() != 0 {
		t.Fatalf("%d bytes leaked", budget.Used())
	}
	return err
}

func layoutOf(data []byte) (*files.Layout, error) {
	return readLayout(&files.File{Version: files.Version{Size: int64(len(data))}}, bytes.NewReader(data))
}

// eachChunk calls visit with every readable column of every row group.
func eachChunk(data []byte, visit func(src *source, column int)) {
	layout, err := layoutOf(data)
	if err != nil {
		return
	}
	for _, part := range layout.Parts {
		src, _ := part.Source.(*source)
		for i, column := range layout.Columns {
			if column.Refusal == "" && column.Type != vector.NullType {
				visit(src, i)
			}
		}
	}
}

func decodeFile(t *testing.T, data []byte) {
	eachChunk(data, func(src *source, column int) {
		if _ = decodeChunk(t, data, src, column, nil); src.Rows < 1<<16 {
			last := make(vector.Bitmap, vector.Words(src.Rows))
			last.Set(src.Rows - 1)
			_ = decodeChunk(t, data, src, column, last)
		}
	})
}

func scramble(random *rand.Rand, data []byte) {
	for range 1 + random.IntN(3) {
		at := random.IntN(len(data))
		data[at] = []byte{0, 0xff, data[at] + 1, data[at] - 2, byte(random.Uint32())}[random.IntN(5)]
	}
}

func TestDamagedPagesNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range append([]string{"small_nested"}, smallFixtures...) {
		data := fixtureBytes(t, name)
		eachChunk(data, func(src *source, column int) {
			root := &src.Columns[column]
			for range 40 {
				broken, at := slices.Clone(data), src.Extents[root.First+random.IntN(root.End-root.First)]
				scramble(random, broken[at.Offset:][:at.Size])
				_ = decodeChunk(t, broken, src, column, nil)
			}
			for _, change := range []func(*source, *extent){
				func(_ *source, at *extent) { at.Size = random.Int64N(at.Size) },
				func(s *source, at *extent) { s.Rows, at.Values = s.Rows+1, at.Values+1 },
				func(s *source, at *extent) { s.Rows, at.Values = s.Rows-1, at.Values-1 },
			} {
				changed := *src
				changed.Extents = slices.Clone(src.Extents)
				if change(&changed, &changed.Extents[root.First]); decodeChunk(t, data, &changed, column, nil) == nil {
					t.Errorf("%s: pages of %s were read as a row group that they do not match", name, root.Name)
				}
			}
		})
	}
}

func TestDamagedFootersNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"awkward", "small_nested", "small_delta", "no_rows"} {
		data := fixtureBytes(t, name)
		start := len(data) - trailerSize - int(binary.LittleEndian.Uint32(data[len(data)-trailerSize:]))
		for range 300 {
			broken := slices.Clone(data)
			scramble(random, broken[start:])
			decodeFile(t, broken)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, name := range append([]string{"awkward", "small_nested", "no_rows"}, smallFixtures...) {
		f.Add(fixtureBytes(f, name))
	}
	f.Fuzz(decodeFile)
}

func TestTruncatedFiles(t *testing.T) {
	data := fixtureBytes(t, "awkward")
	for size := range data {
		if _, err := layoutOf(data[:size]); err == nil {
			t.Fatalf("the first %d bytes were taken for a file", size)
		}
	}
	path := filepath.Join(t.TempDir(), "half.parquet")
	writeBytes(t, path, data[:len(data)/2])
	_, err := openPath(path)
	wantError(t, err, sqlerr.BadFile, path, "cut short")
}

func TestChecksumsCatchAFlippedBit(t *testing.T) {
	data := fixtureBytes(t, "plain")
	layout, err := layoutOf(data)
	must(t, err)
	src, _ := layout.Parts[0].Source.(*source)
	at := src.Extents[columnIndex(t, open(t, fixture("plain")), "i8")]
	data[at.Offset+at.Size-9] ^= 1
	path := filepath.Join(t.TempDir(), "flipped.parquet")
	writeBytes(t, path, data)
	wantUnreadable(t, open(t, path), "i8", sqlerr.BadFile, path, "checksum")
}

func TestClaimedSizesAllocateNothing(t *testing.T) {
	// A footer whose second field is a list that claims 100 million elements.
	encoded := binary.AppendUvarint([]byte{0x15, 2, 0x19, 0xfc}, 100_000_000)
	data := slices.Concat([]byte(magic), encoded, binary.LittleEndian.AppendUint32(nil, uint32(len(encoded))), []byte(magic))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := layoutOf(data)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
		t.Errorf("got %v, after allocating %d bytes", err, used)
	}

	for codec := range codecs {
		pages := pageReader{arena: vector.NewArena(vector.NewBudget(0)), codec: codec}
		_, err := pages.decompress(make([]byte, 20), 1<<31-1)
		wantError(t, files.Error("f", err), sqlerr.BadFile, "claims to hold")
	}
	_, err = (&pageReader{codec: compress.Codecs.Lzo}).decompress(nil, 1)
	wantError(t, err, sqlerr.NotSupported, "LZO")
}
