package planner

import (
	"fmt"
	"strings"
	"time"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// label describes an operator. It is a function because most queries are never explained.
type label func() string

func (*lowerer) label(r rdd.RDD, describe label) {
	if labelled, ok := r.(interface{ SetLabel(func() string) }); ok {
		labelled.SetLabel(describe)
	}
}

func (s *stage) String() string { return fmt.Sprint("stage ", s.number) }

// Explain lists the stages in the order that they run, each with its operators
// in the order that rows pass through them. metrics is nil, or has what each
// shuffle's stage cost, and the result stage's cost under zero.
func (l *Lineage) Explain(metrics map[rdd.ShuffleID]*rdd.StageMetrics) []string {
	var lines []string
	for _, s := range l.stages {
		measured := metrics[s.shuffle.ID]
		lines = append(lines, heading(s.number, "", s.shuffle.Parent, measured))
		lines = l.appendOperators(lines, s.shuffle.Parent, "  ", measured)
		if measured == nil {
			lines = append(lines, fmt.Sprintf("  %s  [about %.0f rows]", s.describeWriter(), s.rows))
		} else {
			lines = append(lines, fmt.Sprintf("  %s  [%s]", s.describeWriter(), vector.FormatBytes(measured.ShuffledBytes)))
		}
	}
	lines = append(lines, heading(len(l.stages)+1, " (result)", l.Result, metrics[0]))
	return l.appendOperators(lines, l.Result, "  ", metrics[0])
}

func (s *stage) describeWriter() string {
	switch {
	case len(s.writer.Keys) > 0:
		return "Shuffle by " + s.keyNames
	case len(s.writer.Bounds) > 0:
		return "Shuffle by range"
	case s.writer.SampleEvery > 0 && len(s.writer.Types) == 0:
		return "Sample"
	}
	return "Shuffle to one bucket"
}

func heading(number int, role string, last rdd.RDD, m *rdd.StageMetrics) string {
	if m == nil {
		return fmt.Sprintf("Stage %d%s: %s", number, role, counted(int64(last.NumPartitions()), "task"))
	}
	facts := []string{counted(int64(m.Tasks), "task"), m.Elapsed.Round(time.Microsecond).String()}
	for _, count := range [...]struct {
		n    int64
		what string
	}{
		{int64(m.ExecutorLocal), "executor-local"}, {int64(m.HostLocal), "host-local"}, {int64(m.NonLocal), "non-local"},
		{int64(m.Failures), "failed and retried"},
	} {
		if count.n > 0 {
			facts = append(facts, fmt.Sprint(count.n, " ", count.what))
		}
	}
	if asked := m.CacheHits + m.CacheMisses; asked > 0 {
		facts = append(facts, fmt.Sprintf("cache hits %d of %d", m.CacheHits, asked))
	}
	return fmt.Sprintf("Stage %d%s: %s", number, role, strings.Join(facts, ", "))
}

// appendOperators puts an operator after its inputs, and indents those of a union.
func (l *Lineage) appendOperators(lines []string, r rdd.RDD, indent string, m *rdd.StageMetrics) []string {
	inner := indent
	if _, isUnion := r.(*rdd.Union); isUnion {
		inner += "  "
	}
	for _, dependency := range r.Dependencies() {
		if narrow, ok := dependency.(rdd.Narrow); ok {
			lines = l.appendOperators(lines, narrow.Parent, inner, m)
		}
	}
	text := ""
	if labelled, ok := r.(interface{ Label() string }); ok {
		text = labelled.Label()
	}
	switch {
	case text == "": // it only moves columns
		return lines
	case m == nil:
		return append(lines, indent+text)
	}
	return append(lines, fmt.Sprintf("%s%s  [%s]", indent, text, counted(m.Rows[r.ID()], "row")))
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
