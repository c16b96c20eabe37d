package write

import (
	"io"

	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/volleysql/volley/vector"
)

// fileWriter writes one file in some format. Chunks are encoded side by side, and added in order.
type fileWriter interface {
	// newEncoder returns a function for one goroutine. It encodes a chunk, the first of the
	// file or not, and returns what adds that to the file, which has to run before it is called again.
	newEncoder(arena *vector.Arena) func(chunk *vector.Chunk, first bool) (add func() error, err error)
	close() error
}

func newFileWriter(out io.Writer, schema vector.Schema, options Options) (fileWriter, error) {
	switch options.Format {
	case Parquet:
		return &parquetFile{NewParquet(out, schema), options.Codec}, nil
	case Arrow:
		settings := []ipc.Option{ipc.WithSchema(ArrowSchema(schema))}
		if options.Codec == Zstd {
			settings = append(settings, ipc.WithZstd())
		}
		w, err := ipc.NewFileWriter(&positioned{Writer: out}, settings...)
		return &arrowFile{w, schema}, err
	default:
		f := &textFile{out: out, schema: schema, options: options}
		f.frame = NewEncoder(new(vector.Arena), schema, options.TextOptions, nil)
		return f, f.write(f.frame.AppendHeader(nil))
	}
}

func eachBatch(chunk *vector.Chunk, visit func(batch *vector.Batch, first bool) error) (err error) {
	var slicer vector.Slicer
	for cols, start := chunk.Vectors(), 0; start < chunk.Len && err == nil; start += vector.BatchSize {
		err = visit(slicer.Slice(cols, start, min(start+vector.BatchSize, chunk.Len)), start == 0)
	}
	return err
}

type parquetFile struct {
	*ParquetWriter
	codec Codec
}

func (f *parquetFile) newEncoder(*vector.Arena) func(*vector.Chunk, bool) (func() error, error) {
	encoder := &ParquetEncoder{Codec: f.codec}
	return func(chunk *vector.Chunk, _ bool) (func() error, error) {
		group := encoder.Encode(f.schema, chunk)
		return func() error { return f.WriteRowGroup(group) }, nil
	}
}

func (f *parquetFile) close() error { return f.Close() }

type arrowFile struct {
	*ipc.FileWriter
	schema vector.Schema
}

func (f *arrowFile) newEncoder(arena *vector.Arena) func(*vector.Chunk, bool) (func() error, error) {
	records := NewRecords(arena, f.schema)
	return func(chunk *vector.Chunk, _ bool) (func() error, error) {
		records.Reuse()
		err := eachBatch(chunk, func(batch *vector.Batch, _ bool) error { return records.Append(batch) })
		return func() error { return f.Write(records.Record()) }, err
	}
}

func (f *arrowFile) close() error { return f.Close() }

// positioned answers the one question that Arrow's writer seeks to ask: where it is.
type positioned struct {
	io.Writer
	at int64
}

func (p *positioned) Write(data []byte) (int, error) {
	n, err := p.Writer.Write(data)
	p.at += int64(n)
	return n, err
}

func (p *positioned) Seek(int64, int) (int64, error) { return p.at, nil }

type textFile struct {
	out     io.Writer
	schema  vector.Schema
	options Options
	frame   *Encoder
	// These are set while the first, or the latest, row is a NULL that is written as a blank line.
	blankFirst, blankLast bool
}

func (f *textFile) write(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	_, err := f.out.Write(f.options.Codec.Compress(nil, text))
	return err
}

func (f *textFile) newEncoder(arena *vector.Arena) func(*vector.Chunk, bool) (func() error, error) {
	encoder := NewEncoder(arena, f.schema, f.options.TextOptions, nil)
	encoder.KeepRowsOfNulls()
	var text, packed []byte
	return func(chunk *vector.Chunk, firstChunk bool) (func() error, error) {
		text = text[:0]
		_ = eachBatch(chunk, func(batch *vector.Batch, first bool) error {
			text = encoder.AppendRows(text, batch, first && firstChunk)
			return nil
		})
		data := text
		if f.options.Codec != Uncompressed {
			packed = f.options.Codec.Compress(packed, text)
			data = packed
		}
		return func() error {
			f.blankFirst = f.blankFirst || firstChunk && text[0] == '\n' && !encoder.isJSON()
			f.blankLast = text[len(text)-1] == '\n' && (len(text) == 1 || text[len(text)-2] == '\n')
			_, err := f.out.Write(data)
			return err
		}, encoder.Ambiguity()
	}
}

func (f *textFile) close() error {
	if f.blankFirst || f.blankLast {
		return errAmbiguous
	}
	return f.write(f.frame.AppendFooter(nil))
}
