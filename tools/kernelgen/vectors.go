package main

import "github.com/mmcloughlin/avo/reg"

// This file hides the differences between AVX-512 and AVX2.

// width returns the bytes in a vector.
func (g *generator) width() int {
	if g.avx512 {
		return 64
	}
	return 32
}

func (g *generator) vector() vector {
	if g.avx512 {
		return g.ZMM()
	}
	return g.YMM()
}

// apply returns the result of an instruction in a new vector.
func (g *generator) apply(instruction lanewise, sources ...op) vector {
	v := g.vector()
	instruction(append(sources, v)...)
	return v
}

// binary adapts an instruction that has only one form.
func binary(instruction func(a, b, dst op)) lanewise {
	return func(ops ...op) { instruction(ops[0], ops[1], ops[2]) }
}

func (g *generator) either(avx512, avx2 lanewise) lanewise {
	if g.avx512 {
		return avx512
	}
	return avx2
}

func (g *generator) and(a, b op) vector { return g.apply(g.either(g.VPANDQ, binary(g.VPAND)), a, b) }
func (g *generator) or(a, b op) vector  { return g.apply(g.either(g.VPORQ, binary(g.VPOR)), a, b) }
func (g *generator) xor(a, b op) vector { return g.apply(g.either(g.VPXORQ, binary(g.VPXOR)), a, b) }

// sub returns a-b in lanes of size bytes.
func (g *generator) sub(size int, a vector, b op) vector {
	return g.apply(pick(size, g.VPSUBB, g.VPSUBW, g.VPSUBD, g.VPSUBQ), b, a)
}

// mul returns the low halves of the products of 64-bit lanes.
func (g *generator) mul(a, b vector) vector {
	if g.avx512 {
		return g.apply(g.VPMULLQ, a, b)
	}
	cross := g.apply(g.VPADDQ,
		g.apply(g.VPMULUDQ, g.apply(g.VPSRLQ, imm(32), a), b),
		g.apply(g.VPMULUDQ, g.apply(g.VPSRLQ, imm(32), b), a))
	return g.apply(g.VPADDQ, g.apply(g.VPMULUDQ, a, b), g.apply(g.VPSLLQ, imm(32), cross))
}

// move copies a whole vector.
func (g *generator) move(from, to op) {
	if g.avx512 {
		g.VMOVDQU64(from, to)
	} else {
		g.VMOVDQU(from, to)
	}
}

// load reads a vector. Given a mask of lanes, it reads no other lane's memory, and zeroes them.
func (g *generator) load(size int, from mem, lanes op) vector {
	if lanes != nil {
		return g.apply(binary(pick(size, g.VMOVDQU8_Z, g.VMOVDQU16_Z, g.VMOVDQU32_Z, g.VMOVDQU64_Z)), from, lanes)
	}
	v := g.vector()
	g.move(from, v)
	return v
}

// store writes the 64-bit lanes of v, or only those in a mask.
func (g *generator) store(v vector, to mem, lanes op) {
	if lanes != nil {
		g.VMOVDQU64(v, lanes, to)
	} else {
		g.move(v, to)
	}
}

// broadcast returns the low size bytes of r in every lane.
func (g *generator) broadcast(size int, r scalar) vector {
	from := op(r)
	if !g.avx512 {
		from = g.XMM()
		g.VMOVQ(r, from)
	} else if size < 8 {
		from = r.As32()
	}
	return g.apply(pick(size, g.VPBROADCASTB, g.VPBROADCASTW, g.VPBROADCASTD, g.VPBROADCASTQ), from)
}

func (g *generator) splat(size int, value int64) vector { return g.broadcast(size, g.constant(value)) }

// firstLanes returns a mask of the first n lanes, where n is at most 64.
func (g *generator) firstLanes(n scalar) reg.OpmaskVirtual {
	bits, k := g.constant(-1), g.K()
	g.BZHIQ(n, bits, bits)
	g.KMOVQ(bits, k)
	return k
}

// test returns the mask that an AVX-512 comparison writes.
func (g *generator) test(instruction lanewise, sources ...op) reg.OpmaskVirtual {
	k := g.K()
	instruction(append(sources, k)...)
	return k
}

// eachVector runs body over n 64-bit lanes, with the offset of a vector from
// lane i, and returns the lanes done. AVX-512 ends with a mask of the last few.
func (g *generator) eachVector(n scalar, body func(i scalar, offset int, lanes op)) scalar {
	const unroll = 4
	i, step := g.constant(0), g.width()/8
	g.stride(i, n, unroll*step, func() {
		for part := range unroll {
			body(i, part*step, nil)
		}
	})
	g.stride(i, n, step, func() { body(i, 0, nil) })
	if !g.avx512 {
		return i
	}
	end, rest := g.newLabel("end"), g.copyOf(n)
	g.SUBQ(i, rest)
	g.JEQ(end)
	body(i, 0, g.firstLanes(rest))
	g.place(end)
	return n
}

// gather returns table[indexes[i]] in each lane of 4 or 8 bytes. indexes are in
// memory, as wide as the lanes and below 2^32. Ordinary loads beat the gather
// instructions on AMD Zen 5.
func (g *generator) gather(size int, table scalar, indexes mem) vector {
	entry := func(lane int) mem { return element(table, g.loadIndex(indexes.Offset(lane*size)), size) }
	var fill func(first, bytes int) vector
	fill = func(first, bytes int) vector {
		if bytes > 16 {
			low, high := fill(first, bytes/2), fill(first+bytes/2/size, bytes/2)
			switch {
			case bytes == 64:
				g.VINSERTI64X4(imm(1), high.AsY(), low, low)
			case g.avx512:
				g.VINSERTI32X4(imm(1), high.AsX(), low.AsY(), low.AsY())
			default:
				g.VINSERTI128(imm(1), high.AsX(), low, low)
			}
			return low
		}
		v := g.apply(pick(size, nil, nil, g.VPBROADCASTD, g.VPBROADCASTQ), entry(first))
		for lane := 1; lane < 16/size; lane++ {
			pick(size, nil, nil, g.VPINSRD, g.VPINSRQ)(imm(lane), entry(first+lane), v.AsX(), v.AsX())
		}
		return v
	}
	return fill(0, g.width())
}
