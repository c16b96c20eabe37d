package main

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// bar is a figure in a chart. The SVG keeps it in attributes, so that each run can add its own.
type bar struct {
	Label   string  `xml:"data-label,attr"`
	SpeedUp float64 `xml:"data-speed-up,attr"`
}

// addToChart draws a bar in a chart, in place of any with the same label.
func addToChart(path string, added bar) error {
	var chart struct {
		Bars []bar `xml:"g"`
	}
	old, err := os.ReadFile(path)
	if err == nil {
		if err = xml.Unmarshal(old, &chart); err == nil && (chart.Bars == nil || chart.Bars[0].Label == "") {
			err = errors.New("it has no bars")
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is not a chart to add to: %w", path, err)
	}
	if at := slices.IndexFunc(chart.Bars, func(b bar) bool { return b.Label == added.Label }); at >= 0 {
		chart.Bars[at] = added
	} else {
		chart.Bars = append(chart.Bars, added)
	}
	return os.WriteFile(path, []byte(draw(chart.Bars)), 0o644)
}

func draw(bars []bar) string {
	const width, left, longest, top, row = 720, 290, 370, 44, 26
	most, bottom := 1.0, top+row*len(bars)
	for _, b := range bars {
		most = max(most, b.SpeedUp)
	}
	var svg strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	line(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#222">`, width, bottom+30)
	line(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	line(`<text x="12" y="24" font-size="15" font-weight="bold">How many times as fast as DuckDB 2.0, on the same cores</text>`)
	for i, b := range bars {
		label, length := html.EscapeString(b.Label), longest*b.SpeedUp/most
		line(`<g data-label="%s" data-speed-up="%.2f" transform="translate(%d %d)">`, label, b.SpeedUp, left, top+row*i)
		line(`<text x="-10" y="14" text-anchor="end">%s</text><rect width="%.0f" height="18" fill="#3b78c3"/>`, label, length)
		line(`<text x="%.0f" y="14">%.1f×</text></g>`, length+6, b.SpeedUp)
	}
	even := left + longest/most
	line(`<path d="M%.0f %dV%d" stroke="#222" stroke-dasharray="3"/>`, even, top-6, bottom)
	line(`<text x="%.0f" y="%d" text-anchor="middle">DuckDB</text></svg>`, even, bottom+16)
	return svg.String()
}
