package remote

import (
	"encoding/gob"
	"errors"
	"io"
	"io/fs"

	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

func init() {
	gob.Register(&sqlerr.Error{})
	gob.Register(&scheduler.PanicError{})
}

// sentinels are the errors that the driver tells by identity.
var sentinels = []error{scheduler.ErrTaskKilled, scheduler.ErrEncoding, vector.ErrCorrupt, fs.ErrNotExist}

// failure is a task's error in another process. It keeps the text, the
// sentinels, and each wrapped error whose type is registered with encoding/gob.
type failure struct {
	Message   string
	Sentinels []int
	Typed     []error
	Fetch     *scheduler.FetchError
}

func newFailure(err error) *failure {
	if err == nil {
		return nil
	}
	f := &failure{Message: err.Error()}
	if fetch, ok := errors.AsType[*scheduler.FetchError](err); ok {
		f.Fetch = &scheduler.FetchError{Shuffle: fetch.Shuffle, Map: fetch.Map, Executor: fetch.Executor}
		if fetch.Cause != nil {
			f.Message = fetch.Cause.Error()
		}
		return f
	}
	for i, sentinel := range sentinels {
		if errors.Is(err, sentinel) {
			f.Sentinels = append(f.Sentinels, i)
		}
	}
	f.keepTyped(err)
	return f
}

func (f *failure) keepTyped(err error) {
	if err == nil {
		return
	}
	if gob.NewEncoder(io.Discard).Encode(&err) == nil {
		f.Typed = append(f.Typed, err)
	} else if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, cause := range joined.Unwrap() {
			f.keepTyped(cause)
		}
	} else {
		f.keepTyped(errors.Unwrap(err))
	}
}

func (f *failure) err() error {
	switch {
	case f == nil:
		return nil
	case f.Fetch != nil:
		f.Fetch.Cause = errors.New(f.Message)
		return f.Fetch
	case len(f.Typed) == 1 && f.Typed[0].Error() == f.Message:
		return f.Typed[0]
	}
	carried := &carriedError{message: f.Message, causes: f.Typed}
	for _, i := range f.Sentinels {
		carried.causes = append(carried.causes, sentinels[i])
	}
	return carried
}

type carriedError struct {
	message string
	causes  []error
}

func (e *carriedError) Error() string   { return e.message }
func (e *carriedError) Unwrap() []error { return e.causes }
