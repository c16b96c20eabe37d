package parquet

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/parquet/compress"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

func fixtureBytes(t testing.TB, name string) []byte {
	data, err := os.ReadFile(fixture(name))
	must(t, err)
	return data
}

// decodePages requires an error or all the rows, each of them readable.
func decodePages(t *testing.T, pages []byte, from *columnSource, rows int) error {
	budget := vector.NewBudget(4 << 20)
	arena := vector.NewArena(budget)
	column, err := decodeColumn(arena, slices.Clone(pages), from, rows, from.Stored.Type, vector.Lasting)
	arena.Close()
	if err == nil {
		if column.Len != rows {
			t.Fatalf("%d rows of %d", column.Len, rows)
		}
		for row := range rows {
			column.Type.Format(column.Value(row))
		}
		column.Release()
	}
	if budget.Used() != 0 {
		t.Fatalf("%d bytes leaked", budget.Used())
	}
	return err
}

// eachChunk calls visit with the pages of every readable column chunk.
func eachChunk(data []byte, visit func(pages []byte, from *columnSource, rows int)) {
	parsed, err := readFooter(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return
	}
	for _, chunk := range newTable("", []file{{}}, []*footer{parsed}).Chunks {
		src, _ := chunk.Ref.Source.(*source)
		for _, from := range src.Columns {
			if from.Stored != nil {
				visit(data[from.Extent.Offset:][:from.Extent.Size], &from, src.Rows)
			}
		}
	}
}

func decodeFile(t *testing.T, data []byte) {
	eachChunk(data, func(pages []byte, from *columnSource, rows int) { _ = decodePages(t, pages, from, rows) })
}

func scramble(random *rand.Rand, data []byte) {
	for range 1 + random.IntN(3) {
		at := random.IntN(len(data))
		data[at] = []byte{0, 0xff, data[at] + 1, data[at] - 2, byte(random.Uint32())}[random.IntN(5)]
	}
}

func TestDamagedPagesNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range smallFixtures {
		eachChunk(fixtureBytes(t, name), func(pages []byte, from *columnSource, rows int) {
			for range 40 {
				broken := slices.Clone(pages)
				scramble(random, broken)
				_ = decodePages(t, broken, from, rows)
			}
			if decodePages(t, pages[:random.IntN(len(pages))], from, rows) == nil ||
				decodePages(t, pages, from, rows+1) == nil || decodePages(t, pages, from, rows-1) == nil {
				t.Errorf("%s: pages of %s were read as a row group that they do not match", name, from.Stored.Type)
			}
		})
	}
}

func TestDamagedFootersNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"awkward", "small_delta", "no_rows"} {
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
	for _, name := range append([]string{"awkward", "no_rows"}, smallFixtures...) {
		f.Add(fixtureBytes(f, name))
	}
	f.Fuzz(decodeFile)
}

func TestTruncatedFiles(t *testing.T) {
	data := fixtureBytes(t, "awkward")
	for size := range data {
		if _, err := readFooter(bytes.NewReader(data[:size]), int64(size)); err == nil {
			t.Fatalf("the first %d bytes were taken for a file", size)
		}
	}
	path := filepath.Join(t.TempDir(), "half.parquet")
	writeBytes(t, path, data[:len(data)/2])
	_, err := new(Reader).Open(path)
	wantError(t, err, sqlerr.BadFile, path, "cut short")
}

func TestChecksumsCatchAFlippedBit(t *testing.T) {
	table := open(t, fixture("plain"))
	src, _ := table.Chunks[0].Ref.Source.(*source)
	at, data := src.Columns[columnIndex(t, table, "i8")].Extent, fixtureBytes(t, "plain")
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
	_, err := readFooter(bytes.NewReader(data), int64(len(data)))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
		t.Errorf("got %v, after allocating %d bytes", err, used)
	}

	for codec := range codecs {
		pages := pageReader{arena: vector.NewArena(vector.NewBudget(0)), codec: codec}
		_, err := pages.decompress(make([]byte, 20), 1<<31-1)
		wantError(t, fileError("f", err), sqlerr.BadFile, "claims to hold")
	}
	_, err = (&pageReader{codec: compress.Codecs.Lzo}).decompress(nil, 1)
	wantError(t, err, sqlerr.NotSupported, "LZO")
}
