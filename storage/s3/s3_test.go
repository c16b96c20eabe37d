package s3

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/storage/parquet"
	"github.com/volleysql/volley/storage/text"
	"github.com/volleysql/volley/vector"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// reach returns a store whose environment names endpoint and test credentials, and nothing of the user's.
func reach(t *testing.T, endpoint, secret string) *store {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	absent := filepath.Join(t.TempDir(), "absent")
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": "test-key", "AWS_SECRET_ACCESS_KEY": secret,
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": absent, "AWS_SHARED_CREDENTIALS_FILE": absent,
	} {
		t.Setenv(name, value)
	}
	s := new(store)
	_, err := s.connect(t.Context())
	must(t, err)
	files.Register("s3", s)
	return s
}

// startSeaweed returns the endpoint of a SeaweedFS server on loopback that has the bucket "data".
func startSeaweed(t *testing.T) string {
	program, err := exec.LookPath("weed")
	if err != nil {
		t.Skip("needs SeaweedFS's weed on the PATH")
	}
	folder := t.TempDir()
	settings := filepath.Join(folder, "s3.json")
	must(t, os.WriteFile(settings, []byte(`{"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
		"credentials": [{"accessKey": "test-key", "secretKey": "test-secret"}]}]}`), 0o600))
	arguments := []string{
		"server", "-dir=" + folder, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.volumeSizeLimitMB=100",
		"-volume.max=20", "-volume.minFreeSpace=0", "-s3", "-s3.config=" + settings, "-s3.port.iceberg=0",
		"-filer.localSocket=" + filepath.Join(folder, "f"), "-s3.localSocket=" + filepath.Join(folder, "s"),
	}
	var listeners []net.Listener
	for _, flag := range []string{"s3.port", "s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		listeners, arguments = append(listeners, listener), append(arguments, "-"+flag+"="+port)
	}
	for _, listener := range listeners {
		must(t, listener.Close())
	}
	var log bytes.Buffer
	server := exec.Command(program, arguments...)
	server.Dir, server.Stderr = folder, &log
	must(t, server.Start())
	stop := func() { _, _ = server.Process.Kill(), server.Wait() }
	t.Cleanup(stop)

	endpoint := "http://" + listeners[0].Addr().String()
	s := reach(t, endpoint, "test-secret")
	for deadline := time.Now().Add(90 * time.Second); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		_, _ = s.client.CreateBucket(t.Context(), &sdk.CreateBucketInput{Bucket: new("data")}, func(o *sdk.Options) { o.RetryMaxAttempts = 1 })
		if err = put(s, "s3://data/ready", bytes.Repeat([]byte("x"), 1<<16)); err == nil {
			return endpoint
		}
	}
	stop()
	t.Fatalf("the server did not start: %v\n%s", err, &log)
	return ""
}

func put(s *store, path string, data []byte) error {
	draft, err := s.Create(context.Background(), path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := draft.Write(data); err != nil {
		return err
	}
	return draft.Commit()
}

func get(t *testing.T, s *store, path string) []byte {
	t.Helper()
	info, err := s.Stat(t.Context(), path)
	must(t, err)
	data := make([]byte, info.Version.Size+1)
	n, err := (&files.File{Path: path, Version: info.Version}).ReadAt(data, 0)
	if !errors.Is(err, io.EOF) {
		t.Fatalf("read %d of %d bytes: %v", n, info.Version.Size, err)
	}
	return data[:n]
}

// column returns the values of a table's column, with spaces between them.
func column(path, name string, policy *files.Policy) (string, error) {
	budget := vector.NewBudget(1 << 28)
	reader := files.Reader{Formats: []*files.Format{parquet.Format, text.CSV}, Budget: budget}
	defer reader.Close()
	table, err := reader.Open(context.Background(), files.Request{Paths: []string{path}, Policy: policy})
	if err != nil {
		return "", err
	}
	var cells []string
	index := slices.IndexFunc(table.Schema, func(f vector.Field) bool { return f.Name == name })
	for _, chunk := range table.Chunks {
		values, err := chunk.Ref.Source.ReadColumn(budget, index, table.Schema[index], vector.Transient)
		if err != nil {
			return "", err
		}
		for row := range values.Len {
			cells = append(cells, strings.Clone(values.Type.Format(values.Value(row))))
		}
		values.Release()
	}
	return strings.Join(cells, " "), nil
}

func TestAgainstSeaweedFS(t *testing.T) {
	endpoint := startSeaweed(t)
	s, ctx := reach(t, endpoint, "test-secret"), t.Context()

	t.Run("COPY", func(t *testing.T) {
		db := sql.OpenDB(volley.NewConnector(volley.Config{}))
		defer db.Close()
		const rows = "COPY (SELECT i % 2 AS k, i FROM generate_series(1, 100) g (i)) TO "
		_, err := db.Exec(rows + "'s3://data/out/one.csv';" + rows + "'s3://data/out/parts' (PARTITION_BY (k));" +
			rows + "'s3://data/out/parts' (PARTITION_BY (k), OVERWRITE)")
		must(t, err)
		var one, odd int
		must(t, db.QueryRow("SELECT (SELECT sum(i) FROM 's3://data/out/one.csv'), sum(i) FROM 's3://data/out/parts' WHERE k = 1").Scan(&one, &odd))
		if _, err := db.Exec(rows + "'s3://data/out/one.csv'"); one != 5050 || odd != 2500 || !sqlerr.Has(err, sqlerr.TableExists) {
			t.Errorf("read back %d and %d, and writing again gave %v", one, odd, err)
		}
	})

	t.Run("tables", func(t *testing.T) {
		awkward, err := os.ReadFile("../parquet/testdata/awkward.parquet")
		must(t, err)
		for path, data := range map[string]string{
			"t/year=2023/a b+c.parquet": string(awkward), "t/year=2024/b.parquet": string(awkward), "t/_SUCCESS": "",
			"t2/1.csv": "n\n1\n", "t2/2.csv": "n\n2\n", "lake/_delta_log/0.json": "{}", "lake/p=1/a.parquet": string(awkward),
		} {
			must(t, put(s, "s3://data/"+path, []byte(data)))
		}
		only := &files.Policy{Read: []string{"s3a://data/t/"}}
		for _, test := range []struct {
			path, column string
			policy       *files.Policy
			want         string
		}{
			{"s3://data/t/", "twice", only, "1 2 3 1 2 3"},
			{"s3a://data/t/*/a*.parquet", "year", only, "2023 2023 2023"},
			{"s3://data/t/year=2024/b.parquet", "list", nil, "[1,2] [] NULL"},
			{"s3://data/t2/*.csv", "n", nil, "1 2"},
			{"s3://data/t2/*.csv", "n", only, "outside the paths"},
			{"s3://data/t/../t2/1.csv", "n", only, "outside the paths"},
			{"s3://data/lake/p=1", "n", nil, "Delta Lake"},
			{"s3://data/absent.csv", "n", nil, "'s3://data/absent.csv': file does not exist"},
			{"s3://absent/a.csv", "n", nil, "NoSuchBucket"},
		} {
			if got, err := column(test.path, test.column, test.policy); got != test.want && (err == nil || !strings.Contains(err.Error(), test.want)) {
				t.Errorf("%s: got %q, %v; want %q", test.path, got, err, test.want)
			}
		}
	})

	t.Run("large objects", func(t *testing.T) {
		data := make([]byte, 2*partBytes+5)
		_, _ = rand.NewChaCha8([32]byte{1}).Read(data)
		must(t, put(s, "s3://data/large", data))
		if !bytes.Equal(get(t, s, "s3://data/large"), data) {
			t.Error("it came back changed")
		}
		draft, err := s.Create(ctx, "s3://data/unfinished")
		must(t, err)
		_, err = draft.Write(data[:partBytes+1])
		must(t, err)
		draft.Discard()
		open, err := s.client.ListMultipartUploads(ctx, &sdk.ListMultipartUploadsInput{Bucket: new("data")})
		must(t, err)
		if _, err := s.Stat(ctx, "s3://data/unfinished"); !errors.Is(err, fs.ErrNotExist) || len(open.Uploads) > 0 {
			t.Errorf("a discarded draft left %v, and %d uploads", err, len(open.Uploads))
		}
	})

	t.Run("changes", func(t *testing.T) {
		const path = "s3://data/é +%.txt"
		must(t, put(s, path, []byte("old")))
		info, err := s.Stat(ctx, path)
		must(t, err)
		must(t, put(s, path, []byte("new")))
		if _, err := (&files.File{Path: path, Version: info.Version}).ReadAt(make([]byte, 3), 0); !errors.Is(err, files.ErrChanged) {
			t.Errorf("reading the old version: %v", err)
		}
		must(t, s.Rename(ctx, path, "s3://data/moved"))
		if _, err := s.Stat(ctx, path); !errors.Is(err, fs.ErrNotExist) || string(get(t, s, "s3://data/moved")) != "new" {
			t.Errorf("after a rename: %v", err)
		}
	})

	t.Run("a listing of several pages", func(t *testing.T) {
		var group errgroup.Group
		group.SetLimit(8)
		for i := range 1005 {
			group.Go(func() error { return put(s, fmt.Sprint("s3://data/many/", i), nil) })
		}
		must(t, group.Wait())
		if infos, err := s.List(ctx, "s3://data/many"); err != nil || len(infos) != 1005 {
			t.Errorf("listed %d: %v", len(infos), err)
		}
	})

	t.Run("a wrong secret", func(t *testing.T) {
		reach(t, endpoint, "wrong")
		if _, err := column("s3://data/t2/1.csv", "n", nil); !sqlerr.Has(err, sqlerr.BadFile) || !strings.Contains(err.Error(), "credentials") {
			t.Error(err)
		}
	})
}

func TestReadsOutlastAFlakyServer(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"v1"`)
		if !strings.Contains(r.Header.Get("Authorization"), "/eu-north-1/") {
			w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
			w.WriteHeader(http.StatusMovedPermanently)
			return
		}
		switch requests.Add(1) {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			w.Header().Set("Content-Length", "3")
			w.WriteHeader(http.StatusPartialContent)
			_, _ = w.Write([]byte("?"))
		default:
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader("abcdef"))
		}
	}))
	defer server.Close()
	Use(aws.Config{BaseEndpoint: &server.URL, Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: "test-key", SecretAccessKey: "test-secret"}, nil
	})})
	data := make([]byte, 3)
	_, err := (&files.File{Path: "s3://data/a", Version: files.Version{Size: 6, Tag: "v1"}}).ReadAt(data, 2)
	if err != nil || string(data) != "cde" || requests.Load() != 3 {
		t.Errorf("got %q, %v, in %d requests", data, err, requests.Load())
	}
}
