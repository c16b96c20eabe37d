package vector

import (
	"math/bits"
	"sync"
	"time"
	"unsafe"
)

const (
	granule    = 256      // every span is a multiple of this, and so aligned for any vector load
	regionSize = 64 << 20 // the least that is asked of the operating system
	hugePage   = 2 << 20
	idleDelay  = 5 * time.Second
)

// span is a free run of bytes in one region.
type span struct {
	memory     []byte
	prev, next *span // in its size class
}

// spanPool hands out memory that the Go collector neither scans nor counts.
// Freed spans merge with their neighbours and stay mapped, because touching a
// fresh page costs more than most operators spend on it. Once the pool is idle
// their pages go back to the system. The addresses never do, so a stale view of
// freed memory can never point into the Go heap.
type spanPool struct {
	mu       sync.Mutex
	classes  [4 * 64]*span
	byStart  map[uintptr]*span
	byEnd    map[uintptr]*span
	lastFree time.Time
	trimmer  *time.Timer // nil when no trim is due

	resident residency
	// used is the bytes handed out, and peak the most since the pool was last idle.
	used, peak, afterShedding int64
}

var pool = spanPool{byStart: map[uintptr]*span{}, byEnd: map[uintptr]*span{}}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// sizeClass has four steps to each doubling.
func sizeClass(size int) int {
	top := bits.Len(uint(size)) - 1
	return 4*top + size>>(top-2)&3
}

// take returns size bytes, a multiple of granule, with any contents. room is what the caller's budget has left.
func (p *spanPool) take(size int, room int64) ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var memory []byte
	if s := p.find(size); s != nil {
		p.unlink(s)
		memory = s.memory
	} else {
		// The spare page lets the start be aligned, and keeps regions from merging.
		region, err := mapRegion(roundUp(max(size, regionSize), hugePage) + 2*hugePage)
		if err != nil {
			return nil, err
		}
		skip := int(-address(region) % hugePage)
		memory = region[skip : skip+len(region)-2*hugePage]
	}
	if len(memory) > size {
		p.link(&span{memory: memory[size:]})
	}
	p.used += int64(size)
	if p.peak = max(p.peak, p.used); p.resident.change(address(memory), address(memory)+uintptr(size), true) {
		p.shed(room)
	}
	return memory[:size:size], nil
}

func (p *spanPool) find(size int) *span {
	const patience = 8 // spans to try in the one class that may hold too small ones
	class := sizeClass(size)
	for s, tries := p.classes[class], 0; s != nil && tries < patience; s, tries = s.next, tries+1 {
		if len(s.memory) >= size {
			return s
		}
	}
	for _, s := range p.classes[class+1:] {
		if s != nil {
			return s
		}
	}
	return nil
}

func (p *spanPool) give(memory []byte) {
	poison(memory)
	p.mu.Lock()
	defer p.mu.Unlock()
	start, size := unsafe.SliceData(memory), len(memory)
	p.used -= int64(size)
	if after := p.byStart[address(memory)+uintptr(size)]; after != nil {
		p.unlink(after)
		size += len(after.memory)
	}
	if before := p.byEnd[address(memory)]; before != nil {
		p.unlink(before)
		start, size = unsafe.SliceData(before.memory), size+len(before.memory)
	}
	p.link(&span{memory: unsafe.Slice(start, size)})
	p.lastFree = time.Now()
	if p.trimmer == nil {
		p.trimmer = time.AfterFunc(idleDelay, p.trim)
	}
}

func (p *spanPool) link(s *span) {
	head := &p.classes[sizeClass(len(s.memory))]
	if s.next = *head; s.next != nil {
		s.next.prev = s
	}
	*head = s
	p.byStart[address(s.memory)] = s
	p.byEnd[address(s.memory)+uintptr(len(s.memory))] = s
}

func (p *spanPool) unlink(s *span) {
	if s.prev != nil {
		s.prev.next = s.next
	} else {
		p.classes[sizeClass(len(s.memory))] = s.next
	}
	if s.next != nil {
		s.next.prev = s.prev
	}
	delete(p.byStart, address(s.memory))
	delete(p.byEnd, address(s.memory)+uintptr(len(s.memory)))
}

// trim gives the whole huge pages of free spans back to the system.
func (p *spanPool) trim() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if wait := idleDelay - time.Since(p.lastFree); wait > 0 {
		p.trimmer.Reset(wait)
		return
	}
	p.trimmer, p.peak, p.afterShedding = nil, p.used, 0
	for _, s := range p.byStart {
		p.resident.discard(s.memory, hugePage)
	}
}
