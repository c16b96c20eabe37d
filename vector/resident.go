package vector

import "math/bits"

// tile is the unit in which the pool gives pages back: 32 make a huge page.
const tile = hugePage / 32

// residency tracks which tiles the pool has handed out since they last went back to the system.
type residency struct {
	tiles map[uintptr]uint32 // by huge page
	bytes int64
}

// change sets or clears the tiles from address start to end, and reports whether any was otherwise.
func (r *residency) change(start, end uintptr, resident bool) bool {
	if r.tiles == nil {
		r.tiles = map[uintptr]uint32{}
	}
	before := r.bytes
	for page := start / hugePage; page*hugePage < end; page++ {
		first, last := max(start, page*hugePage)/tile%32, (min(end, (page+1)*hugePage)-1)/tile%32
		was, mask := r.tiles[page], ^uint32(0)>>(31-last)>>first<<first
		now := was &^ mask
		if resident {
			now = was | mask
		}
		if now != was {
			r.tiles[page] = now
			r.bytes += int64(bits.OnesCount32(now)-bits.OnesCount32(was)) * tile
		}
	}
	return r.bytes != before
}

// discard gives the whole units in some free memory back to the system.
func (r *residency) discard(memory []byte, unit int) {
	skip := int(-address(memory) % uintptr(unit))
	if size := (len(memory) - skip) / unit * unit; size > 0 {
		if start := address(memory) + uintptr(skip); r.change(start, start+uintptr(size), false) {
			discardPages(memory[skip : skip+size])
		}
	}
}

// shed keeps the process within a budget that has some room left. Free spans
// that are too small for what is being asked would otherwise pile up beside it,
// so the smallest go first.
func (p *spanPool) shed(room int64) {
	const slack = 8 << 20
	allowed := max(p.used+room, p.peak)
	if p.resident.bytes <= max(allowed+allowed/32+slack, p.afterShedding+slack) {
		return
	}
	for _, s := range p.classes[sizeClass(tile):] {
		for ; s != nil && p.resident.bytes > allowed; s = s.next {
			p.resident.discard(s.memory, tile)
		}
	}
	p.afterShedding = p.resident.bytes
}
