package main

// This file holds what the twins that work a mask word at a time share. They
// take the arguments mask and n, the number of values, and return the words done.

// word is the 64 values under one word of a mask.
type word struct {
	index  scalar
	memory mem
	bits   scalar // not zero
	skip   label  // goes on to the next word
}

// eachWord runs body on each word that is not zero, and moves each cursor on by
// step bytes a word. AVX2 has no masked loads, so it leaves a partial last word.
func (g *generator) eachWord(step op, cursors []scalar, body func(w word)) scalar {
	mask, words := g.base("mask"), g.length("mask")
	if !g.avx512 {
		whole := g.arg("n")
		g.SHRQ(imm(6), whole)
		g.lower(words, whole)
	}
	i := g.constant(0)
	g.stride(i, words, 1, func() {
		w := word{index: i, memory: element(mask, i, 8), skip: g.newLabel("skip")}
		w.bits = g.copyOf(w.memory)
		g.TESTQ(w.bits, w.bits)
		g.JEQ(w.skip)
		body(w)
		g.place(w.skip)
		for _, cursor := range cursors {
			g.ADDQ(step, cursor)
		}
	})
	return i
}

// ahead is how many bytes before a scan its memory is asked for. That may be
// past the end of a slice, where a prefetch is harmless: it never faults.
const ahead = 4096

// readAhead asks for the memory that a scan will reach some words from now.
func (g *generator) readAhead(values scalar, size int) {
	for line := range size {
		g.PREFETCHT0(at(values, ahead+64*line))
	}
}

// lanes returns the bits of w over vector number part, as a mask for loading
// it. That also keeps the last word's loads within the slice. AVX2 has none.
func (g *generator) lanes(w word, size, part int) op {
	if !g.avx512 {
		return nil
	}
	k := g.K()
	pick(size, g.KMOVQ, g.KMOVD, g.KMOVW, g.KMOVB)(w.memory.Offset(part*8/size), k)
	return k
}

// loadPart returns vector number part of the values under w.
func (g *generator) loadPart(w word, values scalar, size, part int) vector {
	return g.load(size, at(values, part*g.width()), g.lanes(w, size, part))
}

// collect returns a bit for each of 64 lanes of size bytes. verdict gives those of
// one vector: as a mask in AVX-512, and in the sign of each lane in AVX2.
func (g *generator) collect(size int, verdict func(part int) op) scalar {
	if g.avx512 {
		bits := g.GP64()
		g.KMOVQ(g.joinMasks(size, 0, size, verdict), bits)
		return bits
	}
	var bits scalar
	for part := 0; part < 2*size; part++ {
		first, signs, some := part*32/size, verdict(part), g.GP64()
		if size == 2 { // no instruction takes the signs of 16-bit lanes
			part++
			signs = g.apply(g.VPERMQ, imm(0xD8), g.apply(g.VPACKSSWB, verdict(part), signs))
		}
		pick(size, g.VPMOVMSKB, g.VPMOVMSKB, g.VMOVMSKPS, g.VMOVMSKPD)(signs, some.As32())
		if first == 0 {
			bits = some
		} else {
			g.SHLQ(imm(first), some)
			g.ORQ(some, bits)
		}
	}
	return bits
}

func (g *generator) joinMasks(size, first, parts int, verdict func(part int) op) op {
	if parts == 1 {
		return verdict(first)
	}
	half := parts / 2
	low, high := g.joinMasks(size, first, half, verdict), g.joinMasks(size, first+half, half, verdict)
	return g.test(binary(pick(half*8/size, g.KUNPCKBW, g.KUNPCKWD, g.KUNPCKDQ, nil)), low, high)
}

// keep clears the bits of w that are not in kept.
func (g *generator) keep(w word, kept scalar) {
	g.ANDQ(w.bits, kept)
	g.MOVQ(kept, w.memory)
}
