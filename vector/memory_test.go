package vector

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func isOutOfMemory(err error) bool {
	return err != nil && strings.Contains(err.Error(), "out of memory")
}

func TestBlocksNeverOverlap(t *testing.T) {
	budget := NewBudget(1 << 30)
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			random, held := rand.New(rand.NewPCG(9, uint64(worker))), make([][]byte, 32)
			free := func(slot int) {
				if block := held[slot]; block != nil {
					if bytes.Count(block, []byte{byte(worker*32 + slot)}) != len(block) {
						t.Error("a block was overwritten")
					}
					budget.Free(block)
				}
			}
			for range 1000 {
				slot, size := random.IntN(len(held)), random.IntN(1<<random.IntN(19))
				free(slot)
				block, err := budget.Alloc(size)
				if err != nil || len(block) != size || address(block)%64 != 0 {
					t.Errorf("asked for %d bytes: got %d at %#x, and error %v", size, len(block), address(block), err)
				}
				held[slot] = Fill(block, byte(worker*32+slot))
			}
			for slot := range held {
				free(slot)
			}
		})
	}
	workers.Wait()
	if budget.Used() != 0 {
		t.Errorf("%d bytes are still in use", budget.Used())
	}
}

func TestPoolMergesAndTrims(t *testing.T) {
	m, p := newModel(t), &spanPool{byStart: map[uintptr]*span{}, byEnd: map[uintptr]*span{}}
	take := func(size int) []byte {
		block, err := p.take(size, 0)
		m.must(err)
		return block
	}
	blocks := listOf(100, func(int) []byte { return Fill(take(granule*(1+m.IntN(500))), 1) })
	kept := Fill(take(granule), 7)
	for _, i := range m.Perm(len(blocks)) {
		p.give(blocks[i])
	}
	if len(p.byStart) != 2 {
		t.Errorf("%d free spans, want one on each side of the block in use", len(p.byStart))
	}
	p.trimmer.Stop()
	p.lastFree = time.Time{}
	p.trim()
	if bytes.Count(kept, []byte{7}) != granule {
		t.Error("trimming changed a block in use")
	}
	p.give(kept)
	if whole := take(regionSize); address(whole) != address(blocks[0]) {
		t.Error("the freed region was not used again")
	}
	if large := take(regionSize + granule); len(large) != regionSize+granule {
		t.Errorf("a block larger than a region has %d bytes", len(large))
	}
}

func TestBudgetRefusesAndRecovers(t *testing.T) {
	m, budget := newModel(t), NewBudget(4096)
	cached, err := budget.Alloc(4096)
	m.must(err)
	for _, size := range []int{1, math.MaxInt - 4096, math.MaxInt} {
		if _, err := budget.Alloc(size); !isOutOfMemory(err) || !strings.Contains(err.Error(), "memory_limit") || budget.Used() != 4096 {
			t.Fatalf("asked for %d more: got error %v with %d bytes in use", size, err, budget.Used())
		}
	}
	var asked []int64
	budget.OnPressure(func(bytes int64) bool {
		if asked = append(asked, bytes); len(asked) == 1 {
			budget.Free(cached)
		}
		return len(asked) == 1
	})
	block, err := budget.Alloc(1024)
	m.must(err)
	defer budget.Free(block)
	if _, err := budget.Alloc(3584); !isOutOfMemory(err) || !slices.Equal(asked, []int64{1024, 512}) {
		t.Errorf("got error %v after asking for %v", err, asked)
	}
}

func TestArena(t *testing.T) {
	m, budget := newModel(t), NewBudget(64<<10)
	arena := NewArena(budget)
	for range 2 { // it works again after Close
		var list []int32
		var err error
		for n := 1; ; n++ {
			if list, err = Resize(arena, list, n); err != nil {
				break
			}
			list[n-1] = int32(n)
		}
		if !isOutOfMemory(err) || len(list) < 4096 || !slices.Equal(list, listOf(len(list), func(i int) int32 { return int32(i + 1) })) {
			t.Fatalf("growing stopped at %d elements with error %v, or lost some", len(list), err)
		}
		if Free(arena, list[:0]); budget.Used() != 0 {
			t.Errorf("%d bytes are in use after Free", budget.Used())
		}
		cleared, err := MakeZeroed[int32](arena, 4096)
		m.must(err)
		if !slices.Equal(cleared, make([]int32, 4096)) {
			t.Error("MakeZeroed left old contents")
		}
		if arena.Close(); budget.Used() != 0 {
			t.Errorf("%d bytes are in use after Close", budget.Used())
		}
	}
}

func TestBlockCountsReferences(t *testing.T) {
	m := newModel(t)
	chunk := func() *Chunk {
		return &Chunk{Len: 9, Cols: []*Column{m.column(BigIntType, Transient, m.rows(BigIntType, 9))}}
	}
	block := &Block{Segments: []Segment{{Chunk: chunk()}, {Chunk: chunk()}}, Marks: chunk()}
	m.arena.Close()
	block.Retain()
	block.Release()
	if used := m.arena.Budget().Used(); used == 0 || used != block.Bytes() {
		t.Errorf("%d bytes are in use, and the block holds %d", used, block.Bytes())
	}
	block.Release()
	defer func() {
		if recover() == nil {
			t.Error("a release too many did not panic")
		}
	}()
	block.Release()
}

func TestFormatBytes(t *testing.T) {
	for n, want := range map[int64]string{0: "0 B", 999: "999 B", 1500: "1.5 kB", 999_999: "1.0 MB", 1 << 30: "1.1 GB", math.MaxInt64: "9.2 EB"} {
		if got := FormatBytes(n); got != want {
			t.Errorf("%d bytes are %q, want %q", n, got, want)
		}
	}
}
