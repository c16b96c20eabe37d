package function

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"

	"github.com/zeebo/xxh3"

	"github.com/volleysql/volley/vector"
)

var hashingFunctions = []*Function{
	{
		Name: "md5", Usage: "bytes",
		Doc:     "The MD5 digest, in hexadecimal.",
		Example: Example{"md5('abc')", "900150983cd24fb0d6963f7d28e17f72"},
		takes:   []parameter{bytesParam},
		plan: planRewrite(func(dst []byte, s string) []byte {
			digest := md5.Sum(bytesOf(s))
			return hex.AppendEncode(dst, digest[:])
		}),
	},
	{
		Name: "sha1", Aliases: []string{"sha"}, Usage: "bytes",
		Doc:     "The SHA-1 digest, in hexadecimal.",
		Example: Example{"left(sha1('abc'), 8)", "a9993e36"},
		takes:   []parameter{bytesParam},
		plan: planRewrite(func(dst []byte, s string) []byte {
			digest := sha1.Sum(bytesOf(s))
			return hex.AppendEncode(dst, digest[:])
		}),
	},
	{
		Name: "sha256", Usage: "bytes",
		Doc:     "The SHA-256 digest, in hexadecimal.",
		Example: Example{"left(sha256('abc'), 8)", "ba7816bf"},
		takes:   []parameter{bytesParam},
		plan:    planRewrite(appendSHA256),
	},
	{
		Name: "sha2", Usage: "bytes, bits",
		Doc:     "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal. 0 means 256.",
		Example: Example{"left(sha2('abc', 512), 8)", "ddaf35a1"},
		takes:   []parameter{bytesParam, integerParam},
		plan:    always(vector.TextType, fallible, rowWriterKernel(appendSHA2)),
	},
	{
		Name: "crc32", Usage: "bytes",
		Doc:     "The CRC-32 checksum.",
		Example: Example{"crc32('abc')", "891568578"},
		takes:   []parameter{bytesParam},
		plan:    always(vector.BigIntType, total, totalUnary(func(s string) int64 { return int64(crc32.ChecksumIEEE(bytesOf(s))) })),
	},
	{
		Name: "hash", Usage: "x, ...",
		Doc:     "A BIGINT that is not negative, the same for equal arguments of equal types, NULLs included. It is not DuckDB's number, or Spark's.",
		Example: Example{"hash('a', 1) = hash('a', 1)", "true"},
		takes:   []parameter{anyParam}, variadic: true,
		plan: always(vector.BigIntType, Deterministic|NeverFails|NeverNull, hashRows),
	},
}

func appendSHA256(dst []byte, s string) []byte {
	digest := sha256.Sum256(bytesOf(s))
	return hex.AppendEncode(dst, digest[:])
}

func appendSHA2(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	s, bits := texts(args[0])[i], ints(args[1])[i]
	switch bits {
	case 0, 256:
		return appendSHA256(dst, s), nil
	case 224:
		digest := sha256.Sum224(bytesOf(s))
		return hex.AppendEncode(dst, digest[:]), nil
	case 384:
		digest := sha512.Sum384(bytesOf(s))
		return hex.AppendEncode(dst, digest[:]), nil
	case 512:
		digest := sha512.Sum512(bytesOf(s))
		return hex.AppendEncode(dst, digest[:]), nil
	}
	return nil, badArgument("sha2 has no digest of %d bits: use 224, 256, 384 or 512", bits)
}

// hashRows does not use the engine's own hashes, which are free to change while users may store these.
func hashRows(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
	return eachRow(out, nil, n, func(i int) (int64, error) {
		var hash uint64
		for _, arg := range args {
			var words [16]byte
			switch v := arg.Value(i); {
			case v.Null:
				hash = xxh3.HashSeed(nil, ^hash)
			case arg.Form == vector.Views:
				hash = xxh3.HashStringSeed(v.Text, hash)
			default:
				binary.LittleEndian.PutUint64(words[:], v.Int.Lo^uint64(vector.FloatKey(v.Float)))
				binary.LittleEndian.PutUint64(words[8:], uint64(v.Int.Hi))
				hash = xxh3.HashSeed(words[:], hash)
			}
		}
		return int64(hash >> 1), nil
	})
}
