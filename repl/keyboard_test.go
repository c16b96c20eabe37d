package repl

import (
	"slices"
	"testing"
)

func TestKeyboardCutsBurstsIntoKeys(t *testing.T) {
	for _, c := range []struct{ bursts, want []string }{
		{[]string{"ab\r\ncd\n"}, []string{"ab", "\r", "cd", "\r"}},
		{[]string{"a\r", "\nb"}, []string{"a", "\r", "b"}},
		{[]string{"x\xe8\xaa", "\x9ey"}, []string{"x", "語y"}},
		{[]string{"\x1b[A\x1b[1;", "5Dz\x7f"}, []string{"\x1b[A", "\x1b[1;5D", "z", "\x7f"}},
		{[]string{"a", "\t"}, []string{"a", "\t"}},
		{[]string{"a\tb"}, []string{"a" + tabMark + "b"}},
	} {
		var keys keyboard
		var got []string
		for _, burst := range c.bursts {
			keys.add([]byte(burst))
			for key := keys.next(); len(key) > 0; key = keys.next() {
				got = append(got, string(key))
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q gave %q, want %q", c.bursts, got, c.want)
		}
	}
}
