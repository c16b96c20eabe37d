package scheduler

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sqlerr"
)

var (
	// ErrClosed is the error of a result, query or scheduler that has been closed.
	ErrClosed = errors.New("the query is closed")
	// ErrUnrepeatable is wrapped by the error of a query that lost work after its
	// rows or statistics were handed out, where computing it again could
	// contradict them. The same query may succeed if it is run from the start.
	ErrUnrepeatable = errors.New("work was lost after its results had been used: run the query again")
	// ErrTaskKilled ends a task that was stopped through no fault of its own. It
	// does not count as a failure.
	ErrTaskKilled = errors.New("the task was killed")
	// ErrNoExecutors is wrapped by the error of a query that had nowhere to run for [Config.ExecutorWait].
	ErrNoExecutors = errors.New("the cluster has no executor")
	// ErrEncoding is wrapped by the error for a stage or a result that cannot be
	// sent to another process. It is not retried.
	ErrEncoding = errors.New("encoding failed")
)

// FetchError says that a task could not read a map output.
type FetchError struct {
	Shuffle rdd.ShuffleID
	Map     int
	// Executor is where the output should have been. It is empty if no place was known.
	Executor rdd.ExecutorID
	Cause    error
}

func (e *FetchError) Error() string {
	if e.Executor == "" {
		return fmt.Sprintf("output %d of shuffle %d is on no executor", e.Map, e.Shuffle)
	}
	return fmt.Sprintf("fetching output %d of shuffle %d from executor %s: %v", e.Map, e.Shuffle, e.Executor, e.Cause)
}

// PanicError is a recovered panic.
type PanicError struct {
	Message string
	Stack   string
}

func (e *PanicError) Error() string { return "internal error: " + e.Message + "\n\n" + e.Stack }

// recoverInto, when deferred, turns a panic into an error.
func recoverInto(err *error) {
	if value := recover(); value != nil {
		*err = &PanicError{Message: fmt.Sprint(value), Stack: string(debug.Stack())}
	}
}

// permanent reports whether another attempt would meet the same error.
func permanent(err error) bool {
	var user *sqlerr.Error
	return errors.As(err, &user) || errors.Is(err, ErrEncoding)
}
