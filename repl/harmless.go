package repl

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// harmless spells out, as Go does, whatever a terminal would obey rather than show.
func harmless(text string) string { return escapeControls(text, "") }

// harmlessLines is like harmless, but keeps line breaks and tabs.
func harmlessLines(text string) string { return escapeControls(text, "\n\t") }

func escapeControls(text, keep string) string {
	var escaped strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		broken := r == utf8.RuneError && size == 1
		control := unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
		if broken || control && !strings.ContainsRune(keep, r) {
			escaped.WriteString(text[copied:i])
			escaped.WriteString(strings.Trim(strconv.QuoteToASCII(text[i:i+size]), `"`))
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return escaped.String() + text[copied:]
}
