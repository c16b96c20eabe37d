package text

import (
	"context"
	"encoding/binary"
	"unsafe"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

const (
	maxColumns = 16384
	// batchRows keeps a batch's text and spans in the CPU's cache.
	batchRows = kernel.MostNumbers
	// padding is the room after any text in hand, so that whole words and blocks can be loaded.
	padding = 2 * blockSize
)

// sizes are in bytes. Tests shrink them, to put every seam in a small file.
type sizes struct {
	window       int // read at a time
	remoteWindow int // the same, where each read is a request
	piece        int // surveyed by one goroutine
	sample       int // from which the layout is worked out
	inMemory     int // of decoded text that needs no temporary file
	row          int // the longest there may be
}

var limits = sizes{window: 128 << 10, remoteWindow: 2 << 20, piece: 16 << 20, sample: 64 << 10, inMemory: 4 << 20, row: 32 << 20}

// dialect is all that it takes to split a file's text into cells.
type dialect struct {
	JSON bool
	// Array is set when rows are the elements of one JSON array, and Bare when they are not objects.
	Array, Bare bool
	// Quote and Escape are zero when there is none. A doubled quote needs no Escape.
	Delimiter, Quote, Escape byte
	Width                    int
	Null                     string
	SkipBadRows              bool
	// Spaced is set when a space follows each separator, and is no part of the field.
	Spaced bool
	// MarksNullRows is set when "" and then empty fields are a row of NULLs, as COPY writes one where every column is text.
	MarksNullRows bool
	// Decimal and Order are set only by the user.
	Decimal byte
	Order   dateOrder
}

// span is where a cell lies, with its quotes. An empty one is NULL.
type span struct{ start, end uint32 }

// asSpans and asWords let spans live in memory from an arena.
func asSpans(words []uint64) []span {
	return unsafe.Slice((*span)(unsafe.Pointer(unsafe.SliceData(words))), cap(words))[:len(words)]
}

func asWords(spans []span) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(spans))), cap(spans))[:len(spans)]
}

// A splitter cuts windows of text into rows and cells.
type splitter interface {
	// load starts on data, which begins with a row and has padding after it. final says that no text follows.
	load(data []byte, final bool) error
	// next takes up to batchRows whole rows that start before limit. It
	// returns their number, and where in the data the row after them starts.
	next(limit int) (rows, end int, err error)
	// find returns a column of those rows, which lasts until the next call.
	find(column *partColumn) []span
}

// An explorer is a splitter that can be used on rows of which nothing is known yet.
type explorer interface {
	splitter
	// width is the number of columns so far, key the name that JSON gave to one, and cells is find by number.
	width() int
	key(column int) string
	cells(column int) []span
	// skipped counts the bad rows so far.
	skipped() int
}

// newExplorer returns a splitter for any rows. keys, unless it is nil, has all that find will be asked for.
func newExplorer(d *dialect, arena *vector.Arena, keys map[string]bool) explorer {
	if d.JSON {
		return &jsonSplitter{dialect: d, arena: arena, byName: map[string]*jsonKey{}, wanted: keys}
	}
	return &csvSplitter{dialect: d, arena: arena}
}

// walker takes a splitter through a range of a file.
type walker struct {
	ctx    context.Context
	arena  *vector.Arena
	text   *content
	split  splitter
	maxRow int
}

// batch is some rows of the window data, which starts at offset base. With any
// blank and bad rows among them, they take up data[start:end].
type batch struct {
	data       []byte
	base       int64
	start, end int
	rows       int
}

// walk visits the rows that start from offset at and before limit, in text that
// ends at end. It returns where the next row starts.
func (w *walker) walk(at, limit, end int64, visit func(*batch) error) (int64, error) {
	var buffer []byte
	defer func() { vector.Free(w.arena, buffer) }()
	for size := w.text.window; at < limit; {
		err := w.ctx.Err()
		if err != nil {
			return at, err
		}
		n := int(min(int64(size), end-at))
		if buffer, err = vector.Resize(w.arena, buffer, n+padding); err != nil {
			return at, err
		}
		if err := readFull(w.text, buffer[:n], at); err != nil {
			return at, err
		}
		clear(buffer[n:])
		final := at+int64(n) == end
		taken, err := w.visitWindow(&batch{data: buffer[:n], base: at}, int(min(int64(n), limit-at)), final, visit)
		switch {
		case err != nil:
			return at, shifted(err, at)
		case taken > 0:
			at += int64(taken)
		case final:
			return at, files.ErrChanged
		case size >= w.maxRow:
			return at, &flaw{at, "the row is longer than " + vector.FormatBytes(int64(w.maxRow)) + ", or a quote in it is never closed"}
		default:
			size = min(2*size, w.maxRow)
		}
	}
	return at, nil
}

func (w *walker) visitWindow(b *batch, limit int, final bool, visit func(*batch) error) (taken int, err error) {
	err = w.split.load(b.data, final)
	for err == nil && b.end < limit {
		b.start = b.end
		if b.rows, b.end, err = w.split.next(limit); err != nil || b.end == b.start {
			break
		}
		err = visit(b)
	}
	return b.end, err
}

// eachByte times a byte is a word of eight of them.
const eachByte = 0x0101010101010101

// load returns the eight bytes at i, which may reach into data's padding.
func load(data []byte, i int) uint64 { return binary.LittleEndian.Uint64(data[i : i+8 : i+8]) }

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func isDigit(c byte) bool { return c-'0' < 10 }

func trimSpaces(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	for len(text) > 0 && (text[len(text)-1] == ' ' || text[len(text)-1] == '\t') {
		text = text[:len(text)-1]
	}
	return text
}
