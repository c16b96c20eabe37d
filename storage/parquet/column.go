package parquet

import (
	"math"

	format "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// values yields the values of a page that are not NULL.
type values interface {
	// next returns n values, from one to a batch. They last until the next call.
	next(n int) (vector.Vector, error)
}

// columnDecoder turns the pages of a column chunk into a column, a batch at a time.
type columnDecoder struct {
	*converter
	arena      *vector.Arena
	leaf       *node
	rows, done int // in the column chunk, and in the pages before this one
	builder    *vector.Builder
	dictionary *dictionaryValues

	// needed, if set, has the only rows that go to the builder.
	needed vector.Bitmap
	// cursor, if set, takes the levels of a nested column, and the builder only its values.
	cursor *leafCursor

	// Room for what an encoding unpacks from a whole page.
	integers, prefixes []int64
	bytes              []byte

	levels, picked, spread, wanted *vector.Buffer
}

func newColumnDecoder(arena *vector.Arena, leaf *node, rows int, use vector.Use) *columnDecoder {
	d := &columnDecoder{
		converter: newConverter(arena), arena: arena, leaf: leaf, rows: rows, builder: vector.NewBuilder(arena, leaf.Stored.Type, use),
		levels: arena.Buffer(), picked: arena.Buffer(), spread: arena.Buffer(), wanted: arena.Buffer(),
	}
	d.from = &leaf.Stored
	return d
}

// decode returns the column in data, which it frees.
func (d *columnDecoder) decode(data []byte, codec compress.Compression) (*vector.Column, error) {
	const believableRows = 1 << 20 // more are given room as they turn up
	kept := d.rows
	if d.needed != nil {
		kept = d.needed.Count()
	}
	if err := d.builder.Reserve(min(kept, believableRows)); err != nil {
		return nil, err
	}
	pages := pageReader{arena: d.arena, rest: data, codec: codec, leaf: d.leaf}
	for d.done < d.rows {
		if err := d.readNext(&pages); err != nil {
			return nil, err
		}
	}
	vector.Free(d.arena, data)
	vector.Free(d.arena, pages.space)
	return files.Finish(d.builder)
}

func (d *columnDecoder) readNext(pages *pageReader) error {
	p, err := pages.next()
	switch {
	case err != nil:
		return err
	case p.kind == dictionaryPage:
		if err := pages.open(&p); err != nil {
			return err
		}
		return d.readDictionary(&p)
	case p.values > d.rows-d.done:
		return damaged("its pages hold more rows than their row group")
	case d.needsAny(d.done, d.done+p.values):
		read := d.readPage
		if d.cursor != nil {
			read = d.readNestedPage
		}
		if err = pages.open(&p); err == nil {
			err = read(&p)
		}
	}
	d.done += p.values
	return err
}

// needsAny may count a few rows on either side of those from start to end.
func (d *columnDecoder) needsAny(start, end int) bool {
	return d.needed == nil || d.needed[start/64:vector.Words(end)].Any()
}

// keep adds the needed rows of a batch that begins at start to the builder.
func (d *columnDecoder) keep(batch *vector.Vector, start int) error {
	if d.needed == nil {
		return d.builder.Append(batch)
	}
	mask := d.wanted.Mask.Full(batch.Len)
	within := d.levels.Hashes(len(mask))
	vector.Bitmap(within).CopyRange(d.needed, start)
	mask.And(within)
	rows := d.levels.Rows(batch.Len)
	if rows = rows[:kernel.Select(rows, mask, 0)]; len(rows) == 0 {
		return nil
	}
	kept := d.wanted.Select(batch, rows)
	return d.builder.Append(&kept)
}

func (d *columnDecoder) readDictionary(p *page) error {
	if d.dictionary != nil || p.encoding != format.Encodings.Plain && p.encoding != format.Encodings.PlainDict {
		return damaged("a dictionary is out of place")
	}
	entries := vector.NewBuilder(d.arena, d.from.Type, vector.Transient)
	plain := d.converted(&plainValues{stored: d.from, data: p.data, out: d.raw})
	for entries.Len() < p.values {
		batch, err := plain.next(min(p.values-entries.Len(), vector.BatchSize))
		if err != nil {
			return err
		}
		if err := entries.Append(&batch); err != nil {
			return err
		}
	}
	d.dictionary = &dictionaryValues{entries: entries.Vector(), out: d.raw}
	// A dictionary that the column could not keep would be hashed for nothing.
	if d.from.Type.Lane() == vector.TextLane && p.values <= min(max(d.rows/2, 256), math.MaxInt16) {
		d.dictionary.text = &vector.Dictionary{Entries: d.dictionary.entries}
	}
	return nil
}

func (d *columnDecoder) readPage(p *page) error {
	var source values // opened late, since a page of NULLs may have nothing to open
	levels := hybrid{data: p.levels, width: 1}
	for left := p.values; left > 0 && d.needsAny(d.done+p.values-left, d.done+p.values); left -= vector.BatchSize {
		n := min(left, vector.BatchSize)
		nulls, err := d.readNulls(&levels, n)
		if err == nil && source == nil && nulls.present > 0 {
			source, err = d.open(p)
		}
		if err != nil {
			return err
		}
		var batch vector.Vector
		if nulls.present == 0 {
			batch = *d.spread.Repeat(d.from.Type, vector.NullValue, n)
		} else if batch, err = source.next(nulls.present); err != nil {
			return err
		} else if nulls.present < n {
			batch = d.insertNulls(&batch, &nulls)
		}
		if err := d.keep(&batch, d.done+p.values-left); err != nil {
			return err
		}
	}
	return nil
}

// nullPattern says which rows of a batch have values.
type nullPattern struct {
	present int
	valid   vector.Bitmap
	ranks   []uint32 // for each row, the index of its value, or of a neighbour's
}

func (d *columnDecoder) readNulls(levels *hybrid, n int) (nullPattern, error) {
	if d.leaf.Defined == 0 || levels.skipRun(1, n) {
		return nullPattern{present: n}, nil
	}
	valid, ranks := d.levels.Mask.Empty(n), d.levels.Rows(n)
	if err := levels.read(ranks, 2); err != nil {
		return nullPattern{}, err
	}
	var present uint32
	for w := range valid {
		var word uint64
		part := ranks[w*64 : min(w*64+64, n)]
		for i, level := range part {
			word |= uint64(level) << (i & 63)
			present += level
			part[i] = max(present, 1) - 1
		}
		valid[w] = word
	}
	return nullPattern{int(present), valid, ranks}, nil
}

func (d *columnDecoder) insertNulls(dense *vector.Vector, nulls *nullPattern) vector.Vector {
	codes := dense.Codes()
	picked := d.picked.Select(&codes, nulls.ranks)
	batch := *d.spread.Flatten(&picked)
	batch.Valid, batch.Dict = nulls.valid, dense.Dict
	return batch
}

func usesDictionary(e format.Encoding) bool {
	return e == format.Encodings.RLEDict || e == format.Encodings.PlainDict
}

// open returns the values of a data page, in the column's type.
func (d *columnDecoder) open(p *page) (values, error) {
	var raw values
	var err error
	switch e, encodings := p.encoding, &format.Encodings; {
	case usesDictionary(e):
		return d.dictionary, d.dictionary.open(p.data)
	case e == encodings.Plain:
		raw = &plainValues{stored: d.from, data: p.data, out: d.raw}
	case e == encodings.RLE && d.from.Physical == format.Types.Boolean:
		raw, err = d.openBooleanRuns(p)
	case e == encodings.DeltaBinaryPacked && d.from.isInteger():
		raw, err = d.openDeltaIntegers(p)
	case e == encodings.DeltaLengthByteArray && d.from.isBytes():
		raw, err = d.openDeltaStrings(p, false)
	case e == encodings.DeltaByteArray && d.from.isBytes():
		raw, err = d.openDeltaStrings(p, true)
	case e == byteStreamSplit && d.from.Width > 0:
		raw, err = d.openByteStreams(p)
	default:
		err = sqlerr.New(sqlerr.NotSupported, "encoding %d is not supported for %s", e, d.from.Physical)
	}
	return d.converted(raw), err
}
