package write

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/volleysql/volley/vector"
)

// pipeline encodes the chunks of one file on several goroutines. They take chunks in turn, and pass a baton to add them in order.
type pipeline struct {
	file    fileWriter
	budget  *vector.Budget
	inboxes []chan job
	sent    int
	baton   chan struct{} // closed when the last chunk sent is in the file
	workers sync.WaitGroup
	failure atomic.Pointer[error]
}

type job struct {
	chunk      *vector.Chunk
	first      bool
	turn, done chan struct{}
}

func newPipeline(file fileWriter, budget *vector.Budget, threads int) *pipeline {
	p := &pipeline{file: file, budget: budget, inboxes: make([]chan job, max(threads, 1)), baton: make(chan struct{})}
	close(p.baton)
	return p
}

// send takes over a chunk, and reports any failure so far.
func (p *pipeline) send(chunk *vector.Chunk) error {
	inbox := &p.inboxes[p.sent%len(p.inboxes)]
	if *inbox == nil {
		jobs := make(chan job)
		*inbox = jobs
		p.workers.Go(func() { p.work(jobs) })
	}
	next := job{chunk: chunk, first: p.sent == 0, turn: p.baton, done: make(chan struct{})}
	p.sent, p.baton = p.sent+1, next.done
	*inbox <- next
	return p.err()
}

func (p *pipeline) work(jobs chan job) {
	arena := vector.NewArena(p.budget)
	defer arena.Close()
	encode := p.file.newEncoder(arena)
	for j := range jobs {
		var add func() error
		p.try(func() (err error) {
			add, err = encode(j.chunk, j.first)
			return err
		})
		<-j.turn
		p.try(func() error { return add() })
		j.chunk.Release()
		close(j.done)
	}
}

// try does nothing after a failure, and makes one of a panic, which here would end the process.
func (p *pipeline) try(step func() error) {
	err := p.err()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error while writing a file: %v", cause)
		}
		if err != nil {
			p.failure.CompareAndSwap(nil, &err)
		}
	}()
	if err == nil {
		err = step()
	}
}

func (p *pipeline) err() error {
	if failure := p.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// wait returns when every chunk has been dealt with. It may be called more than once.
func (p *pipeline) wait() error {
	for _, inbox := range p.inboxes {
		if inbox != nil {
			close(inbox)
		}
	}
	clear(p.inboxes)
	p.workers.Wait()
	return p.err()
}
