// Command textgen writes the assembly of package storage/text. Run it with
// "go generate ./storage/text".
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("amd64,!purego")
	build.TEXT("markAVX2", build.NOSPLIT, "func(marks *uint64, data *byte, blocks int, wanted *[4]byte)")
	load := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	marks, data, blocks, wanted := load("marks"), load("data"), load("blocks"), load("wanted")
	var needles [4]reg.VecVirtual
	for i := range needles {
		needles[i] = build.YMM()
		build.VPBROADCASTB(operand.Mem{Base: wanted, Disp: i}, needles[i])
	}

	build.Label("block")
	for half := range 2 {
		bytes := build.YMM()
		build.VMOVDQU(operand.Mem{Base: data, Disp: 32 * half}, bytes)
		var equal [4]reg.VecVirtual
		for i, needle := range needles {
			equal[i] = build.YMM()
			build.VPCMPEQB(bytes, needle, equal[i])
		}
		build.VPOR(equal[3], equal[2], equal[2]) // either line end
		for i, found := range equal[:3] {
			bits := build.GP32()
			build.VPMOVMSKB(found, bits)
			build.MOVL(bits, operand.Mem{Base: marks, Disp: 8*i + 4*half})
		}
	}
	build.ADDQ(operand.U8(64), data)
	build.ADDQ(operand.U8(24), marks)
	build.DECQ(blocks)
	build.JNZ(operand.LabelRef("block"))
	build.VZEROUPPER()
	build.RET()
	build.Generate()
}
