package write

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// Target is where COPY writes, and with what.
type Target struct {
	Path    string
	Options map[string][]string
	// PartitionBy has the columns that name folders, and are left out of the files.
	PartitionBy []int
	Policy      *files.Policy
	Budget      *vector.Budget
	Threads     int
}

// Copy writes rows to a file or a folder, where they appear only once all are
// written. It calls start when the target has been checked; each partition's rows have to come together.
func Copy(ctx context.Context, to Target, schema vector.Schema, start func() (next func() (*vector.Batch, error), err error)) (rows int64, err error) {
	d, err := openDestination(ctx, to)
	if err != nil {
		return 0, err
	}
	next, err := start()
	if err != nil {
		return 0, err
	}
	c := newCopier(to, d, schema)
	defer c.close(context.WithoutCancel(ctx))
	for {
		batch, err := next()
		if err != nil {
			return 0, err
		}
		if batch == nil {
			break
		}
		if err := c.add(ctx, batch); err != nil {
			return 0, files.Error(to.Path, err)
		}
		rows += int64(batch.Len)
	}
	if rows == 0 && len(to.PartitionBy) == 0 {
		err = c.beginFile(ctx, "")
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return 0, files.Error(to.Path, err)
	}
	if err = c.endFile(); err == nil {
		err = d.publish(context.WithoutCancel(ctx))
	}
	if err != nil {
		return 0, files.Error(to.Path, err)
	}
	return rows, nil
}

type copier struct {
	Target
	destination *destination
	arena       *vector.Arena
	all, schema vector.Schema // with the partition's columns, and without
	kept        []int
	rows        *vector.ChunkBuilder
	slicer      vector.Slicer

	key      []vector.Value // of the open file's partition
	draft    files.Draft
	pipeline *pipeline
}

func newCopier(to Target, d *destination, schema vector.Schema) *copier {
	c := &copier{Target: to, destination: d, arena: vector.NewArena(to.Budget), all: schema}
	for i, field := range schema {
		if !slices.Contains(to.PartitionBy, i) {
			field.Type = field.Type.InZone(nil)
			c.kept, c.schema = append(c.kept, i), append(c.schema, field)
		}
	}
	c.rows = vector.NewChunkBuilder(c.arena, c.schema.Types(), vector.Transient)
	return c
}

func (c *copier) add(ctx context.Context, batch *vector.Batch) error {
	const textRows = 16 * vector.BatchSize // text is several times the size of its rows
	inPartition := func(row int) bool {
		return slices.EqualFunc(c.PartitionBy, c.key, func(column int, v vector.Value) bool { return batch.Cols[column].Value(row).Compare(v) == 0 })
	}
	cols := make([]vector.Vector, len(c.kept))
	for i, column := range c.kept {
		cols[i] = batch.Cols[column]
	}
	var end int
	for start := 0; start < batch.Len; start = end {
		if c.draft == nil || !inPartition(start) {
			if err := c.endFile(); err != nil {
				return err
			}
			if err := c.beginFile(ctx, c.enterPartition(batch, start)); err != nil {
				return err
			}
		}
		if end = batch.Len; !inPartition(end - 1) {
			for end = start + 1; inPartition(end); {
				end++
			}
		}
		if err := c.rows.Append(c.slicer.Slice(cols, start, end)); err != nil {
			return err
		}
		if c.rows.Full() || c.destination.options.isText() && c.rows.Len() >= textRows {
			if err := c.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// enterPartition returns the folders of a row, as Hive names them.
func (c *copier) enterPartition(batch *vector.Batch, row int) (folder string) {
	c.key = c.key[:0]
	for _, column := range c.PartitionBy {
		value, text := batch.Cols[column].Value(row), "__HIVE_DEFAULT_PARTITION__"
		if value.Text = strings.Clone(value.Text); !value.Null {
			text = escapeFolder(c.all[column].Type.InZone(nil).Format(value))
		}
		c.key, folder = append(c.key, value), folder+escapeFolder(c.all[column].Name)+"="+text+"/"
	}
	return folder
}

// escapeFolder leaves nothing that a file system, a glob or a reader could take for more than text.
func escapeFolder(text string) string {
	var escaped strings.Builder
	for i, b := range []byte(text) {
		plain := b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z' || b == '-' || i > 0 && (b == '_' || b == '.' && i < len(text)-1)
		if plain {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return escaped.String()
}

func (c *copier) beginFile(ctx context.Context, partition string) (err error) {
	if c.draft, err = c.destination.create(ctx, partition); err != nil {
		return err
	}
	file, err := newFileWriter(c.draft, c.schema, c.destination.options)
	c.pipeline = newPipeline(file, c.Budget, c.Threads)
	return err
}

func (c *copier) flush() error {
	if c.rows.Len() == 0 {
		return nil
	}
	chunk, err := c.rows.Finish(nil)
	if err != nil {
		return err
	}
	return c.pipeline.send(chunk)
}

func (c *copier) endFile() error {
	if c.draft == nil {
		return nil
	}
	if err := cmp.Or(c.flush(), c.pipeline.wait()); err != nil {
		return err
	}
	if err := c.pipeline.file.close(); err != nil {
		return err
	}
	return c.draft.Commit()
}

func (c *copier) close(ctx context.Context) {
	if c.pipeline != nil {
		_ = c.pipeline.wait() // whatever failed has been reported
	}
	if c.draft != nil {
		c.draft.Discard()
	}
	c.destination.discard(ctx)
	c.arena.Close()
}
