package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/volleysql/volley/sqlerr"
)

// Policy says which paths a statement may reach. Each entry is a file, or a
// folder with all that is under it, and may be a URL. Paths are compared by where
// they lead, after links and "..". A nil Policy allows everything.
type Policy struct {
	// Read lists what may be read. A glob here allows that same glob, and "-" allows standard input.
	Read []string
	// Write lists what may be read and written.
	Write []string
	// Deny lists what is out of reach even under Read or Write, such as a database's own folder.
	Deny []string
}

// Access is what a statement means to do with a path.
type Access uint8

// The kinds of access.
const (
	Reading Access = iota
	Writing
)

// accessDenied is MySQL's code for a path outside secure_file_priv.
const accessDenied = sqlerr.ReadOnly

// Resolve returns the file system of a path that a user wrote, and the path to
// use there, which is absolute and holds no links. The path need not exist.
// Whoever goes on to paths below it resolves those too, as they may be links.
func (p *Policy) Resolve(path string, access Access) (FileSystem, string, error) {
	resolved, err := p.fence(access).resolve(path, respell(path))
	if err != nil {
		return nil, "", err
	}
	system, err := systemOf(resolved)
	return system, resolved, err
}

// fence is a policy for one kind of access, with its entries resolved. Nil allows everything.
type fence struct{ allowed, denied []string }

func (p *Policy) fence(access Access) *fence {
	if p == nil {
		return nil
	}
	f := &fence{allowed: resolveAll(p.Write), denied: resolveAll(p.Deny)}
	if access == Reading {
		f.allowed = append(f.allowed, resolveAll(p.Read)...)
	}
	return f
}

func resolveAll(paths []string) (resolved []string) {
	for _, path := range paths {
		if target, err := realPath(respell(path)); err == nil && path != "" {
			resolved = append(resolved, target)
		}
	}
	return resolved
}

// resolve returns where path leads. A refusal is the same whether or not anything is there.
func (f *fence) resolve(name, path string) (string, error) {
	resolved, err := realPath(path)
	if f != nil && (err != nil || !f.allows(resolved)) {
		return "", refuse(name)
	}
	if err != nil {
		return "", Error(name, err)
	}
	return resolved, nil
}

func refuse(name string) error {
	return sqlerr.New(accessDenied, "'%s' is outside the paths that this connection may use: see allow_path", name)
}

func (f *fence) allows(resolved string) bool {
	if f == nil {
		return true
	}
	// A server or a proxy may tidy these away, after we have compared the path.
	if IsURL(resolved) && slices.Contains(strings.Split(strings.ReplaceAll(resolved, `\`, "/"), "/"), "..") {
		return false
	}
	return !f.denies(resolved) && slices.ContainsFunc(f.allowed, func(top string) bool { return isUnder(resolved, top) })
}

// denies ignores letter case, as some file systems do.
func (f *fence) denies(resolved string) bool {
	return f != nil && slices.ContainsFunc(f.denied, func(top string) bool { return isUnder(strings.ToLower(resolved), strings.ToLower(top)) })
}

func isUnder(path, top string) bool { return path == top || strings.HasPrefix(path, Join(top, "")) }

// realPath returns path made absolute and free of links, as far as it exists.
func realPath(path string) (string, error) {
	if IsURL(path) {
		return path, nil
	}
	if path == "" {
		return "", fs.ErrNotExist
	}
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		folder, name := Split(path)
		if _, dangling := os.Lstat(path); dangling == nil || name == "" || name == ".." {
			return "", err
		}
		folder, err = realPath(folder)
		return filepath.Join(folder, name), err
	}
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	if filepath.VolumeName(resolved) != "" || os.IsPathSeparator(resolved[0]) { // Windows's C:name and \name
		return filepath.Abs(resolved)
	}
	folder, err := os.Getwd()
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	return filepath.Join(folder, resolved), err
}
