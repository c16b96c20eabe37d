package main

func rangeTwin(g *generator) {
	g.twin("rangeTwin", "(mask []uint64, values *byte, n, size int, lo, span int64) (words int)", func() []scalar {
		values, lo, span, done := g.arg("values"), g.arg("lo"), g.arg("span"), g.GP64()
		g.bySize(g.arg("size"), everySize, func(size int) {
			beyond := g.rangeTest(size, lo, span)
			g.MOVQ(g.eachWord(imm32(64*size), []scalar{values}, func(w word) {
				g.readAhead(values, size)
				dropped := g.collect(size, func(part int) op { return beyond(g.loadPart(w, values, size, part)) })
				g.NOTQ(dropped)
				g.keep(w, dropped)
			}), done)
		})
		return []scalar{done}
	})
}

func compareTwins(g *generator) {
	pairTwin(g, "lessTwin", func(size int, a, b vector) op { return g.greater(size, b, a) })
	pairTwin(g, "equalTwin", func(size int, a, b vector) op {
		return g.verdict(pick(size, g.VPCMPEQB, g.VPCMPEQW, g.VPCMPEQD, g.VPCMPEQQ), a, b)
	})
}

// verdict returns the result of a comparison that both levels have, as collect takes it.
func (g *generator) verdict(comparison lanewise, a, b vector) op {
	if g.avx512 {
		return g.test(comparison, a, b)
	}
	return g.apply(comparison, a, b)
}

// greater tests a > b in signed lanes.
func (g *generator) greater(size int, a, b vector) op {
	return g.verdict(pick(size, g.VPCMPGTB, g.VPCMPGTW, g.VPCMPGTD, g.VPCMPGTQ), b, a)
}

// rangeTest returns a test for the lanes outside lo to lo+span. That is one
// unsigned comparison, made signed by flipping the top bit of both sides.
func (g *generator) rangeTest(size int, lo, span scalar) func(vector) op {
	flipped := func(r scalar) vector {
		r = g.copyOf(r)
		g.BTCQ(imm(8*size-1), r)
		return g.broadcast(size, r)
	}
	los, spans := flipped(lo), flipped(span)
	return func(v vector) op { return g.greater(size, g.sub(size, v, los), spans) }
}

// pairTwin keeps the rows that compare picks, or the others if flip is all ones.
func pairTwin(g *generator, name string, compare func(size int, a, b vector) op) {
	g.twin(name, "(mask []uint64, a, b *byte, n, size int, flip uint64) (words int)", func() []scalar {
		a, b, flip, done := g.arg("a"), g.arg("b"), g.arg("flip"), g.GP64()
		g.bySize(g.arg("size"), everySize, func(size int) {
			g.MOVQ(g.eachWord(imm32(64*size), []scalar{a, b}, func(w word) {
				g.readAhead(a, size)
				g.readAhead(b, size)
				kept := g.collect(size, func(part int) op {
					lanes, offset := g.lanes(w, size, part), part*g.width()
					return compare(size, g.load(size, at(a, offset), lanes), g.load(size, at(b, offset), lanes))
				})
				g.XORQ(flip, kept)
				g.keep(w, kept)
			}), done)
		})
		return []scalar{done}
	})
}
