package remote

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"runtime/debug"

	"github.com/apache/arrow/go/v17/arrow/flight"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/blockstore"
	"github.com/volleysql/volley/vector"
)

var errNotHeld = status.Error(codes.NotFound, "it is not held there")

// executorService is what an executor offers to the others.
type executorService struct {
	flight.BaseFlightServer
	process *process
}

// DoGet serves some buckets of map outputs, or a cached partition.
func (e *executorService) DoGet(request *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	return serveTicket(request, stream, func(t *ticket, out *bufio.Writer) error {
		r := e.process.current.Load()
		if r == nil || r.Run != t.Run {
			return errNotHeld
		}
		if t.Partition != nil {
			return r.writePartition(out, *t.Partition)
		}
		for _, id := range t.Blocks {
			if err := r.writeBlock(out, id, t.FirstBucket, t.EndBucket); err != nil {
				return err
			}
		}
		return nil
	})
}

func serveTicket(request *flight.Ticket, stream flight.FlightService_DoGetServer, write func(*ticket, *bufio.Writer) error) (err error) {
	debug.SetPanicOnFault(true) // columns lie outside the Go heap
	defer func() {
		if value := recover(); value != nil {
			err = status.Errorf(codes.Internal, "internal error: %v", value)
		}
	}()
	var t ticket
	if err := json.Unmarshal(request.Ticket, &t); err != nil {
		return status.Errorf(codes.InvalidArgument, "reading a ticket: %v", err)
	}
	out := newPieceWriter(stream.Send)
	switch err := write(&t, out); {
	case sqlerr.Has(err, sqlerr.OutOfMemory):
		return status.Error(codes.ResourceExhausted, err.Error())
	case err != nil:
		return err
	}
	return out.Flush()
}

// writeBlock writes frames: the marks, the offsets and the chunk of each segment, and an empty one.
func (r *registration) writeBlock(out *bufio.Writer, id blockstore.BlockID, firstBucket, endBucket int) error {
	block := r.executor.Block(id)
	if block == nil {
		return errNotHeld
	}
	defer block.Release()
	if err := writeChunk(out, block.Marks); err != nil {
		return err
	}
	err := blockstore.EachSegment(r.process.Budget, block, firstBucket, endBucket, func(segment vector.Segment) error {
		offsets, err := binary.Append(nil, binary.LittleEndian, segment.Offsets)
		if err != nil {
			return err
		}
		if err := writeFrame(out, offsets); err != nil {
			return err
		}
		return writeChunk(out, segment.Chunk)
	})
	if err != nil {
		return err
	}
	return writeFrame(out, nil)
}

// writePartition writes a frame for each chunk, and an empty one.
func (r *registration) writePartition(out *bufio.Writer, key blockstore.Key) error {
	chunks, found := r.executor.Partition(key)
	if !found {
		return errNotHeld
	}
	defer releaseChunks(chunks)
	for _, chunk := range chunks {
		if err := writeChunk(out, chunk); err != nil {
			return err
		}
	}
	return writeFrame(out, nil)
}

func writeChunk(out *bufio.Writer, chunk *vector.Chunk) (err error) {
	var data []byte
	if chunk != nil {
		if data, err = chunk.Encode(); err != nil {
			return err
		}
	}
	return writeFrame(out, data)
}
