package main

func arithmeticTwins(g *generator) {
	pairwise := func(name string, combine func(a, b vector) vector) {
		g.twin(name, "(dst, a, b []int64) (done int)", func() []scalar {
			return g.elementwise([]string{"a", "b"}, func(in []vector) vector { return combine(in[0], in[1]) })
		})
	}
	pairwise("addTwin", g.add)
	pairwise("subTwin", func(a, b vector) vector { return g.sub(8, a, b) })
	pairwise("mulTwin", g.mul)
	pairwise("andTwin", func(a, b vector) vector { return g.and(a, b) })
	pairwise("orTwin", func(a, b vector) vector { return g.or(a, b) })
	pairwise("xorTwin", func(a, b vector) vector { return g.xor(a, b) })
	g.twin("mulAddTwin", "(dst, a, b []int64, factor int64) (done int)", func() []scalar {
		factor := g.broadcast(8, g.arg("factor"))
		return g.elementwise([]string{"a", "b"}, func(in []vector) vector { return g.add(g.mul(in[0], factor), in[1]) })
	})
	g.twin("sumTwin", "(values []int64) (done int, sum int64)", func() []scalar {
		return g.reduce(g.splat(8, 0), g.add)
	})
	// values is not empty.
	g.twin("minMaxTwin", "(values []int64) (done int, lo, hi int64)", func() []scalar {
		return g.reduce(g.apply(g.VPBROADCASTQ, at(g.base("values"), 0)), g.least, g.greatest)
	})
	g.twin("sumMaskedTwin", "(mask []uint64, values *int64, n int) (words int, sum int64)", func() []scalar {
		return sumMasked(g)
	})
}

// elementwise sets the slice dst to compute of the named slices, which are as long.
func (g *generator) elementwise(inputs []string, compute func(in []vector) vector) []scalar {
	dst, bases := g.base("dst"), make([]scalar, len(inputs))
	for j, name := range inputs {
		bases[j] = g.base(name)
	}
	return []scalar{g.eachVector(g.length("dst"), func(i scalar, offset int, lanes op) {
		in := make([]vector, len(bases))
		for j, base := range bases {
			in[j] = g.load(8, element(base, i, 8).Offset(8*offset), lanes)
		}
		g.store(compute(in), element(dst, i, 8).Offset(8*offset), lanes)
	})}
}

func (g *generator) add(a, b vector) vector { return g.apply(g.VPADDQ, a, b) }

func (g *generator) least(a, b vector) vector {
	if g.avx512 {
		return g.apply(g.VPMINSQ, a, b)
	}
	return g.choose(g.greater(8, a, b), b, a)
}

func (g *generator) greatest(a, b vector) vector {
	if g.avx512 {
		return g.apply(g.VPMAXSQ, a, b)
	}
	return g.choose(g.greater(8, a, b), a, b)
}

// choose picks 64-bit lanes by the signs of an AVX2 vector.
func (g *generator) choose(signs op, set, unset vector) vector {
	v := g.vector()
	g.VBLENDVPD(signs, set, unset, v)
	return v
}

type combiner = func(a, b vector) vector

// tree combines vectors in pairs, so that few steps wait for one another.
func tree(vectors []vector, combine combiner) vector {
	if len(vectors) == 1 {
		return vectors[0]
	}
	return combine(tree(vectors[:len(vectors)/2], combine), tree(vectors[len(vectors)/2:], combine))
}

// reduce returns how many of the slice values it read, then their total under each combiner.
func (g *generator) reduce(seed vector, combiners ...combiner) []scalar {
	values, n, i, totals := g.base("values"), g.length("values"), g.constant(0), make([]vector, len(combiners))
	for j := range totals {
		totals[j] = g.vector()
		g.move(seed, totals[j])
	}
	for _, unroll := range []int{8, 1} {
		g.stride(i, n, unroll*g.width()/8, func() {
			in := make([]vector, unroll)
			for part := range in {
				in[part] = g.load(8, element(values, i, 8).Offset(part*g.width()), nil)
			}
			for j, combine := range combiners {
				g.move(combine(totals[j], tree(in, combine)), totals[j])
			}
		})
	}
	results := []scalar{i}
	for j, combine := range combiners {
		results = append(results, g.across(totals[j], combine))
	}
	return results
}

// across combines the 64-bit lanes of v.
func (g *generator) across(v vector, combine combiner) scalar {
	const swapHalves = imm(0x4E)
	if g.avx512 {
		v = combine(v, g.apply(g.VSHUFI64X2, swapHalves, v, v))
	}
	v = combine(v, g.apply(g.VPERMQ, swapHalves, v))
	v = combine(v, g.apply(g.VPSHUFD, swapHalves, v))
	r := g.GP64()
	g.VMOVQ(v.AsX(), r)
	return r
}

func sumMasked(g *generator) []scalar {
	values, total := g.arg("values"), g.splat(8, 0)
	var toSign vector // shifts bit i of a word into the sign of lane i
	if !g.avx512 {
		toSign = g.apply(g.VPMOVZXBQ, g.splat(4, 0x3C3D3E3F).AsX())
	}
	words := g.eachWord(imm32(64*8), []scalar{values}, func(w word) {
		if g.avx512 {
			parts := make([]vector, 8)
			for part := range parts {
				parts[part] = g.loadPart(w, values, 8, part)
			}
			g.VPADDQ(tree(parts, g.add), total, total)
			return
		}
		bits, zero := g.broadcast(8, w.bits), g.splat(8, 0)
		for part := 0; part < 16; part += 4 {
			parts := make([]vector, 4)
			for j := range parts {
				signs := g.apply(g.VPSLLVQ, toSign, g.apply(g.VPSRLQ, imm(4*(part+j)), bits))
				parts[j] = g.and(at(values, 32*(part+j)), g.greater(8, zero, signs))
			}
			g.VPADDQ(tree(parts, g.add), total, total)
		}
	})
	return []scalar{words, g.across(total, g.add)}
}
