package main

import "math"

// These follow the kernel package's exponential.go step for step, so that every level gives the same bits.
const (
	tableBits        = 7
	tableSize        = 1 << tableBits
	ln2High          = 0x1.62e42fefp-1
	ln2Low           = math.Ln2 - ln2High
	leastReducedBits = 0x3fe6 << 48
	rounder          = 0x1.8p52
)

// The arrays of the kernel package's exponentials, in order.
const (
	inverses = iota
	highs
	lows
	powers
	tails
)

type exponentials struct {
	*generator
	tables, indexes scalar
}

func exponentialTwins(g *generator) {
	twin := func(name string, inputs []string, compute func(e exponentials, in []vector) vector) {
		g.twin(name, "(dst, x, y []float64, tables *float64) (done int)", func() []scalar {
			e := exponentials{g, g.arg("tables"), g.scratch(64)}
			return g.elementwise(inputs, func(in []vector) vector { return compute(e, in) })
		})
	}
	twin("logTwin", []string{"x"}, func(e exponentials, in []vector) vector { return g.addFloats(e.logParts(in[0])) })
	twin("expTwin", []string{"x"}, func(e exponentials, in []vector) vector { return e.expOfParts(in[0], g.float(0)) })
	twin("powTwin", []string{"x", "y"}, func(e exponentials, in []vector) vector {
		high, low := e.logParts(in[0])
		log, y := g.addFloats(high, low), in[1]
		product := g.mulFloats(y, log)
		dropped := g.fma(y, log, g.xor(product, g.bits(1<<63)))
		return e.expOfParts(product, g.fma(y, g.addFloats(g.subFloats(high, log), low), dropped))
	})
}

// lookUp returns the entries of some tables that the low bits of each lane pick.
func (e exponentials) lookUp(index vector, tables ...int) (entries []vector) {
	e.move(e.and(index, e.bits(tableSize-1)), at(e.indexes, 0))
	for _, table := range tables {
		entries = append(entries, e.gather(8, e.plus(e.tables, 8*tableSize*table), at(e.indexes, 0)))
	}
	return entries
}

func (e exponentials) polynomial(x vector, coefficients ...float64) vector {
	if len(coefficients) == 1 {
		return e.float(coefficients[0])
	}
	return e.fma(e.polynomial(x, coefficients[1:]...), x, e.float(coefficients[0]))
}

func (e exponentials) logParts(x vector) (high, low vector) {
	const bias = 1 << 11 // makes the exponent positive, so that it can be put in a float's low bits
	offset := e.sub(8, x, e.bits(leastReducedBits))
	entry := e.lookUp(e.apply(e.VPSRLQ, imm(52-tableBits), offset), inverses, highs, lows)
	exponent := e.subFloats(e.xor(e.apply(e.VPSRLQ, imm(52), offset), e.float(0x1p52+bias)), e.float(0x1p52+bias))
	r := e.fma(e.sub(8, x, e.and(offset, e.bits(0xfff<<52))), entry[0], e.float(-1))
	coarse, fine := e.fma(exponent, e.float(ln2High), entry[1]), e.fma(exponent, e.float(ln2Low), entry[2])
	fine = e.fma(e.mulFloats(r, r), e.polynomial(r, -1./2, 1./3, -1./4, 1./5, -1./6, 1./7, -1./8), fine)
	high = e.addFloats(coarse, r)
	return high, e.addFloats(e.addFloats(e.subFloats(coarse, high), r), fine)
}

func (e exponentials) expOfParts(high, low vector) vector {
	rounded := e.fma(high, e.float(tableSize/math.Ln2), e.float(rounder))
	steps, entry := e.subFloats(rounded, e.float(rounder)), e.lookUp(rounded, powers, tails)
	r := e.addFloats(e.fma(steps, e.float(-ln2Low/tableSize), e.fma(steps, e.float(-ln2High/tableSize), high)), low)
	scale := e.add(entry[0], e.apply(e.VPSLLQ, imm(52), e.apply(e.VPSRLQ, imm(tableBits), rounded)))
	return e.fma(scale, e.fma(e.mulFloats(r, r), e.polynomial(r, 1./2, 1./6, 1./24, 1./120), e.addFloats(entry[1], r)), scale)
}
