package vector

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/volleysql/volley/sqlerr"
)

// Budget is a memory limit over the process's one pool. It is safe for concurrent use.
type Budget struct {
	limit   int64
	used    atomic.Int64
	reclaim atomic.Pointer[func(bytes int64) bool]
	// held has the part of used that lies in finished columns, by their holder.
	held    [holders]atomic.Int64
	tasks   int
	tempDir string
}

// holder says what a column's memory is kept for.
type holder uint8

const (
	byQuery holder = iota
	byTable
	byCache
	holders
)

// NewBudget returns a budget of limit bytes.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit, tasks: runtime.GOMAXPROCS(0)} }

// Configure says, before the budget is used, how many tasks draw on it at once,
// and the folder for what does not fit. An empty one is the system's own.
func (b *Budget) Configure(tasks int, tempDir string) { b.tasks, b.tempDir = max(tasks, 1), tempDir }

// Tasks returns how many tasks draw on the budget at once.
func (b *Budget) Tasks() int { return b.tasks }

// TempDir returns the folder for what does not fit.
func (b *Budget) TempDir() string { return cmp.Or(b.tempDir, os.TempDir()) }

// ForQueries returns the bytes that tables leave. Caches give theirs back when asked.
func (b *Budget) ForQueries() int64 { return b.limit - b.held[byTable].Load() }

// TaskShare returns the working memory that one task should keep within. Tasks have a third of what tables leave.
func (b *Budget) TaskShare() int64 { return b.ForQueries() / int64(3*b.tasks) }

// ChunkBytes returns the most that a chunk should take. A table's has to be
// small enough to work on later, when tables may have taken most of the memory.
func (b *Budget) ChunkBytes(use Use) int64 {
	return min(b.TaskShare()/[...]int64{Transient: 6, Lasting: 18}[use], 256<<20)
}

// Crowded reports whether rows that a query is keeping for later should go to
// disk. A few bytes stay for longer, since they would free little.
func (b *Budget) Crowded(bytes int64) bool {
	room := b.ForQueries()
	working := b.used.Load() - b.held[byTable].Load() - b.held[byCache].Load()
	return b.held[byQuery].Load() > room/4 && (bytes > room/1024 || working > room/2)
}

// TablesCrowded reports whether further rows of tables should go to disk, to leave room for queries.
func (b *Budget) TablesCrowded() bool { return b.held[byTable].Load() > b.limit/4*3 }

// OnPressure sets the function that is asked to free some bytes before an
// allocation is refused. It reports whether it freed any, and must not allocate.
func (b *Budget) OnPressure(reclaim func(bytes int64) bool) { b.reclaim.Store(&reclaim) }

// Limit returns the budget's size in bytes.
func (b *Budget) Limit() int64 { return b.limit }

// Used returns the bytes allocated and not yet freed.
func (b *Budget) Used() int64 { return b.used.Load() }

// Alloc returns size bytes with any contents, aligned to 64.
func (b *Budget) Alloc(size int) ([]byte, error) {
	rounded := roundUp(min(max(size, 1), math.MaxInt/2), granule) // no system has as much, and no sum overflows
	if err := b.reserve(int64(rounded)); err != nil {
		return nil, err
	}
	memory, err := pool.take(rounded, min(max(b.comfortable()-b.used.Load(), 0), math.MaxInt64/4))
	if err != nil {
		b.used.Add(-int64(rounded))
		return nil, sqlerr.New(sqlerr.OutOfMemory, "out of memory: the system refused %s: %v", FormatBytes(int64(size)), err)
	}
	return memory[:size], nil
}

// comfortable returns how much to use before the cache gives way. It leaves some of the limit for what the process holds outside any budget.
func (b *Budget) comfortable() int64 { return b.limit - min(b.limit/5, 64<<20) }

func (b *Budget) reserve(size int64) error {
	if over := b.used.Load() + size - b.comfortable(); over > 0 && b.held[byCache].Load() > 0 {
		if reclaim := b.reclaim.Load(); reclaim != nil {
			(*reclaim)(over)
		}
	}
	for {
		used := b.used.Load()
		if used+size <= b.limit {
			if b.used.CompareAndSwap(used, used+size) {
				return nil
			}
		} else if reclaim := b.reclaim.Load(); reclaim == nil || !(*reclaim)(used+size-b.limit) {
			return sqlerr.New(sqlerr.OutOfMemory, "out of memory: needed %s more with %s in use, and memory_limit allows %s",
				FormatBytes(size), FormatBytes(used), FormatBytes(b.limit))
		}
	}
}

// Free returns what Alloc gave.
func (b *Budget) Free(memory []byte) {
	b.used.Add(-int64(cap(memory)))
	pool.give(memory[:cap(memory)])
}

// FormatBytes writes a size for people to read.
func FormatBytes(n int64) string {
	if n < 1000 {
		return fmt.Sprintf("%d B", n)
	}
	size, units := float64(n)/1000, "kMGTPE"
	for size >= 999.95 { // would print as 1000.0
		size, units = size/1000, units[1:]
	}
	return fmt.Sprintf("%.1f %cB", size, units[0])
}
