package sqlerr

import (
	"fmt"
	"runtime/debug"
)

// Recover keeps a bug in Volley from ending its host, if it is deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error in Volley: %v\n%s", cause, debug.Stack())
	}
}
