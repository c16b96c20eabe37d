package function

import (
	"crypto/rand"
	"encoding/hex"
	"math"
	"net/netip"
	"slices"
	"strings"

	"github.com/volleysql/volley/vector"
)

var identifierFunctions = []*Function{
	{
		Name: "uuid", Aliases: []string{"gen_random_uuid", "uuidv4"},
		Doc:     "A random UUID as text, drawn anew for each row.",
		Example: Example{"length(uuid())", "36"},
		plan: always(vector.TextType, NeverFails|NeverNull, func(out *vector.Buffer, _ []*vector.Vector, n int) (*vector.Vector, error) {
			random := make([]byte, uuidBytes*n)
			_, _ = rand.Read(random) // it never fails
			return eachText(out, nil, n, func(dst []byte, i int) ([]byte, error) {
				id := random[i*uuidBytes:]
				id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80 // the version and the variant
				return appendUUID(dst, id), nil
			})
		}),
	},
	{
		Name: "is_uuid", Usage: "text",
		Doc:     "Whether text is a UUID: with dashes, with dashes and braces, or with neither.",
		Example: Example{"is_uuid('6ccd780c-baba-1026-9564-5b8c656024db')", "true"},
		takes:   []parameter{textParam},
		plan:    always(vector.BoolType, total, totalUnary(func(s string) int64 { return boolInt(parseUUID(s) != nil) })),
	},
	{
		Name: "uuid_to_bin", Usage: "text[, swap]",
		Doc:     "The 16 bytes of a UUID. With swap, its first and third groups change places.",
		Example: Example{"hex(uuid_to_bin('6ccd780c-baba-1026-9564-5b8c656024db'))", "6CCD780CBABA102695645B8C656024DB"},
		takes:   []parameter{textParam, integerParam}, optional: 1,
		plan: always(vector.BinaryType, fallible, rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
			id := parseUUID(texts(args[0])[i])
			if id == nil {
				return nil, notIn("a UUID", texts(args[0])[i])
			}
			if optionalAt(args, 1, i, int64(0)) != 0 {
				id = slices.Concat(id[6:8], id[4:6], id[:4], id[8:])
			}
			return append(dst, id...), nil
		})),
	},
	{
		Name: "bin_to_uuid", Usage: "bytes[, swap]",
		Doc:     "Undoes `uuid_to_bin`.",
		Example: Example{"bin_to_uuid(x'6ccd780cbaba102695645b8c656024db')", "6ccd780c-baba-1026-9564-5b8c656024db"},
		takes:   []parameter{bytesParam, integerParam}, optional: 1,
		plan: always(vector.TextType, fallible, rowWriterKernel(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
			id := bytesOf(texts(args[0])[i])
			if len(id) != uuidBytes {
				return nil, notIn("16 bytes long", string(id))
			}
			if optionalAt(args, 1, i, int64(0)) != 0 {
				id = slices.Concat(id[4:8], id[2:4], id[:2], id[8:])
			}
			return appendUUID(dst, id), nil
		})),
	},
	{
		Name: "inet_aton", Usage: "text",
		Doc:     "An IPv4 address of four parts, as a number.",
		Example: Example{"inet_aton('10.0.5.9')", "167773449"},
		takes:   []parameter{textParam},
		plan: always(vector.BigIntType, fallible, unaryKernel(func(s string) (int64, error) {
			address := parseAddress(s)
			if !address.Is4() {
				return 0, notIn("an IPv4 address", s)
			}
			return bigEndian(string(address.AsSlice())), nil
		})),
	},
	{
		Name: "inet_ntoa", Usage: "number",
		Doc:     "Undoes `inet_aton`.",
		Example: Example{"inet_ntoa(167773449)", "10.0.5.9"},
		takes:   []parameter{integerParam},
		plan: always(vector.TextType, fallible, writerKernel(func(dst []byte, x int64) ([]byte, error) {
			if x < 0 || x > math.MaxUint32 {
				return nil, badArgument("%d is not the number of an IPv4 address", x)
			}
			return netip.AddrFrom4([4]byte{byte(x >> 24), byte(x >> 16), byte(x >> 8), byte(x)}).AppendTo(dst), nil
		})),
	},
	{
		Name: "inet6_aton", Usage: "text",
		Doc:     "The 4 or 16 bytes of an IPv4 or IPv6 address.",
		Example: Example{"hex(inet6_aton('10.0.5.9'))", "0A000509"},
		takes:   []parameter{textParam},
		plan: planDecode(vector.BinaryType, "an IP address", func(dst []byte, s string) ([]byte, error) {
			if address := parseAddress(s); address.IsValid() {
				return append(dst, address.AsSlice()...), nil
			}
			return nil, errSyntax
		}),
	},
	{
		Name: "inet6_ntoa", Usage: "bytes",
		Doc:     "Undoes `inet6_aton`.",
		Example: Example{"inet6_ntoa(inet6_aton('2001:DB8:0::1'))", "2001:db8::1"},
		takes:   []parameter{bytesParam},
		plan: planDecode(vector.TextType, "4 or 16 bytes long", func(dst []byte, s string) ([]byte, error) {
			if address, ok := netip.AddrFromSlice(bytesOf(s)); ok {
				return address.AppendTo(dst), nil
			}
			return nil, errSyntax
		}),
	},
	{
		Name: "is_ipv4", Usage: "text",
		Doc:     "Whether text is an IPv4 address.",
		Example: Example{"is_ipv4('10.0.5.256')", "false"},
		takes:   []parameter{textParam},
		plan:    always(vector.BoolType, total, totalUnary(func(s string) int64 { return boolInt(parseAddress(s).Is4()) })),
	},
	{
		Name: "is_ipv6", Usage: "text",
		Doc:     "Whether text is an IPv6 address.",
		Example: Example{"is_ipv6('2001:db8::1')", "true"},
		takes:   []parameter{textParam},
		plan:    always(vector.BoolType, total, totalUnary(func(s string) int64 { return boolInt(parseAddress(s).Is6()) })),
	},
}

const uuidBytes = 16

func appendUUID(dst, id []byte) []byte {
	for _, group := range [...][]byte{id[:4], id[4:6], id[6:8], id[8:10]} {
		dst = append(hex.AppendEncode(dst, group), '-')
	}
	return hex.AppendEncode(dst, id[10:uuidBytes])
}

// parseUUID returns nil for text that is not a UUID.
func parseUUID(s string) []byte {
	if len(s) == 38 && s[0] == '{' && s[37] == '}' {
		s = s[1:37]
	}
	if len(s) == 36 && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' {
		s = strings.ReplaceAll(s, "-", "")
	}
	id, err := hex.DecodeString(s)
	if err != nil || len(id) != uuidBytes {
		return nil
	}
	return id
}

// parseAddress returns the zero address for text that is not one.
func parseAddress(s string) netip.Addr {
	address, err := netip.ParseAddr(s)
	if err != nil || address.Zone() != "" {
		return netip.Addr{}
	}
	return address
}
