package function

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/volleysql/volley/vector"
)

// registered has the *Function of each name that a program has added.
var registered sync.Map

// Register adds a function of one overload, under a name in lower case.
func Register(name string, overload Overload) error {
	f := &Function{Name: name, plan: func([]Arg) (*Overload, error) {
		own := overload
		own.Params = slices.Clone(own.Params)
		return &own, nil
	}}
	var usage []string
	for _, t := range overload.Params {
		usage = append(usage, t.String())
		f.takes = append(f.takes, parameter{wants: t.String(), accept: func(Arg) (vector.Type, bool) { return t, true }})
	}
	f.Usage = strings.Join(usage, ", ")
	if _, taken := registered.LoadOrStore(name, f); taken {
		return fmt.Errorf("there is a function named %s already", name)
	}
	return nil
}

func lookUpRegistered(name string) *Function {
	found, _ := registered.Load(name)
	f, _ := found.(*Function)
	return f
}
