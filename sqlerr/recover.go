package sqlerr

import (
	"fmt"
	"runtime/debug"
)

// Recover, when deferred, keeps a bug in Volley from ending its host.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error in Volley: %v\n%s", cause, debug.Stack())
	}
}
