package main

func textTwins(g *generator) {
	placeTwin(g)
	countStopsTwin(g)
}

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

func countStopsTwin(g *generator) {
	g.twin("countStopsTwin", "(text []byte) (done, count int)", func() []scalar {
		text, i, count := g.base("text"), g.constant(0), g.constant(0)
		quotes, backslashes, lastControl := g.splat(1, '"'), g.splat(1, '\\'), g.splat(1, ' '-1)
		g.stride(i, g.length("text"), g.width(), func() {
			bytes, found := g.load(1, element(text, i, 1), nil), g.GP64()
			// One of the three is zero at a stop.
			least := g.apply(g.VPMINUB, g.apply(g.VPSUBUSB, lastControl, bytes), g.apply(g.VPMINUB, g.xor(bytes, quotes), g.xor(bytes, backslashes)))
			if g.avx512 {
				g.KMOVQ(g.test(g.VPTESTNMB, least, least), found)
			} else {
				g.VPMOVMSKB(g.apply(g.VPCMPEQB, least, g.xor(least, least)), found.As32())
			}
			g.POPCNTQ(found, found)
			g.ADDQ(found, count)
		})
		return []scalar{i, count}
	})
}
