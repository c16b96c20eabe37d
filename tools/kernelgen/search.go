package main

// indexTwin compares the needle's first, middle and last bytes with a vector of
// positions at a time, and the whole needle only where all three agree. Unlike
// the other twins it does the whole job. The needle has 2 to 64 bytes, and can
// begin at one position of the text or more: in AVX2, at 32 or more.
func indexTwin(g *generator) {
	g.twin("indexTwin", "(text, needle string) (position int)", func() []scalar {
		s := search{generator: g, text: g.base("text"), needle: g.base("needle"), size: g.length("needle")}
		return s.write()
	})
}

type search struct {
	*generator
	text, needle, size scalar
	i                  scalar
	probes             []probe
	whole              vector // the needle, in AVX-512
	wholeLanes         op
	matched            label
}

// probe is one byte of the needle in every lane, and the text shifted by its position.
type probe struct {
	bytes vector
	text  scalar
}

func (s search) write() []scalar {
	last, middle := s.plus(s.size, -1), s.copyOf(s.size)
	s.SHRQ(imm(1), middle)
	for _, position := range []scalar{s.constant(0), middle, last} {
		shifted := s.GP64()
		s.LEAQ(element(s.text, position, 1), shifted)
		s.probes = append(s.probes, probe{s.apply(s.VPBROADCASTB, element(s.needle, position, 1)), shifted})
	}
	if s.avx512 {
		s.wholeLanes = s.firstLanes(s.size)
		s.whole = s.load(1, at(s.needle, 0), s.wholeLanes)
	}
	positions := s.length("text")
	s.SUBQ(last, positions)
	s.i, s.matched = s.constant(0), s.newLabel("matched")
	s.stride(s.i, positions, s.width(), func() { s.block(nil) })
	if s.avx512 {
		rest := s.copyOf(positions)
		s.SUBQ(s.i, rest)
		s.block(s.firstLanes(rest))
	} else { // the last block overlaps the one before
		s.LEAQ(at(positions, -s.width()), s.i)
		s.block(nil)
	}
	s.MOVQ(s.constant(-1), s.i)
	s.place(s.matched)
	return []scalar{s.i}
}

// block tries the positions from i on. At a match it moves i there, and jumps to matched.
func (s search) block(lanes op) {
	var differences vector
	for j, p := range s.probes {
		v := s.xor(s.load(1, element(p.text, s.i, 1), lanes), p.bytes)
		if j > 0 {
			v = s.or(v, differences)
		}
		differences = v
	}
	candidates, none := s.GP64(), s.newLabel("none")
	switch {
	case lanes != nil:
		s.KMOVQ(s.test(s.VPTESTNMB, differences, differences, lanes), candidates)
	case s.avx512:
		s.KMOVQ(s.test(s.VPTESTNMB, differences, differences), candidates)
	default:
		s.VPMOVMSKB(s.apply(s.VPCMPEQB, differences, s.xor(differences, differences)), candidates.As32())
	}
	s.TESTQ(candidates, candidates)
	s.JEQ(none)
	s.eachBit(candidates, func(position scalar) {
		differs := s.newLabel("differs")
		s.ADDQ(s.i, position)
		s.compare(position, differs)
		s.MOVQ(position, s.i)
		s.JMP(s.matched)
		s.place(differs)
	})
	s.place(none)
}

func (s search) compare(position scalar, differs label) {
	if s.avx512 {
		k := s.test(s.VPCMPB, notEqual, s.load(1, element(s.text, position, 1), s.wholeLanes), s.whole)
		s.KORTESTQ(k, k)
		s.JNE(differs)
		return
	}
	loop, j, here := s.newLabel("pair"), s.plus(s.size, -2), s.GP64()
	s.LEAQ(element(s.text, position, 1), here)
	s.place(loop) // two bytes at a time from the end, which may leave only the first, a probe
	pair := s.GP32()
	s.MOVWLZX(element(here, j, 1), pair)
	s.CMPW(pair.As16(), element(s.needle, j, 1))
	s.JNE(differs)
	s.SUBQ(imm(2), j)
	s.JGE(loop)
}
