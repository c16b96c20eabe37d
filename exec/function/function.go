package function

import "github.com/volleysql/volley/vector"

// Traits are the properties of a function that rewrite rules ask about.
type Traits uint8

const (
	// Deterministic functions give the same result for the same arguments.
	Deterministic Traits = 1 << iota
	// NeverFails functions raise no error for any argument, so they may run on
	// rows that a filter drops and over whole dictionaries.
	NeverFails
	// Strict functions give NULL when any argument is NULL.
	Strict
	// NeverNull functions give NULL only when some argument is NULL.
	NeverNull
)

// Has reports whether t includes all of want.
func (t Traits) Has(want Traits) bool { return t&want == want }

// Kernel computes a function over n rows, where 1 <= n <= vector.BatchSize.
// Each argument is flat (see [vector.Buffer.Flatten]), so one in the integer
// lane is I64, or I128 if its type MayBeWide. The result is flat too, and lives
// in out or in an argument. A value under a NULL never raises an error.
//
// A Kernel may keep state, such as a compiled pattern, and belongs to one goroutine.
type Kernel func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error)

// Arg describes an argument at planning time.
type Arg struct {
	Type vector.Type
	// Constant is the argument's value, if it is a literal.
	Constant *vector.Value
}

// Overload is a function or a cast, resolved for some arguments.
type Overload struct {
	// Name is the function's main name, whichever alias was asked for. A cast has none.
	Name string
	// Params are the types that the arguments must be cast to. Resolving again
	// with arguments of those types gives the same overload.
	Params    []vector.Type
	Result    vector.Type
	Traits    Traits
	NewKernel func() Kernel
}
