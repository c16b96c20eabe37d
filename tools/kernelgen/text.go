package main

// placeTwin copies each string with masked moves, so that no branch depends on a length of up to 64.
func placeTwin(g *generator) {
	g.twin("placeTwin", "(dst []byte, at []int32, strings []string) (done int)", func() []scalar {
		i := g.constant(0)
		if !g.avx512 {
			return []scalar{i}
		}
		dst, room, places, header, full := g.base("dst"), g.length("dst"), g.base("at"), g.base("strings"), g.newLabel("full")
		g.stride(i, g.length("strings"), 1, func() {
			from, size, to, copied := g.copyOf(at(header, 0)), g.copyOf(at(header, 8)), g.loadIndex(element(places, i, 4)), g.constant(0)
			end := g.copyOf(to)
			g.ADDQ(size, end)
			g.CMPQ(end, room)
			g.JHI(full)
			g.MOVL(end.As32(), element(places, i, 4))
			g.ADDQ(dst, to)
			g.TESTQ(size, size)
			g.CMOVQEQ(header, from) // some processors are slow to suppress a fault at nil
			g.stride(copied, size, 64, func() { g.move(g.load(1, element(from, copied, 1), nil), element(to, copied, 1)) })
			g.SUBQ(copied, size)
			rest := g.firstLanes(size)
			g.VMOVDQU8(g.load(1, element(from, copied, 1), rest), rest, element(to, copied, 1))
			g.ADDQ(imm(16), header)
		})
		g.place(full)
		return []scalar{i}
	})
}
