package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/volleysql/volley/storage/files"
)

func init() { files.Register("s3", new(store)) }

// Use has the whole process reach S3 with settings, in place of the environment's.
func Use(settings aws.Config) { files.Register("s3", &store{client: newClient(settings)}) }

// store implements files.FileSystem.
type store struct {
	mu      sync.Mutex
	client  *sdk.Client
	regions sync.Map // by bucket, for those that lie outside the client's
}

func newClient(settings aws.Config) *sdk.Client {
	return sdk.NewFromConfig(settings, func(o *sdk.Options) {
		o.Region, o.DisableLogOutputChecksumValidationSkipped = cmp.Or(o.Region, "us-east-1"), true
		if o.BaseEndpoint != nil { // few other servers have a name for each bucket, or the newer checksums
			o.UsePathStyle, o.RequestChecksumCalculation = true, aws.RequestChecksumCalculationWhenRequired
		}
	})
}

func (s *store) connect(ctx context.Context) (*sdk.Client, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client == nil {
		settings, err := config.LoadDefaultConfig(ctx)
		if err != nil {
			return nil, err
		}
		if slices.Contains([]string{"true", "yes", "1"}, strings.ToLower(os.Getenv("AWS_NO_SIGN_REQUEST"))) {
			settings.Credentials = aws.AnonymousCredentials{}
		}
		s.client = newClient(settings)
	}
	return s.client, nil
}

func locate(path string) (bucket, key string) {
	bucket, key, _ = strings.Cut(strings.TrimPrefix(path, "s3://"), "/")
	return bucket, key
}

// operation is a method of the SDK's client.
type operation[In, Out any] func(*sdk.Client, context.Context, *In, ...func(*sdk.Options)) (*Out, error)

// call makes a request, which the SDK retries. It follows a bucket to its own region.
func call[In, Out any](ctx context.Context, s *store, bucket string, op operation[In, Out], in *In) (*Out, error) {
	client, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	var used string
	inRegion := func(o *sdk.Options) {
		known, _ := s.regions.Load(bucket)
		region, _ := known.(string)
		o.Region = cmp.Or(region, o.Region)
		used = o.Region
	}
	out, err := op(client, ctx, in, inRegion)
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && response.Response != nil && response.Response.Response != nil {
		if region := response.Response.Header.Get("X-Amz-Bucket-Region"); region != "" && region != used {
			s.regions.Store(bucket, region)
			out, err = op(client, ctx, in, inRegion)
		}
	}
	return out, explain(err)
}

// serverError is what the server said, without the SDK's wrapping.
type serverError struct {
	status        int
	code, message string
}

func (e *serverError) Error() string {
	if e.status == http.StatusForbidden {
		return fmt.Sprintf("S3 refused access (%s): check the AWS credentials and the bucket's policy", e.code)
	}
	return strings.TrimSuffix(fmt.Sprintf("S3 answered %s: %s", e.code, e.message), ": ")
}

func (e *serverError) Is(target error) bool {
	return target == fs.ErrNotExist && e.status == http.StatusNotFound
}

func explain(err error) error {
	response, answered := errors.AsType[*smithyhttp.ResponseError](err)
	said, parsed := errors.AsType[smithy.APIError](err)
	switch {
	case !answered || !parsed:
		return err
	case response.HTTPStatusCode() == http.StatusPreconditionFailed:
		return files.ErrChanged
	}
	return &serverError{response.HTTPStatusCode(), said.ErrorCode(), said.ErrorMessage()}
}
