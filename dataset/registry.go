package dataset

import (
	"bytes"
	"context"
	"encoding"
	"encoding/gob"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
)

// Determinism says whether a function can be trusted to repeat itself.
type Determinism bool

const (
	// Deterministic promises the same rows for the same input, in whatever order
	// it comes. Only what is lost with an executor is then computed again.
	Deterministic Determinism = true
	// Nondeterministic has a loss rerun every partition, and all that was derived from them.
	Nondeterministic Determinism = false
)

type partitionFunc func(ctx context.Context, argument []byte, p *Partition) error

var registry = struct {
	sync.RWMutex
	functions map[string]partitionFunc
}{functions: map[string]partitionFunc{}}

// Func is a registered function that takes an argument of type A.
type Func[A any] struct {
	name        string
	determinism Determinism
}

// Register names a function over one partition. Call it where package variables
// are set, so that every process of a cluster does. The function may run on
// several partitions at once, and on one more than once.
//
// It panics if the name is taken, or if encoding/gob would lose a part of A.
func Register[A any](name string, determinism Determinism, f func(ctx context.Context, argument A, p *Partition) error) Func[A] {
	if field := droppedField(reflect.TypeFor[A](), map[reflect.Type]bool{}); field != "" {
		panic(fmt.Sprintf("dataset: the argument of %q cannot be sent, because of its field %s", name, field))
	}
	registry.Lock()
	defer registry.Unlock()
	if registry.functions[name] != nil {
		panic(fmt.Sprintf("dataset: a function %q is registered twice", name))
	}
	registry.functions[name] = func(ctx context.Context, encoded []byte, p *Partition) error {
		var sent envelope[A]
		if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&sent); err != nil {
			return fmt.Errorf("reading its argument: %w", err)
		}
		return f(ctx, sent.Argument, p)
	}
	return Func[A]{name, determinism}
}

// envelope lets an argument be a nil pointer, which gob refuses on its own.
type envelope[A any] struct{ Argument A }

// droppedField returns a field within t that gob skips without a word, or "".
func droppedField(t reflect.Type, seen map[reflect.Type]bool) string {
	self := reflect.PointerTo(t)
	if seen[t] || self.Implements(reflect.TypeFor[gob.GobEncoder]()) || self.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) {
		return ""
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Map:
		if field := droppedField(t.Key(), seen); field != "" {
			return field
		}
		return droppedField(t.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return droppedField(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if kind := field.Type.Kind(); !field.IsExported() || kind == reflect.Func || kind == reflect.Chan {
				return field.Name
			}
			if inner := droppedField(field.Type, seen); inner != "" {
				return field.Name + "." + inner
			}
		}
	}
	return ""
}

// Call is a function with its argument.
type Call struct {
	name        string
	determinism Determinism
	argument    []byte
	err         error
}

// With returns a call of f with a copy of argument.
func (f Func[A]) With(argument A) Call {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(envelope[A]{argument})
	if err != nil {
		err = fmt.Errorf("the argument of %q cannot be sent: %w", f.name, err)
	}
	return Call{f.name, f.determinism, encoded.Bytes(), err}
}

// Functions returns the names that have been registered, in order.
func Functions() []string {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Sorted(maps.Keys(registry.functions))
}

func lookUp(name string) partitionFunc {
	registry.RLock()
	defer registry.RUnlock()
	return registry.functions[name]
}
