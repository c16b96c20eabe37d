package repl

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/volleysql/volley/vector"
)

const mostChartRows = 2000

// lastResult is what .chart draws.
type lastResult struct {
	schema vector.Schema
	rows   [][]cell // nil if there were too many
	count  int
}

func (r *lastResult) add(spelling *speller, batch *vector.Batch) {
	if r.count += batch.Len; r.count > mostChartRows {
		r.rows = nil
	} else {
		r.rows = append(r.rows, spelling.spell(batch, 0, batch.Len)...)
	}
}

// point is a row of a chart. Its value is NaN where the row has none to draw.
type point struct {
	label, shown string
	value        float64
}

// chart draws the last result: labels from its first column, and values from the named one or else its last number.
func (s *Shell) chart(arguments string) error {
	kind, name, _ := strings.Cut(arguments, " ")
	draw := drawBars
	switch strings.ToLower(kind) {
	case "line":
		draw = drawLine
	case "bar", "bars", "":
	default:
		name = arguments
	}
	points, err := s.last.points(unquote(strings.TrimSpace(name)))
	if err != nil {
		return err
	}
	width := usualWidth
	if s.out.terminal {
		width = windowWidth()
	}
	draw(s.out, points, width)
	return nil
}

func (r *lastResult) points(name string) ([]point, error) {
	switch {
	case r == nil || r.count == 0:
		return nil, errors.New(".chart draws the last result, and there is none with rows")
	case r.rows == nil:
		return nil, fmt.Errorf("the last result has %d rows, and .chart draws at most %d: group them first", r.count, mostChartRows)
	}
	column := -1
	for i, field := range r.schema {
		if field.Type.IsNumeric() && (name == "" || strings.EqualFold(name, field.Name)) {
			column = i
		}
	}
	if column < 0 {
		return nil, errors.New(strings.TrimSpace("the last result has no numeric column " + name))
	}
	points := make([]point, len(r.rows))
	for i, row := range r.rows {
		value, err := strconv.ParseFloat(row[column].text, 64)
		if err != nil || math.IsInf(value, 0) {
			value = math.NaN()
		}
		if points[i] = (point{label: row[0].text, shown: row[column].text, value: value}); len(row) == 1 {
			points[i].label = strconv.Itoa(i + 1)
		}
	}
	return points, nil
}

// extremes returns the points with the least and the greatest value.
func extremes(points []point) (lo, hi point) {
	drawn := slices.DeleteFunc(slices.Clone(points), func(p point) bool { return math.IsNaN(p.value) })
	if len(drawn) == 0 {
		return lo, hi
	}
	byValue := func(a, b point) int { return cmp.Compare(a.value, b.value) }
	return slices.MinFunc(drawn, byValue), slices.MaxFunc(drawn, byValue)
}

// scale maps lo to 0 and hi to steps. Halving first keeps the span of any two floats finite.
func scale(value, lo, hi float64, steps int) int {
	if hi == lo {
		return 0
	}
	return int(math.Round((value/2 - lo/2) / (hi/2 - lo/2) * float64(steps)))
}

func drawBars(out io.Writer, points []point, width int) {
	labels, values := 0, 0
	for _, p := range points {
		labels, values = max(labels, min(text.StringWidthWithoutEscSequences(p.label), width/3)), max(values, len(p.shown))
	}
	least, most := extremes(points)
	lo, hi, room := min(least.value, 0), max(most.value, 0), max(width-labels-values-3, 1)
	for _, p := range points {
		bar := ""
		if zero := scale(0, lo, hi, room); !math.IsNaN(p.value) {
			tip := scale(p.value, lo, hi, room)
			bar = strings.Repeat(" ", min(zero, tip)) + strings.Repeat("█", max(zero, tip)-min(zero, tip))
		}
		line := fmt.Sprintf("%s %*s %s", text.Pad(text.Snip(p.label, labels, ellipsis), labels, ' '), values, p.shown, bar)
		fmt.Fprintln(out, strings.TrimRight(line, " "))
	}
}

func drawLine(out io.Writer, points []point, width int) {
	const height = 15
	lo, hi := extremes(points)
	margin := max(len(lo.shown), len(hi.shown))
	room := max(width-margin-3, 2)
	grid := make([][]rune, height)
	for y := range grid {
		grid[y] = slices.Repeat([]rune{' '}, room)
	}
	lastX, lastY := -1, 0
	for i, p := range points {
		if math.IsNaN(p.value) {
			lastX = -1
			continue
		}
		x, y := scale(float64(i), 0, float64(len(points)-1), room-1), height-1-scale(p.value, lo.value, hi.value, height-1)
		for step, steps := 1, max(x-lastX, y-lastY, lastY-y); lastX >= 0 && step < steps; step++ {
			between := func(from, to int) int { return from + scale(float64(step), 0, float64(steps), to-from) }
			if spot := &grid[between(lastY, y)][between(lastX, x)]; *spot == ' ' {
				*spot = '·'
			}
		}
		grid[y][x], lastX, lastY = '●', x, y
	}
	for y, row := range grid {
		mark := map[int]string{0: hi.shown, height - 1: lo.shown}[y]
		fmt.Fprintln(out, strings.TrimRight(fmt.Sprintf("%*s │%s", margin, mark, string(row)), " "))
	}
	first, last := text.Snip(points[0].label, room/2-1, ellipsis), text.Snip(points[len(points)-1].label, room/2-1, ellipsis)
	fmt.Fprintf(out, "%*s └%s\n", margin, "", strings.Repeat("─", room))
	fmt.Fprintf(out, "%*s  %s%s\n", margin, "", first, text.AlignRight.Apply(last, room-text.StringWidthWithoutEscSequences(first)))
}
