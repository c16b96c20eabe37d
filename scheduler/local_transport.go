package scheduler

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"weak"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

var (
	errNoExecutor = errors.New("the executor is gone")
	errNoBlock    = errors.New("the executor does not have it")
)

// directTransport passes everything by pointer.
type directTransport struct{ backend *LocalBackend }

func (directTransport) Stage(stage *Stage) (*Stage, error) { return stage, nil }

func (d directTransport) FetchBlocks(ctx context.Context, _ *vector.Budget, outputs []*MapStatus, _ rdd.Split, blocks []*vector.Block) (_ int, err error) {
	for i, output := range outputs {
		if blocks[i], err = d.fetchBlock(ctx, output); err != nil {
			return i, err
		}
	}
	return 0, nil
}

func (d directTransport) fetchBlock(ctx context.Context, output *MapStatus) (*vector.Block, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	e := d.backend.find(output.Executor)
	if e == nil {
		return nil, errNoExecutor
	}
	if block := e.shuffles.Get(output.Block); block != nil {
		return block, nil
	}
	return nil, errNoBlock
}

func (d directTransport) FetchPartition(_ context.Context, _ *vector.Budget, from rdd.ExecutorID, key blockstore.Key) ([]*vector.Chunk, error) {
	e := d.backend.find(from)
	if e == nil {
		return nil, errNoExecutor
	}
	if chunks, found := e.cache.Partition(key); found {
		return chunks, nil
	}
	return nil, errNoBlock
}

func (directTransport) SendChunk(_ *vector.Budget, chunk *vector.Chunk) (*vector.Chunk, error) {
	return chunk, nil
}

// wireTransport encodes and decodes everything, so that what works only by
// pointer fails in one process as it would between two.
type wireTransport struct {
	direct   directTransport
	onDecode func(rdd.RDD) error
	// copies has a func() (*Stage, error) for each stage that the driver still refers to.
	copies sync.Map
}

func (w *wireTransport) Stage(stage *Stage) (*Stage, error) {
	key := weak.Make(stage)
	entry, known := w.copies.LoadOrStore(key, sync.OnceValues(func() (*Stage, error) { return w.copyStage(key.Value()) }))
	if !known {
		runtime.AddCleanup(stage, func(key weak.Pointer[Stage]) { w.copies.Delete(key) }, key)
	}
	defer runtime.KeepAlive(stage)
	copyOnce, _ := entry.(func() (*Stage, error))
	return copyOnce()
}

func (w *wireTransport) copyStage(stage *Stage) (_ *Stage, err error) {
	defer recoverInto(&err)
	data, err := stage.Encode()
	if err != nil {
		return nil, err
	}
	if stage, err = DecodeStage(data); err != nil || w.onDecode == nil {
		return stage, err
	}
	return stage, w.onDecode(stage.RDD)
}

func (w *wireTransport) FetchBlocks(ctx context.Context, budget *vector.Budget, outputs []*MapStatus, split rdd.Split, blocks []*vector.Block) (_ int, err error) {
	for i, output := range outputs {
		if blocks[i], err = w.fetchBlock(ctx, budget, output, split); err != nil {
			return i, err
		}
	}
	return 0, nil
}

func (w *wireTransport) fetchBlock(ctx context.Context, budget *vector.Budget, output *MapStatus, split rdd.Split) (*vector.Block, error) {
	block, err := w.direct.fetchBlock(ctx, output)
	if err != nil {
		return nil, err
	}
	defer block.Release()
	data, err := blockstore.EncodeBuckets(budget, block, split.FirstBucket, split.EndBucket)
	if err != nil {
		return nil, fmt.Errorf("a map output: %w: %w", ErrEncoding, err)
	}
	return blockstore.DecodeBlock(budget, data)
}

func (w *wireTransport) FetchPartition(ctx context.Context, budget *vector.Budget, from rdd.ExecutorID, key blockstore.Key) (copies []*vector.Chunk, err error) {
	chunks, err := w.direct.FetchPartition(ctx, budget, from, key)
	if err != nil {
		return nil, err
	}
	defer releaseChunks(chunks)
	for _, chunk := range chunks {
		if chunk, err = copyChunk(budget, chunk); err != nil {
			releaseChunks(copies)
			return nil, err
		}
		copies = append(copies, chunk)
	}
	return copies, nil
}

func (*wireTransport) SendChunk(budget *vector.Budget, chunk *vector.Chunk) (*vector.Chunk, error) {
	defer chunk.Release()
	return copyChunk(budget, chunk)
}

func copyChunk(budget *vector.Budget, chunk *vector.Chunk) (*vector.Chunk, error) {
	data, use, err := EncodeChunk(budget, chunk)
	if err != nil {
		return nil, err
	}
	return vector.DecodeChunk(budget, data, use)
}
