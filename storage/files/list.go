package files

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/volleysql/volley/sqlerr"
)

// member is a file of a table.
type member struct {
	File
	folders string // those above it that may be key=value, joined by slashes
}

const wildcards = "*?["

// lister finds the files that one path stands for.
type lister struct {
	ctx    context.Context
	system FileSystem
	fence  *fence
}

// visit is a file or a folder that a listing has reached.
type visit struct {
	member
	isFolder bool
	pattern  []string // the steps that are left to match; none for everything
	refusal  error    // for any file under it
	parent   *visit
}

// list returns the files that a path stands for, in natural order.
func (r *Reader) list(ctx context.Context, written string, policy *Policy) ([]member, error) {
	l := lister{ctx: ctx, fence: policy.fence(Reading)}
	root, err := l.root(written, policy)
	if err != nil {
		return nil, err
	}
	var members []member
	for level := []*visit{root}; len(level) > 0; {
		var folders []*visit
		for _, v := range level {
			switch {
			case v.isFolder:
				folders = append(folders, v)
			case v.refusal != nil:
				return nil, v.refusal
			default:
				members = append(members, v.member)
			}
		}
		found := make([][]*visit, len(folders))
		err := inParallel(ctx, len(folders), r.workers(&root.File), func(i int) (err error) {
			found[i], err = l.enter(folders[i])
			return err
		})
		if err != nil {
			return nil, err
		}
		level = slices.Concat(found...)
	}
	if len(members) == 0 {
		return nil, cmp.Or[error](root.refusal, sqlerr.New(sqlerr.FileNotFound, "found no files at '%s'", written))
	}
	slices.SortFunc(members, func(a, b member) int { return naturalOrder(a.Name, b.Name) })
	return slices.Compact(members), nil // ** can reach a file in several ways
}

// root returns the file or the deepest folder that holds every match. What
// exists is taken at its word, so brackets in a folder's name are no pattern.
func (l *lister) root(written string, policy *Policy) (*visit, error) {
	trusted := policy != nil && slices.Contains(policy.Read, written)
	root := &visit{member: member{File: File{Name: respell(written)}}}
	for {
		fence := l.fence
		if trusted {
			fence = nil
		}
		info, err := l.locate(root, fence)
		if err == nil {
			root.isFolder, root.Version = info.IsFolder, info.Version
			break
		}
		folder, name := Split(root.Name)
		if name == "" || !strings.ContainsAny(root.Name, wildcards) {
			if sqlerr.Has(err, accessDenied) {
				err = refuse(written)
			}
			return nil, err
		}
		root.Name, root.pattern = folder, slices.Insert(root.pattern, 0, name)
	}
	if trusted {
		l.fence.allowed = append(l.fence.allowed, root.Path)
	}
	if !l.fence.allows(root.Path) {
		return nil, refuse(written)
	}
	if !root.isFolder && len(root.pattern) > 0 {
		return nil, sqlerr.New(sqlerr.FileNotFound, "found no files at '%s'", written)
	}
	folder := root.Name
	if root.isFolder {
		root.refusal = l.tableAbove(root)
	} else {
		folder, _ = Split(folder)
	}
	for above, name := Split(folder); strings.Contains(name, "="); above, name = Split(above) {
		root.folders = name + "/" + root.folders
	}
	return root, nil
}

// locate sets the path and the file system of what v names.
func (l *lister) locate(v *visit, fence *fence) (info Info, err error) {
	if v.Path, err = fence.resolve(v.Name, v.Name); err != nil {
		return info, err
	}
	if l.system, err = systemOf(v.Path); err == nil {
		info, err = l.system.Stat(l.ctx, v.Path)
	}
	if err == nil && info.IsSpecial {
		err = errSpecial
	}
	if err != nil {
		return info, Error(v.Name, err)
	}
	return info, nil
}

var errSpecial = errors.New("it is not a regular file")

// enter returns what lies in a folder and matches its pattern.
func (l *lister) enter(folder *visit) ([]*visit, error) {
	for above := folder.parent; above != nil; above = above.parent {
		if above.Path == folder.Path {
			return nil, Error(folder.Name, errors.New("it is a link to a folder that holds it"))
		}
	}
	entries, err := l.system.List(l.ctx, folder.Path)
	if err != nil {
		return nil, Error(folder.Name, err)
	}
	if folder.refusal == nil {
		folder.refusal = l.tableAt(folder.Name, folder.Path, entries)
	}
	return l.match(folder, entries, folder.pattern)
}

func (l *lister) match(folder *visit, entries []Info, pattern []string) (found []*visit, err error) {
	step, rest := "*", pattern
	switch {
	case len(pattern) == 0:
	case pattern[0] == "**":
		if found, err = l.match(folder, entries, pattern[1:]); err != nil || len(pattern) == 1 {
			return found, err
		}
	default:
		step, rest = pattern[0], pattern[1:]
	}
	for _, entry := range entries {
		matches, err := path.Match(step, entry.Name)
		if matches = matches || step == entry.Name; err != nil && !matches {
			return nil, Error(Join(folder.Name, step), err)
		}
		if !matches || IsHidden(entry.Name) && !IsHidden(step) || step == "*" && !entry.IsFolder && isAside(entry.Name) {
			continue
		}
		next, err := l.reach(folder, entry, rest)
		if err != nil {
			return nil, err
		}
		if next != nil {
			found = append(found, next)
		}
	}
	return found, nil
}

// reach returns the visit to an entry of a folder, or nil if there is none to make.
func (l *lister) reach(folder *visit, entry Info, pattern []string) (_ *visit, err error) {
	v := &visit{member: folder.member, pattern: pattern, refusal: folder.refusal, parent: folder}
	v.Name, v.Path = Join(folder.Name, entry.Name), Join(folder.Path, entry.Name)
	if entry.IsLink {
		if v.Path, err = l.fence.resolve(v.Name, v.Path); err != nil {
			return nil, err
		}
		name := entry.Name
		if entry, err = l.system.Stat(l.ctx, v.Path); err != nil {
			return nil, Error(v.Name, err)
		}
		entry.Name = name
	}
	switch {
	case !entry.IsFolder && len(pattern) > 0:
		return nil, nil
	case !l.fence.allows(v.Path):
		return nil, refuse(v.Name)
	case entry.IsSpecial:
		return nil, Error(v.Name, errSpecial)
	case entry.IsFolder:
		v.folders += entry.Name + "/"
	}
	v.isFolder, v.Version = entry.IsFolder, entry.Version
	return v, nil
}

// IsHidden reports whether a name is one that writers use for markers, checksums, locks and unfinished work.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

// isAside reports whether a file is one that lies beside data, and holds none.
func isAside(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{"readme", "readme.txt", "license", "license.txt", "thumbs.db", "desktop.ini"}, name) ||
		slices.Contains([]string{".md", ".crc"}, path.Ext(name)) || strings.HasSuffix(name, "_$folder$")
}

// naturalOrder compares runs of digits as numbers.
func naturalOrder(a, b string) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	same = len(strings.TrimRight(a[:same], digits))
	for x, y := a[same:], b[same:]; x != "" || y != ""; {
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

const digits = "0123456789"

func leadingDigits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, digits))] }
