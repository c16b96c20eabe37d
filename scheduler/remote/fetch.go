package remote

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/apache/arrow/go/v17/arrow/flight"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

const (
	// A task has at most this many streams open, each holding a window and a segment outside the budget.
	streamsPerTask  = 4
	blocksPerTicket = 4096
)

// blockError says which of a task's outputs could not be fetched.
type blockError struct {
	error
	index int
}

// FetchBlocks implements Transport. It asks each executor for all its blocks at once.
func (r *registration) FetchBlocks(ctx context.Context, budget *vector.Budget, outputs []*scheduler.MapStatus, split rdd.Split, blocks []*vector.Block) (int, error) {
	var requests [][]int
	latest := map[rdd.ExecutorID]int{}
	for i, output := range outputs {
		if output.Executor == r.process.ID {
			if blocks[i] = r.executor.Block(output.Block); blocks[i] == nil {
				return i, errNotHeld
			}
		} else if at, asked := latest[output.Executor]; asked && len(requests[at]) < blocksPerTicket {
			requests[at] = append(requests[at], i)
		} else {
			latest[output.Executor], requests = len(requests), append(requests, []int{i})
		}
	}
	streams, ctx := errgroup.WithContext(ctx)
	streams.SetLimit(streamsPerTask)
	for i := range requests {
		indexes := requests[(i+split.FirstBucket)%len(requests)] // so that reducers do not all start on one executor
		streams.Go(func() error {
			if err := r.fetchFromOne(ctx, budget, outputs, indexes, split, blocks); err != nil {
				return &blockError{err, indexes[0]}
			}
			return nil
		})
	}
	if failed, ok := errors.AsType[*blockError](streams.Wait()); ok {
		return failed.index, failed.error
	}
	return 0, nil
}

func (r *registration) fetchFromOne(ctx context.Context, budget *vector.Budget, outputs []*scheduler.MapStatus, indexes []int, split rdd.Split, blocks []*vector.Block) error {
	t := &ticket{FirstBucket: split.FirstBucket, EndBucket: split.EndBucket}
	for _, i := range indexes {
		t.Blocks = append(t.Blocks, outputs[i].Block)
	}
	arena := vector.NewArena(budget)
	defer arena.Close()
	disk := spill.NewWriter(arena)
	defer disk.Close()
	return r.getFromPeer(ctx, outputs[indexes[0]].Executor, t, func(in *pieceReader) error {
		for _, i := range indexes {
			blocks[i] = new(vector.Block)
			if err := readBlock(in, budget, disk, blocks[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// readBlock reads what writeBlock wrote. Segments go to disk once memory is crowded.
func readBlock(in *pieceReader, budget *vector.Budget, disk *spill.Writer, block *vector.Block) (err error) {
	if block.Marks, err = readChunk(in, budget); err != nil {
		return err
	}
	for {
		frame, err := in.readFrame()
		if err != nil || len(frame) == 0 {
			return err
		}
		segment := vector.Segment{Offsets: make([]int32, len(frame)/4)}
		if _, err := binary.Decode(frame, binary.LittleEndian, segment.Offsets); err != nil {
			return err
		}
		if segment.Chunk, err = readChunk(in, budget); err != nil {
			return err
		}
		if segment, err = disk.Keep(segment); err != nil {
			return err
		}
		block.Segments = append(block.Segments, segment)
	}
}

// readChunk returns nil for an empty frame.
func readChunk(in *pieceReader, budget *vector.Budget) (*vector.Chunk, error) {
	frame, err := in.readFrame()
	if err != nil || len(frame) == 0 {
		return nil, err
	}
	return vector.DecodeChunk(budget, frame, vector.Transient)
}

// FetchPartition implements Transport.
func (r *registration) FetchPartition(ctx context.Context, budget *vector.Budget, from rdd.ExecutorID, key blockstore.Key) (chunks []*vector.Chunk, err error) {
	err = r.getFromPeer(ctx, from, &ticket{Partition: &key}, func(in *pieceReader) error {
		for {
			chunk, err := readChunk(in, budget)
			if chunk == nil {
				return err
			}
			chunks = append(chunks, chunk)
		}
	})
	if err != nil {
		releaseChunks(chunks)
		return nil, err
	}
	return chunks, nil
}

func (r *registration) getFromPeer(ctx context.Context, from rdd.ExecutorID, t *ticket, read func(*pieceReader) error) error {
	client, redial, err := r.peers.client(from)
	if err != nil {
		return err
	}
	if err = r.get(ctx, client, t, read); status.Code(err) == codes.Unavailable {
		redial()
	}
	return err
}

// get has read take the answer to a ticket. A peer that stalls counts as Unavailable.
func (r *registration) get(ctx context.Context, from flight.Client, t *ticket, read func(*pieceReader) error) error {
	t.Run = r.Run
	request, err := json.Marshal(t)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// The driver notices a silent peer first, unless it is only this executor that cannot reach it.
	patience := 2 * r.Timeout
	stalled := time.AfterFunc(patience, func() { cancel(status.Errorf(codes.Unavailable, "nothing came for %s", patience)) })
	defer stalled.Stop()
	stream, err := from.DoGet(ctx, &flight.Ticket{Ticket: request})
	if err == nil {
		err = read(&pieceReader{receive: func() (*flight.FlightData, error) {
			stalled.Reset(patience)
			defer stalled.Stop()
			return stream.Recv()
		}})
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	case status.Code(err) == codes.ResourceExhausted:
		return sqlerr.New(sqlerr.OutOfMemory, "%s", status.Convert(err).Message())
	}
	return err
}

func releaseChunks(chunks []*vector.Chunk) {
	for _, chunk := range chunks {
		chunk.Release()
	}
}
