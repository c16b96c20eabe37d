package s3

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/volleysql/volley/storage/files"
)

func versionOf(size *int64, tag *string) files.Version {
	return files.Version{Size: aws.ToInt64(size), Tag: strings.Trim(aws.ToString(tag), `"`)}
}

func prefixOf(key string) string {
	if key == "" {
		return ""
	}
	return strings.TrimSuffix(key, "/") + "/"
}

// Stat prefers a folder to an empty object of the same name, which is how some tools mark one.
func (s *store) Stat(ctx context.Context, path string) (files.Info, error) {
	bucket, key := locate(path)
	var info files.Info
	var missing error
	if _, info.Name = files.Split(path); key != "" {
		var head *sdk.HeadObjectOutput
		head, missing = call(ctx, s, bucket, (*sdk.Client).HeadObject, &sdk.HeadObjectInput{Bucket: &bucket, Key: &key})
		if _, answered := errors.AsType[*serverError](missing); missing != nil && !answered {
			return info, missing
		}
		if missing == nil {
			if info.Version = versionOf(head.ContentLength, head.ETag); info.Version.Size > 0 {
				return info, nil
			}
		}
	}
	page, err := call(ctx, s, bucket, (*sdk.Client).ListObjectsV2,
		&sdk.ListObjectsV2Input{Bucket: &bucket, Prefix: new(prefixOf(key)), MaxKeys: new(int32(1))})
	switch {
	case err == nil && (key == "" || len(page.Contents) > 0):
		return files.Info{Name: info.Name, IsFolder: true}, nil
	case key != "" && missing == nil:
		return info, nil
	case err == nil && errors.Is(missing, fs.ErrNotExist):
		return info, fs.ErrNotExist
	}
	return info, cmp.Or(err, missing)
}

func (s *store) List(ctx context.Context, folder string) (infos []files.Info, _ error) {
	bucket, key := locate(folder)
	prefix := prefixOf(key)
	for request := (sdk.ListObjectsV2Input{Bucket: &bucket, Prefix: &prefix, Delimiter: new("/")}); ; {
		page, err := call(ctx, s, bucket, (*sdk.Client).ListObjectsV2, &request)
		if err != nil {
			return nil, err
		}
		for _, inner := range page.CommonPrefixes {
			if name := strings.TrimSuffix(strings.TrimPrefix(aws.ToString(inner.Prefix), prefix), "/"); name != "" {
				infos = append(infos, files.Info{Name: name, IsFolder: true})
			}
		}
		for _, object := range page.Contents {
			if name := strings.TrimPrefix(aws.ToString(object.Key), prefix); name != "" && !strings.HasSuffix(name, "/") {
				infos = append(infos, files.Info{Name: name, Version: versionOf(object.Size, object.ETag)})
			}
		}
		if !aws.ToBool(page.IsTruncated) {
			return infos, nil
		}
		if request.ContinuationToken = page.NextContinuationToken; aws.ToString(request.ContinuationToken) == "" {
			return nil, errors.New("the server cut a listing short, and gave no way to go on")
		}
	}
}
