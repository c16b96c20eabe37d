package monitor

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/volleysql/volley"
)

type metrics struct {
	running                       prometheus.Gauge
	statements, tasks             *prometheus.CounterVec
	seconds                       prometheus.Histogram
	stages, taskSeconds, shuffled prometheus.Counter
}

func counter(name, help string) prometheus.CounterOpts {
	return prometheus.CounterOpts{Namespace: "volley", Name: name, Help: help}
}

func gauge(name, help string) prometheus.GaugeOpts { return prometheus.GaugeOpts(counter(name, help)) }

func newMetrics() *metrics {
	return &metrics{
		running:    prometheus.NewGauge(gauge("statements_running", "Statements that are running.")),
		statements: prometheus.NewCounterVec(counter("statements_total", "Statements that have ended."), []string{"source", "state"}),
		seconds: prometheus.NewHistogram(prometheus.HistogramOpts{
			Namespace: "volley", Name: "statement_duration_seconds", Help: "Time from a statement's start to its last row.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 11),
		}),
		stages:      prometheus.NewCounter(counter("stages_total", "Attempts at stages.")),
		tasks:       prometheus.NewCounterVec(counter("tasks_total", "Attempts at tasks that have ended."), []string{"locality", "state"}),
		taskSeconds: prometheus.NewCounter(counter("task_seconds_total", "Time spent in tasks.")),
		shuffled:    prometheus.NewCounter(counter("shuffle_written_bytes_total", "Bytes written to shuffles.")),
	}
}

func (m *metrics) countStatement(ended Summary) {
	m.running.Dec()
	m.statements.WithLabelValues(ended.Source, string(ended.State)).Inc()
	m.seconds.Observe(ended.Seconds)
}

func (m *metrics) countTask(task Task, shuffled int64) {
	state := string(Finished)
	if task.Stopped {
		state = "stopped"
	} else if task.Error != "" {
		state = string(Failed)
	}
	m.tasks.WithLabelValues(task.Locality, state).Inc()
	m.taskSeconds.Add(max(task.End-task.Start, 0))
	m.shuffled.Add(float64(shuffled))
}

// Metrics answers Prometheus with the monitor's counts, and with the state of the database and of the process.
func (m *Monitor) Metrics(database *volley.Connector) http.Handler {
	own, registry := m.metrics, prometheus.NewRegistry()
	registry.MustRegister(own.running, own.statements, own.seconds, own.stages, own.tasks, own.taskSeconds, own.shuffled,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewGaugeFunc(gauge("executors", "Live executors."), func() float64 { return float64(len(database.Executors())) }),
		prometheus.NewGaugeFunc(gauge("memory_used_bytes", "Memory that tables, caches and queries hold in this process."), func() float64 {
			used, _ := database.Memory()
			return float64(used)
		}),
		prometheus.NewGaugeFunc(gauge("memory_limit_bytes", "The most that they may hold."), func() float64 {
			_, limit := database.Memory()
			return float64(limit)
		}),
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}
