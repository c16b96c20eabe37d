package main

// unpackTwin does eight values at a time, with four in each half of a vector. It
// reads 32 bytes from the start of each group. AVX2 is as fast here as is of use.
func unpackTwin(g *generator) {
	g.twin("unpackTwin", "(dst []uint32, src *byte, width int, plan *[3][8]uint32) (done int)", func() []scalar {
		dst, src, width, plan, i := g.base("dst"), g.arg("src"), g.arg("width"), g.arg("plan"), g.constant(0)
		half, shuffle, shifts, mask := g.copyOf(width), g.YMM(), g.YMM(), g.YMM()
		g.SHRQ(imm(1), half)
		for row, v := range []vector{shuffle, shifts, mask} {
			g.VMOVDQU(at(plan, 32*row), v)
		}
		g.stride(i, g.length("dst"), 8, func() {
			v := g.YMM()
			g.VMOVDQU(at(src, 0), v.AsX())
			g.VINSERTI128(imm(1), element(src, half, 1), v, v)
			g.VPSHUFB(shuffle, v, v)
			g.VPSRLVD(shifts, v, v)
			g.VPAND(mask, v, v)
			g.VMOVDQU(v, element(dst, i, 4))
			g.ADDQ(width, src)
		})
		return []scalar{i}
	})
}
