package repl

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/volleysql/volley/scheduler"
)

// progress draws a bar for the running stage, once a statement has taken a while. Nil draws nothing.
type progress struct {
	out   io.Writer
	start time.Time
	timer *time.Timer

	mu                  sync.Mutex // guards the counts
	stages, tasks, done int
	stage               scheduler.StageID

	screen         sync.Mutex // guards the rest
	shown, stopped bool
}

func (s *Shell) showProgress(ctx context.Context) (context.Context, *progress) {
	const patience = 500 * time.Millisecond
	if !IsTerminal(s.options.Err) {
		return ctx, nil
	}
	p := &progress{out: s.options.Err, start: time.Now()}
	p.screen.Lock()
	defer p.screen.Unlock()
	p.timer = time.AfterFunc(patience, p.draw)
	return scheduler.WithListener(ctx, p), p
}

// StageSubmitted implements scheduler.Listener.
func (p *progress) StageSubmitted(stage scheduler.StageInfo) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stages, p.stage, p.tasks, p.done = p.stages+1, stage.ID, stage.Tasks, 0
}

// TaskEnded implements scheduler.Listener.
func (p *progress) TaskEnded(task scheduler.TaskInfo) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if task.Stage == p.stage && task.Err == nil {
		p.done = min(p.done+1, p.tasks)
	}
}

const clearLine = "\r\x1b[K"

func (p *progress) draw() {
	const width, interval = 20, 100 * time.Millisecond
	p.mu.Lock()
	filled := width * p.done / max(p.tasks, 1)
	line := fmt.Sprintf("stage %d %s%s %d/%d tasks", max(p.stages, 1), strings.Repeat("█", filled), strings.Repeat("░", width-filled), p.done, p.tasks)
	p.mu.Unlock()
	p.screen.Lock()
	defer p.screen.Unlock()
	if !p.stopped {
		fmt.Fprintf(p.out, "%s%s, %.1f s", clearLine, line, time.Since(p.start).Seconds())
		p.shown = true
		p.timer.Reset(interval)
	}
}

// stop takes the bar off the screen. It may be called more than once.
func (p *progress) stop() {
	if p == nil {
		return
	}
	p.screen.Lock()
	defer p.screen.Unlock()
	if p.timer.Stop(); p.shown {
		fmt.Fprint(p.out, clearLine)
	}
	p.shown, p.stopped = false, true
}
