package main

import "math/bits"

func memberTwins(g *generator) {
	g.twin("memberByteTwin", "(mask []uint64, values *byte, n int, set *[4]uint64) (words int)", func() []scalar {
		return []scalar{memberBytes(g)}
	})
	// last is the set's last bit that a value can reach. At least 1,024 bits of set can be read.
	g.twin("memberTwin", "(mask []uint64, values *byte, n, size int, set *uint64, base, last int64) (words int)", func() []scalar {
		m := member{generator: g, values: g.arg("values"), set: g.arg("set"), offsets: g.scratch(2 * 64 * 4)}
		return []scalar{m.write()}
	})
}

// memberBytes looks bytes up in a set of 256 bits, which stays in registers.
func memberBytes(g *generator) scalar {
	values, set := g.arg("values"), g.arg("set")
	powers := g.splat(8, -0x7FBFDFEFF7FBFDFF) // the bytes 1, 2, 4 ... 128
	var test func(v vector) op
	if g.avx512 {
		table := g.apply(g.VBROADCASTI64X4, at(set, 0)) // twice, so the bit shifted in from the next byte is harmless
		test = func(v vector) op {
			return g.test(g.VPTESTMB, g.apply(g.VPERMB, table, g.apply(g.VPSRLW, imm(3), v)), g.apply(g.VPERMB, powers, v))
		}
	} else {
		low, high, nibble := g.vector(), g.vector(), g.splat(1, 15)
		g.VBROADCASTI128(at(set, 0), low)
		g.VBROADCASTI128(at(set, 16), high)
		test = func(v vector) op {
			index, found := g.and(g.apply(g.VPSRLW, imm(3), v), nibble), g.vector()
			g.VPBLENDVB(v, g.apply(g.VPSHUFB, index, high), g.apply(g.VPSHUFB, index, low), found)
			bit := g.apply(g.VPSHUFB, g.and(v, nibble), powers)
			return g.apply(g.VPCMPEQB, g.and(found, bit), bit)
		}
	}
	return g.eachWord(imm32(64), []scalar{values}, func(w word) {
		g.readAhead(values, 1)
		g.keep(w, g.collect(1, func(part int) op { return test(g.loadPart(w, values, 1, part)) }))
	})
}

// member looks wider values up. For each word it writes their 32-bit offsets
// into the set to the stack, and then takes the cheapest of three ways.
type member struct {
	*generator
	values, set scalar
	offsets     scalar // 64 bit offsets, then room for the index of each one's 32-bit word
}

// sparseMembers is the most bits of a word that are cheaper to visit one by one.
const sparseMembers = 16

func (m member) write() scalar {
	sizes, step := []int{2, 4, 8}, m.arg("size")
	m.SHLQ(imm(6), step)
	base, last := m.arg("base"), m.arg("last")
	bases, lasts, wideBases, beyond := m.broadcast(4, base), m.broadcast(4, last), m.broadcast(8, base), m.rangeTest(8, base, last)
	return m.eachWord(step, []scalar{m.values}, func(w word) {
		first := m.GP64()
		m.bySize(m.arg("size"), sizes, func(size int) {
			m.readAhead(m.values, size)
			m.MOVQ(m.loadInt(size, at(m.values, 0)), first)
			if size == 8 {
				m.ANDQ(m.wideOffsets(w, wideBases, lasts, beyond), w.bits)
			} else {
				m.ANDQ(m.narrowOffsets(w, size, bases, lasts), w.bits)
			}
		})
		m.MOVQ(w.bits, w.memory)
		m.TESTQ(w.bits, w.bits)
		m.JEQ(w.skip)

		scattered, dense := m.newLabel("scattered"), m.newLabel("dense")
		m.SUBQ(m.arg("base"), first)
		m.keep(w, m.inWindow(w, first, scattered))
		m.JMP(w.skip)

		m.place(scattered)
		count := m.GP64()
		m.POPCNTQ(w.bits, count)
		m.CMPQ(count, imm(sparseMembers))
		m.JHI(dense)
		m.keep(w, m.oneByOne(w))
		m.JMP(w.skip)

		m.place(dense)
		m.keep(w, m.gathered(w))
	})
}

func (m member) parts() int { return 64 * 4 / m.width() }

func (m member) offsetsOf(part int) mem { return at(m.offsets, part*m.width()) }

// narrowOffsets writes the offsets, cut to the set's size, and returns which needed no cut.
func (m member) narrowOffsets(w word, size int, bases, lasts vector) scalar {
	return m.collect(4, func(part int) op {
		var v vector
		from, lanes := at(m.values, part*m.width()*size/4), m.lanes(w, 4, part)
		switch {
		case size == 4:
			v = m.load(4, from, lanes)
		case m.avx512:
			v = m.apply(binary(m.VPMOVSXWD_Z), from, lanes)
		default:
			v = m.apply(m.VPMOVSXWD, from)
		}
		offsets := m.sub(4, v, bases)
		cut := m.apply(m.VPMINUD, offsets, lasts)
		m.move(cut, m.offsetsOf(part))
		return m.verdict(m.VPCMPEQD, offsets, cut)
	})
}

// wideOffsets is narrowOffsets for 64-bit values.
func (m member) wideOffsets(w word, bases, lasts vector, beyond func(vector) op) scalar {
	var earlier vector
	outside := m.collect(8, func(part int) op {
		v := m.loadPart(w, m.values, 8, part)
		offsets := m.sub(8, v, bases)
		if part%2 == 1 {
			m.move(m.apply(m.VPMINUD, m.lowHalves(earlier, offsets), lasts), m.offsetsOf(part/2))
		}
		earlier = offsets
		return beyond(v)
	})
	m.NOTQ(outside)
	return outside
}

// lowHalves returns the low 32 bits of each 64-bit lane of a, then of b.
func (g *generator) lowHalves(a, b vector) vector {
	if !g.avx512 {
		return g.apply(g.VPERMQ, imm(0xD8), g.apply(g.VSHUFPS, imm(0x88), b, a))
	}
	low, high := g.ZMM(), g.YMM()
	g.VPMOVQD(a, low.AsY())
	g.VPMOVQD(b, high)
	return g.apply(g.VINSERTI64X4, imm(1), high, low)
}

// inWindow serves offsets that all fall in two vectors of the set, near the
// first value's: a small set, or clustered keys. It jumps to miss if they do not.
func (m member) inWindow(w word, first scalar, miss label) scalar {
	words := 2 * m.width() / 4
	start, latest, zero := first, m.arg("last"), m.constant(0)
	m.lower(start, latest)
	m.SHRQ(imm(5), start)
	m.SUBQ(imm(words/8), start) // keys need not ascend
	m.CMOVQLT(zero, start)
	m.SHRQ(imm(5), latest)
	m.SUBQ(imm(words-1), latest)
	m.CMOVQLT(zero, latest)
	m.lower(start, latest)

	starts := m.broadcast(4, start)
	index := func(part int) vector {
		return m.sub(4, m.apply(m.VPSRLD, imm(5), m.load(4, m.offsetsOf(part), nil)), starts)
	}
	var spread vector
	for part := range m.parts() {
		v := index(part)
		if m.avx512 {
			v = m.apply(binary(m.VMOVDQU32_Z), v, m.lanes(w, 4, part))
		}
		if part > 0 {
			v = m.or(v, spread)
		}
		spread = v
	}
	spread = m.apply(m.VPSRLD, imm(bits.TrailingZeros(uint(words))), spread)
	if m.avx512 {
		k := m.test(m.VPTESTMD, spread, spread)
		m.KORTESTW(k, k)
	} else {
		m.VPTEST(spread, spread)
	}
	m.JNE(miss)

	window := element(m.set, start, 4)
	low, high := m.load(4, window, nil), m.load(4, window.Offset(m.width()), nil)
	return m.testBits(func(part int) vector {
		v := index(part)
		if m.avx512 {
			m.VPERMI2D(high, low, v)
		} else {
			m.VBLENDVPS(m.apply(m.VPSLLD, imm(28), v), m.apply(m.VPERMD, high, v), m.apply(m.VPERMD, low, v), v)
		}
		return v
	})
}

func (m member) oneByOne(w word) scalar {
	kept := m.constant(0)
	m.eachBit(w.bits, func(position scalar) {
		offset := m.loadIndex(element(m.offsets, position, 4))
		bit := m.copyOf(offset)
		m.SHRQ(imm(6), bit)
		m.SHRXQ(offset, element(m.set, bit, 8), bit)
		m.ANDQ(imm(1), bit)
		m.SHLXQ(position, bit, bit)
		m.ORQ(bit, kept)
	})
	return kept
}

func (m member) gathered(w word) scalar {
	const indexes = 64 * 4
	for part := range m.parts() {
		v := m.apply(m.VPSRLD, imm(5), m.load(4, m.offsetsOf(part), nil))
		to := m.offsetsOf(part).Offset(indexes)
		if !m.avx512 {
			m.move(v, to)
			continue
		}
		v = m.apply(binary(m.VMOVDQU32_Z), v, m.lanes(w, 4, part)) // spares the rows already dropped a cache miss
		// Narrow loads get their data sooner from two halves.
		m.VMOVDQU32(v.AsY(), to)
		m.VEXTRACTI64X4(imm(1), v, to.Offset(32))
	}
	return m.testBits(func(part int) vector { return m.gather(4, m.set, m.offsetsOf(part).Offset(indexes)) })
}

// testBits returns each offset's bit, given the 32-bit words of the set that hold them.
func (m member) testBits(words func(part int) vector) scalar {
	if m.avx512 {
		ones := m.splat(4, 1)
		return m.collect(4, func(part int) op {
			return m.test(m.VPTESTMD, m.apply(m.VPRORVD, m.offsetsOf(part), words(part)), ones)
		})
	}
	top := m.splat(4, 31)
	return m.collect(4, func(part int) op {
		return m.apply(m.VPSLLVD, m.apply(binary(m.VPANDN), top, m.load(4, m.offsetsOf(part), nil)), words(part))
	})
}
