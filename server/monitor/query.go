package monitor

import (
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
)

const (
	keptStages    = 200
	keptTasks     = 4000
	keptOperators = 40
	keptLabel     = 400
)

// Detail is a statement with its stages, and the tasks that have ended.
type Detail struct {
	Summary
	Stages   []Stage `json:"stages"`
	Attempts []Task  `json:"attempts"`
	// Cut is set when there were more stages or tasks than are kept.
	Cut bool `json:"cut"`
}

// Stage describes a stage, over all attempts at it.
type Stage struct {
	// ID counts the statement's stages from 1, as EXPLAIN does.
	ID int `json:"id"`
	// Writes is 0 for a stage that ends in the result.
	Writes rdd.ShuffleID   `json:"writes"`
	Reads  []rdd.ShuffleID `json:"reads"`
	// Operators are in the order that rows pass through them.
	Operators     []string `json:"operators"`
	Tasks         int      `json:"tasks"`
	TasksDone     int      `json:"tasksDone"`
	ShuffledBytes int64    `json:"shuffledBytes"`
}

// Task describes an attempt at a task.
type Task struct {
	Stage     int            `json:"stage"`
	Partition int            `json:"partition"`
	Executor  rdd.ExecutorID `json:"executor"`
	Locality  string         `json:"locality"`
	// Start and End are seconds since the statement's start.
	Start float64 `json:"start"`
	End   float64 `json:"end"`
	// Stopped is set for a task whose rows were no longer wanted.
	Stopped bool   `json:"stopped,omitempty"`
	Error   string `json:"error,omitempty"`
}

// query listens to the scheduler for one statement.
type query struct {
	metrics *metrics
	mu      sync.Mutex
	Detail
	// scheduled is the scheduler's ID for each of the Stages.
	scheduled []scheduler.StageID
}

// StageSubmitted implements scheduler.Listener.
func (q *query) StageSubmitted(info scheduler.StageInfo) {
	q.metrics.stages.Inc()
	q.mu.Lock()
	defer q.mu.Unlock()
	switch stage := q.stage(info.ID); {
	case stage != nil:
		lost := stage.TasksDone - (stage.Tasks - info.Tasks)
		stage.TasksDone -= lost
		q.TasksDone -= lost
		return
	case len(q.Stages) < keptStages:
		q.scheduled = append(q.scheduled, info.ID)
		q.Stages = append(q.Stages, Stage{
			ID: len(q.scheduled), Writes: info.Shuffle, Reads: info.Reads, Tasks: info.Tasks,
			Operators: appendOperators(nil, info.RDD, new(keptOperators)),
		})
	default:
		q.Cut = true
	}
	q.Tasks += info.Tasks
}

func (q *query) stage(id scheduler.StageID) *Stage {
	if at := slices.Index(q.scheduled, id); at >= 0 {
		return &q.Stages[at]
	}
	return nil
}

func appendOperators(labels []string, r rdd.RDD, room *int) []string {
	if *room--; *room < 0 {
		return labels
	}
	for _, dependency := range r.Dependencies() {
		if narrow, ok := dependency.(rdd.Narrow); ok {
			labels = appendOperators(labels, narrow.Parent, room)
		}
	}
	if labelled, ok := r.(interface{ Label() string }); ok {
		if label := labelled.Label(); label != "" {
			return append(labels, shorten(label, keptLabel))
		}
	}
	return append(labels, reflect.TypeOf(r).Elem().Name())
}

// TaskEnded implements scheduler.Listener.
func (q *query) TaskEnded(info scheduler.TaskInfo) {
	task := Task{
		Partition: info.Partition, Executor: info.Executor, Locality: info.Locality.String(),
		Start: info.Start.Sub(q.Start).Seconds(), End: info.End.Sub(q.Start).Seconds(),
		Stopped: errors.Is(info.Err, scheduler.ErrTaskKilled),
	}
	if info.Err != nil && !task.Stopped {
		task.Error = shorten(info.Err.Error(), keptLabel)
	}
	q.metrics.countTask(task, info.ShuffledBytes)
	q.mu.Lock()
	defer q.mu.Unlock()
	stage := q.stage(info.Stage)
	if info.Err == nil {
		if q.TasksDone++; stage != nil {
			stage.TasksDone++
			stage.ShuffledBytes += info.ShuffledBytes
		}
	}
	if stage != nil && len(q.Attempts) < keptTasks {
		task.Stage = stage.ID
		q.Attempts = append(q.Attempts, task)
	} else {
		q.Cut = true
	}
}

func (q *query) end(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.State, q.Seconds = Finished, time.Since(q.Start).Seconds()
	if err != nil {
		q.State, q.Error = Failed, shorten(err.Error(), keptText)
	}
	q.metrics.countStatement(q.Summary)
}

func (q *query) summary() Summary {
	q.mu.Lock()
	defer q.mu.Unlock()
	summary := q.Summary
	if summary.State == Running {
		summary.Seconds = time.Since(q.Start).Seconds()
	}
	return summary
}

func (q *query) detail() Detail {
	summary := q.summary()
	q.mu.Lock()
	defer q.mu.Unlock()
	return Detail{Summary: summary, Stages: slices.Clone(q.Stages), Attempts: slices.Clone(q.Attempts), Cut: q.Cut}
}
