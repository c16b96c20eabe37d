package main

// The multipliers of the kernel package's hashes, as signed numbers.
const (
	multiplierA = 0x9E3779B97F4A7C15 - 1<<64
	multiplierB = 0xD6E8FEB86659FD93 - 1<<64
)

// fold returns v ^ v>>32.
func (g *generator) fold(v vector) vector { return g.xor(v, g.apply(g.VPSRLQ, imm(32), v)) }

func (g *generator) mixer() func(vector) vector {
	a, b := g.splat(8, multiplierA), g.splat(8, multiplierB)
	return func(v vector) vector { return g.fold(g.mul(g.fold(g.mul(g.fold(v), a)), b)) }
}

func hashTwins(g *generator) {
	g.twin("hashTwin", "(dst []uint64, keys []int64) (done int)", func() []scalar {
		mix := g.mixer()
		return g.elementwise([]string{"keys"}, func(in []vector) vector { return mix(in[0]) })
	})
	g.twin("hashMoreTwin", "(dst []uint64, keys []int64) (done int)", func() []scalar {
		mix := g.mixer()
		return g.elementwise([]string{"dst", "keys"}, func(in []vector) vector { return mix(g.apply(g.VPADDQ, in[0], in[1])) })
	})
	g.twin("prefetchTwin", "(table *uint64, hashes []uint64, shift uint) (done int)", func() []scalar {
		table, hashes, shift, i := g.arg("table"), g.base("hashes"), g.arg("shift"), g.constant(0)
		g.stride(i, g.length("hashes"), 1, func() {
			slot := g.GP64()
			g.SHRXQ(shift, element(hashes, i, 8), slot)
			g.PREFETCHT0(element(table, slot, 8))
		})
		return []scalar{i}
	})
}

// bloomTwin follows BloomProbe. It hashes a word's keys before it reads the
// filter for any, so that their cache misses overlap.
func bloomTwin(g *generator) {
	g.twin("bloomTwin", "(mask []uint64, keys *int64, n int, filter *uint64, shift uint) (words int)", func() []scalar {
		const slots = 64 * 8
		keys, filter, hashes := g.arg("keys"), g.arg("filter"), g.scratch(2*slots)
		multiplier, shifts := g.splat(8, multiplierA), g.broadcast(8, g.arg("shift"))
		ones, top := g.splat(8, 1), g.splat(8, 63)
		return []scalar{g.eachWord(imm32(64*8), []scalar{keys}, func(w word) {
			g.readAhead(keys, 8)
			for part := range slots / g.width() {
				hash := g.mul(g.fold(g.loadPart(w, keys, 8, part)), multiplier)
				g.move(hash, at(hashes, part*g.width()))
				g.move(g.apply(g.VPSRLVQ, shifts, hash), at(hashes, slots+part*g.width()))
			}
			g.keep(w, g.collect(8, func(part int) op {
				found, hash := g.gather(8, filter, at(hashes, slots+part*g.width())), g.load(8, at(hashes, part*g.width()), nil)
				bit := func(field int) vector {
					position := g.apply(g.VPSRLQ, imm(field), hash)
					if g.avx512 {
						return g.apply(g.VPRORVQ, position, found)
					}
					return g.apply(g.VPSRLVQ, g.and(position, top), found)
				}
				all := g.and(g.and(bit(20), bit(26)), bit(32))
				if g.avx512 {
					return g.test(g.VPTESTMQ, all, ones)
				}
				return g.apply(g.VPSLLQ, imm(63), all)
			}))
		})}
	})
}
