package function

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/volleysql/volley/exec/function/jsontext"
	"github.com/volleysql/volley/vector"
)

func containsPaths(paths *memo[jsontext.Path]) Kernel {
	return rowKernel(func(args []*vector.Vector, i int) (int64, error) {
		all, err := wantsAll(texts(args[1])[i])
		if err != nil {
			return 0, err
		}
		for at := 2; at < len(args); at++ {
			_, err := extract(texts(args[0])[i], paths, args[at:at+1], i)
			if err != nil && !errors.Is(err, errNull) {
				return 0, err
			}
			if found := err == nil; found != all {
				return boolInt(found), nil
			}
		}
		return boolInt(all), nil
	})
}

func containsJSON(whole, part string, depth int) (bool, error) {
	kind, partKind := jsontext.KindOf(whole), jsontext.KindOf(part)
	switch {
	case depth > jsontext.MaxDepth:
		return false, depthError(errTooDeep)
	case kind == jsontext.Object && partKind == jsontext.Object:
		for c := jsontext.Members(part); c.Next(); {
			member, ok := jsontext.Member(whole, jsontext.Unquote(c.Key))
			if !ok {
				return false, nil
			}
			if has, err := containsJSON(member, c.Value, depth+1); !has {
				return false, err
			}
		}
		return true, nil
	case kind != jsontext.Array:
		return sameJSON(whole, part)
	}
	for wanted := jsontext.Elements(asArray(part)); wanted.Next(); {
		has := false
		for c := jsontext.Elements(whole); !has && c.Next(); {
			var err error
			if has, err = containsJSON(c.Value, wanted.Value, depth+1); err != nil {
				return false, err
			}
		}
		if !has {
			return false, nil
		}
	}
	return true, nil
}

func asArray(value string) string {
	if jsontext.KindOf(value) == jsontext.Array {
		return value
	}
	return "[" + value + "]"
}

func overlapsJSON(a, b string) (int64, error) {
	if jsontext.KindOf(a) != jsontext.Object || jsontext.KindOf(b) != jsontext.Object {
		a, b = asArray(a), asArray(b)
	}
	for x := jsontext.Children(a); x.Next(); {
		for y := jsontext.Children(b); y.Next(); {
			if jsontext.Unquote(x.Key) != jsontext.Unquote(y.Key) {
				continue
			}
			if same, err := sameJSON(x.Value, y.Value); same || err != nil {
				return 1, err
			}
		}
	}
	return 0, nil
}

func wantsAll(mode string) (bool, error) {
	all := strings.EqualFold(mode, "all")
	if !all && !strings.EqualFold(mode, "one") {
		return false, badArgument("expected 'one' or 'all', not %s", quoted(mode))
	}
	return all, nil
}

var (
	likeToken = regexp.MustCompile(`(?s)\\?.`)
	plainName = regexp.MustCompile(`^[\pL_$][\pL\d_$]*$`)
)

// compileLike compiles a pattern of LIKE whose escape is a backslash.
func compileLike(text string) (pattern, error) {
	return compileRE2("(?s)^" + likeToken.ReplaceAllStringFunc(text, func(token string) string {
		switch {
		case token == "%":
			return ".*"
		case token == "_":
			return "."
		case len(token) > 1:
			token = strings.TrimPrefix(token, `\`)
		}
		return regexp.QuoteMeta(token)
	}) + "$")
}

func searchJSON(patterns *memo[pattern]) Kernel {
	return rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		all, err := wantsAll(texts(args[1])[i])
		if err != nil {
			return nil, err
		}
		p, err := patterns.get(texts(args[2])[i])
		if err != nil {
			return nil, err
		}
		value := texts(args[0])[i]
		if err := checkDepth(value); err != nil {
			return nil, err
		}
		switch paths := p.appendPaths(nil, value, []byte("$")); {
		case paths == nil:
			return nil, errNull
		case all && len(paths) > 1:
			return appendTextList(dst, slices.Values(paths)), nil
		default:
			return jsontext.AppendQuoted(dst, paths[0]), nil
		}
	})
}

// appendPaths appends the path of each string that matches within value, which is at path.
func (p *pattern) appendPaths(paths []string, value string, path []byte) []string {
	if jsontext.KindOf(value) == jsontext.String && p.matches(jsontext.Unquote(value)) {
		return append(paths, string(path))
	}
	for c, index := jsontext.Children(value), 0; c.Next(); index++ {
		step := "." + c.Key
		if c.Key == "" {
			step = "[" + strconv.Itoa(index) + "]"
		} else if name := jsontext.Unquote(c.Key); plainName.MatchString(name) {
			step = "." + name
		}
		paths = p.appendPaths(paths, c.Value, append(path, step...))
	}
	return paths
}

func appendIndented(dst []byte, value string) ([]byte, error) {
	if err := cmp.Or(checkDepth(value), checkRoom(jsontext.Depth(value), len(value))); err != nil {
		return nil, err
	}
	indented := bytes.NewBuffer(dst)
	if json.Indent(indented, bytesOf(value), "", "  ") != nil {
		return nil, notIn("JSON", value)
	}
	return indented.Bytes(), nil
}
