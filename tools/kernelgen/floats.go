package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/operand"
)

func floatTwins(g *generator) {
	for _, op := range []struct {
		name        string
		instruction lanewise
	}{{"add", g.VADDPD}, {"sub", g.VSUBPD}, {"mul", g.VMULPD}, {"div", g.VDIVPD}} {
		g.twin(op.name+"FloatsTwin", "(dst, a, b []float64) (done int)", func() []scalar {
			return g.elementwise([]string{"a", "b"}, func(in []vector) vector { return g.apply(op.instruction, in[1], in[0]) })
		})
	}
	g.twin("sqrtTwin", "(dst, x []float64) (done int)", func() []scalar {
		return g.elementwise([]string{"x"}, func(in []vector) vector { return g.apply(g.VSQRTPD, in[0]) })
	})
	g.twin("toFloatsTwin", "(dst []float64, x []int64) (done int)", func() []scalar {
		if !g.avx512 {
			return []scalar{g.constant(0)}
		}
		return g.elementwise([]string{"x"}, func(in []vector) vector { return g.apply(g.VCVTQQ2PD, in[0]) })
	})
	g.twin("roundTwin", "(dst, x []float64, mode int) (done int)", func() []scalar { return round(g) })
	g.twin("floatKeysTwin", "(dst []int64, x []float64) (done int)", func() []scalar {
		return g.elementwise([]string{"x"}, func(in []vector) vector {
			size, negative := g.magnitude(in[0]), g.signs(in[0])
			isNaN := g.signs(g.sub(8, g.float(math.Inf(1)), size))
			return g.xor(g.or(g.sub(8, g.xor(size, negative), negative), isNaN), g.apply(g.VPSLLQ, imm(63), isNaN))
		})
	})
	g.twin("sumFloatsTwin", "(values []float64) (done int, bits uint64)", func() []scalar {
		return g.reduce(g.splat(8, 0), g.addFloats)
	})
	g.twin("largestTwin", "(values []float64) (done int, bits uint64)", func() []scalar {
		return g.reduce(g.splat(8, 0), func(a, b vector) vector { return g.greatest(g.magnitude(a), g.magnitude(b)) })
	})
}

// bits returns a constant in every lane. It is read from memory, so that it need not keep a register.
func (g *generator) bits(value uint64) vector {
	from, known := g.constants[value]
	if !known {
		from = g.ConstData(fmt.Sprintf("bits%x", value), operand.U64(value))
		g.constants[value] = from
	}
	return g.apply(g.VPBROADCASTQ, from)
}

func (g *generator) float(value float64) vector { return g.bits(math.Float64bits(value)) }

func (g *generator) magnitude(v vector) vector { return g.and(v, g.bits(math.MaxInt64)) }

// signs returns all ones in the lanes that are negative as integers.
func (g *generator) signs(v vector) vector {
	if g.avx512 {
		return g.apply(g.VPSRAQ, imm(63), v)
	}
	return g.apply(g.VPCMPGTQ, v, g.bits(0))
}

func (g *generator) addFloats(a, b vector) vector { return g.apply(g.VADDPD, b, a) }
func (g *generator) subFloats(a, b vector) vector { return g.apply(g.VSUBPD, b, a) }
func (g *generator) mulFloats(a, b vector) vector { return g.apply(g.VMULPD, b, a) }

// fma returns a*b+c, rounded once.
func (g *generator) fma(a, b, c vector) vector {
	v := g.vector()
	g.move(a, v)
	g.VFMADD213PD(c, b, v)
	return v
}

// round takes the modes of the instruction, and one more.
func round(g *generator) []scalar {
	const towardZero, halfAway, quietly = 3, 4, 8
	done := g.GP64()
	g.bySize(g.arg("mode"), []int{0, 1, 2, towardZero, halfAway}, func(mode int) {
		g.MOVQ(g.elementwise([]string{"x"}, func(in []vector) vector {
			x := in[0]
			if mode == halfAway {
				x = g.addFloats(x, g.or(g.and(x, g.bits(1<<63)), g.float(math.Nextafter(0.5, 0))))
			}
			return g.apply(g.either(g.VRNDSCALEPD, binary(g.VROUNDPD)), imm(min(mode, towardZero)|quietly), x)
		})[0], done)
	})
	return []scalar{done}
}
