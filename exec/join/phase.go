package join

import (
	"errors"
	"sync"
	"sync/atomic"
)

// phase is a list of work items that any number of tasks get through together.
type phase struct {
	next    atomic.Int64
	once    sync.Once
	pending sync.WaitGroup
	failure atomic.Pointer[error]
}

var errAbandoned = errors.New("join: the task that was building this table panicked")

// run takes items until none is left, and returns when all are done. Every caller
// passes the same count. Items are short and never wait for a slot; between
// them yield may, or may stop this caller and leave the rest to others.
func (p *phase) run(items int, yield func() error, work func(item int) error) error {
	p.once.Do(func() { p.pending.Add(items) })
	for item := p.next.Add(1) - 1; item < int64(items); item = p.next.Add(1) - 1 {
		p.do(int(item), work)
		if err := yield(); err != nil {
			return err
		}
	}
	p.pending.Wait()
	if failure := p.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// begun reports whether some task has taken an item.
func (p *phase) begun() bool { return p.next.Load() > 0 }

func (p *phase) do(item int, work func(item int) error) {
	err := errAbandoned // unless work returns
	defer func() {
		if err != nil {
			p.failure.CompareAndSwap(nil, &err)
		}
		p.pending.Done()
	}()
	if p.failure.Load() == nil {
		err = work(item)
	}
}
