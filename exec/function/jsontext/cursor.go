package jsontext

// Null is the JSON null.
const Null = "null"

// Kind is what a JSON value is. The kinds are in the order in which MySQL sorts them.
type Kind uint8

// The kinds.
const (
	NullKind Kind = iota + 1
	Number
	String
	Object
	Array
	Boolean
)

// KindOf returns the kind of a value.
func KindOf(value string) Kind {
	if value = skipSpace(value); value == "" {
		return NullKind
	}
	switch value[0] {
	case 'n':
		return NullKind
	case '"':
		return String
	case '{':
		return Object
	case '[':
		return Array
	case 't', 'f':
		return Boolean
	}
	return Number
}

func skipSpace(s string) string { return s[spaceEnd(s, 0):] }

func spaceEnd(s string, at int) int {
	for at < len(s) && isSpace(s[at]) {
		at++
	}
	return at
}

func isSpace(b byte) bool { return b <= ' ' && (b == ' ' || b == '\n' || b == '\t' || b == '\r') }

// stringEnd returns the position after the string that opens at s[at].
func stringEnd(s string, at int) int {
	if at = shortEnd(s, at+1); at < len(s) && s[at] == '"' {
		return at + 1
	}
	for at = plainEnd(s, at); at < len(s); at = plainEnd(s, at+1) {
		switch s[at] {
		case '"':
			return at + 1
		case '\\':
			at++
		}
	}
	return len(s)
}

// valueEnd returns the length of the value that s begins with, which is at least 1.
func valueEnd(s string) int {
	switch s[0] {
	case '"':
		return stringEnd(s, 0)
	case '[', '{':
		for at, depth := 0, 0; at < len(s); at++ {
			switch s[at] {
			case '"':
				at = stringEnd(s, at) - 1
			case '[', '{':
				depth++
			case ']', '}':
				if depth--; depth == 0 {
					return at + 1
				}
			}
		}
		return len(s)
	}
	at := 1
	for at < len(s) && s[at] != ',' && s[at] != ']' && s[at] != '}' && s[at] > ' ' {
		at++
	}
	return at
}

// Cursor steps through the elements of an array or the members of an object.
type Cursor struct {
	// Key is the member's name as it is written, with its quotes. An element has none.
	Key, Value string
	rest       string
	keyed      bool
}

// Elements returns a cursor before the first element of value. Only an array has any.
func Elements(value string) Cursor { return open(value, '[') }

// Members returns a cursor before the first member of value. Only an object has any.
func Members(value string) Cursor { return open(value, '{') }

// Children returns Members of an object, and otherwise Elements.
func Children(value string) Cursor {
	if KindOf(value) == Object {
		return Members(value)
	}
	return Elements(value)
}

func open(value string, bracket byte) Cursor {
	if value = skipSpace(value); value == "" || value[0] != bracket {
		return Cursor{}
	}
	return Cursor{rest: value[1:], keyed: bracket == '{'}
}

// Next moves on, and reports whether there was anything to move to.
func (c *Cursor) Next() bool {
	s := skipSpace(c.rest)
	if s == "" || s[0] == ']' || s[0] == '}' {
		return false
	}
	if c.keyed {
		end := stringEnd(s, 0)
		c.Key = s[:end]
		if s = skipSpace(pastByte(s[end:], ':')); s == "" {
			return false
		}
	}
	end := valueEnd(s)
	c.Value, c.rest = s[:end], pastByte(s[end:], ',')
	return true
}

// Count returns how many times Next would succeed.
func (c Cursor) Count() (n int64) {
	for c.Next() {
		n++
	}
	return n
}

// Member returns the first member of an object that has the given name.
func Member(object, name string) (value string, ok bool) { return firstValue(seekMember(object, name)) }

// Element returns the element of an array at an index from 0, or from -1 at the end.
func Element(array string, index int64) (value string, ok bool) {
	return firstValue(seekElement(array, index))
}

func firstValue(s string) (string, bool) {
	if s == "" {
		return "", false
	}
	return s[:valueEnd(s)], true
}

// seekMember returns the text from the start of a member's value on, or "". So a path is
// followed without reading to the end of each value on the way.
func seekMember(s, name string) string {
	at := spaceEnd(s, 0)
	for before := byte('{'); at < len(s) && s[at] == before; before = ',' {
		start := spaceEnd(s, at+1)
		if start >= len(s) || s[start] != '"' {
			break
		}
		end := shortEnd(s, start+1)
		if end < len(s) && s[end] != '"' {
			end = plainEnd(s, end)
		}
		key := s[start+1 : end]
		if end++; end > len(s) || s[end-1] != '"' {
			end = stringEnd(s, start)
			key = Unquote(s[start:end])
		}
		if at = spaceEnd(s, spaceEnd(s, end)+1); at >= len(s) {
			break
		}
		if key == name {
			return s[at:]
		}
		at = spaceEnd(s, at+valueEnd(s[at:]))
	}
	return ""
}

// seekElement is seekMember for an array.
func seekElement(array string, index int64) string {
	c := Elements(array)
	if index < 0 {
		index += c.Count()
	}
	for index > 0 && c.Next() {
		index--
	}
	if s := skipSpace(c.rest); index == 0 && s != "" && s[0] != ']' {
		return s
	}
	return ""
}

// pastByte skips spaces, and then b if it is next.
func pastByte(s string, b byte) string {
	if s = skipSpace(s); s != "" && s[0] == b {
		return s[1:]
	}
	return s
}

// Depth returns how deeply a value nests. That is 1 for a scalar, or for an empty array or object.
func Depth(value string) (deepest int64) {
	var depth int64
	for at := 0; at < len(value); at++ {
		switch b := value[at]; {
		case b == ']' || b == '}':
			depth--
		case b > ' ' && b != ',':
			deepest = max(deepest, depth+1)
			switch b {
			case '"':
				at = stringEnd(value, at) - 1
			case '[', '{':
				depth++
			}
		}
	}
	return deepest
}
