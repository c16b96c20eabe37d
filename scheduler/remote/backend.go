package remote

import (
	"cmp"
	"crypto/rand"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

const defaultTimeout = 10 * time.Second

// Member is what a driver and its executors each are given.
type Member struct {
	// Listen is the address to serve on. With no host it is on loopback, and with no port on any that is free.
	Listen string
	Token  string
	// Version has to be the same in all, and each executor needs all of the driver's Functions.
	Version   string
	Functions []string
	// Log, if set, hears of joining, leaving and refusals.
	Log *slog.Logger
}

func (m *Member) open() (*identity, net.Listener, error) {
	if m.Log == nil {
		m.Log = slog.New(slog.DiscardHandler)
	}
	id, err := newIdentity(m.Token)
	if err != nil {
		return nil, nil, err
	}
	listener, err := listen(m.Listen)
	return id, listener, err
}

// Backend is a [scheduler.SchedulerBackend] whose executors join over the network.
type Backend struct {
	// Budget pays for results, and Tables has the chunks that executors may ask
	// for. Both are set before the backend is started.
	Budget *vector.Budget
	Tables storage.ChunkServer

	member   Member
	timeout  time.Duration
	run      string
	identity *identity
	listener net.Listener
	server   *grpc.Server
	driver   scheduler.Driver
	stopped  atomic.Bool

	// mu is taken after the scheduler's lock. It also guards each session's tasks.
	mu       sync.Mutex
	sessions map[rdd.ExecutorID]*session
	stages   map[scheduler.StageID]*sentStage
}

// sentStage is a stage that is encoded once, and sent once to each executor that runs it.
type sentStage struct {
	encode  func() ([]byte, error)
	holders map[*session]bool
}

// Listen returns a backend that admits executors once it is started. One that
// is silent for timeout is lost; zero means 10 seconds.
func Listen(member Member, timeout time.Duration) (*Backend, error) {
	id, listener, err := member.open()
	if err != nil {
		return nil, err
	}
	return &Backend{
		member: member, timeout: max(cmp.Or(timeout, defaultTimeout), time.Millisecond), run: rand.Text(), identity: id, listener: listener,
		sessions: map[rdd.ExecutorID]*session{}, stages: map[scheduler.StageID]*sentStage{},
	}, nil
}

// Addr returns the address that the backend listens on.
func (b *Backend) Addr() net.Addr { return b.listener.Addr() }

// Start implements SchedulerBackend.
func (b *Backend) Start(driver scheduler.Driver) {
	b.driver = driver
	b.server = b.identity.serve(b.listener, &driverService{backend: b}, b.timeout)
}

// Launch implements SchedulerBackend.
func (b *Backend) Launch(task *scheduler.Task) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s, stage := b.sessions[task.Executor], b.stages[task.Stage.ID]
	if stage == nil {
		stage = &sentStage{encode: sync.OnceValues(task.Stage.Encode), holders: map[*session]bool{}}
		b.stages[task.Stage.ID] = stage
	}
	first := !stage.holders[s]
	stage.holders[s], s.tasks[task.ID] = true, newPendingTask(task.Stage)
	s.link.postLazily(func() *order {
		encoded, err := stage.encode()
		if err != nil {
			s.finish(&scheduler.TaskStatus{Task: task.ID, Err: err})
			return nil
		}
		l := &launch{Task: *task, Stage: task.Stage.ID}
		if l.Task.Stage = nil; first {
			l.Encoded = encoded
		}
		return &order{Launch: l}
	})
}

// Signal implements SchedulerBackend.
func (b *Backend) Signal(task *scheduler.Task, sig scheduler.Signal) {
	b.tell(task.Executor, &order{Signal: &signal{task.ID, sig}})
}

// DropBlock implements SchedulerBackend.
func (b *Backend) DropBlock(executor rdd.ExecutorID, block blockstore.BlockID) {
	b.tell(executor, &order{DropBlock: &block})
}

// DropShuffle implements SchedulerBackend.
func (b *Backend) DropShuffle(shuffle rdd.ShuffleID) { b.tellAll(&order{DropShuffle: shuffle}) }

// DropCached implements SchedulerBackend.
func (b *Backend) DropCached(keys []blockstore.Key) {
	b.tellAll(&order{DropCached: keys})
	// The next query must not be planned on them while the executors' own reports are on their way.
	for _, key := range keys {
		for _, holder := range b.driver.CacheLocations(key) {
			b.driver.CacheChanged(holder.Executor, key, false)
		}
	}
}

// DropStage implements SchedulerBackend.
func (b *Backend) DropStage(id scheduler.StageID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if stage := b.stages[id]; stage != nil {
		for s := range stage.holders {
			s.link.post(&order{DropStage: id})
		}
		delete(b.stages, id)
	}
}

// CachedBytes implements SchedulerBackend.
func (b *Backend) CachedBytes(executor rdd.ExecutorID) int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s := b.sessions[executor]; s != nil {
		return s.cachedBytes.Load()
	}
	return 0
}

// Stop implements SchedulerBackend. It also suits a backend that was never started.
func (b *Backend) Stop() {
	if b.stopped.Store(true); b.server != nil {
		b.server.Stop()
	}
	b.listener.Close()
}

func (b *Backend) tell(executor rdd.ExecutorID, o *order) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s := b.sessions[executor]; s != nil {
		s.link.post(o)
	}
}

func (b *Backend) tellAll(o *order) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range b.sessions {
		s.link.post(o)
	}
}

func (b *Backend) answer(q *question) *answer {
	a := &answer{ID: q.ID, Addresses: map[rdd.ExecutorID]string{}}
	if q.Shuffle == 0 {
		for _, holder := range b.driver.CacheLocations(q.Key) {
			a.Places = append(a.Places, place{Executor: holder.Executor})
		}
	} else {
		outputs := b.driver.MapOutputs(q.Shuffle)
		a.Places = make([]place, len(outputs))
		for i, output := range outputs {
			if output != nil {
				a.Places[i] = place{output.Executor, output.Block.Attempt}
			}
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, at := range a.Places {
		if s := b.sessions[at.Executor]; s != nil {
			a.Addresses[at.Executor] = s.address
		}
	}
	return a
}
