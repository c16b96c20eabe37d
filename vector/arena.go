package vector

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Arena owns the working memory of one task or one shared table, and frees
// whatever is left of it at Close. It is safe for concurrent use.
type Arena struct {
	budget   *Budget
	mu       sync.Mutex
	blocks   map[uintptr][]byte
	buffers  []*Buffer
	cleanups []func()
	used     atomic.Int64
	// charged is the part of used that is on the Go heap.
	charged atomic.Int64
}

// NewArena returns an empty arena that draws on budget.
func NewArena(budget *Budget) *Arena { return &Arena{budget: budget} }

// Budget returns the budget that the arena draws on.
func (a *Arena) Budget() *Budget { return a.budget }

// Used returns the bytes that the arena holds.
func (a *Arena) Used() int64 { return a.used.Load() }

// Buffer returns scratch space for one vector of a batch, valid until Close.
func (a *Arena) Buffer() *Buffer {
	buf, _ := bufferPool.Get().(*Buffer)
	buf.arena = a
	a.mu.Lock()
	defer a.mu.Unlock()
	a.buffers = append(a.buffers, buf)
	return buf
}

// Defer has Close begin with cleanup, for what is held outside the arena on behalf of something in it.
func (a *Arena) Defer(cleanup func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cleanups = append(a.cleanups, cleanup)
}

// Close frees everything. The arena may then be used again.
func (a *Arena) Close() {
	a.mu.Lock()
	cleanups := a.cleanups
	a.cleanups = nil
	a.mu.Unlock()
	for _, cleanup := range cleanups {
		cleanup()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, block := range a.blocks {
		a.budget.Free(block)
	}
	for _, buf := range a.buffers {
		buf.recycle()
	}
	a.blocks, a.buffers = nil, nil
	a.used.Store(0)
	if charged := a.charged.Swap(0); charged > 0 {
		a.budget.used.Add(-charged)
	}
}

// Plain lists the element types that may live outside the Go heap: they hold no pointers.
type Plain interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float64 | Int128
}

func sizeOf[T Plain]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

// Reinterpret views the memory of s as elements of another type.
func Reinterpret[To, From Plain](s []From) []To {
	from, to := sizeOf[From](), sizeOf[To]()
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), cap(s)*from/to)[:len(s)*from/to]
}

// Make returns n elements with any contents.
func Make[T Plain](a *Arena, n int) ([]T, error) {
	block, err := a.budget.Alloc(n * sizeOf[T]())
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.blocks == nil {
		a.blocks = map[uintptr][]byte{}
	}
	a.blocks[address(block)] = block
	a.used.Add(int64(cap(block)))
	return Reinterpret[T](block), nil
}

// MakeZeroed returns n zeros.
func MakeZeroed[T Plain](a *Arena, n int) ([]T, error) {
	s, err := Make[T](a, n)
	clear(s)
	return s, err
}

// Resize returns s with length n, moved to a larger block if need be. Added
// elements have any contents. s is nil or came from the same arena. On error, s
// is returned as it was.
func Resize[T Plain](a *Arena, s []T, n int) ([]T, error) {
	if n <= cap(s) {
		return s[:n], nil
	}
	grown, err := Make[T](a, max(n, 2*cap(s)))
	if err != nil {
		return s, err
	}
	copy(grown, s)
	Free(a, s)
	return grown[:n], nil
}

// Free returns s, which is nil or came from the arena, ahead of Close.
func Free[T Plain](a *Arena, s []T) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(s)))
	a.mu.Lock()
	block, ok := a.blocks[start]
	delete(a.blocks, start)
	a.mu.Unlock()
	if ok {
		a.used.Add(-int64(cap(block)))
		a.budget.Free(block)
	}
}
