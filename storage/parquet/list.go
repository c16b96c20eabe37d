package parquet

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/volleysql/volley/sqlerr"
)

// location says where a file of a table lies.
type location struct {
	name     string // as the user would write it
	absolute string
	folders  string // those between the table's root and the file, joined by slashes
}

const wildcards = "*?["

// list returns the files that path stands for, in natural order.
func list(path string) ([]location, error) {
	root, pattern := path, []string(nil)
	if _, err := os.Stat(path); err != nil && strings.ContainsAny(path, wildcards) {
		root, pattern = splitGlob(path)
	}
	names, err := walk(nil, root, pattern)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, sqlerr.New(sqlerr.FileNotFound, "found no files at '%s'", path)
	}
	slices.SortFunc(names, naturalOrder)
	names = slices.Compact(names) // ** can reach a file in several ways

	base, err := absolute(root)
	if err != nil {
		return nil, fileError(path, err)
	}
	locations := make([]location, len(names))
	for i, name := range names {
		below, err := filepath.Rel(root, name)
		if err != nil {
			return nil, fileError(name, err)
		}
		locations[i] = location{name, filepath.Join(base, below), filepath.ToSlash(filepath.Dir(below))}
	}
	return locations, nil
}

// absolute differs from filepath.Abs in a working folder that was reached by a
// link, whose parent, to the system, is that of the link's target.
func absolute(path string) (string, error) {
	if !strings.HasPrefix(filepath.Clean(path), "..") {
		return filepath.Abs(path)
	}
	folder, err := os.Getwd()
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	return filepath.Join(folder, path), err
}

// splitGlob returns the deepest folder that holds every match, and the steps from there.
func splitGlob(glob string) (root string, pattern []string) {
	root = filepath.Clean(glob)
	for strings.ContainsAny(root, wildcards) && filepath.Dir(root) != root {
		if _, err := os.Stat(root); err == nil {
			break
		}
		root, pattern = filepath.Dir(root), slices.Insert(pattern, 0, filepath.Base(root))
	}
	return root, pattern
}

// walk appends the files under path that match pattern, or all of them if it has no steps.
func walk(names []string, path string, pattern []string) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fileError(path, err)
	case info.IsDir():
		return walkFolder(names, path, pattern)
	case len(pattern) > 0:
		return names, nil
	case !info.Mode().IsRegular():
		return nil, fileError(path, errors.New("it is not a regular file"))
	}
	return append(names, path), nil
}

func walkFolder(names []string, folder string, pattern []string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fileError(folder, err)
	}
	if len(pattern) == 0 && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "_delta_log" }) {
		return nil, fileError(folder, sqlerr.New(sqlerr.NotSupported, "it is a Delta Lake table, whose files may hold deleted rows"))
	}
	step, rest := "*", pattern
	switch {
	case len(pattern) == 0:
	case pattern[0] == "**":
		if names, err = walkFolder(names, folder, pattern[1:]); err != nil || len(pattern) == 1 {
			return names, err
		}
	default:
		step, rest = pattern[0], pattern[1:]
	}
	for _, entry := range entries {
		matches, err := filepath.Match(step, entry.Name())
		if err != nil {
			return nil, fileError(filepath.Join(folder, step), err)
		}
		if matches && (!hidden(entry.Name()) || hidden(step)) {
			if names, err = walk(names, filepath.Join(folder, entry.Name()), rest); err != nil {
				return nil, err
			}
		}
	}
	return names, nil
}

// hidden reports whether a name is one that writers use for markers, checksums and unfinished work.
func hidden(name string) bool {
	return name[0] == '.' || name[0] == '_' && !strings.Contains(name, "=")
}

// naturalOrder compares runs of digits as numbers.
func naturalOrder(a, b string) int {
	for x, y := a, b; x != "" || y != ""; {
		p, q := leadingDigits(x), leadingDigits(y)
		if p == "" || q == "" {
			p, q = x[:min(1, len(x))], y[:min(1, len(y))]
			if p != q {
				return strings.Compare(p, q)
			}
		}
		m, n := strings.TrimLeft(p, "0"), strings.TrimLeft(q, "0")
		if order := cmp.Or(len(m)-len(n), strings.Compare(m, n)); order != 0 {
			return order
		}
		x, y = x[len(p):], y[len(q):]
	}
	return strings.Compare(a, b)
}

func leadingDigits(s string) string {
	return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))]
}
