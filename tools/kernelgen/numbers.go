package main

const (
	mostNumbers = 512
	eachByte    = 0x0101010101010101
)

// numbersTwin follows shortNumber, eight cells at a time. It stops at any that would be read past the data.
func numbersTwin(g *generator) {
	g.twin("numbersTwin", "(out *int64, data []byte, cells []uint64, point uint64) (done int)", func() []scalar {
		i := g.constant(0)
		if !g.avx512 {
			return []scalar{i}
		}
		out, data, cells, outside := g.arg("out"), g.base("data"), g.base("cells"), g.newLabel("outside")
		last, points := g.broadcast(8, g.plus(g.length("data"), -8)), g.xor(g.broadcast(1, g.arg("point")), g.bits('0'*eachByte))
		g.stride(i, g.length("cells"), 8, func() {
			cell := g.load(8, element(cells, i, 8), nil)
			start := g.and(cell, g.bits(1<<32-1))
			beyond := g.test(g.VPCMPQ, less, start, last)
			g.KORTESTB(beyond, beyond)
			g.JNE(outside)
			word, all := g.bits(0), g.firstLanes(g.constant(8))
			g.VPGATHERQQ(mem{Base: data, Index: start, Scale: 1}, all, word)
			for field, v := range g.shortNumbers(word, g.sub(8, g.apply(g.VPSRLQ, imm(32), cell), start), points) {
				g.move(v, element(out, i, 8).Offset(field*8*mostNumbers))
			}
		})
		g.place(outside)
		return []scalar{i}
	})
}

// shortNumbers returns the values, scales and wholes of cells. Each condition is a lane of all ones or of zeros.
func (g *generator) shortNumbers(word, size, points vector) [3]vector {
	one := g.bits(1)
	isZero := func(v vector) vector { return g.apply(unary(g.VPMOVM2Q), g.test(g.VPTESTNMQ, v, v)) }
	shift := func(instruction lanewise, by int, v vector) vector { return g.apply(instruction, imm(by), v) }
	wrong := g.signs(g.sub(8, g.bits(8), size))
	negative := isZero(g.xor(g.and(word, g.bits(0xff)), g.bits('-')))
	word, size = g.xor(g.apply(g.VPSRLVQ, g.and(negative, g.bits(8)), word), g.bits('0'*eachByte)), g.add(size, negative)
	zeroLeads := isZero(g.and(word, g.bits(0xff)))
	word = g.apply(g.VPSLLVQ, g.sub(8, g.bits(64), shift(g.VPSLLQ, 3, size)), word)

	others := g.and(g.or(g.add(word, g.bits(0x76*eachByte)), word), g.bits(0x80*eachByte))
	hasPoint, low := g.apply(g.VPMINUQ, others, one), shift(g.VPSRLQ, 7, others)
	atPoint, below := g.sub(8, shift(g.VPSLLQ, 8, low), low), g.sub(8, low, hasPoint)
	scale := g.and(shift(g.VPSRLQ, 3, g.apply(g.VPLZCNTQ, others)), g.bits(7))
	whole := g.sub(8, g.sub(8, size, scale), hasPoint)
	extra := g.sub(8, whole, one)

	digits := g.or(shift(g.VPSLLQ, 8, g.and(word, below)), g.apply(g.VPANDNQ, word, g.or(below, atPoint)))
	fours := g.apply(g.VPMADDWD, g.bits(0x0001_0064_0001_0064), g.apply(g.VPMADDUBSW, g.bits(0x010a_010a_010a_010a), digits))
	value := g.add(g.apply(g.VPMULUDQ, fours, g.bits(10_000)), shift(g.VPSRLQ, 32, fours))
	right := isZero(tree([]vector{
		wrong, g.and(others, g.sub(8, others, one)), g.and(g.xor(word, points), atPoint), g.signs(others),
		g.signs(extra), g.and(extra, zeroLeads), g.and(negative, isZero(value)),
	}, func(a, b vector) vector { return g.or(a, b) }))
	return [3]vector{g.sub(8, g.xor(value, negative), negative), g.or(scale, isZero(right)), g.and(g.add(whole, zeroLeads), right)}
}

// unary adapts an instruction that has one source, and only one form.
func unary(instruction func(source, dst op)) lanewise {
	return func(ops ...op) { instruction(ops[0], ops[1]) }
}
