package main

var narrowSizes = []int{1, 2, 4}

func convertTwins(g *generator) {
	convertTwin(g, "widenTwin", widen)
	convertTwin(g, "narrowTwin", narrow)
}

// gatherTwins stop short of a row that is not below limit, which is 1 to 2^32-1. rows is not empty.
func gatherTwins(g *generator) {
	g.twin("gatherTwin", "(dst *int64, src *byte, limit, size int, rows []uint32) (done int)", func() []scalar {
		t := newGatherer(g, 8)
		g.bySize(g.arg("size"), everySize, t.write)
		return []scalar{t.i}
	})
	g.twin("gatherRowsTwin", "(dst, src *uint32, limit int, rows []uint32) (done int)", func() []scalar {
		t := newGatherer(g, 4)
		t.write(4)
		return []scalar{t.i}
	})
}

// convertTwin copies between 64-bit integers and those of size bytes, which is not 8.
func convertTwin(g *generator, name string, convert func(g *generator, size int, wide, narrow mem, lanes op)) {
	g.twin(name, "(wide []int64, narrow *byte, size int) (done int)", func() []scalar {
		wide, narrow, done := g.base("wide"), g.arg("narrow"), g.GP64()
		g.bySize(g.arg("size"), narrowSizes, func(size int) {
			g.MOVQ(g.eachVector(g.length("wide"), func(i scalar, offset int, lanes op) {
				convert(g, size, element(wide, i, 8).Offset(8*offset), element(narrow, i, size).Offset(size*offset), lanes)
			}), done)
		})
		return []scalar{done}
	})
}

func widen(g *generator, size int, wide, narrow mem, lanes op) {
	if lanes != nil {
		g.store(g.apply(binary(pick(size, g.VPMOVSXBQ_Z, g.VPMOVSXWQ_Z, g.VPMOVSXDQ_Z, nil)), narrow, lanes), wide, lanes)
		return
	}
	if narrow.Disp%64 == 0 {
		g.PREFETCHT0(narrow.Offset(ahead))
	}
	g.store(g.apply(pick(size, g.VPMOVSXBQ, g.VPMOVSXWQ, g.VPMOVSXDQ, nil), narrow), wide, nil)
}

func narrow(g *generator, size int, wide, narrow mem, lanes op) {
	v := g.load(8, wide, lanes)
	if g.avx512 {
		truncate := pick(size, g.VPMOVQB, g.VPMOVQW, g.VPMOVQD, nil)
		if lanes != nil {
			truncate(v, lanes, narrow)
		} else {
			truncate(v, narrow)
		}
		return
	}
	x := g.lowHalves(v, v).AsX()
	if size < 4 { // the values fit, so saturating changes none
		g.VPACKSSDW(x, x, x)
	}
	if size < 2 {
		g.VPACKSSWB(x, x, x)
	}
	pick(size, g.VMOVD, g.VMOVQ, g.VMOVDQU, nil)(x, narrow)
}

// gatherer copies the elements that rows name, eight at a time.
type gatherer struct {
	*generator
	dstSize                     int
	dst, src, limit, rows, n, i scalar
}

const gatherStep = 8

func newGatherer(g *generator, dstSize int) gatherer {
	return gatherer{g, dstSize, g.arg("dst"), g.arg("src"), g.arg("limit"), g.base("rows"), g.length("rows"), g.constant(0)}
}

func (t gatherer) row(j int) mem { return element(t.rows, t.i, 4).Offset(4 * j) }

func (t gatherer) out(j int) mem { return element(t.dst, t.i, t.dstSize).Offset(t.dstSize * j) }

func (t gatherer) write(size int) {
	end, lasts := t.newLabel("end"), t.broadcast(4, t.plus(t.limit, -1))
	if t.avx512 {
		t.windowed(size, lasts, end)
	}
	t.stride(t.i, t.n, gatherStep, func() { t.oneByOne(size, lasts, end) })
	t.place(end)
}

// oneByOne checks the rows together, and then copies with ordinary loads.
func (t gatherer) oneByOne(size int, lasts vector, outOfRange label) {
	if t.avx512 {
		k := t.test(t.VPCMPUD, less, t.row(0), lasts.AsY())
		t.KORTESTB(k, k)
	} else {
		excess := t.xor(t.apply(t.VPMAXUD, t.row(0), lasts), lasts)
		t.VPTEST(excess, excess)
	}
	t.JNE(outOfRange)
	for j := range gatherStep {
		from := element(t.src, t.loadIndex(t.row(j)), size)
		if t.dstSize == 4 {
			t.MOVL(t.loadIndex(from).As32(), t.out(j))
		} else {
			t.MOVQ(t.loadInt(size, from), t.out(j))
		}
	}
}

// windowed serves rows so close together that eight mostly fall in two vectors
// of the source, from which one permute picks them. It leaves other rows alone.
func (t gatherer) windowed(size int, lasts vector, outOfRange label) {
	window, unsuited := 2*64/size, t.newLabel("unsuited")
	latest := t.copyOf(t.limit)
	t.SUBQ(imm32(window), latest)
	t.JLT(unsuited)
	// A mispredicted miss costs several hits, so the average step must fit easily.
	reach, allowed := t.loadIndex(element(t.rows, t.n, 4).Offset(-4)), t.GP64()
	t.SUBQ(t.loadIndex(t.row(0)), reach)
	t.SHLQ(imm(4), reach)
	t.IMUL3Q(imm32(window+window/4), t.n, allowed)
	t.CMPQ(reach, allowed)
	t.JHI(unsuited)

	windows := t.splat(8, int64(window))
	t.stride(t.i, t.n, gatherStep, func() {
		miss, next := t.newLabel("miss"), t.newLabel("next")
		start := t.loadIndex(t.row(0))
		t.CMPQ(start, latest)
		t.JHI(miss)
		rows := t.ZMM()
		t.VPSUBD_BCST(t.row(0), t.loadRows(), rows.AsY())
		v := t.apply(t.VPMOVZXDQ, rows.AsY())
		k := t.test(t.VPCMPUQ, lessOrEq, v, windows)
		t.KORTESTB(k, k)
		t.JNE(miss)
		if t.dstSize == 4 {
			v = rows
		}
		from := element(t.src, start, size)
		pick(size, t.VPERMI2B, t.VPERMI2W, t.VPERMI2D, t.VPERMI2Q)(from.Offset(64), t.load(8, from, nil), v)
		switch spare := imm(64 - 8*size); {
		case t.dstSize == 4:
			t.VMOVDQU32(v.AsY(), t.out(0))
		case spare > 0:
			t.move(t.apply(t.VPSRAQ, spare, t.apply(t.VPSLLQ, spare, v)), t.out(0))
		default:
			t.move(v, t.out(0))
		}
		t.JMP(next)
		t.place(miss)
		t.oneByOne(size, lasts, outOfRange)
		t.place(next)
	})
	t.place(unsuited)
}

func (t gatherer) loadRows() vector {
	rows := t.YMM()
	t.VMOVDQU32(t.row(0), rows)
	return rows
}
