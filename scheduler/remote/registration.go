package remote

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/apache/arrow/go/v17/arrow/flight"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

// registration is the executor's end of its time in one cluster. To its
// [scheduler.Executor] it is the Supervisor and the Transport.
type registration struct {
	welcome
	process  *process
	driver   flight.Client
	link     *link[report, order]
	executor *scheduler.Executor
	peers    peers

	mu           sync.Mutex
	stages       map[scheduler.StageID]func() (*scheduler.Stage, error)
	questions    map[int64]chan *answer
	lastQuestion int64
}

// serve obeys the driver until the link fails, and then drops all that it was given.
func (r *registration) serve() error {
	p := r.process
	r.stages, r.questions = map[scheduler.StageID]func() (*scheduler.Stage, error){}, map[int64]chan *answer{}
	r.peers = peers{process: p, byID: map[rdd.ExecutorID]*peerConn{}}
	r.executor = scheduler.NewExecutor(p.ExecutorConfig.ExecutorConfig, r, r, &p.workers)
	p.current.Store(r)
	go func() { _ = r.link.watch(r.Timeout, r.cacheSize) }()
	r.link.listen(r.obey)
	p.current.Store(nil)
	r.executor.Stop()
	r.peers.close()
	return context.Cause(r.link.ctx)
}

func (r *registration) leave() {
	r.process.Log.Info("leaving once no query needs this executor")
	r.link.post(&report{Leaving: true})
	select {
	case <-r.link.ctx.Done():
	case <-time.After(cmp.Or(r.process.Grace, 25*time.Second)):
		r.link.fail(errDismissed)
	}
}

func (r *registration) cacheSize() *report {
	return &report{CacheSize: &cacheSize{r.executor.CachedBytes()}}
}

func (r *registration) obey(o *order) {
	switch {
	case o.Launch != nil:
		r.launch(o.Launch)
	case o.Signal != nil:
		r.executor.Signal(o.Signal.Task, o.Signal.Signal)
	case o.Answer != nil:
		r.peers.learn(o.Answer.Addresses)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.questions[o.Answer.ID] <- o.Answer
		delete(r.questions, o.Answer.ID)
	case o.DropBlock != nil:
		r.executor.DropBlock(*o.DropBlock)
	case o.DropShuffle != 0:
		r.executor.DropShuffle(o.DropShuffle)
	case o.DropCached != nil:
		r.executor.DropCached(o.DropCached)
		r.link.postLazily(r.cacheSize)
	case o.DropStage != 0:
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.stages, o.DropStage)
	case o.PeerLost != "":
		r.peers.forget(o.PeerLost)
	case o.Dismiss:
		r.link.fail(errDismissed)
	}
}

func (r *registration) launch(l *launch) {
	if l.Encoded != nil {
		r.mu.Lock()
		r.stages[l.Stage] = sync.OnceValues(func() (*scheduler.Stage, error) {
			stage, err := scheduler.DecodeStage(l.Encoded)
			if attach := r.process.Attach; err == nil && attach != nil {
				attach(stage.RDD, r)
			}
			return stage, err
		})
		r.mu.Unlock()
	}
	l.Task.Stage = &scheduler.Stage{ID: l.Stage}
	r.executor.Launch(&l.Task)
}

// Stage implements Transport. The first task to need a stage decodes it.
func (r *registration) Stage(named *scheduler.Stage) (*scheduler.Stage, error) {
	r.mu.Lock()
	decode := r.stages[named.ID]
	r.mu.Unlock()
	if decode == nil {
		return nil, fmt.Errorf("stage %d has been dropped", named.ID)
	}
	return decode()
}

// SendChunk implements Transport. The chunk leaves when its task pauses or ends.
func (*registration) SendChunk(_ *vector.Budget, chunk *vector.Chunk) (*vector.Chunk, error) {
	return chunk, nil
}

// sendChunks takes over chunks.
func (r *registration) sendChunks(task scheduler.TaskID, chunks []*vector.Chunk) {
	var err error
	for _, chunk := range chunks {
		if sent := (&resultChunk{Task: task}); err == nil && r.link.ctx.Err() == nil {
			if sent.Data, sent.Use, err = scheduler.EncodeChunk(r.process.Budget, chunk); err != nil {
				sent.Data, sent.Err = nil, newFailure(err)
			}
			r.link.send(&report{Chunk: sent})
		}
		chunk.Release()
	}
}

// TaskPaused implements Supervisor.
func (r *registration) TaskPaused(id scheduler.TaskID, chunks []*vector.Chunk) {
	r.sendChunks(id, chunks)
	r.link.post(&report{Paused: id})
}

// TaskFinished implements Supervisor.
func (r *registration) TaskFinished(status *scheduler.TaskStatus) {
	r.sendChunks(status.Task, status.Chunks)
	if status.CacheMisses > 0 {
		r.link.postLazily(r.cacheSize)
	}
	ended := &outcome{Status: *status, Err: newFailure(status.Err)}
	ended.Status.Err, ended.Status.Chunks = nil, nil
	r.link.post(&report{Finished: ended})
}

// CacheChanged implements Supervisor.
func (r *registration) CacheChanged(_ rdd.ExecutorID, key blockstore.Key, held bool) {
	r.link.post(&report{Cache: &cacheChange{key, held}})
}

// MapOutputs implements Supervisor. The statuses say only where the outputs are.
func (r *registration) MapOutputs(shuffle rdd.ShuffleID) []*scheduler.MapStatus {
	places := r.ask(&question{Shuffle: shuffle})
	outputs := make([]*scheduler.MapStatus, len(places))
	for i, at := range places {
		if at.Executor != "" {
			outputs[i] = &scheduler.MapStatus{Executor: at.Executor, Block: blockstore.BlockID{Shuffle: int64(shuffle), Attempt: at.Attempt}}
		}
	}
	return outputs
}

// CacheLocations implements Supervisor.
func (r *registration) CacheLocations(key blockstore.Key) (holders []rdd.Location) {
	for _, at := range r.ask(&question{Key: key}) {
		if at.Executor != r.process.ID {
			holders = append(holders, rdd.Location{Executor: at.Executor})
		}
	}
	return holders
}

// ask returns nothing if the driver is lost.
func (r *registration) ask(q *question) []place {
	answered := make(chan *answer, 1)
	r.mu.Lock()
	r.lastQuestion++
	q.ID, r.questions[r.lastQuestion] = r.lastQuestion, answered
	r.mu.Unlock()
	r.link.post(&report{Question: q})
	select {
	case a := <-answered:
		return a.Places
	case <-r.link.ctx.Done():
		return nil
	}
}

// FetchColumn implements [storage.ChunkServer].
func (r *registration) FetchColumn(id vector.ChunkID, index int) (data []byte, err error) {
	err = r.get(r.link.ctx, r.driver, &ticket{Chunk: id, Column: index}, func(in *pieceReader) (err error) {
		data, err = in.readFrame()
		return err
	})
	if status.Code(err) == codes.Unavailable {
		r.link.fail(err) // it is this executor that is cut off, and the task is not to blame
	}
	if err != nil {
		err = fmt.Errorf("fetching a table's column from the driver: %w", err)
	}
	return data, err
}
