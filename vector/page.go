package vector

import (
	"slices"
	"unsafe"
)

// Pager lays runs of one chunk's rows out as pages, which are read back in
// place. A page has only values; the pager keeps what they have in common, so a
// page means nothing to another process.
type Pager struct {
	columns []pagedColumn
}

type pagedColumn struct {
	typ      Type
	summary  Summary
	like     Vector // with no values
	hasNulls bool
}

const pageAlignment = 8

// NewPager returns the pager for a chunk. It keeps a copy of each small dictionary, and spells out the others.
func NewPager(chunk *Chunk) *Pager {
	const smallDictionary = 4 << 10
	p := &Pager{columns: make([]pagedColumn, len(chunk.Cols))}
	for i, col := range chunk.Cols {
		like := Vector{Form: col.Form, Min: col.Min, Max: col.Max}
		if col.Dict != nil {
			if offsets, text := col.Dict.Entries.Packed(); 4*len(offsets)+len(text) <= smallDictionary {
				like.Dict = &Dictionary{Entries: OfPacked(slices.Clone(offsets), slices.Clone(text))}
			} else {
				like = Vector{Form: Packed}
			}
		}
		p.columns[i] = pagedColumn{typ: col.Type, summary: col.Summary, like: like, hasNulls: col.Valid != nil}
	}
	return p
}

// Summaries returns the summary of each of the chunk's columns.
func (p *Pager) Summaries() []Summary {
	summaries := make([]Summary, len(p.columns))
	for i := range p.columns {
		summaries[i] = p.columns[i].summary
	}
	return summaries
}

// AppendPage adds rows start to end of the chunk to dst, which is nil or from the arena.
func (p *Pager) AppendPage(arena *Arena, dst []byte, chunk *Chunk, start, end int) (_ []byte, err error) {
	n := end - start
	grow := func(size int) (added []byte) {
		at := len(dst)
		if dst, err = Resize(arena, dst, at+roundUp(size, pageAlignment)); err != nil {
			return nil
		}
		return dst[at:]
	}
	for i, col := range chunk.Cols {
		if p.columns[i].hasNulls {
			Bitmap(Reinterpret[uint64](grow(8*Words(n)))).CopyRange(col.Valid, start)
		}
		switch size := formSizes[col.Form]; {
		case err != nil:
		case p.columns[i].like.Form != Packed:
			copy(grow(n*size), unsafe.Slice((*byte)(col.data), end*size)[start*size:])
		default:
			if room := grow(4*(n+1) + textSize(&col.Vector, start, end)); err == nil {
				writeText(Reinterpret[int32](room)[:n+1], room[4*(n+1):], &col.Vector, start)
			}
		}
		if err != nil {
			return dst, err
		}
	}
	return dst, nil
}

func textSize(v *Vector, start, end int) (size int) {
	if v.Dict == nil {
		offsets, _ := v.Packed()
		return int(offsets[end] - offsets[start])
	}
	for row := start; row < end; row++ {
		size += len(v.Dict.Entries.StoredText(int(v.storedInt(row))))
	}
	return size
}

func writeText(offsets []int32, text []byte, v *Vector, start int) {
	if v.Dict == nil {
		from, all := v.Packed()
		for i, offset := range from[start:][:len(offsets)] {
			offsets[i] = offset - from[start]
		}
		copy(text, all[from[start]:from[start+len(offsets)-1]])
		return
	}
	offsets[0] = 0
	for i := range offsets[1:] {
		offsets[i+1] = offsets[i] + int32(copy(text[offsets[i]:], v.Dict.Entries.StoredText(int(v.storedInt(start+i)))))
	}
}

// OpenPage returns a chunk over a page of so many rows. It takes over memory, which is from budget.
// Each column has the summary of the whole chunk's.
func (p *Pager) OpenPage(budget *Budget, memory []byte, rows int) *Chunk {
	chunk := &Chunk{Len: rows, Cols: make([]*Column, len(p.columns))}
	chunk.Cols[0] = newColumn(p.columns[0].typ, budget, memory, byQuery)
	others := make([]Column, len(p.columns)-1)
	for i := range others {
		others[i].owner, chunk.Cols[i+1] = chunk.Cols[0], &others[i]
		others[i].Retain()
		chunk.Cols[0].Retain()
	}
	for i, col := range chunk.Cols {
		paged := &p.columns[i]
		col.Type, col.Summary, col.Vector = paged.typ, paged.summary, paged.like
		if paged.hasNulls {
			col.Valid, memory = Reinterpret[uint64](memory)[:Words(rows)], memory[8*Words(rows):]
		}
		size := rows * formSizes[col.Form]
		col.Len, col.size, col.data = rows, rows, unsafe.Pointer(unsafe.SliceData(memory))
		if col.Form == Packed {
			col.text = unsafe.SliceData(memory[size+4:])
			size += 4 + int(Reinterpret[int32](memory)[rows])
		}
		memory = memory[roundUp(size, pageAlignment):]
	}
	return chunk
}
