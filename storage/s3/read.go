package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"github.com/volleysql/volley/storage/files"
)

const (
	// A longer read is several requests at once, since one connection fills no link.
	rangeBytes, rangesAtOnce = 4 << 20, 8
	// rangeTimeout ends a request that has stalled, so that it can be tried again.
	rangeTimeout  = 2 * time.Minute
	rangeAttempts = 3
)

type object struct {
	ctx         context.Context
	store       *store
	bucket, key string
	version     files.Version
}

func (s *store) Open(ctx context.Context, path string, version files.Version) (files.Handle, error) {
	bucket, key := locate(path)
	return &object{ctx, s, bucket, key, version}, nil
}

func (o *object) Close() error { return nil }

func (o *object) ReadAt(p []byte, offset int64) (int, error) {
	n := int(min(int64(len(p)), max(o.version.Size-offset, 0)))
	group, ctx := errgroup.WithContext(o.ctx)
	group.SetLimit(rangesAtOnce)
	for start := 0; start < n; start += rangeBytes {
		group.Go(func() error { return o.readRange(ctx, p[start:min(start+rangeBytes, n)], offset+int64(start)) })
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// readRange tries again when an answer breaks off, which is past where the SDK retries.
func (o *object) readRange(ctx context.Context, p []byte, offset int64) (err error) {
	for attempt, again := 0, true; attempt < rangeAttempts && again; attempt++ {
		if again, err = o.request(ctx, p, offset); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the server sent no whole answer within %s", rangeTimeout)
	}
	return err
}

func (o *object) request(ctx context.Context, p []byte, offset int64) (again bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, rangeTimeout)
	defer cancel()
	out, err := call(ctx, o.store, o.bucket, (*sdk.Client).GetObject, &sdk.GetObjectInput{
		Bucket: &o.bucket, Key: &o.key, IfMatch: new(`"` + o.version.Tag + `"`),
		Range: new(fmt.Sprintf("bytes=%d-%d", offset, offset+int64(len(p))-1)),
	})
	if err != nil {
		return ctx.Err() != nil, err
	}
	defer out.Body.Close()
	switch {
	case versionOf(nil, out.ETag).Tag != o.version.Tag:
		return false, files.ErrChanged
	case aws.ToInt64(out.ContentLength) != int64(len(p)):
		return false, errors.New("the server did not send the range that was asked for")
	}
	if _, err = io.ReadFull(out.Body, p); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the server's answer broke off")
	}
	return err != nil, err
}
