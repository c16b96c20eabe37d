// Package s3 lets statements read and write s3:// and s3a:// paths. A program
// that embeds Volley imports it for that effect:
//
//	import _ "github.com/volleysql/volley/storage/s3"
//
// Credentials, region and endpoint come from AWS's usual environment variables
// and files, which are read on first use, or else from [Use]. With an endpoint of
// one's own, the bucket is named in the path. AWS_NO_SIGN_REQUEST=true reads
// public buckets without credentials.
//
// An object's version is its ETag, which every ranged read checks. A folder is a
// prefix that some object has.
package s3
