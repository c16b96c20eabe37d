package parquet

import (
	"math/bits"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

var errBadNesting = damaged("the parts of a nested column do not agree")

// leafCursor goes through one leaf of a nested column. An entry is a value, a
// NULL at some level, or an empty list.
type leafCursor struct {
	definitions, repetitions []uint8 // by entry
	defined                  uint8   // the definition level of an entry that has a value
	values                   *vector.Column
	entry, value             int // the next of each
}

func (c *leafCursor) advance() {
	if c.definitions[c.entry] == c.defined {
		c.value++
	}
	c.entry++
}

// repeats reports whether there is another entry, within the list of the given depth.
func (c *leafCursor) repeats(depth uint8) bool {
	return c.entry < len(c.repetitions) && c.repetitions[c.entry] >= depth
}

// readNestedPage adds a page's levels to the cursor, and its values to the builder.
func (d *columnDecoder) readNestedPage(p *page) (err error) {
	c := d.cursor
	if c.repetitions, err = d.appendLevels(c.repetitions, p.repetitions, d.leaf.Depth, p.values); err != nil {
		return err
	}
	if c.definitions, err = d.appendLevels(c.definitions, p.levels, d.leaf.Defined, p.values); err != nil {
		return err
	}
	present := 0
	for _, level := range c.definitions[d.done:] {
		if level == c.defined {
			present++
		}
	}
	if present == 0 {
		return nil
	}
	source, err := d.open(p)
	for ; present > 0 && err == nil; present -= vector.BatchSize {
		var batch vector.Vector
		if batch, err = source.next(min(present, vector.BatchSize)); err == nil {
			err = d.builder.Append(&batch)
		}
	}
	return err
}

func (d *columnDecoder) appendLevels(levels []uint8, encoded []byte, highest uint8, n int) (_ []uint8, err error) {
	runs := hybrid{data: encoded, width: bits.Len8(highest)}
	for ; n > 0; n -= vector.BatchSize {
		batch, start := d.levels.Rows(min(n, vector.BatchSize)), len(levels)
		if highest == 0 {
			clear(batch)
		} else if err := runs.read(batch, int(highest)+1); err != nil {
			return nil, err
		}
		if levels, err = vector.Resize(d.arena, levels, start+len(batch)); err != nil {
			return nil, err
		}
		for i, level := range batch {
			levels[start+i] = uint8(level)
		}
	}
	return levels, nil
}

// assembler puts the leaves of a nested column together as JSON.
type assembler struct {
	leaves []leafCursor
	first  int // the place of leaves[0] among the row group's columns
	broken bool
}

func (s *source) decodeNested(arena *vector.Arena, load loader, root *node, t vector.Type, use vector.Use, needed vector.Bitmap) (*vector.Column, error) {
	a := &assembler{leaves: make([]leafCursor, root.End-root.First), first: root.First}
	defer a.release()
	err := root.eachLeaf(func(leaf *node) error {
		at := s.Extents[leaf.First]
		data, err := load(at)
		if err != nil {
			return err
		}
		d := newColumnDecoder(arena, leaf, at.Values, vector.Transient)
		d.cursor = &a.leaves[leaf.First-a.first]
		d.cursor.defined = leaf.Defined
		d.cursor.values, err = d.decode(data, at.Codec)
		return err
	})
	if err != nil {
		return nil, err
	}
	if !a.holds(s.Rows) {
		return nil, errBadNesting
	}
	return files.JSONColumn(arena, t, s.Rows, use, func(dst []byte, row int) ([]byte, error) {
		if needed == nil || needed.Get(row) {
			dst = a.write(dst, root)
		} else {
			dst = append(dst, "null"...)
			a.skipRow()
		}
		for i := range a.leaves {
			a.broken = a.broken || a.leaves[i].repeats(1) || row == s.Rows-1 && a.leaves[i].repeats(0)
		}
		if a.broken {
			return nil, errBadNesting
		}
		return dst, nil
	})
}

func (a *assembler) release() {
	for i := range a.leaves {
		if a.leaves[i].values != nil {
			a.leaves[i].values.Release()
		}
	}
}

// holds reports whether each leaf starts so many rows, the first of them at once.
func (a *assembler) holds(rows int) bool {
	for i := range a.leaves {
		starts := 0
		for _, level := range a.leaves[i].repetitions {
			if level == 0 {
				starts++
			}
		}
		if starts != rows || a.leaves[i].repeats(1) {
			return false
		}
	}
	return true
}

// skip passes over one entry in each leaf of n.
func (a *assembler) skip(n *node) {
	for i := n.First - a.first; i < n.End-a.first; i++ {
		if a.broken = a.broken || !a.leaves[i].repeats(0); !a.broken {
			a.leaves[i].advance()
		}
	}
}

func (a *assembler) skipRow() {
	for i := range a.leaves {
		for c, depth := &a.leaves[i], uint8(0); c.repeats(depth); depth = 1 {
			c.advance()
		}
	}
}

// write appends the next value of n. Its first leaf says what that value is.
func (a *assembler) write(dst []byte, n *node) []byte {
	c := &a.leaves[n.First-a.first]
	if a.broken = a.broken || !c.repeats(0); a.broken {
		return append(dst, "null"...)
	}
	level := c.definitions[c.entry]
	switch {
	case level < n.Defined || n.Kind == leafNode && n.Stored.Type == vector.NullType:
		a.skip(n)
		return append(dst, "null"...)
	case n.Kind == leafNode:
		dst = files.AppendJSON(dst, n.Stored.Type, c.values.Value(c.value))
		c.advance()
		return dst
	case n.Kind == structNode:
		separator := byte('{')
		for i := range n.Children {
			dst = append(files.AppendJSONString(append(dst, separator), n.Children[i].Name), ':')
			dst, separator = a.write(dst, &n.Children[i]), ','
		}
		return append(dst, '}')
	}
	brackets := "[]"
	if n.Kind == mapNode {
		brackets = "{}"
	}
	if level == n.Defined {
		a.skip(n)
		return append(dst, brackets...)
	}
	for separator := brackets[0]; separator == brackets[0] || c.repeats(n.Depth) && !a.broken; separator = ',' {
		start := len(dst) + 1
		if dst = a.write(append(dst, separator), &n.Children[0]); n.Kind == mapNode {
			dst = a.write(append(files.QuoteKey(dst, start), ':'), &n.Children[1])
		}
	}
	return append(dst, brackets[1])
}
