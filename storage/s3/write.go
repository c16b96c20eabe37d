package s3

import (
	"bytes"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"golang.org/x/sync/errgroup"

	"github.com/volleysql/volley/storage/files"
)

const (
	// Parts grow by partBytes with each thousand, since an object may have only ten thousand.
	partBytes, partsAtOnce = 8 << 20, 2
	abortTimeout           = 30 * time.Second
)

// upload is one request if the object is small, and otherwise one for each part.
type upload struct {
	ctx         context.Context
	store       *store
	bucket, key string
	pending     []byte

	id       *string // set between the first part and the end
	checksum types.ChecksumAlgorithm
	parts    []*types.CompletedPart
	sending  *errgroup.Group
	partCtx  context.Context
}

func (s *store) Create(ctx context.Context, path string) (files.Draft, error) {
	u := &upload{ctx: ctx, store: s}
	if u.bucket, u.key = locate(path); u.key == "" {
		return nil, errors.New("the path names a bucket, and no object")
	}
	u.sending, u.partCtx = errgroup.WithContext(ctx)
	u.sending.SetLimit(partsAtOnce)
	return u, nil
}

func (u *upload) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		room := partBytes*(1+len(u.parts)/1000) - len(u.pending)
		if room == 0 {
			if err := u.sendPart(); err != nil {
				return len(p) - len(rest), err
			}
		}
		n := min(room, len(rest))
		u.pending, rest = append(u.pending, rest[:n]...), rest[n:]
	}
	return len(p), nil
}

func (u *upload) begin() error {
	client, err := u.store.connect(u.ctx)
	if err != nil {
		return err
	}
	if client.Options().BaseEndpoint == nil { // the SDK sends one with each part, and S3 wants it announced
		u.checksum = types.ChecksumAlgorithmCrc32
	}
	out, err := call(u.ctx, u.store, u.bucket, (*sdk.Client).CreateMultipartUpload,
		&sdk.CreateMultipartUploadInput{Bucket: &u.bucket, Key: &u.key, ChecksumAlgorithm: u.checksum})
	if err == nil {
		u.id = out.UploadId
	}
	return err
}

func (u *upload) sendPart() error {
	if u.partCtx.Err() != nil {
		return context.Cause(u.partCtx)
	}
	if u.id == nil {
		if err := u.begin(); err != nil {
			return err
		}
	}
	part := &types.CompletedPart{PartNumber: new(int32(len(u.parts) + 1))}
	request := &sdk.UploadPartInput{
		Bucket: &u.bucket, Key: &u.key, UploadId: u.id, PartNumber: part.PartNumber, ChecksumAlgorithm: u.checksum, Body: bytes.NewReader(u.pending),
	}
	u.parts, u.pending = append(u.parts, part), nil
	u.sending.Go(func() error {
		out, err := call(u.partCtx, u.store, u.bucket, (*sdk.Client).UploadPart, request)
		if err == nil {
			part.ETag, part.ChecksumCRC32 = out.ETag, out.ChecksumCRC32
		}
		return err
	})
	return nil
}

func (u *upload) Commit() error {
	defer u.Discard()
	if u.id == nil {
		put := func(c *sdk.Client, ctx context.Context, in *sdk.PutObjectInput, how ...func(*sdk.Options)) (*sdk.PutObjectOutput, error) {
			in.Body = bytes.NewReader(u.pending) // afresh, should the request go again to another region
			return c.PutObject(ctx, in, how...)
		}
		_, err := call(u.ctx, u.store, u.bucket, put, &sdk.PutObjectInput{Bucket: &u.bucket, Key: &u.key})
		return err
	}
	if err := u.sendPart(); err != nil {
		return err
	}
	if err := u.sending.Wait(); err != nil {
		return err
	}
	whole := new(types.CompletedMultipartUpload)
	for _, part := range u.parts {
		whole.Parts = append(whole.Parts, *part)
	}
	_, err := call(u.ctx, u.store, u.bucket, (*sdk.Client).CompleteMultipartUpload,
		&sdk.CompleteMultipartUploadInput{Bucket: &u.bucket, Key: &u.key, UploadId: u.id, MultipartUpload: whole})
	if err == nil {
		u.id = nil
	}
	return err
}

// Discard frees the parts, which would be billed until a bucket's own rules did.
func (u *upload) Discard() {
	_ = u.sending.Wait()
	if u.pending = nil; u.id != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(u.ctx), abortTimeout)
		defer cancel()
		_, _ = call(ctx, u.store, u.bucket, (*sdk.Client).AbortMultipartUpload,
			&sdk.AbortMultipartUploadInput{Bucket: &u.bucket, Key: &u.key, UploadId: u.id})
		u.id = nil
	}
}

// Rename copies an object of up to 5 GB, and then removes the old one.
func (s *store) Rename(ctx context.Context, from, to string) error {
	bucket, key := locate(to)
	oldBucket, oldKey := locate(from)
	source := url.URL{Path: oldBucket + "/" + oldKey}
	_, err := call(ctx, s, bucket, (*sdk.Client).CopyObject,
		&sdk.CopyObjectInput{Bucket: &bucket, Key: &key, CopySource: new(strings.ReplaceAll(source.EscapedPath(), "+", "%2B"))})
	if err != nil || from == to {
		return err
	}
	return s.Remove(ctx, from)
}

func (s *store) Remove(ctx context.Context, path string) error {
	bucket, key := locate(path)
	_, err := call(ctx, s, bucket, (*sdk.Client).DeleteObject, &sdk.DeleteObjectInput{Bucket: &bucket, Key: &key})
	return err
}
