package kernel

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestNumbers(t *testing.T) {
	plain := regexp.MustCompile(`^-?(0|[1-9]\d*)(?:,(\d+))?$`)
	eachTrial(t, func(t *trial) {
		if t.n > MostNumbers {
			return
		}
		var data []byte
		cells := guarded(t, fill(t.n, func(int) uint64 {
			start := len(data)
			for i := range t.IntN([]int{5, 10, 22}[t.IntN(3)]) {
				choices := []string{"0123456789", "0123456789", "0123456789", "000,,,.-/: \xc3\xff", "-"}
				from := choices[t.IntN(len(choices)-min(i, 1))]
				data = append(data, from[t.IntN(len(from))])
			}
			return uint64(start) | uint64(len(data))<<32
		}))
		var got Numbers
		got.Read(guarded(t, append(data, "12345678"...)), cells, ',')
		for i, cell := range cells {
			text := string(data[uint32(cell) : cell>>32])
			value, _ := strconv.ParseInt(strings.Replace(text, ",", "", 1), 10, 64)
			parts, have, want := plain.FindStringSubmatch(text), []int64{got.Scales[i], got.Wholes[i]}, []int64{-1, 0}
			if parts != nil && len(strings.TrimPrefix(text, "-")) <= 18 && (value != 0 || text[0] != '-') {
				have, want = append(have, got.Values[i]), []int64{int64(len(parts[2])), int64(len(strings.TrimPrefix(parts[1], "0"))), value}
			}
			checkEqual(t, have, want)
		}
	})
}
