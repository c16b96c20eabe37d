package remote

import (
	"sync/atomic"

	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

// session is the driver's end of one executor's time in the cluster.
type session struct {
	backend     *Backend
	link        *link[order, report]
	info        scheduler.ExecutorInfo
	address     string
	cachedBytes atomic.Int64
	leaving     atomic.Bool
	// tasks has those that the scheduler is still owed a report of.
	tasks map[scheduler.TaskID]*pendingTask

	// disk takes a table's chunks when memory is short. Only the listening goroutine uses it.
	disk  *spill.Writer
	arena *vector.Arena
}

type pendingTask struct {
	chunks []*vector.Chunk
	// fault is why a chunk could not be kept. It is the task's outcome.
	fault error
	// spills is set if whoever reads the chunks can do so from disk.
	spills bool
}

func newPendingTask(stage *scheduler.Stage) *pendingTask {
	if stage.Result == nil {
		return new(pendingTask)
	}
	action, ok := stage.Result.Action.(interface{ Spills() bool })
	return &pendingTask{spills: ok && action.Spills()}
}

func (s *session) listen() {
	defer s.closeDisk()
	s.link.listen(s.handle)
}

func (s *session) closeDisk() {
	if s.disk != nil {
		s.disk.Close()
		s.arena.Close()
		s.disk = nil
	}
}

func (s *session) decode(sent *resultChunk) (*vector.Chunk, error) {
	if sent.Err != nil {
		return nil, sent.Err.err()
	}
	chunk, err := vector.DecodeChunk(s.backend.Budget, sent.Data, sent.Use)
	s.backend.mu.Lock()
	task := s.tasks[sent.Task]
	s.backend.mu.Unlock()
	if err != nil || task == nil || !task.spills {
		return chunk, err
	}
	if s.disk == nil {
		s.arena = vector.NewArena(s.backend.Budget)
		s.disk = spill.NewWriter(s.arena)
	}
	return s.disk.KeepInTable(chunk)
}

func (s *session) handle(r *report) {
	driver := s.backend.driver
	switch {
	case r.Chunk != nil:
		s.keep(r.Chunk)
	case r.Paused != 0:
		s.pause(r.Paused)
	case r.Finished != nil:
		s.closeDisk()
		r.Finished.Status.Err = r.Finished.Err.err()
		s.finish(&r.Finished.Status)
	case r.Question != nil:
		s.link.post(&order{Answer: s.backend.answer(r.Question)})
	case r.Cache != nil:
		driver.CacheChanged(s.info.ID, r.Cache.Key, r.Cache.Held)
	case r.CacheSize != nil:
		s.cachedBytes.Store(r.CacheSize.Bytes)
	case r.Leaving:
		s.leaving.Store(true)
		gone := driver.ExecutorLeaving(s.info.ID)
		go func() {
			<-gone
			s.link.post(&order{Dismiss: true})
		}()
	}
}

func (s *session) keep(sent *resultChunk) {
	chunk, err := s.decode(sent)
	s.backend.mu.Lock()
	defer s.backend.mu.Unlock()
	switch task := s.tasks[sent.Task]; {
	case task != nil && err != nil:
		task.fault = err
	case task != nil:
		task.chunks = append(task.chunks, chunk)
	case err == nil:
		chunk.Release()
	}
}

func (s *session) pause(id scheduler.TaskID) {
	s.backend.mu.Lock()
	task := s.tasks[id]
	if task == nil || task.fault != nil {
		s.backend.mu.Unlock()
		s.link.post(&order{Signal: &signal{id, scheduler.Kill}})
		return
	}
	chunks := task.chunks
	task.chunks = nil
	s.backend.mu.Unlock()
	s.backend.driver.TaskPaused(id, chunks)
}

func (s *session) finish(status *scheduler.TaskStatus) {
	s.backend.mu.Lock()
	task := s.tasks[status.Task]
	delete(s.tasks, status.Task)
	s.backend.mu.Unlock()
	if task == nil {
		return
	}
	if status.Chunks = task.chunks; task.fault != nil {
		status.Err = task.fault
	}
	s.backend.driver.TaskFinished(status)
}

// end is the one way out of the cluster. The ID is free again once it returns.
func (s *session) end() {
	b := s.backend
	b.driver.ExecutorLost(s.info.ID)
	b.mu.Lock()
	owed := s.tasks
	s.tasks = nil
	b.mu.Unlock()
	for id, task := range owed {
		b.driver.TaskFinished(&scheduler.TaskStatus{Task: id, Err: scheduler.ErrTaskKilled, Chunks: task.chunks})
	}
	b.tellAll(&order{PeerLost: s.info.ID})
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.sessions, s.info.ID)
}
