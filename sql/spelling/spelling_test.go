package spelling

import "testing"

func TestNearest(t *testing.T) {
	candidates := []string{"orders", "l_quantity", "name", "names", "größe", "k"}
	for word, want := range map[string]string{
		"order": "orders", "ORDRES": "orders", "quantity": "l_quantity", "anme": "name", "namez": "name", "Gröse": "größe",
		"x": "", "price": "", "": "",
	} {
		if got, found := Nearest(word, candidates); got != want || found != (want != "") {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
