package remote

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"

	"github.com/apache/arrow/go/v17/arrow/flight"
)

// pieceSize is the most bytes in one Flight message. A value of any size crosses
// as pieces, each of which shows that its sender is alive.
const pieceSize = 256 << 10

// pieceWriter writes bytes as the bodies of Flight messages.
type pieceWriter func(*flight.FlightData) error

func (send pieceWriter) Write(data []byte) (int, error) {
	for piece := range slices.Chunk(data, pieceSize) {
		if err := send(&flight.FlightData{DataBody: piece}); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func newPieceWriter(send pieceWriter) *bufio.Writer { return bufio.NewWriterSize(send, 16<<10) }

// pieceReader reads what a pieceWriter wrote.
type pieceReader struct {
	receive func() (*flight.FlightData, error)
	rest    []byte
	frame   []byte
}

func (r *pieceReader) fill() error {
	for len(r.rest) == 0 {
		piece, err := r.receive()
		if err != nil {
			return err
		}
		r.rest = piece.DataBody
	}
	return nil
}

func (r *pieceReader) Read(into []byte) (int, error) {
	if err := r.fill(); err != nil {
		return 0, err
	}
	n := copy(into, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

func (r *pieceReader) ReadByte() (byte, error) {
	var one [1]byte
	_, err := r.Read(one[:])
	return one[0], err
}

func writeFrame(w *bufio.Writer, frame []byte) error {
	_, _ = w.Write(binary.AppendUvarint(nil, uint64(len(frame)))) // an error stays for the next write
	_, err := w.Write(frame)
	return err
}

// readFrame returns bytes that last until the next call.
func (r *pieceReader) readFrame() (frame []byte, err error) {
	size, err := binary.ReadUvarint(r)
	if err != nil {
		return nil, err
	}
	if size <= uint64(len(r.rest)) {
		frame, r.rest = r.rest[:size], r.rest[size:]
		return frame, nil
	}
	r.frame = slices.Grow(r.frame[:0], int(size))[:size]
	_, err = io.ReadFull(r, r.frame)
	return r.frame, err
}
