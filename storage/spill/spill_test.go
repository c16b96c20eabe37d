package spill

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/volleysql/volley/vector"
)

func newTestWriter(t *testing.T) (_ *Writer, dir string) {
	budget, dir := vector.NewBudget(1<<30), t.TempDir()
	budget.Configure(1, dir)
	arena := vector.NewArena(budget)
	w := NewWriter(arena)
	t.Cleanup(func() {
		w.Close()
		if arena.Close(); budget.Used() != 0 || OpenFiles() != 0 {
			t.Errorf("%d bytes and %d files are left", budget.Used(), OpenFiles())
		}
	})
	return w, dir
}

func write(t *testing.T, w *Writer) (*vector.Chunk, error) {
	builder, values := vector.NewBuilder(w.arena, vector.BigIntType, vector.Transient), vector.OfUnboundedInts([]int64{1, 2, 3})
	if err := builder.Append(&values); err != nil {
		t.Fatal(err)
	}
	col, err := builder.Finish(nil)
	if err != nil {
		t.Fatal(err)
	}
	return w.WriteColumns(&vector.Chunk{Len: 3, Cols: []*vector.Column{col}})
}

func TestFileIsPrivateAndChecked(t *testing.T) {
	w, dir := newTestWriter(t)
	written, err := write(t, w)
	if err != nil {
		t.Fatal(err)
	}
	defer written.Release()
	if runtime.GOOS != "windows" {
		names, _ := os.ReadDir(dir)
		if info, err := w.file.handle.Stat(); err != nil || info.Mode().Perm() != 0o600 || len(names) > 0 {
			t.Errorf("the file is %v (%v), and its folder has %v", info, err, names)
		}
	}
	loaded, err := written.Cols[0].Load(w.arena.Budget())
	if err != nil || loaded.Value(2) != vector.IntValue(3) {
		t.Fatalf("read back %v, %v", loaded, err)
	}
	loaded.Release()
	if _, err := w.file.handle.WriteAt([]byte{9}, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := written.Cols[0].Load(w.arena.Budget()); err == nil || !strings.Contains(err.Error(), errChanged.Error()) {
		t.Errorf("a changed byte gave %v", err)
	}
}

func TestFullDiskNamesTheFolder(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("there is no device that is always full:", err)
	}
	w, dir := newTestWriter(t)
	if w.file, err = createFile(dir); err != nil {
		t.Fatal(err)
	}
	w.file.handle.Close()
	w.file.handle = full
	if _, err := write(t, w); err == nil || !strings.Contains(err.Error(), dir) || !strings.Contains(err.Error(), "no space left") {
		t.Errorf("got %v", err)
	}
}
