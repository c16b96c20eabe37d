package eval

import (
	"encoding/binary"
	"math"
	"strings"
	"unsafe"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

func (s *scope) like(e *expr.Expr, want bool) test {
	text, patterns := e.Args[0], e.Args[1]
	matches := s.likeEachPattern(text, patterns, e.Name)
	if patterns.Op == expr.Constant {
		matches = s.likePattern(text, parsePattern(patterns.Value.Text, e.Name))
	}
	return all([]test{s.isNull(text, false), s.isNull(patterns, false), whether(matches, want)})
}

func (s *scope) likePattern(text *expr.Expr, p pattern) test {
	input, buf := s.value(text), s.arena.Buffer()
	matches, needles := p.matcher(), p.needles()
	needleSuffices := len(p) == 3 && len(p[1]) == 1 && p[0].isEmpty() && p[2].isEmpty()
	return func(mask vector.Bitmap) error {
		v, err := input.get()
		if err != nil {
			return err
		}
		if v.Form == vector.Views && len(needles) > 0 {
			v = packedIfAdjoining(buf, v)
		}
		switch {
		case v.Form != vector.Packed || v.Rows != nil:
			texts := buf.ReadStrings(v)
			keepWhere(mask, func(i int) bool { return matches(texts[i]) })
			return nil
		case p[0][0] != "":
			keepLikelyPrefix(mask, v, p[0][0])
		}
		if len(needles) > 0 && mask.Count() > v.Len/8 {
			needles = rarest(v, needles, &buf.Mask)
			if mask.And(rowsContaining(v, needles[0], &buf.Mask)); needleSuffices {
				return nil
			}
		}
		offsets, bytes := v.Packed()
		texts := vector.View(bytes)
		keepWhere(mask, func(i int) bool { return matches(texts[offsets[i]:offsets[i+1]]) })
		return nil
	}
}

// packedIfAdjoining lets the text that a function has computed be searched at once, as a stored column is.
func packedIfAdjoining(buf *vector.Buffer, v *vector.Vector) *vector.Vector {
	texts := buf.ReadStrings(v)
	all, ok := vector.Adjoining(texts)
	if !ok || len(all) > math.MaxInt32 {
		return v
	}
	offsets := vector.Reinterpret[int32](buf.Rows(v.Len + 1))
	offsets[0] = 0
	for i, s := range texts {
		offsets[i+1] = offsets[i] + int32(len(s))
	}
	buf.Vector = vector.OfPacked(offsets, unsafe.Slice(unsafe.StringData(all), len(all)))
	return &buf.Vector
}

// keepLikelyPrefix drops most rows of a Packed vector that do not begin with
// prefix. It compares one word for each row, and so has no branch to mispredict.
func keepLikelyPrefix(mask vector.Bitmap, v *vector.Vector, prefix string) {
	var head [8]byte
	ignored := 64 - 8*copy(head[:], prefix)
	want := binary.LittleEndian.Uint64(head[:])
	offsets, bytes := v.Packed()
	for w := range mask {
		starts := offsets[w*64 : min(w*64+64, v.Len)]
		if mask[w] == 0 || int(starts[len(starts)-1])+len(head) > len(bytes) {
			continue
		}
		var differ uint64
		for i, start := range starts {
			x := (binary.LittleEndian.Uint64(bytes[start:]) ^ want) << (ignored & 63)
			differ |= (x | -x) >> 63 << (i & 63)
		}
		mask[w] &^= differ
	}
}

// rarest cuts needles down to the one that the fewest rows of v contain.
func rarest(v *vector.Vector, needles []string, space *vector.Mask) []string {
	if len(needles) == 1 {
		return needles
	}
	best, fewest := 0, v.Len
	for i, needle := range needles {
		if rows := rowsContaining(v, needle, space).Count(); rows < fewest {
			best, fewest = i, rows
		}
	}
	return needles[best : best+1]
}

// rowsContaining searches the whole buffer of a Packed vector at once.
func rowsContaining(v *vector.Vector, needle string, space *vector.Mask) vector.Bitmap {
	found := space.Empty(v.Len)
	offsets, bytes := v.Packed()
	text := vector.View(bytes[:offsets[v.Len]])
	for row := 0; row < v.Len; row++ {
		at := kernel.Index(text[offsets[row]:], needle)
		if at < 0 {
			break
		}
		start := offsets[row] + int32(at)
		for offsets[row+1] <= start {
			row++
		}
		// If the first match runs into the next row, so would any later one.
		if int(offsets[row+1]-start) >= len(needle) {
			found.Set(row)
		}
	}
	return found
}

func (s *scope) likeEachPattern(text, patterns *expr.Expr, escape string) test {
	left, right := s.flat(text), s.flat(patterns)
	source, parsed := "", parsePattern("", escape)
	return func(mask vector.Bitmap) error {
		a, b, err := getBoth(left, right)
		if err != nil {
			return err
		}
		texts, sources := vector.Values[string](a), vector.Values[string](b)
		keepWhere(mask, func(i int) bool {
			if sources[i] != source {
				source, parsed = strings.Clone(sources[i]), parsePattern(sources[i], escape)
			}
			return parsed.matches(texts[i])
		})
		return nil
	}
}
