package function

import (
	"maps"
	"slices"
	"strings"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Function is everything that is known of one scalar function.
type Function struct {
	Name    string
	Aliases []string
	// Usage names the arguments, with optional ones in brackets.
	Usage   string
	Doc     string
	Example Example

	takes    []parameter
	optional int  // how many of the last parameters may be left out
	variadic bool // the last parameter may be repeated
	// refused explains, by number of arguments, a form that dialects read differently.
	refused map[int]string
	plan    planner
}

// Example is an expression and its value, as a cast to text writes it.
type Example struct {
	SQL, Want string
}

// Group is the functions on one topic.
type Group struct {
	Title     string
	Functions []*Function
}

// A planner picks the overload for arguments that already have the types that
// the parameters gave them. It sets Params only to ask for other types.
type planner func(args []Arg) (*Overload, error)

var groups = []Group{
	{"Arithmetic", slices.Concat(arithmeticFunctions, countingFunctions)},
	{"Rounding", roundingFunctions},
	{"Mathematics", mathFunctions},
	{"Trigonometry", trigonometryFunctions},
	{"Bits", bitFunctions},
	{"Comparison", comparisonFunctions},
	{"Parts of text", substringFunctions},
	{"Searching text", searchFunctions},
	{"Building text", slices.Concat(textFunctions, editingFunctions, formattingFunctions)},
	{"Similar text", similarityFunctions},
	{"Regular expressions", regexpFunctions},
	{"Encodings", encodingFunctions},
	{"Hashes", hashingFunctions},
	{"UUIDs and network addresses", identifierFunctions},
	{"Parts of dates and times", datePartFunctions},
	{"Date arithmetic", slices.Concat(dateFunctions, spanFunctions)},
	{"Dates to and from numbers", epochFunctions},
	{"Dates to and from text", dateTextFunctions},
	{"Reading JSON", jsonFunctions},
	{"Building JSON", jsonBuildingFunctions},
	{"Lists", listFunctions},
}

var byName = func() map[string]*Function {
	index := map[string]*Function{}
	for _, f := range All() {
		index[f.Name] = f
		for _, alias := range f.Aliases {
			index[alias] = f
		}
	}
	return index
}()

// parts are the functions that only the binder calls, to state others.
var parts = slices.Concat(jsonParts, momentFunctions)

// Groups returns the functions by topic. They must not be changed.
func Groups() []Group { return groups }

// All returns every function. They must not be changed.
func All() []*Function {
	var all []*Function
	for _, group := range groups {
		all = append(all, group.Functions...)
	}
	return all
}

// Names returns every name and alias, in lower case and in order.
func Names() []string { return slices.Sorted(maps.Keys(byName)) }

// Lookup returns the function with a name or alias in any letter case, or nil.
func Lookup(name string) *Function {
	name = strings.ToLower(name)
	if f := byName[name]; f != nil {
		return f
	}
	return lookUpRegistered(name)
}

// Signature returns the function's name with its arguments.
func (f *Function) Signature() string { return f.Name + "(" + f.Usage + ")" }

// Resolve picks the overload of the named function for args.
func Resolve(name string, args []Arg) (*Overload, error) {
	f := Lookup(name)
	if at := slices.IndexFunc(parts, func(part *Function) bool { return f == nil && part.Name == name }); at >= 0 {
		f = parts[at]
	}
	if f == nil {
		return nil, sqlerr.New(sqlerr.UnknownFunction, "unknown function %s", name)
	}
	converted, err := f.convert(args)
	if err != nil {
		return nil, err
	}
	overload, err := f.plan(converted)
	if err != nil {
		return nil, err
	}
	overload.Name = f.Name
	if overload.Params == nil {
		for _, arg := range converted {
			overload.Params = append(overload.Params, arg.Type)
		}
	}
	return overload, nil
}

// convert returns args as they will be once cast to the function's parameters.
func (f *Function) convert(args []Arg) ([]Arg, error) {
	if reason, ok := f.refused[len(args)]; ok {
		return nil, sqlerr.New(sqlerr.WrongArguments, "%s", reason)
	}
	if len(args) < len(f.takes)-f.optional || len(args) > len(f.takes) && !f.variadic {
		return nil, sqlerr.New(sqlerr.WrongArguments, "wrong number of arguments (%d) for %s", len(args), f.Signature())
	}
	converted := make([]Arg, len(args))
	for i, arg := range args {
		param := f.takes[min(i, len(f.takes)-1)]
		t, ok := param.accept(arg)
		if !ok {
			return nil, sqlerr.New(sqlerr.WrongArguments, "argument %d of %s must be %s, not %s", i+1, f.Signature(), param.wants, arg.Type)
		}
		converted[i] = Arg{Type: t}
		if arg.Constant == nil {
			continue
		}
		// A constant that does not convert fails later, and only if a row reaches it.
		if value, err := CastValue(*arg.Constant, arg.Type, t); err == nil {
			converted[i].Constant = &value
		}
	}
	return converted, nil
}

// The usual combinations of traits.
const (
	partial  = Deterministic | Strict // may fail, and may give NULL
	fallible = partial | NeverNull
	nullable = partial | NeverFails
	total    = fallible | NeverFails
)

// overloadOf returns an overload whose kernel keeps no state.
func overloadOf(result vector.Type, traits Traits, k Kernel) *Overload {
	return &Overload{Result: result, Traits: traits, NewKernel: func() Kernel { return k }}
}

// always plans a function that has one overload.
func always(result vector.Type, traits Traits, k Kernel) planner {
	return func([]Arg) (*Overload, error) { return overloadOf(result, traits, k), nil }
}

func neverFailsIf(safe bool) Traits {
	if safe {
		return NeverFails
	}
	return 0
}

// over plans for arguments of the given types, and asks that they be cast to those.
func (p planner) over(params ...vector.Type) (*Overload, error) {
	args := make([]Arg, len(params))
	for i, t := range params {
		args[i].Type = t
	}
	overload, err := p(args)
	if err == nil {
		overload.Params = params
	}
	return overload, err
}
