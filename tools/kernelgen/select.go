package main

// selectTwin stops at the first word for which dst may be too short. Entry b of
// positions lists the set bits of the byte b, and ascending counts from 0 to 63.
func selectTwin(g *generator) {
	const signature = "(dst []uint32, mask []uint64, base int, positions *[256][8]uint8, ascending *[64]uint8) (words, n int)"
	g.twin("selectTwin", signature, func() []scalar {
		dst, room, mask, base := g.base("dst"), g.length("dst"), g.base("mask"), g.arg("base")
		i, n, full := g.constant(0), g.constant(0), g.newLabel("full")
		write := selectByBytes
		if g.avx512 {
			write = selectByCompressing
		} else {
			g.SUBQ(imm(8), room) // it writes whole vectors
		}
		word := write(g, base)
		g.stride(i, g.length("mask"), 1, func() {
			bits, count, out := g.copyOf(element(mask, i, 8)), g.GP64(), g.GP64()
			g.POPCNTQ(bits, count)
			g.SUBQ(count, room)
			g.JLT(full)
			g.LEAQ(element(dst, n, 4), out)
			g.ADDQ(count, n)
			word(out, bits, count)
		})
		g.place(full)
		return []scalar{i, n}
	})
}

// A wordSelector writes the rows of the next word's count bits at out.
type wordSelector func(out, bits, count scalar)

func selectByCompressing(g *generator, base scalar) wordSelector {
	ascending, bases, step := g.load(1, at(g.arg("ascending"), 0), nil), g.broadcast(4, base), g.splat(4, 64)
	return func(out, bits, count scalar) {
		next, k := g.newLabel("next"), g.K()
		g.KMOVQ(bits, k)
		positions, lanes := g.apply(binary(g.VPCOMPRESSB_Z), ascending, k), g.firstLanes(count)
		for part := range 4 {
			some := positions.AsX()
			if part == 1 {
				g.CMPQ(count, imm(16))
				g.JLS(next)
			}
			if part > 0 {
				some = g.XMM()
				g.VEXTRACTI32X4(imm(part), positions, some)
				g.KSHIFTRQ(imm(16), lanes, lanes)
			}
			g.VMOVDQU32(g.apply(g.VPADDD, g.apply(g.VPMOVZXBD, some), bases), lanes, at(out, 64*part))
		}
		g.place(next)
		g.VPADDD(step, bases, bases)
	}
}

func selectByBytes(g *generator, base scalar) wordSelector {
	const few = 6
	positions, step := g.arg("positions"), g.splat(4, 8)
	return func(out, bits, count scalar) {
		dense, next := g.newLabel("dense"), g.newLabel("next")
		g.CMPQ(count, imm(few))
		g.JHI(dense)
		for j := range few { // writing spare rows is cheaper than a branch
			row := g.GP64()
			g.TZCNTQ(bits, row)
			g.BLSRQ(bits, bits)
			g.ADDQ(base, row)
			g.MOVL(row.As32(), at(out, 4*j))
		}
		g.JMP(next)

		g.place(dense)
		bases := g.broadcast(4, base)
		for range 8 {
			b := g.GP64()
			g.MOVBQZX(bits.As8(), b)
			g.SHRQ(imm(8), bits)
			g.move(g.apply(g.VPADDD, g.apply(g.VPMOVZXBD, element(positions, b, 8)), bases), at(out, 0))
			g.VPADDD(step, bases, bases)
			g.POPCNTQ(b, b)
			g.LEAQ(element(out, b, 4), out)
		}
		g.place(next)
		g.ADDQ(imm(64), base)
	}
}
