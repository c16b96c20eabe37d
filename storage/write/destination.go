package write

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/files"
)

// destination is a file, or a folder of them, that shows nothing until it is published.
type destination struct {
	system     files.FileSystem
	policy     *files.Policy
	name, path string // as written, and resolved
	options    Options
	isFolder   bool
	exists     bool

	// staging is where a folder's files wait. An object store cannot move them, so there it is the folder itself.
	staging string
	token   string
	written []string // relative to staging
	old     []string // the data files that were there, relative to path
}

func openDestination(ctx context.Context, to Target) (*destination, error) {
	system, path, err := to.Policy.Resolve(to.Path, files.Writing)
	if err != nil {
		return nil, err
	}
	info, err := system.Stat(ctx, path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, files.Error(to.Path, err)
	}
	d := &destination{system: system, policy: to.Policy, name: to.Path, path: path, exists: err == nil, token: strings.ToLower(rand.Text()[:12])}
	d.isFolder = info.IsFolder || len(to.PartitionBy) > 0 || strings.HasSuffix(to.Path, "/")
	if d.options, err = ParseOptions(to.Path, d.isFolder, to.Options); err != nil {
		return nil, err
	}
	switch existing := d.options.Existing; {
	case d.exists && (info.IsSpecial || d.isFolder != info.IsFolder):
		return nil, sqlerr.New(sqlerr.TableExists, "%q exists, and is not what COPY would write there: a plain file, or with PARTITION_BY a folder", d.name)
	case existing == Append && !d.isFolder:
		return nil, badOption("APPEND adds a file to a folder: end the path with /")
	case existing == OverwritePartitions && len(to.PartitionBy) == 0:
		return nil, badOption("OVERWRITE_PARTITIONS needs PARTITION_BY")
	}
	if d.staging = path; d.isFolder && !files.IsURL(path) {
		d.staging = files.Join(path, ".volley-"+d.token)
	}
	if d.isFolder && d.exists {
		if err := d.findOld(ctx, ""); err != nil {
			return nil, files.Error(d.name, err)
		}
	}
	if d.options.Existing == Refuse && d.exists && (!d.isFolder || len(d.old) > 0) {
		return nil, sqlerr.New(sqlerr.TableExists, "%q exists: add (OVERWRITE) to replace it, or for a folder (APPEND) or (OVERWRITE_PARTITIONS)", d.name)
	}
	return d, nil
}

// findOld lists the files that COPY could have written: those of its format, directly or under key=value folders.
func (d *destination) findOld(ctx context.Context, folder string) error {
	entries, err := d.system.List(ctx, files.Join(d.path, folder))
	for _, entry := range entries {
		switch name := strings.TrimPrefix(folder+"/"+entry.Name, "/"); {
		case files.IsHidden(entry.Name) && !strings.Contains(entry.Name, "=") || entry.IsSpecial || err != nil:
		case entry.IsLink && strings.Contains(entry.Name, "="):
			err = sqlerr.New(sqlerr.BadFile, "%s is a link, and COPY does not write through links", name)
		case entry.IsFolder && strings.Contains(entry.Name, "="):
			err = d.findOld(ctx, name)
		case !entry.IsFolder && !entry.IsLink && files.Extension(entry.Name) == files.Extension(d.options.extension()):
			d.old = append(d.old, name)
		}
	}
	return err
}

// create starts the file of a partition, whose folder is empty or ends with a slash.
func (d *destination) create(ctx context.Context, partition string) (files.Draft, error) {
	if !d.isFolder {
		return d.system.Create(ctx, d.path)
	}
	name := partition + "part-" + d.token + d.options.extension()
	if _, _, err := d.policy.Resolve(files.Join(d.path, name), files.Writing); err != nil {
		return nil, err
	}
	d.written = append(d.written, name)
	return d.system.Create(ctx, files.Join(d.staging, name))
}

// publish shows the new files, and only then removes those that they replace.
func (d *destination) publish(ctx context.Context) error {
	if !d.isFolder {
		return nil
	}
	if err := d.moveIn(ctx); err != nil {
		return err
	}
	written := map[string]bool{}
	for _, name := range d.written {
		written[folderOf(name)] = true
	}
	d.written = nil
	var failures []error
	for _, name := range d.old {
		if d.options.Existing == Overwrite || d.options.Existing == OverwritePartitions && written[folderOf(name)] {
			failures = append(failures, d.remove(ctx, d.path, name))
		}
	}
	return errors.Join(failures...)
}

func folderOf(name string) string { return name[:strings.LastIndexByte(name, '/')+1] }

func (d *destination) moveIn(ctx context.Context) error {
	if d.staging == d.path {
		return nil
	}
	if parent, name := files.Split(d.path); !d.exists && len(d.written) > 0 {
		// A new folder appears in one step. It holds only the staging folder, which takes its place.
		beside := files.Join(parent, "."+name+"-"+d.token)
		if d.system.Rename(ctx, d.staging, beside) == nil {
			d.staging = beside
			if d.system.Remove(ctx, d.path) == nil && d.system.Rename(ctx, beside, d.path) == nil {
				return nil
			}
		}
	}
	for i, name := range d.written {
		if err := d.system.Rename(ctx, files.Join(d.staging, name), files.Join(d.path, name)); err != nil {
			for _, moved := range d.written[:i] {
				_ = d.remove(ctx, d.path, moved)
			}
			return err
		}
		_ = d.remove(ctx, d.staging, name) // only its folders are left
	}
	_ = d.system.Remove(ctx, d.staging)
	return nil
}

// remove deletes a file under root, and the folders that this leaves empty.
func (d *destination) remove(ctx context.Context, root, name string) error {
	err := d.system.Remove(ctx, files.Join(root, name))
	for _, at := range slices.Backward(slashes(name)) {
		if d.system.Remove(ctx, files.Join(root, name[:at])) != nil {
			break
		}
	}
	return err
}

func slashes(name string) (positions []int) {
	for at, b := range []byte(name) {
		if b == '/' {
			positions = append(positions, at)
		}
	}
	return positions
}

// discard removes what has not been published.
func (d *destination) discard(ctx context.Context) {
	for _, name := range d.written {
		_ = d.remove(ctx, d.staging, name)
	}
	if len(d.written) > 0 && d.staging != d.path {
		if _ = d.system.Remove(ctx, d.staging); !d.exists {
			_ = d.system.Remove(ctx, d.path)
		}
	}
}
