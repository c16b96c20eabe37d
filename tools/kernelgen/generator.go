package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	op       = operand.Op
	mem      = operand.Mem
	label    = operand.LabelRef
	scalar   = reg.GPVirtual
	vector   = reg.VecVirtual
	imm      = operand.U8
	imm32    = operand.U32
	lanewise = func(...op) // an instruction that works on each lane
)

// levelAVX2 is the middle one of the three values of the kernel package's level.
const levelAVX2 = 1

// Predicates of AVX-512's integer comparisons.
const (
	less     = imm(1)
	lessOrEq = imm(2)
	notEqual = imm(4)
)

var everySize = []int{1, 2, 4, 8}

// generator writes one file of twins. Operands are in Go's order: sources
// first, reversed from Intel's manuals, and the destination last.
type generator struct {
	*build.Context
	avx512       bool // which level's code is being written
	labels       int
	declarations []string
	avx2Code     []ir.Node
	constants    map[uint64]mem
}

// twin writes a function that runs body's code for the CPU's level. body returns
// the function's results, which are zeros at the portable level.
func (g *generator) twin(name, signature string, body func() []scalar) {
	g.declarations = append(g.declarations, "func "+name+signature)
	g.Function(name)
	g.SignatureExpr("func" + signature)
	g.labels = 0
	g.CMPB(operand.NewDataAddr(operand.Symbol{Name: "·level"}, 0), imm(levelAVX2))
	g.JEQ(label("avx2"))
	g.JLT(label("portable"))

	g.avx512 = true
	results := body()
	g.VZEROUPPER()
	g.ret(results)

	g.Label("avx2")
	g.avx512 = false
	start := len(g.nodes())
	results = body()
	g.VZEROUPPER()
	g.ret(results)
	g.avx2Code = append(g.avx2Code, g.nodes()[start:]...)

	g.Label("portable")
	g.ret(slices.Repeat([]scalar{g.constant(0)}, len(results)))
}

func (g *generator) ret(results []scalar) {
	for i, result := range results {
		g.Store(result, g.ReturnIndex(i))
	}
	g.RET()
}

func (g *generator) nodes() []ir.Node {
	file, _ := g.Result() // assemble reports the errors
	functions := file.Functions()
	return functions[len(functions)-1].Nodes
}

// checkAVX2 finds AVX-512 in the AVX2 code, which no test on a newer CPU would.
func (g *generator) checkAVX2() error {
	for _, node := range g.avx2Code {
		inst, ok := node.(*ir.Instruction)
		if !ok {
			continue
		}
		newer := slices.ContainsFunc(inst.ISA, func(isa string) bool { return strings.HasPrefix(isa, "AVX512") })
		for _, r := range inst.Registers() {
			newer = newer || r.Kind() == reg.KindVector && reg.ToPhysical(r).PhysicalIndex() >= 16
		}
		if newer {
			return fmt.Errorf("%s in AVX2 code needs AVX-512", inst.Opcode)
		}
	}
	return nil
}

func (g *generator) newLabel(name string) label {
	g.labels++
	return label(fmt.Sprintf("%s%d", name, g.labels))
}

func (g *generator) place(l label) { g.Label(string(l)) }

// arg loads an integer or pointer argument.
func (g *generator) arg(name string) scalar {
	r := g.GP64()
	g.Load(g.Param(name), r)
	return r
}

// base loads the address of a slice or string argument.
func (g *generator) base(name string) scalar {
	r := g.GP64()
	g.Load(g.Param(name).Base(), r)
	return r
}

// length loads the length of a slice or string argument.
func (g *generator) length(name string) scalar {
	r := g.GP64()
	g.Load(g.Param(name).Len(), r)
	return r
}

func (g *generator) constant(value int64) scalar {
	r := g.GP64()
	if value == int64(int32(value)) {
		g.MOVQ(operand.I32(value), r)
	} else {
		g.MOVQ(operand.U64(value), r)
	}
	return r
}

func (g *generator) copyOf(from op) scalar {
	r := g.GP64()
	g.MOVQ(from, r)
	return r
}

// plus returns r+offset in a new register.
func (g *generator) plus(r scalar, offset int) scalar {
	sum := g.GP64()
	g.LEAQ(at(r, offset), sum)
	return sum
}

// lower sets r to the lesser of r and limit, as unsigned numbers.
func (g *generator) lower(r, limit scalar) {
	g.CMPQ(r, limit)
	g.CMOVQHI(limit, r)
}

// loadInt returns a sign-extended integer of size bytes.
func (g *generator) loadInt(size int, from mem) scalar {
	r := g.GP64()
	pick(size, g.MOVBQSX, g.MOVWQSX, g.MOVLQSX, g.MOVQ)(from, r)
	return r
}

// loadIndex returns a zero-extended 32-bit integer.
func (g *generator) loadIndex(from mem) scalar {
	r := g.GP64()
	g.MOVL(from, r.As32())
	return r
}

// scratch returns the address of stack space that is aligned to a cache line.
func (g *generator) scratch(size int) scalar {
	r := g.GP64()
	g.LEAQ(g.AllocLocal(size+64).Offset(63), r)
	g.ANDQ(operand.I8(-64), r)
	return r
}

func at(base scalar, offset int) mem { return mem{Base: base, Disp: offset} }

func element(base, index scalar, size int) mem {
	return mem{Base: base, Index: index, Scale: uint8(size)}
}

// pick chooses by an element's size in bytes.
func pick[T any](size int, one, two, four, eight T) T {
	return map[int]T{1: one, 2: two, 4: four, 8: eight}[size]
}

// bySize writes body for each of sizes, and runs the one that size names.
func (g *generator) bySize(size scalar, sizes []int, body func(size int)) {
	end := g.newLabel("sized")
	for _, s := range sizes[:len(sizes)-1] {
		other := g.newLabel("wider")
		g.CMPQ(size, imm(s))
		g.JNE(other)
		body(s)
		g.JMP(end)
		g.place(other)
	}
	body(sizes[len(sizes)-1])
	g.place(end)
}

// stride runs body and adds step to i, for as long as i+step <= n.
func (g *generator) stride(i, n scalar, step int, body func()) {
	loop, test := g.newLabel("loop"), g.newLabel("test")
	last := g.plus(n, -step)
	g.JMP(test)
	g.place(loop)
	body()
	g.ADDQ(imm32(step), i)
	g.place(test)
	g.CMPQ(i, last)
	g.JLE(loop)
}

// eachBit runs body with the position of each set bit of word, which is not zero.
func (g *generator) eachBit(word scalar, body func(position scalar)) {
	loop, rest, position := g.newLabel("bit"), g.copyOf(word), g.GP64()
	g.place(loop)
	g.TZCNTQ(rest, position)
	body(position)
	g.BLSRQ(rest, rest)
	g.JNE(loop)
}
