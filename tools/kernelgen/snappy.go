package main

import "github.com/mmcloughlin/avo/reg"

// snappyTwin decodes Snappy's elements sixteen at a time, from s in src to d in
// dst, and returns how far it moved in each. d is at least 64. It stops short of
// both ends, and at an element that is invalid, or has a long header.
func snappyTwin(g *generator) {
	g.twin("snappyTwin", "(dst, src []byte, d, s int, tables *byte) (wrote, read int)", func() []scalar {
		if !g.avx512 {
			return []scalar{g.constant(0), g.constant(0)}
		}
		return newSnappyDecoder(g).write()
	})
}

const (
	snappyGroup = 16
	// Offsets in snappyTables.
	snappyIota, snappySteps, snappyPatterns = 0, 64, 128
	// Offsets in the stack space that hands a group's lanes to scalar code.
	sourcesAt, startsAt, endsAt, patternsAt, placesAt, snappyScratch = 0, 128, 192, 256, 320, 384
)

type opmask = reg.OpmaskVirtual

type snappyDecoder struct {
	*generator
	dst, out, in, tables, lanes scalar
	constants                   map[int64]vector
	// Of each element of the group, in 32-bit lanes: its place in the input, its
	// length, where it starts and ends in the output, and a copy's offset.
	places, lengths, starts, ends, offsets vector
	copies                                 opmask
}

func newSnappyDecoder(g *generator) *snappyDecoder {
	t := &snappyDecoder{generator: g, dst: g.base("dst"), out: g.arg("d"), in: g.base("src"), tables: g.arg("tables"), constants: map[int64]vector{}}
	g.ADDQ(t.dst, t.out)
	g.ADDQ(g.arg("s"), t.in)
	t.lanes = g.scratch(snappyScratch)
	for _, value := range []int64{0, 1, 3, 4, 7, 16, 63, 64, 0xff, 0x700, 0xffff, 0x020100, 0x03030303, 0x3f3f3f3f, 0x3e3e3e3e} {
		t.constants[value] = g.splat(4, value)
	}
	return t
}

func (t *snappyDecoder) write() []scalar {
	lastOut, lastIn := t.plus(t.length("dst"), -(snappyGroup+1)*64), t.plus(t.length("src"), -2*64)
	t.ADDQ(t.dst, lastOut)
	t.ADDQ(t.base("src"), lastIn)
	var byBit [4]opmask // the bytes of the lanes whose numbers have each bit
	for bit, lanes := range []uint64{0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000} {
		byBit[bit] = t.K()
		t.KMOVQ(t.constant(int64(lanes)), byBit[bit])
	}
	loop, partial, history, end := t.newLabel("group"), t.newLabel("partial"), t.newLabel("history"), t.newLabel("end")
	t.place(loop)
	t.CMPQ(t.out, lastOut)
	t.JGT(end)
	t.CMPQ(t.in, lastIn)
	t.JGT(end)
	step, flawed := t.parse(byBit)
	count := t.GP64()
	t.TESTL(flawed.As32(), flawed.As32())
	t.JNE(partial)

	// A short copy from just behind would wait for the stores before it, so a few are enough to avoid.
	t.MOVQ(imm32(snappyGroup), count)
	awkward, near := t.bitsOf(t.test(t.VPCMPUD, less, t.lengths, t.offsets, t.copies)), t.bitsOf(t.test(t.VPCMPUD, lessOrEq, t.constants[16], t.offsets, t.copies))
	t.ORL(t.bitsOf(t.test(t.VPCMPUD, less, t.lengths, t.constants[16])).As32(), awkward.As32())
	t.JNE(history)
	t.POPCNTL(near.As32(), near.As32())
	t.CMPL(near.As32(), imm(4))
	t.JGE(history)
	t.copyShort()
	t.ADDQ(step, t.in)
	t.JMP(loop)

	t.place(partial)
	t.TZCNTQ(flawed, count)
	t.JEQ(end)
	t.move(t.places, at(t.lanes, placesAt))
	t.MOVL(element(t.lanes, count, 4).Offset(placesAt), step.As32())
	t.place(history)
	t.copyAny(count)
	t.ADDQ(step, t.in)
	t.JMP(loop)

	t.place(end)
	t.SUBQ(t.dst, t.out)
	t.SUBQ(t.arg("d"), t.out)
	t.SUBQ(t.base("src"), t.in)
	t.SUBQ(t.arg("s"), t.in)
	return []scalar{t.out, t.in}
}

func (t *snappyDecoder) bitsOf(k opmask) scalar {
	r := t.GP64()
	t.KMOVW(k, r.As32())
	return r
}

// parse finds the next sixteen elements. It returns the bytes of input that they
// take, and a bit for each that is not fit to decode, after which none means anything.
func (t *snappyDecoder) parse(byBit [4]opmask) (step, flawed scalar) {
	c, input := t.constants, t.load(1, at(t.in, 0), nil)

	// Every byte says where the next element would be if one began there. Doubling that gives the true ones.
	kinds := t.and(input, c[0x03030303])
	next := t.apply(t.VPADDB, at(t.tables, snappyIota), t.apply(t.VPSHUFB, kinds, t.load(1, at(t.tables, snappySteps), nil)))
	t.VPADDB(t.and(t.apply(t.VPSRLW, imm(2), input), c[0x3f3f3f3f]), next, t.test(t.VPTESTNMB, input, c[0x03030303]), next)
	places, jump := t.ZMM(), next
	t.move(c[0], places)
	for _, lanes := range byBit {
		t.VPERMB(jump, places, lanes, places)
		jump = t.apply(t.VPERMB, jump, jump)
	}
	step = t.GP64()
	t.VMOVD(jump.AsX(), step.As32())
	t.MOVBQZX(step.As8(), step)
	// A literal with a long header would end at 62 or later, as does what leaves the vector.
	flawed = t.bitsOf(t.test(t.VPCMPUD, lessOrEq, t.apply(t.VPERMB, next, places), c[0x3e3e3e3e]))

	heads := t.apply(t.VPERMB, input, t.apply(t.VPADDB, places, c[0x020100]))
	sized, short := t.and(t.apply(t.VPSRLD, imm(2), heads), c[63]), t.test(t.VPCMPEQD, t.and(heads, c[3]), c[1])
	t.places, t.lengths, t.offsets = t.and(places, c[0xff]), t.apply(t.VPADDD, sized, c[1]), t.and(t.apply(t.VPSRLD, imm(8), heads), c[0xffff])
	t.VPADDD(t.and(sized, c[7]), c[4], short, t.lengths)
	t.VPORD(t.and(t.offsets, c[0xff]), t.and(t.apply(t.VPSLLD, imm(3), heads), c[0x700]), short, t.offsets)
	t.copies, t.ends = t.test(t.VPTESTMD, heads, c[3]), t.lengths
	for shift := 1; shift < snappyGroup; shift *= 2 {
		t.ends = t.apply(t.VPADDD, t.ends, t.apply(t.VALIGND, imm(snappyGroup-shift), c[0], t.ends))
	}
	t.starts = t.sub(4, t.ends, t.lengths)
	t.move(t.ends, at(t.lanes, endsAt))

	written := t.copyOf(t.out)
	t.SUBQ(t.dst, written)
	behind := t.apply(t.VPADDD, t.starts, t.broadcast(4, written))
	t.ORL(t.bitsOf(t.test(t.VPCMPUD, lessOrEq, t.sub(4, t.offsets, c[1]), behind, t.copies)).As32(), flawed.As32())
	return step, flawed
}

// storeSources works out each element's address: in the output for those in fromOutput, and otherwise in the input.
func (t *snappyDecoder) storeSources(fromOutput opmask) {
	relative := t.apply(t.VPADDD, t.places, t.constants[1])
	t.VPSUBD(t.offsets, t.starts, fromOutput, relative)
	in, out := t.broadcast(8, t.in), t.broadcast(8, t.out)
	for half := range 2 {
		if half == 1 {
			upper := t.K()
			t.KSHIFTRW(imm(8), fromOutput, upper)
			t.VEXTRACTI64X4(imm(1), relative, relative.AsY())
			fromOutput = upper
		}
		base := t.apply(t.VPBLENDMQ, out, in, fromOutput)
		t.move(t.apply(t.VPADDQ, base, t.apply(t.VPMOVSXDQ, relative.AsY())), at(t.lanes, sourcesAt+64*half))
	}
}

// copyShort writes a whole group whose elements have at most 16 bytes, and do not overlap themselves.
func (t *snappyDecoder) copyShort() {
	t.storeSources(t.copies)
	t.move(t.starts, at(t.lanes, startsAt))
	for i := range snappyGroup {
		text := t.XMM()
		t.VMOVDQU64(at(t.copyOf(at(t.lanes, sourcesAt+8*i)), 0), text)
		t.VMOVDQU64(text, element(t.out, t.loadIndex(at(t.lanes, startsAt+4*i)), 1))
	}
	t.ADDQ(t.loadIndex(at(t.lanes, endsAt+4*(snappyGroup-1))), t.out)
}

// copyAny writes count elements. It keeps the last 64 bytes of output in a vector,
// which one permute moves on by an element, taking from itself or from memory.
func (t *snappyDecoder) copyAny(count scalar) {
	t.storeSources(t.test(t.VPCMPUD, less, t.offsets, t.constants[64], t.copies))
	patterns := t.ZMM()
	t.move(t.lengths, patterns)
	t.VPADDD(t.apply(t.VPSLLD, imm(7), t.offsets), t.lengths, t.test(t.VPCMPUD, lessOrEq, t.constants[64], t.offsets, t.copies), patterns)
	t.move(patterns, at(t.lanes, patternsAt))

	recent, i, end, loop := t.load(1, at(t.out, -64), nil), t.constant(0), t.GP64(), t.newLabel("element")
	t.place(loop)
	pattern := t.load(1, element(t.tables, t.loadIndex(element(t.lanes, i, 4).Offset(patternsAt)), 1).Offset(snappyPatterns), nil)
	t.VPERMT2B(at(t.copyOf(element(t.lanes, i, 8).Offset(sourcesAt)), 0), pattern, recent)
	t.MOVL(element(t.lanes, i, 4).Offset(endsAt), end.As32())
	t.move(recent, element(t.out, end, 1).Offset(-64))
	t.INCQ(i)
	t.CMPQ(i, count)
	t.JLT(loop)
	t.ADDQ(end, t.out)
}
