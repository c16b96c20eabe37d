package parquet

import (
	"math"
	"slices"

	format "github.com/apache/arrow/go/v17/parquet"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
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
	rows       int
	builder    *vector.Builder
	dictionary *dictionaryValues

	// Room for what an encoding unpacks from a whole page.
	integers, prefixes []int64
	bytes              []byte

	levels, picked, spread *vector.Buffer
}

func decodeColumn(arena *vector.Arena, data []byte, from *columnSource, rows int, t vector.Type, use vector.Use) (*vector.Column, error) {
	d := &columnDecoder{
		converter: newConverter(arena), arena: arena, rows: rows, builder: vector.NewBuilder(arena, t, use),
		levels: arena.Buffer(), picked: arena.Buffer(), spread: arena.Buffer(),
	}
	d.from, d.to = from.Stored, t
	const believableRows = 1 << 20 // more are given room as they turn up
	if err := d.builder.Reserve(min(rows, believableRows)); err != nil {
		return nil, err
	}
	pages := pageReader{arena: arena, rest: data, codec: from.Extent.Codec, stored: from.Stored}
	for d.builder.Len() < rows {
		p, err := pages.next()
		switch {
		case err != nil:
		case p.kind == dictionaryPage:
			err = d.readDictionary(&p)
		default:
			err = d.readPage(&p)
		}
		if err != nil {
			return nil, err
		}
	}
	vector.Free(arena, data)
	vector.Free(arena, pages.space)
	column, err := d.builder.Finish(nil)
	if err == nil && !fitsType(column) {
		column.Release()
		return nil, d.errRange()
	}
	return column, err
}

// fitsType checks what the rest of the engine takes for granted: a file can put any INT32 in a TINYINT.
func fitsType(c *vector.Column) bool {
	switch {
	case c.Type.Lane() != vector.IntLane:
		return true
	case c.Form != vector.I128:
		return within(c.Type, vector.Wide(c.Min), vector.Wide(c.Max))
	}
	lo, hi := c.Type.Limits()
	return !slices.ContainsFunc(vector.Values[vector.Int128](&c.Vector), func(v vector.Int128) bool {
		return v.Compare(lo) < 0 || v.Compare(hi) > 0
	})
}

func (d *columnDecoder) readDictionary(p *page) error {
	if d.dictionary != nil || p.encoding != format.Encodings.Plain && p.encoding != format.Encodings.PlainDict {
		return damaged("a dictionary is out of place")
	}
	entries := vector.NewBuilder(d.arena, d.to, vector.Transient)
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
	if d.to.Lane() == vector.TextLane && p.values <= min(max(d.rows/2, 256), math.MaxInt16) {
		d.dictionary.text = &vector.Dictionary{Entries: d.dictionary.entries}
	}
	return nil
}

func (d *columnDecoder) readPage(p *page) error {
	if p.values > d.rows-d.builder.Len() {
		return damaged("its pages hold more rows than their row group")
	}
	var source values // opened late, since a page of NULLs may have nothing to open
	levels := hybrid{data: p.levels, width: 1}
	for left := p.values; left > 0; left -= vector.BatchSize {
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
			batch = *d.spread.Repeat(d.to, vector.NullValue, n)
		} else if batch, err = source.next(nulls.present); err != nil {
			return err
		} else if nulls.present < n {
			batch = d.insertNulls(&batch, &nulls)
		}
		if err := d.builder.Append(&batch); err != nil {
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
	if !d.from.Optional || levels.skipRun(1, n) {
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
